/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of the core share with each other.
 */
#ifndef XS_CORE_INTERNAL_H
#define XS_CORE_INTERNAL_H

#include "gang_hooks.h"
#include "host.h"
#include "policy.h"

static inline bool xs_queue_is_active(const struct xs_queue *q)
{
	return (xs_queue_has_work(q) || q->grace.armed) && !q->stalled;
}

/*
 * Whether the queue is idle with no new work, so that no decision affects it.
 */
static inline bool xs_queue_stays_idle(const struct xs_queue *q)
{
	return q->state == XSCHED_STATE_IDLE && !xs_queue_has_work(q);
}

/* Whether its domain has a contender or, for a gang's queue, any gang waits. */
static inline bool xs_queue_is_contended(const struct xs_queue *q)
{
	return q->rq->domain->nr_contenders ||
	       (xs_gang_of(q) && q->rq->sched->nr_gangs_waiting);
}

/* The queue that has been a contender for longest, or NULL. */
static inline struct xs_queue *xs_first_contender(struct xs_rq *rq)
{
	return xs_list_first(&rq->floor.contenders, struct xs_queue,
			     contender_link);
}

static inline void xs_event(struct xs_rq *rq, struct xs_queue *q,
			    enum xsched_event event, enum xsched_state state)
{
	if (rq->sched->ops->event)
		rq->sched->ops->event(rq, q, event, state);
}

/* sched.c */
bool xs_queue_wants(const struct xs_queue *q);
void xs_queue_follow(struct xs_queue *q, bool chosen);
void xs_queue_set_contending(struct xs_queue *q, bool contending);
void xs_sched_commit(struct xs_sched *sched);
void xs_queue_requeue(struct xs_queue *q);

/* rq.c */
void xs_domain_init(struct xs_domain *domain);
void xs_tenant_reset(struct xs_rq *rq, const struct xs_tenant *tenant);

/* kdeadline.c */
void xs_kdeadline_init(struct xs_rq *rq);
void xs_kdeadline_add(struct xs_queue *q);
void xs_kdeadline_remove(struct xs_queue *q);
void xs_kdeadline_set(struct xs_queue *q);

/* queue.c */
void xs_queue_join(struct xs_queue *q);
void xs_queue_leave(struct xs_queue *q);

/* slot.c */
bool xs_queue_has_rival(const struct xs_queue *q);
bool xs_queue_may_look_busy(const struct xs_queue *q);
void xs_slot_publish(struct xs_queue *q, enum xsched_state state);
bool xs_slot_withdraw(struct xs_queue *q);
void xs_slot_end_linger(struct xs_queue *q);
void xs_slot_count_holders(struct xs_queue *q, bool holds);

/* bundle.c */
void xs_bundle_init(struct xs_group *process);
void xs_bundle_add(struct xs_queue *q);
void xs_bundle_remove(struct xs_queue *q);
void xs_bundle_store_hints(struct xs_queue *q,
			   const struct xsched_hints *hints);
void xs_bundle_attach(struct xs_queue *q);
void xs_bundle_review(struct xs_group *process);
void xs_bundles_review(struct xs_sched *sched);

/* rivals.c */
void xs_rivals_enter(struct xs_queue *q);
void xs_rivals_leave(struct xs_queue *q);
bool xs_rivals_outrank(const struct xs_queue *q);
bool xs_rivals_exist(const struct xs_queue *q);
void xs_rivals_restrain_below(struct xs_rq *rq, s32 priority);
void xs_rivals_publish(struct xs_sched *sched);

/* account.c */
void xs_account(struct xs_rq *rq);
void xs_account_group(struct xs_group *group, int holders);
void xs_account_holder(struct xs_queue *q, bool holds);
void xs_account_working(struct xs_queue *q, bool working);
void xs_account_state(struct xs_queue *q, enum xsched_state to);

/* group.c */
void xs_group_bequeath(struct xs_queue *q);
void xs_group_inherit(struct xs_queue *q);
struct xs_share_debt *xs_group_estate(struct xs_group *process);
void xs_group_requeue(struct xs_group *group);

/* cap.c */
void xs_cap_expired(struct xs_timer *timer);
void xs_cap_follow(struct xs_group *group);
void xs_cap_charge(struct xs_group *group, u64 ns);
void xs_cap_apply(struct xs_group *group);
bool xs_cap_throttles(const struct xs_queue *q);

/* turns.c */
void xs_turn_expired(struct xs_timer *timer);
void xs_turn_catch_up(struct xs_rq *rq);
void xs_turn_keep_still(struct xs_group *group);
void xs_turn_excuse(struct xs_queue *q, u64 gap);
void xs_turn_prepare(struct xs_queue *q, bool competes);
void xs_turn_count_overtime(struct xs_queue *q, u64 ns);
void xs_turn_charge_overtime(struct xs_queue *q);
bool xs_turn_defers(struct xs_queue *q);
bool xs_turn_defers_rank(struct xs_queue *q);
void xs_turn_follow(struct xs_queue *q, enum xsched_state from);
void xs_turn_reset(struct xs_rq *rq, struct xs_node *node);

/* floor.c */
void xs_floor_expired(struct xs_timer *timer);
void xs_floor_follow(struct xs_queue *q);
void xs_floor_reset(struct xs_rq *rq);

/* level.c */
u32 xs_queue_level(const struct xs_queue *q);
void xs_level_follow(struct xs_queue *q);

/* comeback.c */
void xs_comeback_expired(struct xs_timer *timer);
void xs_comeback_plan(struct xs_queue *q);
void xs_comeback_learn(struct xs_queue *q, u64 gap);

/* grace.c */
#define XS_SLOW_DRAIN_SLICES 8

bool xs_group_is_slow_to_drain(const struct xs_group *process);
void xs_grace_expired(struct xs_timer *timer);
void xs_grace_begin(struct xs_queue *q);
void xs_grace_return(struct xs_queue *q);

/* watchdog.c */
void xs_watchdog_expired(struct xs_timer *timer);
void xs_watchdog_start(struct xs_queue *q);
void xs_watchdog_give_up(struct xs_queue *q);
void xs_watchdog_recover(struct xs_queue *q);
bool xs_watchdog_stands_still(const struct xs_queue *q);
bool xs_watchdog_has_recovered(const struct xs_queue *q);

#endif /* XS_CORE_INTERNAL_H */
