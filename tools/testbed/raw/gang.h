/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The ioctls of a gang's ranks.
 */
#ifndef TESTBED_GANG_H
#define TESTBED_GANG_H

#include "tools/testbed/raw/client.h"

#define TELL(q, op, channel) raw_collective(q, XSCHED_COLLECTIVE_##op, channel)

static inline int raw_join(const struct raw_client *c, __u64 name)
{
	struct xsched_gang arg = { .size = sizeof(arg), .name = name };

	return raw_ioctl(c, XSCHED_IOC_GANG, &arg);
}

static inline int raw_collective(const struct raw_queue *q, __u32 op,
				 __u64 channel)
{
	struct xsched_collective arg = {
		.size = sizeof(arg), .id = q->id, .op = op, .channel = channel
	};

	return raw_ioctl(q->client, XSCHED_IOC_COLLECTIVE, &arg);
}

#endif /* TESTBED_GANG_H */
