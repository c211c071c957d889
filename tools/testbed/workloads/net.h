/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A network, and the frameworks that run it. Its state is two tensors, and each
 * operator computes out = out * scale + other on one of them. So the result
 * shows an operator that was lost, repeated or moved.
 */
#ifndef HCCL_NET_H
#define HCCL_NET_H

#include "client.h"

#define TENSOR_WORDS 4
#define STATE_BYTES (sizeof(uint32_t) * 2 * TENSOR_WORDS)
#define MAX_OPS 4096

enum op_kind {
	OP_CONV,
	OP_NORM,
	OP_RELU,
	OP_ADD,
	OP_MAX_POOL,
	OP_MEAN,
	OP_DENSE,
	NR_OP_KINDS
};

struct op {
	enum op_kind kind;
	int64_t ns;
	uint32_t words; /* that it computes: TENSOR_WORDS or 0 */
	uint32_t scale;
	uint32_t *out, *other;
};

struct net {
	uint32_t *host; /* pinned: the input, and then the result */
	uint32_t *state;
	unsigned int nr_ops;
	struct op ops[MAX_OPS];
};

struct framework {
	const char *name;
	void (*open)(void);
	void (*load)(const struct net *net); /* optional */
	void (*run)(const struct net *net);
	void (*close)(void);
};

extern const struct framework torch_aclnn, torch_aclop, tf_static, tf_dynamic;

#endif
