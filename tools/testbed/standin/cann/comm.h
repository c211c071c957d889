/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_CANN_COMM_H
#define STANDIN_CANN_COMM_H

#include "core.h"
#include "hccl.h"

/* The second ring of a communicator, made in its first collective. */
struct ring {
	void *context;
	void *stream;
	void *go; /* notifies */
	void *done;
	int err;
};

struct comm {
	struct vaccel_comm *peers;
	uint32_t ranks;
	uint32_t rank;
	uint32_t device;
	uint64_t timeout_ns;
	uint64_t issued;
	bool two_rings;
	struct ring ring;
};

int rings_run(struct ring *ring, void *stream);
void ring_destroy(struct ring *ring);

#endif /* STANDIN_CANN_COMM_H */
