// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calling a BPF policy on the core's behalf. The policy sees only a copy of
 * each queue, its view, and its answers are checked before they reach the core.
 * Everything here runs under xs_lock(), which xs_guard_of() asserts.
 */
#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/preempt.h>

#include "bpf.h"
#include "kmod/policy/policy.h"
#include "kmod/object/client.h"
#include "kmod/object/device.h"
#include "kmod/object/queue.h"

#define DELAY_MAX_NS (XSCHED_TIME_MAX_US * NSEC_PER_USEC)
/* Bounds how often a device's queues are ranked by timers, all together. */
#define DELAY_MIN_NS (50ULL * NSEC_PER_USEC)

static struct xs_bpf_queue *bpf_of(struct xs_queue *q)
{
	return &xs_kqueue_of(q)->bpf;
}

/*
 * The time, for measuring a call. Reading the clock costs as much as the call,
 * so we normally read jiffies, and use the clock only once the policy has a
 * debt. Jiffies alone could not convict a policy: the verdict would depend on
 * HZ, and on where the ticks fall. They also stand still in a timer that has
 * woken an idle machine, so softirqs always use the clock.
 */
static inline u64 stopwatch(struct xs_queue *q)
{
	if (unlikely(xs_guard_of(q)->debt_ns || in_serving_softirq()))
		return ktime_get_ns();
	return get_jiffies_64() * TICK_NSEC;
}

static inline void time_call(struct xs_queue *q, u64 start)
{
	u64 ns = stopwatch(q) - start;

	if (unlikely(ns || xs_guard_of(q)->debt_ns))
		xs_guard_count_call(q, ns);
}

/* A policy that awaits its ejection is called no more. */
static inline void call(struct xs_queue *q,
			void (*op)(struct xsched_bpf_queue *view))
{
	u64 start = stopwatch(q);

	if (!op || unlikely(xs_guard_of(q)->fault))
		return;
	op(&bpf_of(q)->view);
	time_call(q, start);
}

static noinline void charge(struct xs_queue *q, u64 ns)
{
	u64 start = stopwatch(q);

	if (xs_guard_of(q)->fault)
		return;
	xs_bpf_ops_of(q->rq)->charged(&bpf_of(q)->view, ns);
	time_call(q, start);
}

static inline u64 usage_of(struct xs_queue *q, struct xs_node *node)
{
	return node->usage.holders ? xs_usage_ns(q->rq, &node->usage) :
				     node->usage.ns;
}

/*
 * The device time that the policy has yet to be told of. A bundle's queues all
 * run when one is chosen, so each that has run answers for the bundle's time.
 * Otherwise a process could stretch its turns by using more streams.
 */
static inline u64 untold_ns(struct xs_queue *q)
{
	struct xs_bundle *bundle = xs_bundle_of(q);
	struct xs_bpf_queue *bq = bpf_of(q);
	u64 own = usage_of(q, &q->node) - bq->own_ns;

	if (!own || !bundle)
		return own;
	return usage_of(q, &bundle->node) - bq->bundle_ns;
}

/* Brings the view up to the present. */
static inline void refresh(struct xs_queue *q)
{
	struct xs_bpf_queue *bq = bpf_of(q);
	struct xsched_bpf_queue *view = &bq->view;
	u64 untold = untold_ns(q);

	bq->own_ns = q->node.usage.ns;
	bq->bundle_ns = usage_of(q, &q->process->bundle.node);
	view->now_ns = xs_now(q->rq);
	view->ready_ns = q->ready_at;
	view->state = q->state;
	view->device_ns += untold;
	if (untold && xs_bpf_ops_of(q->rq)->charged)
		charge(q, untold);
}

static void bpf_ready(struct xs_queue *q)
{
	refresh(q);
	call(q, xs_bpf_ops_of(q->rq)->ready);
}

static void bpf_idle(struct xs_queue *q)
{
	refresh(q);
	call(q, xs_bpf_ops_of(q->rq)->idle);
}

static void bpf_hinted(struct xs_queue *q)
{
	static const enum xsched_hint priorities[] = {
		XSCHED_HINT_PRIORITY,
		XSCHED_HINT_INHERITED,
		XSCHED_HINT_LAX_PRIORITY,
	};
	struct xsched_bpf_queue *view = &bpf_of(q)->view;

	refresh(q);
	bpf_of(q)->ranked_at = 0;
	view->cgroup_id = q->process->up->id;
	view->effective_priority = q->effective;
	view->priority = q->priority;
	memcpy(view->hint, q->hint, sizeof(view->hint));
	/*
	 * Unless each owner has a node of its own, order counts against other
	 * owners. Hide priorities above the ceiling, or the policy could put
	 * them into the order and so evade it.
	 */
	if (!q->rq->policy->by_priority) {
		view->priority = q->effective;
		for (size_t i = 0; i < ARRAY_SIZE(priorities); i++)
			view->hint[priorities[i]] =
				xs_queue_bounded(q, priorities[i]);
	}
	call(q, xs_bpf_ops_of(q->rq)->hinted);
}

