/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_QUEUE_H
#define XS_CORE_QUEUE_H

#include "group.h"
#include "hints.h"

/**
 * DOC: A queue's states
 *
 * The states and their transitions are drawn at &enum xsched_state. Only
 * set_state() in sched.c changes them. Within a state, the core tells these
 * cases apart by a list that the queue is on, an armed timer, or a field:
 *
 * ========  =========  ===================================================
 * idle      expected   It will soon take the device back (@comeback).
 * waiting   excluded   It may not compete: it is suspended, capped, or its
 *                      gang is not admitted. It is on no list.
 *           contender  It competes, and others are chosen (@contender_link).
 *           deferred   It is chosen, and the last turn has yet to drain
 *                      (@state_link in &xs_turns.deferred).
 *           parked     Its driver has stopped its launched work (@parked).
 * granted   chosen     By its policy (@state_link in &xs_domain.granted).
 *           lent       For its gang (@state_link in &xs_domain.lent).
 *           in grace   It has no work, and keeps the device (@grace).
 *           lingering  It may hide that it has no work (@linger_link).
 *           boosted    The floor has put it first (&xs_floor.queue).
 * draining  awaited    The next turn waits for it (@drain_round).
 *           contender  It competes to be chosen again (@contender_link).
 * stalled   alive      Its client still answers (@alive).
 *           overdue    Its command is taken to have the device, and will be
 *                      charged for that time (&xs_turns.overdue).
 * ========  =========  ===================================================
 */

/**
 * struct xs_queue - the scheduler's record of one command queue on one device
 * @rq: the device; set by the host
 * @owner: shared by its owner's queues on the device; set by the host
 * @machine_owner: shared by its owner's queues on all devices; set by the host
 * @process: its process on the device; set by the host
 * @grant: its grant slot; set by the host
 * @progress: its progress slot, which the client writes and so is not to be
 *	trusted; set by the host
 * @ceiling: the highest priority that counts against other owners; set by the
 *	host
 * @default_priority: its priority until it is given one; set by the host
 * @default_trusted: whether @default_priority is exempt from @ceiling; set by
 *	the host
 * @focused: whether its process has the focused window; set by the host
 * @together: whether it has XSCHED_CREATE_TOGETHER; set by the host
 * @timesliced: whether it has XSCHED_CREATE_TIMESLICED; set by the host
 * @member_link: in &xs_member.queues; kept by a host that has rosters
 * @node: its leaf in the tree
 * @rq_link: in &xs_rq.queues
 * @process_link: in &xs_group.queues
 * @busy_link: in &xs_group.busy, unless it is idle
 * @holder_link: in &xs_rq.holders, while it is granted or draining
 * @state_link: in &xs_domain.granted, &xs_domain.lent or &xs_turns.deferred
 * @contender_link: in &xs_floor.contenders, while it competes and is not
 *	granted
 * @linger_link: in &xs_domain.lingering, while it has XSCHED_GRANT_LINGER
 * @kdeadline_link: in a list of &xs_kdeadline, once that hint has been set
 * @rivalry: in &xs_domain.rivals and &xs_owner.rivals, or in &xs_bundle.members
 * @hint: its hints
 * @given: XSCHED_HINT_BIT() of each hint that has been set
 * @trusted: XSCHED_HINT_BIT() of each hint that was set with privilege, and so
 *	is exempt from @ceiling
 * @priority: the higher of its own and its inherited priority
 * @effective: @priority, within @ceiling
 * @state: its &enum xsched_state
 * @since: when it entered @state
 * @submitted: the highest count of submitted work that a doorbell gave
 * @completed: the highest count of finished work that a doorbell gave
 * @idle_at: when it last ran out of work
 * @ready_at: when it last got work, or its policy counted it as having done so
 * @ready_wait_ns: its time spent waiting, up to @ready_at
 * @contending_since: when it last joined &xs_floor.contenders
 * @drain_round: &xs_turns.drain_round while others wait for its drain
 * @wait_ns: its time spent waiting, up to @since
 * @working: whether it is granted, and not only for its grace
 * @delayed_ns: its time working while another queue drained
 * @delaying_ns: its time draining while another queue was working
 * @overlap_stamp: &xs_rq.overlap_ns when those two were brought up to date
 * @preemptions: how often it lost a grant while it had work
 * @grace: ends its grace time, and is armed during it
 * @grace_shift: how many times its grace has been halved
 * @lost_grace: whether it was a contender when it last ran out of work
 * @comeback: gives it grace again, just before its gap should end
 * @gap_ns: the usual time without work, among the gaps that outlast full grace
 * @gap_margin_ns: how much sooner than usual such a gap may well end
 * @gap_hits: how sure it is that the next such gap will be the usual one
 * @busy_at: when the last such gap ended
 * @watchdog: samples its progress while it holds the device, or is stalled
 * @seen: its count of progress at the watchdog's last sample
 * @seen_at: when its progress last changed, or it began to hold the device
 * @answers: its client's count of answers at the last sample
 * @answered_at: when its client last answered, or 0
 * @overtime_ns: its device time while stalled, which its caps are still owed
 * @stalled: whether the watchdog has given up on it
 * @alive: while it is stalled, whether its client still answers
 * @undrained: whether its gang runs on because it has not drained in time
 * @park_confirmed: whether it is parked, and the driver has confirmed that none
 *	of its work runs
 * @parked: the preemption level at which its driver has been asked to stop it,
 *	or 0
 * @offered_level: the deepest preemption level that its driver offers, or 0 if
 *	it was never bound
 * @rerank: a timer that the policy may arm, to rank the queue again
 * @feedback: the policy's record of the queue, while it is in no bundle
 */
