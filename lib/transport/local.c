// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The transport to a scheduler inside the process: the module's own core and
 * policies, with a mutex for a lock, and the waiting thread for a timer.
 */
#include <stdio.h>
#include <stdlib.h>

#include "kmod/core/host.h"
#include "kmod/policy/policy.h"
#include "lib/base/lock.h"
#include "transport.h"

struct local_device {
	struct xs_list link;
	char key[XSCHED_KEY_SIZE];
	struct xs_rq rq;
	struct xs_owner owner;
	struct xs_group process;
};

struct local_queue {
	struct xs_queue core;
	struct xsched_grant_slot grant;
	struct xsched_progress_slot progress;
};

/*
 * The lock protects it all. Devices are few, and stay until the process ends.
 */
static struct local {
	struct xs_mutex lock;
	struct xs_cond changed;
	struct xs_sched sched;
	const struct xs_policy *policy;
	struct xs_list devices;
	struct xs_owner owner;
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
	xs_sched_begin(&local.sched, xs_clock_ns());
}

static void unlock(void)
{
	u64 deadline = xs_sched_end(&local.sched);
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
	struct local_device *device;

	lock();
	local.policy = wanted_policy(settings);
	xs_list_for_each(device, &local.devices, link)
		xs_rq_set_policy(&device->rq, local.policy);
	unlock();
}

static bool local_open(const struct xs_settings *settings,
		       const char *otherwise)
{
	local = (struct local){ .alarm = XS_NEVER,
				.policy = wanted_policy(settings) };
	xs_list_init(&local.devices);
	xs_sched_init(&local.sched, &host_ops);
	return true;
}

/* A child that connects starts afresh in local_open(). */
static void local_forget(void)
{
}

static struct local_device *device_get(const char *key)
{
	struct local_device *device;

	xs_assert_locked(&local.lock);
	xs_list_for_each(device, &local.devices, link) {
		if (!strcmp(device->key, key))
			return device;
	}

	device = calloc(1, sizeof(*device));
	if (!device)
		return NULL;
	snprintf(device->key, sizeof(device->key), "%s", key);
	xs_rq_init(&device->rq, &local.sched, local.policy);
	device->process.rq = &device->rq;
	xs_group_add(&device->process);
	xs_list_add_tail(&device->link, &local.devices);
	return device;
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
	struct local_device *device;

	if (!lq)
		return -ENOMEM;

	lock();
	device = device_get(key);
	if (device) {
		lq->core.rq = &device->rq;
		lq->core.owner = &device->owner;
		lq->core.machine_owner = &local.owner;
		lq->core.process = &device->process;
		lq->core.grant = &lq->grant;
		lq->core.progress = &lq->progress;
		lq->core.ceiling = XSCHED_PRIORITY_MAX;
		lq->core.together = true;
		lq->core.timesliced = flags & XSCHED_CREATE_TIMESLICED;
		xs_queue_add(&lq->core);
		set_hints(&lq->core, hints);
	}
	unlock();
	if (!device) {
		free(lq);
		return -ENOMEM;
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
	xs_queue_remove(&queue_of(link)->core);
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

static int local_set(const struct xs_link *link,
		     const struct xsched_hints *hints)
{
	struct xs_queue *q = &queue_of(link)->core;

	lock();
	set_hints(q, hints);
	wake(q);
	unlock();
	return 0;
}

static int local_wait(u64 *seq)
{
	lock();
	for (;;) {
		local.alarm = xs_sched_end(&local.sched);
		if (local.seq != *seq)
			break;
		xs_cond_wait(&local.changed, &local.lock, local.alarm);
		xs_sched_begin(&local.sched, xs_clock_ns());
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
