// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Protects latency targets, and gives the rest to the background. A queue's
 * target is its deadline hint: xsched run --deadline 10ms. Such queues run
 * first, by earliest deadline, and the others take turns in what is left. A
 * task that needs more device time than its target cannot meet it, and joins
 * the background until it ends.
 */
#include "policy.bpf.h"

#define TURN_NS (5 * NSEC_PER_MSEC)
/* Even if the targets leave nothing, a queue gets a moment this often. */
#define PATIENCE_NS (1000 * NSEC_PER_MSEC)
#define MOMENT_NS (500 * NSEC_PER_USEC)

char _license[] SEC("license") = "Dual MIT/GPL";

/* The words of q->data. */
enum {
	TASK_USED,
	TURN_USED,
	TURN_ENDED_AT,
	SERVED_AT,
};

XSCHED_OP(ready, struct xsched_bpf_queue *q)
{
	q->data[TASK_USED] = 0;
	q->data[SERVED_AT] = q->now_ns;
}

/* A turn lasts across tasks, or short ones would never give way. */
XSCHED_OP(charged, struct xsched_bpf_queue *q, __u64 ns)
{
	q->data[TASK_USED] += ns;
	q->data[TURN_USED] += ns;
	q->data[SERVED_AT] = q->now_ns;
	if (q->data[TURN_USED] >= TURN_NS) {
		q->data[TURN_USED] = 0;
		q->data[TURN_ENDED_AT] = q->now_ns;
	}
}

XSCHED_OP(rank, struct xsched_bpf_queue *q)
{
	__u64 target = q->hint[XSCHED_HINT_DEADLINE] * NSEC_PER_USEC;
	__u64 waited = q->now_ns - q->data[SERVED_AT];

	/* The module lowers this to the queue's ceiling, by default 0. */
	q->level = XSCHED_BPF_LEVEL_MAX;
	if (waited >= PATIENCE_NS) {
		q->order = q->data[SERVED_AT];
		q->slice_ns = MOMENT_NS;
		return;
	}

	q->timer_ns = PATIENCE_NS - waited;
	if (q->data[TASK_USED] < target) {
		q->order = q->ready_ns + target;
		q->slice_ns = target - q->data[TASK_USED];
	} else {
		q->level = XSCHED_BPF_LEVEL_MIN;
		q->order = q->data[TURN_ENDED_AT];
		q->slice_ns = TURN_NS - q->data[TURN_USED];
	}
}

SEC(".struct_ops")
struct xsched_bpf_ops latency = {
	.rank = (void *)rank,
	.ready = (void *)ready,
	.charged = (void *)charged,
	.width = 1,
	.name = "latency",
};
