/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * As much of cuDLA and NvSciSync as the shim needs, so that it builds with no
 * SDK. selftests/shim/cudla/layout.c compares the former with NVIDIA's header.
 */
#ifndef XS_CUDLA_TYPES_H
#define XS_CUDLA_TYPES_H

#include <stdint.h>

#define XS_CUDLA_STANDALONE 1
#define XS_CUDLA_UNSUPPORTED 13
#define XS_CUDLA_SUBMIT_DIAGNOSTICS 4
#define XS_CUDLA_FENCE_AT_END 1
#define XS_NVSCI_NOT_IMPLEMENTED 0x11
#define XS_NVSCI_TIMEOUT 0x200

struct nvsci_fence {
	uint64_t payload[6];
};

struct cudla_fence {
	struct nvsci_fence *fence;
	int type;
};

struct cudla_signals {
	void *objects;
	struct cudla_fence *fences;
	uint32_t count;
};

struct cudla_task {
	void *module;
	void *outputs;
	uint32_t nr_outputs;
	uint32_t nr_inputs;
	void *inputs;
	void *waits;
	struct cudla_signals *signals;
};

/* Each function's name and parameters. */
/* clang-format off */
#define XS_CUDLA_CALLS(F)						\
	F(cudlaCreateDevice, uint64_t, void **, uint32_t)		\
	F(cudlaDestroyDevice, void *)					\
	F(cudlaSubmitTask, void *, const struct cudla_task *, uint32_t,	\
	  void *, uint32_t)
/* clang-format on */

#endif /* XS_CUDLA_TYPES_H */
