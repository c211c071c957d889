// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * XSCHED_HINT_KDEADLINE is set on a queue, but says how many tenants its whole
 * device runs at once. The value set last holds for as long as its queue
 * exists. One that was set without privilege counts only while the device has
 * no other owner's queues.
 */
#include "internal.h"

#define last_setter(list) \
	xs_list_item(list, (list)->prev, struct xs_queue, kdeadline_link)

static u32 kdeadline_of(struct xs_rq *rq)
{
	struct xs_kdeadline *k = &rq->kdeadline;
	struct xs_queue *q = last_setter(&k->trusted);

	if (!q && k->nr_owners == 1)
		q = last_setter(&k->untrusted);
	return q ? q->hint[XSCHED_HINT_KDEADLINE] :
		   xs_hint_ranges[XSCHED_HINT_KDEADLINE].initial;
}

static void apply(struct xs_rq *rq)
{
	u32 value = kdeadline_of(rq);

	if (rq->kdeadline.value == value)
		return;
	rq->kdeadline.value = value;
	if (rq->policy->width == XS_KDEADLINE)
		xs_tree_set_width(&rq->own.root, value, &rq->sched->changed);
}

void xs_kdeadline_init(struct xs_rq *rq)
{
	xs_list_init(&rq->kdeadline.trusted);
	xs_list_init(&rq->kdeadline.untrusted);
	rq->kdeadline.value = kdeadline_of(rq);
}

void xs_kdeadline_add(struct xs_queue *q)
{
	xs_list_init(&q->kdeadline_link);
	q->rq->kdeadline.nr_owners += !q->owner->nr_queues++;
	apply(q->rq);
}

void xs_kdeadline_remove(struct xs_queue *q)
{
	xs_list_del(&q->kdeadline_link);
	q->rq->kdeadline.nr_owners -= !--q->owner->nr_queues;
	apply(q->rq);
}

/* The queue's hint has just been set or reset. */
void xs_kdeadline_set(struct xs_queue *q)
{
	struct xs_kdeadline *k = &q->rq->kdeadline;
	u64 bit = XSCHED_HINT_BIT(XSCHED_HINT_KDEADLINE);

	xs_list_del(&q->kdeadline_link);
	if (q->given & bit)
		xs_list_add_tail(&q->kdeadline_link, q->trusted & bit ?
							     &k->trusted :
							     &k->untrusted);
	apply(q->rq);
}
