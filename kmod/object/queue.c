// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Queues, as user space names them: their lifetime and what is done to them.
 */
#include <linux/cred.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "announce.h"
#include "cgroup.h"
#include "client.h"
#include "control.h"
#include "device.h"
#include "focus.h"
#include "group.h"
#include "kmod/core/request.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "process.h"
#include "queue.h"
#include "user.h"

/*
 * By id, changed under xs_mutex. A queue enters after the core has it, and is
 * erased before the xs_lock() that takes it from the core, so one that is found
 * under either lock stays valid until that lock is dropped.
 */
static DEFINE_XARRAY_FLAGS(queues, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
static u32 next_id;

struct xs_kqueue *xs_kqueue_own(const struct xs_client *client, u32 id)
{
	struct xs_kqueue *kq = xa_load(&queues, id);

	xs_assert_either_lock();

	return kq && kq->client == client ? kq : NULL;
}

static int acquire_resources(struct xs_kqueue *kq, const char *key)
{
	int err;

	err = xs_user_charge(kq->client->account, XS_RESOURCE_QUEUES);
	if (err)
		return err;

	err = xs_control_get_slot(kq);
	if (err)
		goto err_uncharge;

	kq->device = xs_device_get(key);
	err = PTR_ERR_OR_ZERO(kq->device);
	if (err)
		goto err_slot;

	err = xs_groups_get(kq);
	if (err)
		goto err_device;

	err = xs_member_seat(&kq->client->process->member, kq->core.process);
	if (err)
		goto err_groups;

	/* Ids are not reused soon, so a stale one names nothing. */
	err = xa_alloc_cyclic(&queues, &kq->id, NULL, XA_LIMIT(1, INT_MAX),
			      &next_id, GFP_KERNEL);
	if (err < 0)
		goto err_groups;

	/*
	 * Last, because a tally lasts as long as its client and cannot be
	 * undone.
	 */
	err = xs_tally_attach(kq);
	if (!err)
		return 0;

	xa_erase(&queues, kq->id);
err_groups:
	xs_groups_put(kq);
err_device:
	xs_device_put(kq->device);
err_slot:
	xs_control_put_slot(kq);
err_uncharge:
	xs_user_uncharge(kq->client->account, XS_RESOURCE_QUEUES);
	return err;
}

void xs_kqueue_free_locked(struct xs_kqueue *kq)
{
	lockdep_assert_held(&xs_mutex);

	xa_erase(&queues, kq->id);
	list_del(&kq->link);
	xs_list_del(&kq->core.member_link);
	xs_driver_unbind_locked(kq);
	xs_lock();
	if (kq->client->rung == kq)
		kq->client->rung = NULL;
	xs_queue_remove(&kq->core);
	xs_unlock();

	xs_groups_put(kq);
	xs_device_put(kq->device);
	xs_control_put_slot(kq);
	xs_user_uncharge(kq->client->account, XS_RESOURCE_QUEUES);
	kfree(kq);
}

static void start_queue(struct xs_kqueue *kq, const struct xsched_hints *hints)
{
	const struct xs_process *process = kq->client->process;
	u64 trusted = xs_caller_privileged() ? U64_MAX : 0;

	kq->core.rq = &kq->device->rq;
	kq->core.ceiling = xs_cgroup_ceiling(process->cgroup);
	kq->core.default_trusted =
		xs_cgroup_priority(process->cgroup, &kq->core.default_priority);
	kq->core.focused = xs_client_has_focus(kq->client);
	xs_lock();
	xs_queue_add(&kq->core);
	xs_queue_set_hints(&kq->core, hints, trusted);
	xs_queue_set_hints(&kq->core, &process->hints, process->trusted);
	xs_unlock();

	list_add_tail(&kq->link, &kq->client->queues);
	xs_list_add_tail(&kq->core.member_link,
			 &kq->client->process->member.queues);
	/* Cannot fail: the entry is reserved. */
	xa_store(&queues, kq->id, kq, GFP_KERNEL);
}

int xs_kqueue_create(struct xs_client *client, struct xsched_create *create)
{
	struct xs_kqueue *kq;
	int err;

	kq = kzalloc(sizeof(*kq), GFP_KERNEL_ACCOUNT);
	if (!kq)
		return -ENOMEM;
	kq->client = client;
	xs_queue_take_flags(&kq->core, create->flags);
	get_task_comm(kq->comm, current->group_leader);
	xs_comm_trim(kq->comm);

	mutex_lock(&xs_mutex);
	err = client->process ? acquire_resources(kq, create->key) : -EACCES;
	if (!err) {
		start_queue(kq, &create->hints);
		xs_announcement_fulfilled(client);
		create->id = kq->id;
		create->slot = kq->slot;
	}
	mutex_unlock(&xs_mutex);

	if (err)
		kfree(kq);
	return err;
}

int xs_kqueue_destroy(struct xs_client *client, u32 id)
{
	struct xs_kqueue *kq;
	int err = -ENOENT;

	mutex_lock(&xs_mutex);
	kq = xs_kqueue_own(client, id);
	if (kq) {
		xs_kqueue_free_locked(kq);
		err = 0;
	}
	mutex_unlock(&xs_mutex);
	return err;
}

int xs_kqueue_doorbell(struct xs_client *client,
		       const struct xsched_doorbell *bell)
{
	struct xs_kqueue *kq;
	int ret = -ENOENT;

	xs_lock();
	kq = client->rung;
	if (!kq || kq->id != bell->id)
		kq = xs_kqueue_own(client, bell->id);
	client->rung = kq;
	if (kq)
		ret = xs_queue_doorbell(&kq->core, bell->submitted,
					bell->completed);
	xs_unlock();
	return ret;
}

void xs_kqueue_set_locked(struct xs_kqueue *kq,
			  const struct xsched_hints *hints, bool privileged)
{
	lockdep_assert_held(&xs_mutex);

	xs_lock();
	xs_queue_set_hints(&kq->core, hints, privileged ? U64_MAX : 0);
	xs_client_wake(kq->client);
	xs_unlock();
}

static void reset_hints(struct xs_kqueue *kq, u64 mask)
{
	const struct xs_process *process = kq->client->process;

	lockdep_assert_held(&xs_mutex);

	xs_lock();
	xs_queue_reset_hints(&kq->core, mask, &process->hints,
			     process->trusted);
	xs_client_wake(kq->client);
	xs_unlock();
}

int xs_kqueue_set(u32 id, const struct xsched_hints *hints, bool reset)
{
	bool privileged = xs_caller_privileged();
	struct xs_kqueue *kq;
	int err = 0;

	mutex_lock(&xs_mutex);
	kq = xa_load(&queues, id);
	if (!kq || !xs_client_visible(kq->client, privileged))
		err = -ENOENT;
	else if (!xs_client_changeable(kq->client, privileged))
		err = -EPERM;
	else if (reset)
		reset_hints(kq, hints->mask);
	else
		xs_kqueue_set_locked(kq, hints, privileged);
	mutex_unlock(&xs_mutex);
	return err;
}

/* The queue with the lowest id from @id up, or NULL. */
struct xs_kqueue *xs_kqueue_next(unsigned long id)
{
	lockdep_assert_held(&xs_mutex);

	return xa_find(&queues, &id, ULONG_MAX, XA_PRESENT);
}

void xs_kqueue_describe(struct xs_kqueue *kq, const struct xs_viewer *viewer,
			struct xsched_info *info)
{
	xs_assert_locked();

	info->id = kq->id;
	info->device = kq->device->index;
	info->pid = pid_nr_ns(kq->client->pid, ns_of_pid(viewer->pid));
	info->uid = from_kuid_munged(viewer->cred->user_ns, kq->client->uid);
	memcpy(info->key, kq->device->key, sizeof(info->key));
	memcpy(info->comm, kq->comm, sizeof(info->comm));
	xs_queue_describe(&kq->core, info);
}

int xs_kqueue_info(struct xsched_info *info)
{
	struct xs_viewer viewer = xs_current_viewer(xs_caller_privileged());
	unsigned long first = info->id, last = info->id, id;
	struct xs_kqueue *kq;
	int err = -ENOENT;

	if (info->flags & XSCHED_INFO_NEXT) {
		first = min_t(u32, info->id, INT_MAX) + 1UL;
		last = ULONG_MAX;
	}

	mutex_lock(&xs_mutex);
	xa_for_each_range(&queues, id, kq, first, last) {
		if (xs_client_visible_to(kq->client, &viewer)) {
			xs_lock();
			xs_kqueue_describe(kq, &viewer, info);
			xs_unlock();
			err = 0;
			break;
		}
	}
	mutex_unlock(&xs_mutex);
	return err;
}

/* Applies the cgroup's priorities and the focus that its process has now. */
void xs_kqueue_refresh_locked(struct xs_kqueue *kq)
{
	struct cgroup *cgroup = kq->client->process->cgroup;
	s32 priority, ceiling = xs_cgroup_ceiling(cgroup);
	bool trusted = xs_cgroup_priority(cgroup, &priority);
	bool focused = xs_client_has_focus(kq->client);

	lockdep_assert_held(&xs_mutex);

	xs_lock();
	xs_queue_set_default_priority(&kq->core, priority, trusted);
	xs_queue_set_ceiling(&kq->core, ceiling);
	xs_queue_set_focus(&kq->core, focused);
	xs_unlock();
}
