/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_SCHED_H
#define XS_CORE_SCHED_H

#include "queue.h"
#include "rq.h"
#include "uapi/xsched_netlink.h"

struct xs_host_ops;

/**
 * struct xs_sched - one scheduler, for any number of devices
 * @clock: the time, and what is due when
 * @ops: the host
 * @changed: queues whose state may no longer match the tree's choice
 * @chosen: changed queues that are granted once all withdrawals are done
 * @still: nodes whose virtual time does not move until the decision is made
 * @ringing: the queue whose doorbell is being answered
 * @reason: the cause of the decision that is being made, for telemetry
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
	struct xs_node *still;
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

#endif /* XS_CORE_SCHED_H */
