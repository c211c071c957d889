/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_RQ_H
#define XS_CORE_RQ_H

#include "kmod/core/base/timer.h"
#include "knobs.h"
#include "rivals.h"

struct xs_policy;
struct xs_queue;
struct xs_rank;
struct xs_sched;

/**
 * struct xs_domain - queues that compete with each other
 * @root: the root of their tree
 * @link: in &xs_sched.domains or &xs_sched.stale_domains, while it has queues
 * @rivals: its bundles and its other queues, with work or not
 * @granted: its queues that are granted and chosen
 * @lent: its queues that are granted only for their gang's sake
 * @lingering: its queues that have XSCHED_GRANT_LINGER
 * @nr_queues: how many queues it has
 * @nr_contenders: how many of its queues compete and are not granted
 * @expects_until: until this time grace is given even with no contender,
 *	because a queue that has drained to idle will probably be back
 * @gang_mark: scratch space for gangs
 */
struct xs_domain {
	struct xs_node root;
	struct xs_list link;
	struct xs_rivals rivals;
	struct xs_list granted;
	struct xs_list lent;
	struct xs_list lingering;
	u32 nr_queues;
	u32 nr_contenders;
	u64 expects_until;
	u64 gang_mark;
};

/**
 * struct xs_turns - the state of a device on which tenants take turns
 * @vclock: virtual time at the root
 * @slice: ends the current turn; armed only while there is a contender
 * @began: when the current turn began
 * @deferred: chosen queues that wait for others to drain
 * @nr_draining: how many draining queues those in @deferred wait for
 * @drain_level: the level at which the awaited drains are charged
 * @drain_round: a unique number for the present set of awaited queues, which
 *	each has in &xs_queue.drain_round; or 0
 * @overdue: the stalled queue whose command has the device, or NULL
 * @overtime_ns: how long @overdue has been stalled with its client answering
 * @kept_for: a gang's queue that is chosen while no queue holds the device, or
 *	NULL
 * @kept_at: the time up to which @kept_for has been charged for the unused
 *	device
 */
struct xs_turns {
	struct xs_vclock vclock;
	struct xs_timer slice;
	u64 began;
	struct xs_list deferred;
	u32 nr_draining;
	s32 drain_level;
	u64 drain_round;
	struct xs_queue *overdue;
	u64 overtime_ns;
	struct xs_queue *kept_for;
	u64 kept_at;
};

/**
 * struct xs_floor - the share of a device that is kept for starving queues
 * @contenders: queues that compete and are not granted, in order of arrival
 * @timer: begins a boost, or ends it
 * @queue: the queue that is boosted, or still drains after its boost
 * @boosting: whether @queue outranks all others
 * @began: when the boost of @queue began
 * @next: the earliest time for the next boost
 */
struct xs_floor {
	struct xs_list contenders;
	struct xs_timer timer;
	struct xs_queue *queue;
	bool boosting;
	u64 began;
	u64 next;
};

/**
 * struct xs_claim - what gangs want of a device
 * @nr_ranks: how many ranks are on it
 * @nr_engaged: how many of those ranks are of gangs that occupy any device
 * @free_from: the lowest effective priority that no gang here restrains
 * @next_free_from: the same, while it is being worked out
 * @occupants: the ranks that other gangs must keep clear of
 * @round: the last &xs_sched.gang_round in which a gang claimed it
 * @rank: that gang's rank; valid only in that round
 * @obstructed: whether that gang waits for other gangs to leave
 * @reserved: the last round in which a gang needed it in order to stop
 * @reserver: the rank of the gang that needed it; valid only in round @reserved
 * @mark: &xs_sched.seq, while a gang with a rank here looks for its rivals
 */
struct xs_claim {
	u32 nr_ranks;
	u32 nr_engaged;
	s32 free_from;
	s32 next_free_from;
	struct xs_list occupants;
	u64 round;
	const struct xs_rank *rank;
	bool obstructed;
	u64 reserved;
	const struct xs_rank *reserver;
	u64 mark;
};

/**
 * struct xs_kdeadline - how many tenants a device runs at once in deadline
 * order
 * @value: that number
 * @trusted: queues whose hint was set with privilege, in the order of setting
 * @untrusted: the other queues whose hint was set, in the order of setting
 * @nr_owners: how many owners have queues on the device
 */
struct xs_kdeadline {
	u32 value;
	struct xs_list trusted;
	struct xs_list untrusted;
	u32 nr_owners;
};

/**
 * struct xs_rq - the run queue of one device
 * @sched: its scheduler
 * @policy: its policy
 * @domain: where its queues compete: @own, or &xs_sched.shared
 * @own: the domain of this device alone
 * @queues: all its queues
 * @knob: its settings
 * @count: its counters, as of the last xs_rq_counter()
 * @holders: the queues that are granted or draining
 * @nr_holders: how many holders there are
 * @nr_draining: how many of the holders are draining
 * @nr_working: how many of the holders are granted, and have work
 * @share_ns: a running total of elapsed time divided by the number of holders;
 *	each holder is charged as much as this grows
 * @busy_ns: how long the device has had a holder
 * @overlap_ns: how long it has had both a working and a draining holder
 * @accounted: the time up to which @share_ns, @busy_ns and @overlap_ns count
 * @kdeadline: what follows from its queues' XSCHED_HINT_KDEADLINE
 * @turns: whose turn it is, under policies that give turns
 * @floor: what is kept for queues that starve
 * @claim: what gangs want of it
 */
struct xs_rq {
	struct xs_sched *sched;
	const struct xs_policy *policy;
	struct xs_domain *domain;
	struct xs_domain own;
	struct xs_list queues;
	u32 knob[XS_NR_KNOBS];
	u64 count[XS_NR_COUNTERS];
	struct xs_list holders;
	u32 nr_holders;
	u32 nr_draining;
	u32 nr_working;
	u64 share_ns;
	u64 busy_ns;
	u64 overlap_ns;
	u64 accounted;
	struct xs_kdeadline kdeadline;
	struct xs_turns turns;
	struct xs_floor floor;
	struct xs_claim claim;
};

static inline u64 xs_knob_ns(const struct xs_rq *rq, enum xs_knob knob)
{
	return (u64)rq->knob[knob] *
	       (knob == XS_KNOB_STALL_MS ? NSEC_PER_MSEC : NSEC_PER_USEC);
}

struct xs_queue *xs_rq_leader(struct xs_rq *rq);
u64 xs_usage_ns(struct xs_rq *rq, struct xs_usage *usage);

#endif /* XS_CORE_RQ_H */
