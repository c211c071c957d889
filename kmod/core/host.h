/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a host of the core supplies, and what it may call.
 */
#ifndef XS_CORE_HOST_H
#define XS_CORE_HOST_H

#include "sched.h"

/**
 * DOC: The core
 *
 * The core decides which queues may run. It takes no lock, reads no clock and
 * allocates nothing, so the module, the library and the unit tests can all be
 * its host, which is the code that supplies those things. A host zeroes every
 * object before it hands it over, and wraps calls in a lock of its own,
 * xs_sched_begin() and xs_sched_end().
 */

/**
 * struct xs_host_ops - what the core needs from its host
 * @wake: the queue's slot has changed in a way that its client waits for
 * @event: optional: something has happened to @q, which is now in @state; or to
 *	@rq, if @q is NULL. &xs_sched.reason says why.
 * @park: needed with xs_queue_offer_level(): stop the queue's launched work at
 *	preemption level @level and then call xs_queue_stopped(); or with a
 *	@level of 0, resume that work
 * @cpu_priority: optional: xs_cpu_priority() of the queue's process
 */
struct xs_host_ops {
	void (*wake)(struct xs_queue *q);
	void (*event)(struct xs_rq *rq, struct xs_queue *q,
		      enum xsched_event event, enum xsched_state state);
	void (*park)(struct xs_queue *q, u32 level);
	s32 (*cpu_priority)(struct xs_queue *q);
};

/* From -20 for SCHED_IDLE, through minus the nice value, to 119. */
static inline s32 xs_cpu_priority(bool idle, s32 rt_priority, s32 nice)
{
	if (idle)
		return -20;
	return rt_priority ? 20 + rt_priority : -nice;
}

/* sched.c */
void xs_sched_init(struct xs_sched *sched, const struct xs_host_ops *ops);
void xs_sched_begin(struct xs_sched *sched, u64 now);
u64 xs_sched_end(struct xs_sched *sched);

/* rq.c */
void xs_rq_init(struct xs_rq *rq, struct xs_sched *sched,
		const struct xs_policy *policy);
bool xs_knob_takes(enum xs_knob knob, u32 value);
int xs_rq_set_knob(struct xs_rq *rq, enum xs_knob knob, u32 value);
void xs_rq_switch_policy(struct xs_rq *rq, const struct xs_policy *policy,
			 enum xsched_reason reason);
void xs_rq_set_policy(struct xs_rq *rq, const struct xs_policy *policy);
u64 xs_rq_counter(struct xs_rq *rq, enum xs_counter counter);

/* queue.c */
void xs_queue_add(struct xs_queue *q);
void xs_queue_remove(struct xs_queue *q);
void xs_queue_set_hints(struct xs_queue *q, const struct xsched_hints *hints,
			u64 trusted);
void xs_queue_reset_hints(struct xs_queue *q, u64 mask,
			  const struct xsched_hints *process, u64 trusted);
void xs_queue_set_ceiling(struct xs_queue *q, s32 ceiling);
void xs_queue_set_default_priority(struct xs_queue *q, s32 priority,
				   bool trusted);
void xs_queue_set_focus(struct xs_queue *q, bool focused);
u32 xs_queue_doorbell(struct xs_queue *q, u64 submitted, u64 completed);

/* group.c */
void xs_group_add(struct xs_group *group);
bool xs_group_owes(struct xs_group *group);
void xs_group_remove(struct xs_group *group);
void xs_group_set(struct xs_group *group, u32 share, u32 limit);
void xs_group_set_flat(struct xs_group *group, bool flat);
void xs_group_move(struct xs_group *process, struct xs_group *up);

/* cap.c */
struct xs_cap_debt xs_cap_debt_of(struct xs_group *group);

/* bundle.c */
void xs_bundle_freeze(struct xs_group *process, bool frozen);

/* rivals.c */
void xs_announcement_set(struct xs_sched *sched,
			 struct xs_announcement *announcement, s32 priority,
			 s32 ceiling);
void xs_announcement_end(struct xs_sched *sched,
			 struct xs_announcement *announcement);

/* level.c */
void xs_queue_offer_level(struct xs_queue *q, u32 level);
void xs_queue_stopped(struct xs_queue *q);

#endif /* XS_CORE_HOST_H */
