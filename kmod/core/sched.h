/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_SCHED_H
#define XS_CORE_SCHED_H

#include "hints.h"
#include "kmod/core/base/list.h"
#include "kmod/core/base/timer.h"
#include "rivals.h"
#include "uapi/xsched_netlink.h"

/**
 * DOC: The core
 *
 * The core decides which queues may run. It takes no lock, reads no clock and
 * allocates nothing, so the module, the library and the unit tests can all be
 * its host. A host zeroes every object before it hands it over, and wraps
 * calls in a lock of its own, xs_sched_begin() and xs_sched_end().
 */

struct xs_gang;
struct xs_policy;
struct xs_queue;
struct xs_rank;
struct xs_rq;

enum xs_knob {
	XS_KNOB_TIMESLICE_US,
	XS_KNOB_PREEMPT_US,
	XS_KNOB_GRACE_US,
	XS_KNOB_STALL_MS,
	XS_KNOB_FLOOR_PERCENT,
	XS_NR_KNOBS
};

enum xs_counter {
	XS_COUNT_QUEUES,
	XS_COUNT_BUSY_US,
	XS_COUNT_DOORBELLS,
	XS_COUNT_GRANTS,
	XS_COUNT_PREEMPTIONS,
	XS_COUNT_STALLS,
	XS_NR_COUNTERS
};

/**
 * struct xs_host_ops - what the core needs from its host
 * @wake: the queue's slot has changed in a way that its client waits for
 * @event: optional: something has happened to @q, which is now in @state; or to
 *	@rq, if @q is NULL. &xs_sched.reason says why.
 * @park: needed with xs_queue_offer_level(): stop the queue's launched work at
 *	@level and then call xs_queue_stopped(), or with 0 let it go on
 * @cpu_priority: optional: that of the queue's process; higher is more urgent
 */
struct xs_host_ops {
	void (*wake)(struct xs_queue *q);
	void (*event)(struct xs_rq *rq, struct xs_queue *q,
		      enum xsched_event event, enum xsched_state state);
	void (*park)(struct xs_queue *q, u32 level);
	s32 (*cpu_priority)(struct xs_queue *q);
};

/**
 * struct xs_domain - queues that compete with each other
 * @root: of their tree
 * @link: in &xs_sched.domains or &xs_sched.stale_domains, while it has queues
 * @rivals: its bundles and its other queues, with work or not
 * @granted: those that are granted and chosen
 * @lent: those that are granted only for their gang's sake
 * @lingering: those that have XSCHED_GRANT_LINGER
 * @nr_queues: how many there are
 * @nr_blocked: how many compete and are not granted
 * @expects_until: up to this time, grace is given as if a queue were blocked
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
	u32 nr_blocked;
	u64 expects_until;
	u64 gang_mark;
};

/**
 * struct xs_sched - one scheduler, for any number of devices
 * @clock: the time, and what is due when
 * @ops: the host
 * @changed: queues whose state may have to follow the tree
 * @chosen: those of them that wait for the withdrawals to be done first
 * @paused: nodes whose virtual time stands still until the decision is made
 * @ringing: the queue whose doorbell is being answered
 * @reason: what set off the decision that is being made
 * @seq: source of &xs_node.seq
 * @shared: the domain of all devices whose policy is machine-wide
 * @domains: the domains that have queues, and whose grants are up to date
 * @stale_domains: the domains whose rivals have changed since xs_sched_begin()
 * @announced: all announcements
 * @bundles_to_review: processes whose queues may have come to differ or agree
 * @gangs: in the order in which they are admitted
 * @nr_gangs_waiting: how many are ready and do not run
 * @gangs_changed: whether they have to be decided again
 * @gangs_deciding: whether a decision about them has begun and not ended
 * @gang_round: counts the passes through @gangs
 */
struct xs_sched {
	struct xs_clock clock;
	const struct xs_host_ops *ops;
	struct xs_list changed;
	struct xs_list chosen;
	struct xs_node *paused;
	struct xs_queue *ringing;
	enum xsched_reason reason;
	u64 seq;
	struct xs_domain shared;
	struct xs_list domains;
	struct xs_list stale_domains;
	struct xs_rivals announced;
	struct xs_list bundles_to_review;
	struct xs_list gangs;
	u32 nr_gangs_waiting;
	bool gangs_changed;
	bool gangs_deciding;
	u64 gang_round;
};

