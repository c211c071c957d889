/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_SCHED_H
#define XS_CORE_SCHED_H

#include "hints.h"
#include "list.h"
#include "timer.h"
#include "tree.h"

/**
 * DOC: The core
 *
 * The core decides which queues may run. It takes no lock, reads no clock and
 * allocates nothing, so the module, the library and the unit tests can all be
 * its host. A host zeroes every object before it hands it over, and wraps
 * calls in a lock of its own, xs_sched_begin() and xs_sched_end().
 */

struct xs_policy;
struct xs_queue;

enum xs_knob {
	XS_KNOB_TIMESLICE_US,
	XS_KNOB_PREEMPT_US,
	XS_KNOB_GRACE_US,
	XS_KNOB_STALL_MS,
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
 */
struct xs_host_ops {
	void (*wake)(struct xs_queue *q);
};

/**
 * struct xs_domain - queues that compete with each other
 * @root: of their tree
 * @peers: all of them, with work or not, the most urgent on top
 * @granted: those that are granted
 * @nr_queues: how many there are
 * @nr_blocked: how many compete and are not granted
 */
struct xs_domain {
	struct xs_node root;
	struct xs_heap peers;
	struct xs_list granted;
	u32 nr_queues;
	u32 nr_blocked;
};

/**
 * struct xs_sched - one scheduler, for any number of devices
 * @clock: the time, and what is due when
 * @ops: the host
 * @changed: queues whose state may have to follow the tree
 * @chosen: those of them that wait for the withdrawals to be done first
 * @ringing: the queue whose doorbell is being answered
 * @seq: source of &xs_node.seq
 */
struct xs_sched {
	struct xs_clock clock;
	const struct xs_host_ops *ops;
	struct xs_list changed;
	struct xs_list chosen;
	struct xs_queue *ringing;
	u64 seq;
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
 * @nr_holders: how many queues are granted or draining
 * @share_ns: what a queue that had always held the device would be charged
 * @busy_ns: how long the device has had a holder
 * @accounted: the time up to which those two count
 */
struct xs_rq {
	struct xs_sched *sched;
	const struct xs_policy *policy;
	struct xs_domain *domain;
	struct xs_domain own;
	struct xs_list queues;
	u32 knob[XS_NR_KNOBS];
	u64 count[XS_NR_COUNTERS];
	u32 nr_holders;
	u64 share_ns;
	u64 busy_ns;
	u64 accounted;
};

/**
 * struct xs_usage - device time charged to someone
 * @ns: the charge when &xs_rq.share_ns was @stamp
 * @stamp: see @ns
 * @holders: how many of their queues have held the device since
 */
struct xs_usage {
	u64 ns;
	u64 stamp;
	u32 holders;
};

/**
 * struct xs_queue - one stream of work on one device
 * @rq: the device; set by the host
 * @owner: shared by its owner's queues on the device; set by the host
 * @grant: its grant slot; set by the host
 * @progress: its progress slot, which may hold anything; set by the host
 * @ceiling: the highest priority that counts against others; set by the host
 * @node: its leaf in the tree
 * @rq_link: in &xs_rq.queues
 * @state_link: in &xs_domain.granted while it is granted
 * @peer_link: in &xs_domain.peers
 * @hint: its hints
 * @trusted: the hints that are exempt from @ceiling
 * @priority: the higher of its own and its inherited priority
 * @effective: the same, within @ceiling
 * @state: where it stands
 * @since: when it got there
 * @submitted: the highest count that a doorbell gave
 * @completed: likewise
 * @idle_at: when it last ran out of work
 * @usage: its device time
 * @wait_ns: its time spent waiting, up to @since
 * @preemptions: how often it lost a grant while it had work
 * @grace: ends its grace time, and is armed during it
 * @grace_shift: how many times its grace has been halved
 * @watchdog: samples its progress while it holds the device
 * @seen: its progress at the last sample
 * @seen_at: when that last differed
 * @stalled: whether the watchdog has given up on it
 * @blocked: whether it counts in &xs_domain.nr_blocked
 */
struct xs_queue {
	struct xs_rq *rq;
	struct xs_node *owner;
	struct xsched_grant_slot *grant;
	const struct xsched_progress_slot *progress;
	s32 ceiling;

	struct xs_node node;
	struct xs_list rq_link;
	struct xs_list state_link;
	struct xs_heap_node peer_link;
	s64 hint[XSCHED_NR_HINTS];
	u64 trusted;
	s32 priority;
	s32 effective;
	enum xsched_state state;
	u64 since;
	u64 submitted;
	u64 completed;
	u64 idle_at;
	struct xs_usage usage;
	u64 wait_ns;
	u64 preemptions;
	struct xs_timer grace;
	u32 grace_shift;
	struct xs_timer watchdog;
	u64 seen;
	u64 seen_at;
	bool stalled;
	bool blocked;
};

/* sched.c */
void xs_sched_init(struct xs_sched *sched, const struct xs_host_ops *ops);
void xs_sched_begin(struct xs_sched *sched, u64 now);
u64 xs_sched_end(struct xs_sched *sched);

/* rq.c */
void xs_rq_init(struct xs_rq *rq, struct xs_sched *sched,
		const struct xs_policy *policy);
int xs_rq_set_knob(struct xs_rq *rq, enum xs_knob knob, u32 value);
void xs_rq_set_policy(struct xs_rq *rq, const struct xs_policy *policy);
u64 xs_rq_counter(struct xs_rq *rq, enum xs_counter counter);

/* queue.c */
void xs_queue_add(struct xs_queue *q);
void xs_queue_remove(struct xs_queue *q);
void xs_queue_set_hints(struct xs_queue *q, const struct xsched_hints *hints,
			u64 trusted);
void xs_queue_set_ceiling(struct xs_queue *q, s32 ceiling);
u32 xs_queue_doorbell(struct xs_queue *q, u64 submitted, u64 completed);

/* account.c */
u64 xs_queue_device_ns(struct xs_queue *q);
u64 xs_queue_wait_ns(const struct xs_queue *q);

#endif /* XS_CORE_SCHED_H */
