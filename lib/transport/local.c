// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The transport to a scheduler inside the process: the module's own core and
 * policies, with a mutex for a lock, and the waiting thread for a timer.
 */
#include <stdlib.h>

#include "kmod/core/request.h"
#include "lib/base/lock.h"
#include "lib/host/host.h"
#include "transport.h"

struct local_queue {
	struct xs_queue core;
	struct xsched_grant_slot grant;
	struct xsched_progress_slot progress;
};

/* The lock protects it all. */
static struct local {
	struct xs_mutex lock;
	struct xs_cond changed;
	struct xs_host host;
	struct xs_member process;
	u64 seq;
	u64 alarm;
	bool wake;
} local;

static void rank_level(struct xs_queue *q)
{
	q->node.level = 0;
}

/* XSCHED_SCHEDULER=APP: whatever the program has not suspended runs. */
static const struct xs_policy app_policy = {
	.name = "app",
	.attach = xs_attach_to_root,
	.rank = rank_level,
};

static void wake(struct xs_queue *q)
{
	xs_assert_locked(&local.lock);
	local.seq++;
	local.wake = true;
}

static const struct xs_host_ops host_ops = { .wake = wake };

static void lock(void)
{
	xs_mutex_lock(&local.lock);
	xs_sched_begin(&local.host.sched, xs_clock_ns());
}

static void unlock(void)
{
	u64 deadline = xs_sched_end(&local.host.sched);
	bool signal = local.wake || deadline < local.alarm;

	local.alarm = min(local.alarm, deadline);
	local.wake = false;
	xs_mutex_unlock(&local.lock);
	if (signal)
		xs_cond_broadcast(&local.changed);
}

static const struct xs_policy *wanted_policy(const struct xs_settings *settings)
{
	if (settings->scheduler == XS_SCHEDULER_APP)
		return &app_policy;
	return settings->policy ? xs_policy_find(settings->policy) :
				  &xs_policy_hpf;
}

/* Switches every device to the policy that the changed settings ask for. */
void xs_local_adopt_policy(const struct xs_settings *settings)
{
	const struct xs_policy *policy = wanted_policy(settings);
	struct xs_host_device *device;

	lock();
	xs_rq_set_policy(&local.host.defaults, policy);
	xs_list_for_each(device, &local.host.devices, link)
		xs_rq_set_policy(&device->rq, policy);
	unlock();
}

static bool local_open(const struct xs_settings *settings,
		       const char *otherwise)
{
	local = (struct local){ .alarm = XS_NEVER };
	xs_host_init(&local.host, &host_ops);
	xs_member_init(&local.process, &local.host.rosters);
	xs_local_adopt_policy(settings);
	return true;
}

/* A child that connects starts afresh in local_open(). */
static void local_forget(void)
{
}

/*
 * No other process shares this scheduler, so a time slice hint sets the knob.
 */
static void set_hints(struct xs_queue *q, const struct xsched_hints *hints)
{
	if (hints->mask & XSCHED_HINT_BIT(XSCHED_HINT_TIMESLICE))
		xs_rq_set_knob(q->rq, XS_KNOB_TIMESLICE_US,
			       hints->value[XSCHED_HINT_TIMESLICE]);
	xs_queue_set_hints(q, hints, 0);
}

static int local_create(struct xs_link *link, const char *key, u32 flags,
			const struct xsched_hints *hints)
{
	struct local_queue *lq = calloc(1, sizeof(*lq));
	int err;

	if (!lq)
		return -ENOMEM;

	lq->core.grant = &lq->grant;
	lq->core.progress = &lq->progress;
	xs_queue_take_flags(&lq->core, XSCHED_CREATE_TOGETHER | flags);

	lock();
	err = xs_host_add_queue(&local.host, &local.process, 0, &lq->core, key);
	if (!err) {
		xs_host_device_of(lq->core.rq)->pinned = true;
		set_hints(&lq->core, hints);
	}
	unlock();
	if (err) {
		free(lq);
		return err;
	}

	link->grant = &lq->grant;
	link->progress = &lq->progress;
	return 0;
}

static struct local_queue *queue_of(const struct xs_link *link)
{
	return container_of(link->progress, struct local_queue, progress);
}

static void local_destroy(const struct xs_link *link)
{
	lock();
	xs_host_remove_queue(&local.host, &queue_of(link)->core);
	unlock();
	free(queue_of(link));
}

static int local_doorbell(const struct xs_link *link, u64 submitted,
			  u64 completed)
{
	int flags;

	lock();
	flags = (int)xs_queue_doorbell(&queue_of(link)->core, submitted,
				       completed);
	unlock();
	return flags;
}

static int local_set(const struct xs_link *link, u32 flags,
		     const struct xsched_hints *hints)
{
	struct xs_queue *q = &queue_of(link)->core;

	lock();
	if (flags & XSCHED_SET_RESET)
		xs_queue_reset_hints(q, hints->mask, &(struct xsched_hints){},
				     0);
	else
		set_hints(q, hints);
	wake(q);
	unlock();
	return 0;
}

static int local_wait(u64 *seq)
{
	lock();
	for (;;) {
		local.alarm = xs_sched_end(&local.host.sched);
		if (local.seq != *seq)
			break;
		xs_cond_wait(&local.changed, &local.lock, local.alarm);
		xs_sched_begin(&local.host.sched, xs_clock_ns());
	}
	*seq = local.seq;
	unlock();
	return 0;
}

const struct xs_transport xs_local_transport = {
	.open = local_open,
	.forget = local_forget,
	.create = local_create,
	.destroy = local_destroy,
	.doorbell = local_doorbell,
	.set = local_set,
	.wait = local_wait,
};