/**
 * struct xs_turns - a device that tenants have one at a time
 * @vclock: virtual time at the root
 * @slice: ends the current turn, while anyone waits
 * @began: when that turn did
 * @deferred: chosen queues that wait for others to drain
 * @nr_draining: how many of those they wait for
 * @drain_level: the level at which those are charged
 * @drain_round: marks them, in &xs_queue.drain_round
 * @kept_for: a gang's queue for which the device stands still, or NULL
 * @kept_at: the time up to which it has paid for that
 */
struct xs_turns {
	struct xs_vclock vclock;
	struct xs_timer slice;
	u64 began;
	struct xs_list deferred;
	u32 nr_draining;
	s32 drain_level;
	u64 drain_round;
	struct xs_queue *kept_for;
	u64 kept_at;
};

/**
 * struct xs_floor - the share of a device that is kept for those who starve
 * @blocked: queues that compete and are not granted, in order of arrival
 * @timer: begins a boost, or ends it
 * @queue: the one that is boosted, or still drains from that
 * @boosting: whether it outranks all others
 * @began: when its boost did
 * @next: the earliest time for the next boost
 */
struct xs_floor {
	struct xs_list blocked;
	struct xs_timer timer;
	struct xs_queue *queue;
	bool boosting;
	u64 began;
	u64 next;
};

/**
 * struct xs_claim - what gangs want of a device
 * @nr_ranks: how many ranks are on it
 * @occupants: the ranks that other gangs must keep clear of
 * @round: the last &xs_sched.gang_round in which a gang claimed it
 * @rank: that gang's rank; valid only in that round
 * @blocked: whether that gang waits for other gangs to leave
 * @reserved: the last round in which a gang needed it in order to stop
 * @reserver: that gang; only compared, and in that round
 */
struct xs_claim {
	u32 nr_ranks;
	struct xs_list occupants;
	u64 round;
	const struct xs_rank *rank;
	bool blocked;
	u64 reserved;
	const struct xs_gang *reserver;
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
 * @domain: where its queues compete
 * @own: the domain of this device alone
 * @queues: all its queues
 * @knob: its settings
 * @count: its counters, as of the last xs_rq_counter()
 * @holders: the queues that are granted or draining
 * @nr_holders: how many holders there are
 * @share_ns: what a queue that had always held the device would be charged
 * @busy_ns: how long the device has had a holder
 * @accounted: the time up to which those two count
 * @kdeadline: what follows from its queues' XSCHED_HINT_KDEADLINE
 * @turns: see there
 * @floor: see there
 * @claim: see there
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
	u64 share_ns;
	u64 busy_ns;
	u64 accounted;
	struct xs_kdeadline kdeadline;
	struct xs_turns turns;
	struct xs_floor floor;
	struct xs_claim claim;
};

/**
 * struct xs_cap_debt - what a cap's bucket lacks, in a form that outlives it
 * @until: when the bucket will be full again
 * @percent: how fast it fills until then
 */
struct xs_cap_debt {
	u64 until;
	u32 percent;
};

/**
 * struct xs_cap - a token bucket of device time
 * @percent: how fast it fills; 100 for no cap
 * @credit: what is in it, as of @at; below zero after an overrun
 * @at: see @credit
 * @used: the usage that has been taken out
 * @timer: fires when it may have run dry, or has refilled
 * @throttled: whether it has run dry, and not yet refilled
 */
struct xs_cap {
	u32 percent;
	s64 credit;
	u64 at;
	u64 used;
	struct xs_timer timer;
	bool throttled;
};

/**
 * struct xs_feedback - how a queue or a bundle has behaved lately
 * @tier: how many times it has been demoted
 * @since: when its tier last changed
 * @used: its device time at @since
 * @barred_until: up to this time it comes last, for having overrun
 */
struct xs_feedback {
	u32 tier;
	u64 since;
	u64 used;
	u64 barred_until;
};

