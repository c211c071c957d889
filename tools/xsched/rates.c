// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * From counters to rates: the figures that xsched top shows.
 */
#include <string.h>

#include "rates.h"

static double percent(__u64 ns, __u64 interval_ns)
{
	return ns < interval_ns ? 100.0 * (double)ns / (double)interval_ns :
				  100;
}

static double per_second(__u64 count, __u64 interval_ns)
{
	return (double)count * NSEC_PER_SEC / (double)(interval_ns ?: 1);
}

static struct device_rates rate_device(const struct rates *rates,
				       const struct device *now)
{
	const struct device *old =
		snapshot_device(&rates->snapshot, now->index);
	const struct device born = { .time_ns = now->time_ns -
						rates->interval_ns };
	__u64 ns;

	/* The index may have passed to a new device, even with the same key. */
	if (!old || strcmp(old->key, now->key) != 0 ||
	    old->busy_us > now->busy_us || old->preemptions > now->preemptions)
		old = &born;
	ns = now->time_ns - old->time_ns;
	return (struct device_rates){
		.device = now,
		.busy_percent =
			percent((now->busy_us - old->busy_us) * 1000, ns),
		.preemptions =
			per_second(now->preemptions - old->preemptions, ns),
	};
}

static void rate_waits(struct queue_rates *to, const __u64 *old,
		       const __u64 *now)
{
	__u64 below = 0;
	int i;

	for (i = 0; i < XSCHED_WAIT_BUCKETS; i++)
		to->waits += now[i] - old[i];
	for (i = 0; 100 * below < 99 * to->waits; i++)
		below += now[i] - old[i];
	/* The first bucket counts grants that came with no wait. */
	to->p99_us = i > 1 ? XSCHED_WAIT_BUCKET_US(i) : 0;
}

static struct queue_rates rate_queue(const struct rates *rates,
				     const struct queue *now)
{
	const struct queue *old =
		snapshot_queue(&rates->snapshot, now->info.id);
	const struct queue born = { .time_ns =
					    now->time_ns - rates->interval_ns };
	const struct xsched_info *a, *b = &now->info;
	struct queue_rates to = { .queue = now, .info = b };
	__u64 ns;

	old = old ?: &born;
	a = &old->info;
	ns = now->time_ns - old->time_ns;
	to.share_percent = percent(b->device_ns - a->device_ns, ns);
	to.wait_percent = percent(b->wait_ns - a->wait_ns, ns);
	to.delayed_percent = percent(now->delayed_ns - old->delayed_ns, ns);
	to.preemptions = per_second(b->preemptions - a->preemptions, ns);
	rate_waits(&to, old->waits, now->waits);
	return to;
}

static bool is_active(const struct queue_rates *q)
{
	return q->info->state != XSCHED_STATE_IDLE || q->share_percent > 0;
}

/* Sorts queues. Not by share, or rows would swap places under the cursor. */
static int by_interest(const void *a, const void *b)
{
	const struct xsched_info *x = ((const struct queue_rates *)a)->info;
	const struct xsched_info *y = ((const struct queue_rates *)b)->info;

	if (x->device != y->device)
		return x->device < y->device ? -1 : 1;
	if (is_active(a) != is_active(b))
		return is_active(a) ? -1 : 1;
	if (x->effective_priority != y->effective_priority)
		return y->effective_priority - x->effective_priority;
	return x->id < y->id ? -1 : 1;
}

int rates_update(struct rates *rates)
{
	struct rates next = { .only_device = rates->only_device };
	const struct snapshot *s = &next.snapshot;
	int error = snapshot_try(&next.snapshot);

	if (error)
		return error;
	next.time_ns = monotonic_ns();
	next.interval_ns = next.time_ns - rates->time_ns;
	rates->interval_ns = next.interval_ns;

	next.devices = must(calloc(s->nr_devices + 1, sizeof(*next.devices)));
	for (size_t i = 0; i < s->nr_devices; i++) {
		const struct device *d = &s->devices[i];

		if (device_is(next.only_device, d->index, d->key))
			next.devices[next.nr_devices++] = rate_device(rates, d);
	}
	next.queues = must(calloc(s->nr_queues + 1, sizeof(*next.queues)));
	for (size_t i = 0; i < s->nr_queues; i++) {
		const struct queue *q = &s->queues[i];

		if (device_is(next.only_device, q->info.device, q->info.key))
			next.queues[next.nr_queues++] = rate_queue(rates, q);
	}
	qsort(next.queues, next.nr_queues, sizeof(*next.queues), by_interest);

	rates_free(rates);
	*rates = next;
	return 0;
}

void rates_free(struct rates *rates)
{
	snapshot_free(&rates->snapshot);
	free(rates->devices);
	free(rates->queues);
}
