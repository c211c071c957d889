// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Shortest remaining time first, within each priority. A task is what a queue
 * does between getting work and running out of it. Its length is guessed from
 * the queue's earlier tasks, so programs need give no hint.
 */
#include "policy.bpf.h"

#define SLICE_MIN_NS (500 * NSEC_PER_USEC)
/* A queue that has been passed over for this long gets a turn. */
#define PATIENCE_NS (1000 * NSEC_PER_MSEC)
#define TURN_NS (5 * NSEC_PER_MSEC)
#define AFTER_THE_STARVED (XSCHED_BPF_ORDER_MAX / 2)

char _license[] SEC("license") = "Dual MIT/GPL";

/* The words of q->data. */
enum {
	EXPECTED, /* a moving average of its tasks' device time */
	USED, /* by the current task */
	SERVED_AT,
};

XSCHED_OP(ready, struct xsched_bpf_queue *q)
{
	q->data[USED] = 0;
	q->data[SERVED_AT] = q->now_ns;
}

XSCHED_OP(charged, struct xsched_bpf_queue *q, __u64 ns)
{
	q->data[USED] += ns;
	q->data[SERVED_AT] = q->now_ns;
}

XSCHED_OP(idle, struct xsched_bpf_queue *q)
{
	__u64 expected = q->data[EXPECTED] ?: q->data[USED];

	q->data[EXPECTED] = (3 * expected + q->data[USED]) / 4;
	q->data[USED] = 0;
}

XSCHED_OP(rank, struct xsched_bpf_queue *q)
{
	__u64 expected = q->data[EXPECTED], used = q->data[USED];
	__u64 waited = q->now_ns - q->data[SERVED_AT];
	/* A task that overruns is taken to need as much again as it is over. */
	__u64 left = used < expected ? expected - used : used - expected;

	if (waited >= PATIENCE_NS) {
		q->level = XSCHED_BPF_LEVEL_MAX;
		q->order = q->data[SERVED_AT];
		q->slice_ns = TURN_NS;
		return;
	}

	q->order = AFTER_THE_STARVED + left;
	q->timer_ns = PATIENCE_NS - waited;
	/* The order stands still between calls, so do not let it get stale. */
	q->slice_ns = left < PATIENCE_NS ? SLICE_MIN_NS + left / 4 : 0;
}

SEC(".struct_ops")
struct xsched_bpf_ops srtf = {
	.rank = (void *)rank,
	.ready = (void *)ready,
	.idle = (void *)idle,
	.charged = (void *)charged,
	.width = 1,
	.name = "srtf",
};
