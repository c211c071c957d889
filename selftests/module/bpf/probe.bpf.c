// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Policies that answer what the test tells them to, and note what they see.
 */
#include "probe.h"
#include "tools/bpf/policy.bpf.h"

char _license[] SEC("license") = "Dual MIT/GPL";

struct puppet puppets[NR_PUPPETS];

static __always_inline struct puppet *look(struct xsched_bpf_queue *q)
{
	struct puppet *p =
		&puppets[q->hint[XSCHED_HINT_THRESHOLD] & (NR_PUPPETS - 1)];

	/* Not every kernel has bpf_probe_read_kernel(). */
	p->seen.level = q->level;
	p->seen.data[0] = q->data[0];
	p->seen.data[LAST_WORD] = q->data[LAST_WORD];
	p->seen.now_ns = q->now_ns;
	p->seen.ready_ns = q->ready_ns;
	p->seen.device_ns = q->device_ns;
	p->seen.cgroup_id = q->cgroup_id;
	p->seen.id = q->id;
	p->seen.device = q->device;
	p->seen.pid = q->pid;
	p->seen.uid = q->uid;
	p->seen.state = q->state;
	p->seen.effective_priority = q->effective_priority;
	p->seen.priority = q->priority;
	p->seen.hint[XSCHED_HINT_PRIORITY] = q->hint[XSCHED_HINT_PRIORITY];
	p->seen.hint[XSCHED_HINT_DEADLINE] = q->hint[XSCHED_HINT_DEADLINE];
	return p;
}

static long is_past(__u32 index, void *end)
{
	return bpf_ktime_get_ns() > *(__u64 *)end;
}

XSCHED_OP(rank, struct xsched_bpf_queue *q)
{
	struct puppet *p = look(q);
	__u64 end = bpf_ktime_get_ns() + p->dawdle_ns;

	if (p->dawdle_ns)
		bpf_loop(1 << 23, is_past, &end, 0);
	q->level = p->level - (p->wavers & ~q->data[0]);
	q->order = p->order;
	q->slice_ns = p->slice_ns;
	q->timer_ns = p->timer_ns;
	q->data[0]++;
	q->data[LAST_WORD] = ~0ULL;
	p->ranks++;
}

XSCHED_OP(ready, struct xsched_bpf_queue *q)
{
	look(q)->readies++;
}

XSCHED_OP(idle, struct xsched_bpf_queue *q)
{
	look(q)->idles++;
}

XSCHED_OP(charged, struct xsched_bpf_queue *q, __u64 ns)
{
	look(q)->charged_ns += ns;
}

XSCHED_OP(hinted, struct xsched_bpf_queue *q)
{
	look(q)->hints++;
}

#define PROBE(id, ...)                                           \
	SEC(".struct_ops.link")                                  \
	struct xsched_bpf_ops id = { .rank = (void *)rank,       \
				     .ready = (void *)ready,     \
				     .idle = (void *)idle,       \
				     .charged = (void *)charged, \
				     .hinted = (void *)hinted,   \
				     .name = #id,                \
				     __VA_ARGS__ }

PROBE(ties, .timeout_ms = XSCHED_BPF_TIMEOUT_MAX_MS);
PROBE(one, .timeout_ms = XSCHED_BPF_TIMEOUT_MAX_MS, .width = 1);
PROBE(two, .timeout_ms = XSCHED_BPF_TIMEOUT_MAX_MS, .width = 2);
PROBE(impatient, .timeout_ms = IMPATIENT_MS);
PROBE(impatient_one, .timeout_ms = IMPATIENT_MS, .width = 1);
