/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_CANN_COMM_H
#define STANDIN_CANN_COMM_H

#include "core.h"
#include "hccl.h"

struct comm {
	struct vaccel_comm *peers;
	uint32_t ranks;
	uint32_t rank;
	uint32_t device;
	uint64_t timeout_ns;
	uint64_t issued;
};

#endif /* STANDIN_CANN_COMM_H */
