/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For a host that takes the requests of uapi/xsched.h from clients.
 */
#ifndef XS_CORE_REQUEST_H
#define XS_CORE_REQUEST_H

#include "sched.h"

#define XS_CREATE_FLAGS (XSCHED_CREATE_TOGETHER | XSCHED_CREATE_TIMESLICED)

/* Each checks the fields behind the size and the flags, and gives an errno. */
int xs_check_create(const struct xsched_create *create);
int xs_check_doorbell(const struct xsched_doorbell *bell);
int xs_check_set(const struct xsched_set *set);
int xs_check_collective(const struct xsched_collective *collective);
int xs_check_announce(const struct xsched_announce *announce);

bool xs_key_valid(const char *key);
void xs_comm_trim(char comm[XSCHED_COMM_SIZE]);
void xs_queue_take_flags(struct xs_queue *q, u32 flags);
void xs_queue_describe(struct xs_queue *q, struct xsched_info *info);
void xs_queue_count_wait(const struct xs_queue *q, enum xsched_event event,
			 enum xsched_state state,
			 u64 waits[XSCHED_WAIT_BUCKETS]);

#endif /* XS_CORE_REQUEST_H */
