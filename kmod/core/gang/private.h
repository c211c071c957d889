/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of this folder share with each other.
 */
#ifndef XS_CORE_GANG_PRIVATE_H
#define XS_CORE_GANG_PRIVATE_H

#include "gang.h"
#include "kmod/core/internal.h"

#define xs_gang_for_each_queue(gang, rank, q)        \
	xs_list_for_each(rank, &(gang)->ranks, link) \
		xs_list_for_each(q, &rank->process->queues, process_link)

#define xs_gang_at(entry) container_of(entry, struct xs_gang, link)

static inline struct xs_rank *xs_first_rank(const struct xs_gang *gang)
{
	return xs_list_first(&gang->ranks, struct xs_rank, link);
}

/* A gang goes by the knobs of its first rank's device. */
static inline u64 xs_gang_knob_ns(const struct xs_gang *gang, enum xs_knob knob)
{
	return xs_knob_ns(xs_first_rank(gang)->process->rq, knob);
}

static inline u64 xs_gang_slice_ns(const struct xs_gang *gang)
{
	return xs_gang_knob_ns(gang, XS_KNOB_TIMESLICE_US);
}

static inline u64 xs_gang_turn_ns(const struct xs_gang *gang)
{
	return XS_GANG_TURN_SLICES * xs_gang_slice_ns(gang);
}

static inline void xs_gang_arm(struct xs_gang *gang, struct xs_timer *timer,
			       u64 ns)
{
	xs_timer_arm(&gang->sched->clock, timer, gang->sched->clock.now + ns);
}

/*
 * For how long a gang is believed to block a device when that is in doubt. Two
 * jobs on one device may deadlock, and ranks are often late, so this is long.
 */
static inline u64 xs_gang_doubt_ns(const struct xs_gang *gang)
{
	return 20 * xs_gang_knob_ns(gang, XS_KNOB_STALL_MS);
}

/*
 * For how long a tenant's gang may keep another tenant's off a device under
 * fair. A false claim to wait for a late rank looks just like a true one, so by
 * default this outlasts the 1836 s after which HCCL gives a collective up.
 */
static inline u64 xs_eviction_ns(const struct xs_rq *rq)
{
	return 4000 * xs_knob_ns(rq, XS_KNOB_STALL_MS);
}

static inline bool xs_rank_occupies(const struct xs_rank *rank)
{
	return !xs_list_empty(&rank->occupant_link);
}

/* admit.c */
void xs_gang_timer_expired(struct xs_gang *gang);
void xs_gang_gather_expired(struct xs_timer *timer);
void xs_gang_set_phase(struct xs_gang *gang, enum xs_gang_phase phase);

/* neighbours.c */
bool xs_gang_keeps_out_slow(const struct xs_gang *gang);
u64 xs_gang_stretch_ns(const struct xs_gang *gang);
void xs_gangs_restrain_equals(struct xs_sched *sched);

/* occupy.c */
enum xs_verdict {
	XS_CLAIM_REFUSED, /* an earlier gang wants one of the devices */
	XS_CLAIM_OBSTRUCTED, /* other gangs have yet to leave them */
	XS_CLAIM_FREE,
};

void xs_rank_set_occupies(struct xs_rank *rank, bool occupies);
const struct xs_rank *xs_rank_kept_out_by(const struct xs_rank *rank);
bool xs_rank_may_start_alone(const struct xs_rank *rank);
bool xs_gang_is_barred(const struct xs_gang *gang);
void xs_gang_review_bars(struct xs_gang *gang);
void xs_gang_reserve(struct xs_gang *gang);
enum xs_verdict xs_gang_claim(struct xs_gang *gang, bool to_stop,
			      const struct xs_domain *only);
void xs_gang_set_obstructed(struct xs_gang *gang, bool obstructed);
void xs_gang_clearing_expired(struct xs_timer *timer);

/* order.c */
void xs_gang_go_last(struct xs_gang *gang);
void xs_gang_charge(struct xs_gang *gang);
void xs_gang_begin_turn(struct xs_gang *gang);
void xs_gang_yield(struct xs_gang *gang);
void xs_gang_turn_expired(struct xs_timer *timer);
void xs_gang_begin_gap(struct xs_gang *gang);
void xs_rank_bequeath(struct xs_rank *rank);
void xs_rank_inherit(struct xs_rank *rank);

/* rank.c */
void xs_gang_forget_counts(struct xs_gang *gang);

/* stop.c */
bool xs_queue_is_draining(const struct xs_queue *q);
bool xs_queue_may_append(const struct xs_queue *q);
void xs_stop_init(struct xs_stop *stop);
u64 xs_stop_patience_ns(const struct xs_gang *gang);
bool xs_stop_is_overdue(const struct xs_gang *gang);
bool xs_stop_may_borrow(const struct xs_gang *gang);
void xs_stop_begin(struct xs_gang *gang);
void xs_stop_end(struct xs_gang *gang);
void xs_stop_review(struct xs_gang *gang);
void xs_stop_plan(struct xs_gang *gang);

/* tenant.c */
bool xs_gang_has_credit(const struct xs_gang *gang);
void xs_rank_charge_tenants(struct xs_rank *rank, u64 ns);
void xs_gang_send_tenant_last(struct xs_gang *gang);
void xs_rank_settle_credit(struct xs_rank *rank);
void xs_rank_allow_credit(struct xs_rank *rank);

#endif /* XS_CORE_GANG_PRIVATE_H */
