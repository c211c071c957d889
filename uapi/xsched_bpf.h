/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/*
 * Policies in BPF: the struct_ops that the module registers.
 */
#ifndef _UAPI_XSCHED_BPF_H
#define _UAPI_XSCHED_BPF_H

#include "xsched.h"

/**
 * DOC: Policies in BPF
 *
 * A policy ranks each queue that competes, and the module grants the best:
 * those of the highest level, and among them those of the lowest order. So a
 * policy cannot leave a device idle, and never sees a queue that a cap, its
 * gang or the watchdog keeps out.
 *
 * All callbacks of all devices run under one spinlock, one at a time. None may
 * sleep, and a policy's own maps and variables need no lock.
 */

/* The module puts this before a policy's name. */
#define XSCHED_BPF_PREFIX "bpf:"
#define XSCHED_BPF_NAME_SIZE 16
#define XSCHED_BPF_POLICIES_MAX 32

#define XSCHED_BPF_LEVEL_MIN (-XSCHED_PRIORITY_MAX)
#define XSCHED_BPF_LEVEL_MAX XSCHED_PRIORITY_MAX
#define XSCHED_BPF_ORDER_MAX (~0ULL >> 1)
#define XSCHED_BPF_TIMEOUT_DEFAULT_MS 30000
#define XSCHED_BPF_TIMEOUT_MIN_MS 10
#define XSCHED_BPF_TIMEOUT_MAX_MS 600000
#define XSCHED_BPF_DATA_WORDS 8

/* libbpf finds each member by its name, so a later module may add some. */
#ifdef __bpf__
#define __xsched_relocatable __attribute__((preserve_access_index))
#else
#define __xsched_relocatable
#endif

/**
 * struct xsched_bpf_queue - a queue, as its policy sees it
 * @level: an answer of rank(): -255 to 255, highest first; preset to
 *	@effective_priority. It counts for no more than the higher of
 *	@effective_priority and the queue's ceiling.
 * @order: an answer of rank(): up to XSCHED_BPF_ORDER_MAX, lowest first; preset
 *	to 0
 * @slice_ns: an answer of rank(): rank the queue again once it has held the
 *	device for this long, up to an hour; preset to 0, for never
 * @timer_ns: an answer of rank(): rank the queue again after this long, up to
 *	an hour, whether or not it holds the device; preset to 0, for never
 * @data: for the policy to keep what it likes; zero when it gets the queue
 * @now_ns: CLOCK_MONOTONIC
 * @ready_ns: when the queue last got work after having none
 * @device_ns: all the device time charged to it, under any policy. While it
 *	runs together with others of its process, their time counts too.
 * @cgroup_id: its cgroup v2, which is that directory's inode number
 * @id: names it, machine-wide
 * @device: the N of /sys/class/xsched/xpuN
 * @pid: its process, in the initial namespace
 * @uid: its user, in the initial namespace
 * @state: its &enum xsched_state, before the decision that is being made
 * @effective_priority: its own or its inherited priority, within its ceiling
 * @priority: as @effective_priority, but with no ceiling if the policy has
 *	XSCHED_BPF_BY_PRIORITY
 * @hint: indexed by &enum xsched_hint; priorities are bounded as @priority is
 *
 * A policy can write the members up to @data, and only read the others.
 */
struct xsched_bpf_queue {
	__s64 level;
	__u64 order;
	__u64 slice_ns;
	__u64 timer_ns;
	__u64 data[XSCHED_BPF_DATA_WORDS];

	__u64 now_ns;
	__u64 ready_ns;
	__u64 device_ns;
	__u64 cgroup_id;
	__u32 id;
	__u32 device;
	__u32 pid;
	__u32 uid;
	__u32 state;
	__s32 effective_priority;
	__s32 priority;
	__s64 hint[XSCHED_NR_HINTS];
} __xsched_relocatable;

/*
 * The policy promises that only a higher priority preempts, so a queue with no
 * such rival may have more work in flight. Order counts only among the queues
 * of one owner, which lets the policy see priorities above the ceiling.
 */
#define XSCHED_BPF_BY_PRIORITY (1U << 0)

/**
 * struct xsched_bpf_ops - a policy; only @rank and @name are required
 * @rank: a queue competes, and has rung, changed or asked for this by a timer.
 *	It may be in its grace time, with no work.
 * @ready: a queue has got work after having none, or had some when the policy
 *	got it
 * @idle: a queue has run out of work, or is being destroyed with work left
 * @charged: a queue has been charged this many more nanoseconds. Comes before
 *	any other callback for the queue, and when it stops holding the device.
 * @hinted: the policy has got the queue, or its hints, ceiling or cgroup may
 *	have changed
 * @width: how many queues run at once, with ties going to the first to come;
 *	or 0 for all that tie for the best rank. With 1, a queue waits for its
 *	predecessor to drain, unless its level is higher.
 * @flags: XSCHED_BPF_BY_PRIORITY, which needs a @width of 0
 * @timeout_ms: 10 to 600000, or 0 for 30000. A policy that passes a ready queue
 *	over for longer is ejected.
 * @name: 1 to 15 of ``a-z 0-9 _``
 */
struct xsched_bpf_ops {
	void (*rank)(struct xsched_bpf_queue *q);
	void (*ready)(struct xsched_bpf_queue *q);
	void (*idle)(struct xsched_bpf_queue *q);
	void (*charged)(struct xsched_bpf_queue *q, __u64 ns);
	void (*hinted)(struct xsched_bpf_queue *q);
	__u32 width;
	__u32 flags;
	__u32 timeout_ms;
	char name[XSCHED_BPF_NAME_SIZE];
};

#endif /* _UAPI_XSCHED_BPF_H */
