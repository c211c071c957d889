/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_RATES_H
#define XS_TOOL_RATES_H

#include "snapshot.h"

struct device_rates {
	const struct device *device;
	double busy_percent;
	double preemptions;
};

/**
 * struct queue_rates - what a queue did between two snapshots
 * @queue: the queue, as the later snapshot has it
 * @info: part of @queue
 * @share_percent: its device time, as a part of the interval
 * @wait_percent: its time spent waiting, as a part of the interval
 * @delayed_percent: its time behind a draining queue, as a part of the interval
 * @preemptions: per second
 * @waits: how many waits ended, those of no length included
 * @p99_us: a bound that 99% of @waits stayed under
 */
struct queue_rates {
	const struct queue *queue;
	const struct xsched_info *info;
	double share_percent;
	double wait_percent;
	double delayed_percent;
	double preemptions;
	__u64 waits;
	__u64 p99_us;
};

/**
 * struct rates - what happened between the last two snapshots
 * @only_device: leave out the other devices, unless it is NULL
 * @snapshot: the later snapshot
 * @time_ns: when @snapshot was taken
 * @interval_ns: the time between the two snapshots
 * @devices: by index
 * @nr_devices: the length of @devices
 * @queues: by device; within one, the active first and then by priority
 * @nr_queues: the length of @queues
 */
struct rates {
	const char *only_device;
	struct snapshot snapshot;
	__u64 time_ns;
	__u64 interval_ns;
	struct device_rates *devices;
	size_t nr_devices;
	struct queue_rates *queues;
	size_t nr_queues;
};

/* Takes the next snapshot, or fails with a negative errno. */
int rates_update(struct rates *rates);
void rates_free(struct rates *rates);

#endif /* XS_TOOL_RATES_H */