/**
 * struct xs_bundle - the queues of a process on a device, as one tenant
 * @node: the parent of their leaves, while @formed
 * @feedback: for the policy, while @formed
 * @rivalry: in &xs_domain.rivals and &xs_owner.rivals, while @formed
 * @members: the queues by their urgency, while @formed
 * @review_link: in &xs_sched.bundles_to_review, or in no list
 * @nr_differences: how many neighbours in &xs_group.queues are not alike
 * @nr_granted: how many of the queues are granted
 * @nr_draining: how many of the queues are awaited in @drain_round
 * @drain_round: the last &xs_turns.drain_round that one of them was part of
 * @formed: whether the queues go together
 * @frozen: whether the host has asked that @formed stay as it is
 */
struct xs_bundle {
	struct xs_node node;
	struct xs_feedback feedback;
	struct xs_rivalry rivalry;
	struct xs_rivals members;
	struct xs_list review_link;
	u32 nr_differences;
	u32 nr_granted;
	u32 nr_draining;
	u64 drain_round;
	bool formed;
	bool frozen;
};

/**
 * struct xs_group - a process or a cgroup, on one device
 * @rq: the device; set by the host
 * @up: the group that it is part of, or NULL; set by the host
 * @vclock: for a group of groups; set by the host
 * @id: names its cgroup to a policy, or its process; set by the host
 * @cap_debt: owed from before it had its present cap, if any; set by the host
 * @node: its place in the tree, under policies that give it one
 * @link: in the @groups of @up
 * @groups: those that are part of it
 * @queues: for a process, all its queues
 * @busy: for a process, its queues that have work or are not yet idle
 * @bundle: for a process, its queues as one
 * @last_drain_ns: for a process, how long its last drain took
 * @last_policy: for a process, the policy when it last lost a queue
 * @last_account: for a process, the node that was then charged for it, or NULL
 * @share: its weight; a process's is its last XSCHED_HINT_SHARE
 * @limit: its cap; a process's is its last XSCHED_HINT_CAP
 * @cap: enforces that
 * @rank: for a process of a gang
 */
struct xs_group {
	struct xs_rq *rq;
	struct xs_group *up;
	struct xs_vclock *vclock;
	u64 id;
	struct xs_cap_debt cap_debt;

	struct xs_node node;
	struct xs_list link;
	struct xs_list groups;
	struct xs_list queues;
	struct xs_list busy;
	struct xs_bundle bundle;
	u64 last_drain_ns;
	const struct xs_policy *last_policy;
	struct xs_node *last_account;
	u32 share;
	u32 limit;
	struct xs_cap cap;
	struct xs_rank *rank;
};

/**
 * struct xs_queue - one stream of work on one device
 * @rq: the device; set by the host
 * @owner: shared by its owner's queues on the device; set by the host
 * @machine_owner: shared by its owner's queues on all devices; set by the host
 * @process: its process on the device; set by the host
 * @grant: its grant slot; set by the host
 * @progress: its progress slot, which may hold anything; set by the host
 * @ceiling: the highest priority that counts against others; set by the host
 * @focused: whether its process has the focused window; set by the host
 * @together: whether it has XSCHED_CREATE_TOGETHER; set by the host
 * @timesliced: whether it has XSCHED_CREATE_TIMESLICED; set by the host
 * @node: its leaf in the tree
 * @rq_link: in &xs_rq.queues
 * @process_link: in &xs_group.queues
 * @busy_link: in &xs_group.busy, unless it is idle
 * @holder_link: in &xs_rq.holders, while it is granted or draining
 * @state_link: in &xs_domain.granted, &xs_domain.lent or &xs_turns.deferred
 * @blocked_link: in &xs_floor.blocked, if that applies
 * @linger_link: in &xs_domain.lingering, likewise
 * @kdeadline_link: in a list of &xs_kdeadline, once that hint has been set
 * @rivalry: in &xs_domain.rivals and &xs_owner.rivals, or in &xs_bundle.members
 * @hint: its hints
 * @given: those that have been set
 * @trusted: the hints that are exempt from @ceiling
 * @priority: the higher of its own and its inherited priority
 * @effective: the same, within @ceiling
 * @state: where it stands
 * @since: when it got there
 * @submitted: the highest count that a doorbell gave
 * @completed: likewise
 * @idle_at: when it last ran out of work
 * @ready_at: when it last got work
 * @blocked_at: when it last joined &xs_floor.blocked
 * @drain_round: &xs_turns.drain_round while others wait for its drain
 * @wait_ns: its time spent waiting, up to @since
 * @preemptions: how often it lost a grant while it had work
 * @grace: ends its grace time, and is armed during it
 * @grace_shift: how many times its grace has been halved
 * @watchdog: samples its progress while it holds the device
 * @seen: its progress at the last sample
 * @seen_at: when its progress last changed, or it began to hold the device
 * @answers: its client's count of answers at the last sample
 * @answered_at: when its client last answered, or 0
 * @stalled: whether the watchdog has given up on it
 * @alive: while it is stalled, whether its client still answers
 * @stuck: whether its gang runs on because it has not drained
 * @stopped: whether it is parked, and nothing of it runs
 * @parked: the level that it is parked at, or 0
 * @offered_level: the deepest that its driver offers
 * @rerank: for the policy: has the queue ranked again
 * @feedback: for the policy
 */
