// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Makes and frees the devices and groups that a queue belongs to.
 */
#include <stdio.h>
#include <stdlib.h>

#include "host.h"
#include "lib/base/base.h"
#include "uapi/xsched_netlink.h"

static void *roster_zalloc(size_t size)
{
	return calloc(1, size);
}

static u64 roster_hash(u64 name)
{
	return xs_hash(name, 32);
}

static const struct xs_roster_ops roster_ops = {
	.zalloc = roster_zalloc,
	.free = free,
	.hash = roster_hash,
};

/* @host must be zeroed. */
void xs_host_init(struct xs_host *host, const struct xs_host_ops *ops)
{
	xs_sched_init(&host->sched, ops);
	xs_rq_init(&host->defaults, &host->sched, &xs_policy_hpf);
	xs_list_init(&host->devices);
	xs_rosters_init(&host->rosters, &host->sched, &roster_ops);
}

/* Also finds a device that is not in use. */
struct xs_host_device *xs_host_find_device(struct xs_host *host,
					   const char *key)
{
	struct xs_host_device *device;

	xs_list_for_each(device, &host->devices, link) {
		if (!strcmp(device->key, key))
			return device;
	}
	return NULL;
}

static struct xs_host_device *device_make(struct xs_host *host, const char *key)
{
	struct xs_host_device *device = calloc(1, sizeof(*device));

	if (!device)
		return NULL;
	snprintf(device->key, sizeof(device->key), "%s", key);
	device->index = host->nr_devices++;
	xs_rq_init(&device->rq, &host->sched, host->defaults.policy);
	device->processes.rq = &device->rq;
	device->processes.vclock = &device->vclock;
	xs_group_add(&device->processes);
	xs_list_add_tail(&device->link, &host->devices);
	return device;
}

/**
 * xs_host_get_device() - find or make a device, to use it
 * @host: the host
 * @key: its name
 * @device: gets the device, with the default settings unless it is in use
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int xs_host_get_device(struct xs_host *host, const char *key,
		       struct xs_host_device **device)
{
	struct xs_host_device *found = xs_host_find_device(host, key);

	if (!found && host->nr_devices > XSCHED_MAX_DEVICE)
		return -ENOSPC;
	*device = found ?: device_make(host, key);
	if (!*device)
		return -ENOMEM;
	if (xs_host_device_in_use(*device))
		return 0;

	xs_rq_set_policy(&(*device)->rq, host->defaults.policy);
	for (int i = 0; i < XS_NR_KNOBS; i++)
		xs_rq_set_knob(&(*device)->rq, i, host->defaults.knob[i]);
	return 0;
}

/* A process has a group on each device where it has a queue. */
static struct xs_group *group_get(struct xs_host_device *device,
				  struct xs_member *process, u64 id)
{
	struct xs_group *group;
	struct xs_queue *q;

	xs_list_for_each(q, &process->queues, member_link) {
		if (q->rq == &device->rq)
			return q->process;
	}

	group = calloc(1, sizeof(*group));
	if (!group)
		return NULL;
	group->rq = &device->rq;
	group->up = &device->processes;
	group->id = id;
	group->cap_debt = device->cap_debt;
	xs_group_add(group);
	return group;
}

static void group_free_if_empty(struct xs_host *host, struct xs_group *group)
{
	if (!xs_list_empty(&group->queues))
		return;
	xs_rosters_unseat(&host->rosters, group);
	xs_cap_debt_raise(&xs_host_device_of(group->rq)->cap_debt,
			  xs_cap_debt_of(group));
	xs_group_remove(group);
	free(group);
}

/**
 * xs_host_add_queue() - add an idle queue with default hints
 * @host: the host
 * @process: the queue's process
 * @id: a number for that process, the same as in its announcement
 * @q: zeroed, but for its slots, its flags and its focus
 * @key: the queue's device
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int xs_host_add_queue(struct xs_host *host, struct xs_member *process, u64 id,
		      struct xs_queue *q, const char *key)
{
	struct xs_host_device *device;
	int err = xs_host_get_device(host, key, &device);

	if (err)
		return err;
	q->process = group_get(device, process, id);
	if (!q->process)
		return -ENOMEM;
	err = xs_member_seat(process, q->process);
	if (err) {
		group_free_if_empty(host, q->process);
		return err;
	}

	q->rq = &device->rq;
	q->owner = &device->owner;
	q->machine_owner = &host->owner;
	q->ceiling = XSCHED_PRIORITY_MAX;
	xs_queue_add(q);
	xs_list_add_tail(&q->member_link, &process->queues);
	return 0;
}

/* The caller may then free the queue and its slots. */
void xs_host_remove_queue(struct xs_host *host, struct xs_queue *q)
{
	xs_list_del(&q->member_link);
	xs_queue_remove(q);
	/* What the core has put off may still refer to the process's group. */
	xs_sched_end(&host->sched);
	group_free_if_empty(host, q->process);
}
