// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Device time is time held: each instant is split equally among the queues
 * that are granted or draining. One running total per device makes that cost
 * the same for any number of holders.
 */
#include "internal.h"

void xs_account(struct xs_rq *rq)
{
	u64 elapsed = xs_now(rq) - rq->accounted;

	rq->accounted = xs_now(rq);
	if (!elapsed || !rq->nr_holders)
		return;
	rq->busy_ns += elapsed;
	if (rq->nr_draining && rq->nr_working)
		rq->overlap_ns += elapsed;
	rq->share_ns += div_u64(elapsed, rq->nr_holders);
}

u64 xs_usage_ns(struct xs_rq *rq, struct xs_usage *usage)
{
	xs_account(rq);
	usage->ns += (rq->share_ns - usage->stamp) * usage->holders;
	usage->stamp = rq->share_ns;
	return usage->ns;
}

static inline void add_holders(struct xs_rq *rq, struct xs_node *node,
			       int holders)
{
	xs_usage_ns(rq, &node->usage);
	node->usage.holders += holders;
}

/* Adds holders to a group and to those that it is part of. */
void xs_account_group(struct xs_group *group, int holders)
{
	for (; group; group = group->up) {
		add_holders(group->rq, &group->node, holders);
		if (group->cap.percent < 100)
			xs_cap_follow(group);
	}
}

void xs_account_holder(struct xs_queue *q, bool holds)
{
	int change = holds ? 1 : -1;

	add_holders(q->rq, &q->node, change);
	add_holders(q->rq, &q->process->bundle.node, change);
	q->rq->nr_holders += change;
	xs_account_group(q->process, change);
}

u64 xs_queue_device_ns(struct xs_queue *q)
{
	return xs_usage_ns(q->rq, &q->node.usage);
}

u64 xs_queue_wait_ns(const struct xs_queue *q)
{
	if (q->state != XSCHED_STATE_WAITING)
		return q->wait_ns;
	return q->wait_ns + xs_now(q->rq) - q->since;
}

/* The device's overlap since the queue's stamp, if it @counts. */
static u64 overlap_if(struct xs_queue *q, bool counts)
{
	xs_account(q->rq);
	return counts ? q->rq->overlap_ns - q->overlap_stamp : 0;
}

/* A grant need not wait for a drain, but its work may, on the device. */
u64 xs_queue_delayed_ns(struct xs_queue *q)
{
	return q->delayed_ns + overlap_if(q, q->working);
}

u64 xs_queue_delaying_ns(struct xs_queue *q)
{
	return q->delaying_ns +
	       overlap_if(q, q->state == XSCHED_STATE_DRAINING);
}

static void add_up_overlap(struct xs_queue *q)
{
	q->delayed_ns = xs_queue_delayed_ns(q);
	q->delaying_ns = xs_queue_delaying_ns(q);
	q->overlap_stamp = q->rq->overlap_ns;
}

void xs_account_working(struct xs_queue *q, bool working)
{
	if (q->working == working)
		return;
	add_up_overlap(q);
	q->working = working;
	q->rq->nr_working += working ? 1 : -1;
}

/* Adds up the times of a queue that is about to enter the state @to. */
void xs_account_state(struct xs_queue *q, enum xsched_state to)
{
	struct xs_rq *rq = q->rq;

	q->wait_ns = xs_queue_wait_ns(q);
	add_up_overlap(q);
	rq->nr_draining += to == XSCHED_STATE_DRAINING;
	rq->nr_draining -= q->state == XSCHED_STATE_DRAINING;
}