struct xs_queue {
	struct xs_rq *rq;
	struct xs_owner *owner;
	struct xs_owner *machine_owner;
	struct xs_group *process;
	struct xsched_grant_slot *grant;
	const struct xsched_progress_slot *progress;
	s32 ceiling;
	bool focused;
	bool together;
	bool timesliced;

	struct xs_node node;
	struct xs_list rq_link;
	struct xs_list process_link;
	struct xs_list busy_link;
	struct xs_list holder_link;
	struct xs_list state_link;
	struct xs_list blocked_link;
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
	u64 blocked_at;
	u64 drain_round;
	u64 wait_ns;
	u64 preemptions;
	struct xs_timer grace;
	u32 grace_shift;
	struct xs_timer watchdog;
	u64 seen;
	u64 seen_at;
	u32 answers;
	u64 answered_at;
	bool stalled;
	bool alive;
	bool stuck;
	bool stopped;
	u32 parked;
	u32 offered_level;
	struct xs_timer rerank;
	struct xs_feedback feedback;
};

/* sched.c */
void xs_sched_init(struct xs_sched *sched, const struct xs_host_ops *ops);
void xs_sched_begin(struct xs_sched *sched, u64 now);
u64 xs_sched_end(struct xs_sched *sched);

/* rq.c */
void xs_rq_init(struct xs_rq *rq, struct xs_sched *sched,
		const struct xs_policy *policy);
int xs_rq_set_knob(struct xs_rq *rq, enum xs_knob knob, u32 value);
void xs_rq_switch_policy(struct xs_rq *rq, const struct xs_policy *policy,
			 enum xsched_reason reason);
void xs_rq_set_policy(struct xs_rq *rq, const struct xs_policy *policy);
struct xs_queue *xs_rq_leader(struct xs_rq *rq);
u64 xs_rq_counter(struct xs_rq *rq, enum xs_counter counter);

/* queue.c */
void xs_queue_add(struct xs_queue *q);
void xs_queue_remove(struct xs_queue *q);
void xs_queue_set_hints(struct xs_queue *q, const struct xsched_hints *hints,
			u64 trusted);
void xs_queue_set_ceiling(struct xs_queue *q, s32 ceiling);
void xs_queue_set_focus(struct xs_queue *q, bool focused);
u32 xs_queue_doorbell(struct xs_queue *q, u64 submitted, u64 completed);

/* group.c */
void xs_group_add(struct xs_group *group);
bool xs_group_owes(struct xs_group *group);
void xs_group_remove(struct xs_group *group);
void xs_group_set(struct xs_group *group, u32 share, u32 limit);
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

/* account.c */
u64 xs_queue_device_ns(struct xs_queue *q);
u64 xs_queue_wait_ns(const struct xs_queue *q);

#endif /* XS_CORE_SCHED_H */
