// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A policy with the one mistake that the build names.
 */
#include "tools/bpf/policy.bpf.h"

char _license[] SEC("license") = "Dual MIT/GPL";

struct task_struct {
	__u64 first_word;
};

#ifdef MISTAKE_sleeps
SEC("struct_ops.s")
#else
SEC("struct_ops")
#endif
void BPF_PROG(rank, struct xsched_bpf_queue *q)
{
#if defined(MISTAKE_writes_priority)
	q->effective_priority = 255;
#elif defined(MISTAKE_writes_past_data)
	__sync_fetch_and_add(&q->now_ns, 1);
#elif defined(MISTAKE_writes_task)
	q->level = 0;
	bpf_get_current_task_btf()->first_word = 0;
#elif defined(MISTAKE_reads_past_end)
	q->order = ((__u64 *)q)[sizeof(*q) / sizeof(__u64)];
#elif defined(MISTAKE_nonsense)
	q->level = 1000;
#endif
}

SEC(".struct_ops")
struct xsched_bpf_ops refused = {
#ifdef MISTAKE_no_rank
	.idle = (void *)rank,
#else
	.rank = (void *)rank,
#endif
#if defined(MISTAKE_timeout)
	.timeout_ms = XSCHED_BPF_TIMEOUT_MAX_MS + 1,
#elif defined(MISTAKE_flags)
	.flags = XSCHED_BPF_BY_PRIORITY << 1,
#endif
#if defined(MISTAKE_name)
	.name = "two words",
#elif defined(MISTAKE_nonsense)
	.name = "nonsense",
#else
	/* It must not displace the example. */
	.name = "priority",
#endif
};