static void start_view(struct xs_queue *q)
{
	struct xs_kqueue *kq = xs_kqueue_of(q);
	struct xsched_bpf_queue *view = &kq->bpf.view;

	memset(&kq->bpf, 0, sizeof(kq->bpf));
	kq->bpf.tenure = xs_guard_of(q)->tenure;
	kq->bpf.own_ns = xs_queue_device_ns(q);
	view->device_ns = kq->bpf.own_ns;
	view->id = kq->id;
	view->device = kq->device->index;
	view->pid = pid_nr(kq->client->pid);
	view->uid = from_kuid(&init_user_ns, kq->client->uid);
}

/* A queue that moves to another cgroup comes here too, and keeps its data. */
static void bpf_attach(struct xs_queue *q)
{
	bool fresh = bpf_of(q)->tenure != xs_guard_of(q)->tenure;

	if (q->rq->policy->by_priority)
		xs_attach_to_owner(q);
	else
		xs_attach_to_root(q);

	if (fresh)
		start_view(q);
	bpf_hinted(q);
	if (fresh && xs_queue_has_work(q))
		bpf_ready(q);
}

/*
 * The tree compares orders by their signed difference. Larger orders would make
 * that inconsistent, and the tree could loop for ever.
 */
static bool makes_sense(const struct xsched_bpf_queue *view)
{
	return view->level >= XSCHED_BPF_LEVEL_MIN &&
	       view->level <= XSCHED_BPF_LEVEL_MAX &&
	       view->order <= XSCHED_BPF_ORDER_MAX &&
	       view->slice_ns <= DELAY_MAX_NS && view->timer_ns <= DELAY_MAX_NS;
}

static void preset_answer(struct xs_queue *q)
{
	struct xsched_bpf_queue *view = &bpf_of(q)->view;

	view->level = q->effective;
	view->order = 0;
	view->slice_ns = 0;
	view->timer_ns = 0;
}

static void ask_rank(struct xs_queue *q)
{
	struct xs_bpf_queue *bq = bpf_of(q);
	struct xsched_bpf_queue *view = &bq->view;
	s32 limit = max(q->ceiling, q->effective);

	refresh(q);
	preset_answer(q);
	call(q, xs_bpf_ops_of(q->rq)->rank);
	if (unlikely(!makes_sense(view))) {
		xs_guard_fault(q, XSCHED_FAULT_NONSENSE);
		preset_answer(q);
	}

	bq->bounded = view->level > limit;
	bq->level = bq->bounded ? limit : view->level;
	q->node.order = view->order;
	bq->slice_end = view->slice_ns ? view->device_ns + view->slice_ns : 0;
	bq->timer_at = view->timer_ns ? view->now_ns + view->timer_ns : 0;
}

/*
 * One decision may rank a gang's queue many times, and would never end if the
 * answers kept changing. So the first answer stands until the time, a hint or
 * the count of doorbells changes.
 */
static void bpf_rank(struct xs_queue *q)
{
	u64 doorbells = q->rq->count[XS_COUNT_DOORBELLS];
	struct xs_bpf_queue *bq = bpf_of(q);

	if (bq->ranked_at != xs_now(q->rq) || bq->doorbells != doorbells) {
		bq->ranked_at = xs_now(q->rq);
		bq->doorbells = doorbells;
		ask_rank(q);
	}
	q->node.level = bq->level;
}

static noinline void plan_rerank(struct xs_queue *q)
{
	struct xs_bpf_queue *bq = bpf_of(q);
	u64 now = xs_now(q->rq), at = bq->timer_at ?: XS_NEVER, soonest;
	u32 peers = q->rq->domain->nr_contenders;

	if (q->state == XSCHED_STATE_GRANTED) {
		u64 used =
			min(bq->view.device_ns + untold_ns(q), bq->slice_end);

		peers = q->rq->nr_holders;
		if (bq->slice_end)
			at = min(at, now + bq->slice_end - used);
	}
	if (at == XS_NEVER) {
		xs_timer_cancel(xs_clock_of(q->rq), &q->rerank);
		return;
	}

	/*
	 * Never move an armed timer later, or changes of state could starve it.
	 */
	soonest = now + DELAY_MIN_NS * peers;
	if (q->rerank.armed)
		soonest = min(soonest, q->rerank.expires);
	xs_timer_arm(xs_clock_of(q->rq), &q->rerank, max(at, soonest));
}

static void bpf_follow(struct xs_queue *q)
{
	struct xs_bpf_queue *bq = bpf_of(q);

	if (bq->slice_end || bq->timer_at || q->rerank.armed)
		plan_rerank(q);
	if (q->state != XSCHED_STATE_GRANTED && !xs_guard_of(q)->timer.armed)
		xs_guard_watch(q);
}

/* The core skips the hooks that the policy has no use for. */
void xs_bpf_policy_init(struct xs_bpf_policy *policy,
			const struct xsched_bpf_ops *ops)
{
	policy->ops = ops;
	snprintf(policy->name, sizeof(policy->name), XSCHED_BPF_PREFIX "%s",
		 ops->name);
	policy->core = (struct xs_policy){
		.name = policy->name,
		.attach = bpf_attach,
		.rank = bpf_rank,
		.follow = bpf_follow,
		.ready = ops->ready ? bpf_ready : NULL,
		.idle = ops->idle ? bpf_idle : NULL,
		.released = refresh,
		.hinted = bpf_hinted,
		.width = ops->width,
		.drains = ops->width == 1,
		.by_priority = ops->flags & XSCHED_BPF_BY_PRIORITY,
		.loaded = true,
	};
}
