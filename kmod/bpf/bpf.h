/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_BPF_BPF_H
#define XS_BPF_BPF_H

#include "kmod/lock.h"
#include "kmod/object/device.h"
#include "kmod/object/policies.h"
#include "uapi/xsched_bpf.h"

/**
 * struct xs_bpf_policy - a BPF policy, wrapped in the core's &struct xs_policy
 * @core: what devices point to
 * @ops: its programs, which stay until it is unregistered
 * @link: in the list of loaded policies; both locks
 * @name: with XSCHED_BPF_PREFIX
 */
struct xs_bpf_policy {
	struct xs_policy core;
	const struct xsched_bpf_ops *ops;
	struct list_head link;
	char name[XS_POLICY_NAME_SIZE];
};

/* policy.c */
void xs_bpf_policy_init(struct xs_bpf_policy *policy,
			const struct xsched_bpf_ops *ops);

/* registry.c */
int xs_bpf_register(const struct xsched_bpf_ops *ops);
void xs_bpf_unregister(const struct xsched_bpf_ops *ops);

/* guard.c */
void xs_guard_fault(struct xs_queue *q, enum xsched_fault fault);
void xs_guard_watch(struct xs_queue *q);
void xs_guard_count_call(struct xs_queue *q, u64 ns);

static inline const struct xsched_bpf_ops *xs_bpf_ops_of(const struct xs_rq *rq)
{
	return container_of(rq->policy, struct xs_bpf_policy, core)->ops;
}

static inline struct xs_guard *xs_guard_of(struct xs_queue *q)
{
	xs_assert_locked();

	return &xs_device_of(q->rq)->guard;
}

#endif /* XS_BPF_BPF_H */
