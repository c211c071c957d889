// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Caps, under any policy: a group that has had its part of the device leaves
 * the competition until it has earned more. Overruns are paid back.
 */
#include "internal.h"

/*
 * A full bucket holds the group's percentage of this time. A throttled group
 * resumes when its bucket is half full.
 */
#define BUCKET_NS (20 * NSEC_PER_MSEC)
/* Bounds how often one device's holders are checked, all of them together. */
#define CHECK_MIN_NS (50 * NSEC_PER_USEC)
/* Longer than any debt lasts, and short enough not to overflow. */
#define ELAPSED_MAX_NS (1ULL << 50)

static s64 bucket_of(const struct xs_cap *cap)
{
	return (s64)(BUCKET_NS / 100) * cap->percent;
}

static void refill(struct xs_group *group)
{
	struct xs_cap *cap = &group->cap;
	u64 used = xs_usage_ns(group->rq, &group->node.usage);
	u64 elapsed = min(xs_now(group->rq) - cap->at, ELAPSED_MAX_NS);

	cap->credit += (s64)(div_u64(elapsed * cap->percent, 100) -
			     (used - cap->used));
	cap->credit = min(cap->credit, bucket_of(cap));
	cap->at = xs_now(group->rq);
	cap->used = used;
}

static void announce(struct xs_group *group)
{
	struct xs_group *member;
	struct xs_queue *q;

	xs_list_for_each(q, &group->busy, busy_link) {
		if (xs_queue_has_work(q))
			xs_event(q->rq, q, XSCHED_EVENT_THROTTLED, q->state);
	}
	xs_list_for_each(member, &group->groups, link)
		announce(member);
}

static void set_throttled(struct xs_group *group, bool throttled)
{
	if (group->cap.throttled == throttled)
		return;

	group->cap.throttled = throttled;
	group->rq->sched->reason = XSCHED_REASON_CAP;
	if (throttled)
		announce(group);
	xs_group_requeue(group);
}

/* To be called when time has passed, or the group's holders have changed. */
void xs_cap_follow(struct xs_group *group)
{
	struct xs_clock *clock = xs_clock_of(group->rq);
	struct xs_cap *cap = &group->cap;
	s64 lack;
	u64 wait;

	if (cap->percent >= 100)
		return;

	refill(group);
	lack = bucket_of(cap) / 2 - cap->credit;
	set_throttled(group, cap->credit <= 0 || (cap->throttled && lack > 0));

	if (!cap->percent || (!cap->throttled && !group->node.usage.holders)) {
		xs_timer_cancel(clock, &cap->timer);
		return;
	}
	if (cap->throttled)
		wait = div_u64((lack + 1) * 100, cap->percent);
	else
		wait = div_u64(cap->credit * 100, 100 - cap->percent);
	/* The more that share the device, the more slowly each is charged. */
	wait = max_t(u64, wait, CHECK_MIN_NS * (group->rq->nr_holders ?: 1));
	xs_timer_arm(clock, &cap->timer, clock->now + wait);
}

/* Charges a group, and those above it, for time in which it was no holder. */
void xs_cap_charge(struct xs_group *group, u64 ns)
{
	for (; group; group = group->up) {
		if (group->cap.percent >= 100)
			continue;
		refill(group);
		group->cap.credit -= (s64)ns;
		xs_cap_follow(group);
	}
}

void xs_cap_expired(struct xs_timer *timer)
{
	xs_cap_follow(container_of(timer, struct xs_group, cap.timer));
}

/**
 * xs_cap_debt_of() - what a group owes its cap
 * @group: the group
 *
 * Return: what the host should put in &xs_group.cap_debt of its successor.
 */
struct xs_cap_debt xs_cap_debt_of(struct xs_group *group)
{
	struct xs_cap *cap = &group->cap;
	u32 percent = max(cap->percent, 1U);

	if (cap->percent >= 100)
		return group->cap_debt;
	refill(group);
	return (struct xs_cap_debt){
		.until = cap->at +
			 div_u64((bucket_of(cap) - cap->credit) * 100, percent),
		.percent = percent,
	};
}

static u64 owed_ns(const struct xs_cap_debt *debt, u64 now)
{
	if (debt->until <= now)
		return 0;
	return div_u64((debt->until - now) * debt->percent, 100);
}

/* To be called when the group's limit, its share or the policy has changed. */
void xs_cap_apply(struct xs_group *group)
{
	struct xs_cap *cap = &group->cap;
	u32 percent = group->limit;

	if (group->rq->policy->share_caps && !group->vclock)
		percent = min(percent, group->share);
	if (percent == cap->percent)
		return;

	group->cap_debt = xs_cap_debt_of(group);
	refill(group);
	cap->percent = percent;
	cap->credit = bucket_of(cap) - owed_ns(&group->cap_debt, cap->at);
	xs_cap_follow(group);
	if (percent >= 100) {
		xs_timer_cancel(xs_clock_of(group->rq), &cap->timer);
		set_throttled(group, false);
	}
}

bool xs_cap_throttles(const struct xs_queue *q)
{
	for (const struct xs_group *g = q->process; g; g = g->up) {
		if (g->cap.throttled)
			return true;
	}
	return false;
}