struct xs_queue {
	struct xs_rq *rq;
	struct xs_owner *owner;
	struct xs_owner *machine_owner;
	struct xs_group *process;
	struct xsched_grant_slot *grant;
	const struct xsched_progress_slot *progress;
	s32 ceiling;
	s32 default_priority;
	bool default_trusted;
	bool focused;
	bool together;
	bool timesliced;
	struct xs_list member_link;

	struct xs_node node;
	struct xs_list rq_link;
	struct xs_list process_link;
	struct xs_list busy_link;
	struct xs_list holder_link;
	struct xs_list state_link;
	struct xs_list contender_link;
	struct xs_list linger_link;
	struct xs_list kdeadline_link;
	struct xs_rivalry rivalry;
	s64 hint[XSCHED_NR_HINTS];
	u64 given;
	u64 trusted;
	s32 priority;
	s32 effective;
	enum xsched_state state;
	u64 since;
	u64 submitted;
	u64 completed;
	u64 idle_at;
	u64 ready_at;
	u64 ready_wait_ns;
	u64 contending_since;
	u64 drain_round;
	u64 wait_ns;
	bool working;
	u64 delayed_ns;
	u64 delaying_ns;
	u64 overlap_stamp;
	u64 preemptions;
	struct xs_timer grace;
	u32 grace_shift;
	bool lost_grace;
	struct xs_timer comeback;
	u64 gap_ns;
	u64 gap_margin_ns;
	u32 gap_hits;
	u64 busy_at;
	struct xs_timer watchdog;
	u64 seen;
	u64 seen_at;
	u32 answers;
	u64 answered_at;
	u64 overtime_ns;
	bool stalled;
	bool alive;
	bool undrained;
	bool park_confirmed;
	u32 parked;
	u32 offered_level;
	struct xs_timer rerank;
	struct xs_feedback feedback;
};

static inline bool xs_queue_has_work(const struct xs_queue *q)
{
	return q->submitted != q->completed;
}

static inline bool xs_state_holds(enum xsched_state state)
{
	return state == XSCHED_STATE_GRANTED || state == XSCHED_STATE_DRAINING;
}

/* The bundle that a queue is in, or NULL if it is on its own. */
static inline struct xs_bundle *xs_bundle_of(const struct xs_queue *q)
{
	return q->process->bundle.formed ? &q->process->bundle : NULL;
}

u64 xs_queue_device_ns(struct xs_queue *q);
u64 xs_queue_wait_ns(const struct xs_queue *q);
u64 xs_queue_delayed_ns(struct xs_queue *q);
u64 xs_queue_delaying_ns(struct xs_queue *q);

#endif /* XS_CORE_QUEUE_H */
