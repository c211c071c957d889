// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Highest priority first: the same decisions as the built-in hpf.
 */
#include "policy.bpf.h"

char _license[] SEC("license") = "Dual MIT/GPL";

XSCHED_OP(rank, struct xsched_bpf_queue *q)
{
	q->level = q->effective_priority;
	q->order = XSCHED_PRIORITY_MAX - q->priority;
}

SEC(".struct_ops")
struct xsched_bpf_ops priority = {
	.rank = (void *)rank,
	.flags = XSCHED_BPF_BY_PRIORITY,
	.timeout_ms = XSCHED_BPF_TIMEOUT_MAX_MS,
	.name = "priority",
};
