// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Devices appear on first use, and go with their last queue unless pinned.
 */
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "device.h"
#include "group.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "policies.h"

/* Both under xs_mutex. */
static LIST_HEAD(devices);
static DEFINE_IDA(indices);

/* The knob timeslice_us of a new device. */
static unsigned int default_timeslice_us = XS_DEFAULT_TIMESLICE_US;

static int set_timeslice(const char *text, const struct kernel_param *param)
{
	char word[XSCHED_KEY_SIZE];
	u32 value;
	int err;

	err = xs_copy_word(word, text) ? kstrtou32(word, 10, &value) : -EINVAL;
	if (err)
		return err;
	if (!xs_knob_takes(XS_KNOB_TIMESLICE_US, value))
		return -ERANGE;
	WRITE_ONCE(default_timeslice_us, value);
	return 0;
}

static const struct kernel_param_ops timeslice_ops = {
	.set = set_timeslice,
	.get = param_get_uint,
};
module_param_cb(default_timeslice_us, &timeslice_ops, &default_timeslice_us,
		0644);
MODULE_PARM_DESC(default_timeslice_us,
		 "Time slice of a new device (default: 5000)");

static struct xs_device *device_find(const char *key)
{
	struct xs_device *device;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(device, &devices, link) {
		if (!strcmp(device->key, key))
			return device;
	}
	return NULL;
}

/* The device with the lowest index from @index up, or NULL. */
struct xs_device *xs_device_next(unsigned long index)
{
	struct xs_device *device, *next = NULL;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(device, &devices, link) {
		if (device->index >= index &&
		    (!next || device->index < next->index))
			next = device;
	}
	return next;
}

static void device_release(struct device *dev)
{
	kfree(container_of(dev, struct xs_device, dev));
}

static struct xs_device *device_make(const char *key)
{
	struct xs_device *device;
	int err;

	device = xs_zalloc_locked(sizeof(*device));
	if (!device)
		return ERR_PTR(-ENOMEM);

	strscpy(device->key, key, sizeof(device->key));
	INIT_LIST_HEAD(&device->debtors);
	xs_rq_init(&device->rq, &xs_sched, xs_default_policy);
	device->rq.knob[XS_KNOB_TIMESLICE_US] = READ_ONCE(default_timeslice_us);
	device->builtin = xs_default_builtin;
	xs_guard_reset(&device->guard);
	device_initialize(&device->dev);
	device_set_pm_not_required(&device->dev);
	device->dev.class = &xs_class;
	device->dev.release = device_release;

	err = ida_alloc_max(&indices, XSCHED_MAX_DEVICE, GFP_KERNEL);
	if (err < 0)
		goto err_put;
	device->index = err;

	err = dev_set_name(&device->dev, "xpu%d", device->index);
	if (err)
		goto err_index;
	err = xs_uevent_add(device);
	if (err)
		goto err_index;

	list_add_tail(&device->link, &devices);
	return device;

err_index:
	ida_free(&indices, device->index);
err_put:
	put_device(&device->dev);
	return ERR_PTR(err);
}

/* Its sysfs files never take xs_mutex, so waiting for them here is safe. */
static void device_remove_if_unused(struct xs_device *device)
{
	int index = device->index;

	lockdep_assert_held(&xs_mutex);

	if (device->users)
		return;

	xs_lock();
	device->dead = !device->pinned;
	if (device->dead)
		xs_guard_reset(&device->guard);
	xs_unlock();
	if (!device->dead)
		return;

	list_del(&device->link);
	xs_uevent_unregister(device);
	ida_free(&indices, index);
}

struct xs_device *xs_device_get(const char *key)
{
	struct xs_device *device = device_find(key);

	if (!device)
		device = device_make(key);
	if (!IS_ERR(device))
		device->users++;
	return device;
}

void xs_device_put(struct xs_device *device)
{
	lockdep_assert_held(&xs_mutex);

	device->users--;
	device_remove_if_unused(device);
}

static void device_set_pinned(struct xs_device *device, bool pinned)
{
	xs_lock();
	device->pinned = pinned;
	xs_unlock();
}

int xs_device_pin(const char *key)
{
	struct xs_device *device;

	mutex_lock(&xs_mutex);
	device = xs_device_get(key);
	if (!IS_ERR(device)) {
		device_set_pinned(device, true);
		xs_device_put(device);
	}
	mutex_unlock(&xs_mutex);
	return PTR_ERR_OR_ZERO(device);
}

int xs_device_unpin(const char *key)
{
	struct xs_device *device;
	int err = -ENOENT;

	mutex_lock(&xs_mutex);
	device = device_find(key);
	if (device) {
		device_set_pinned(device, false);
		device_remove_if_unused(device);
		err = 0;
	}
	mutex_unlock(&xs_mutex);
	return err;
}

void xs_device_set_policy(struct xs_device *device,
			  const struct xs_policy *policy,
			  enum xsched_reason reason)
{
	xs_assert_locked();

	if (reason != XSCHED_REASON_EJECT)
		device->ejection.fault = XSCHED_FAULT_NONE;
	if (policy == device->rq.policy)
		return;

	if (!policy->loaded)
		device->builtin = policy;
	xs_guard_reset(&device->guard);
	xs_rq_switch_policy(&device->rq, policy, reason);
}

/* Each device that has @policy goes back to its last built-in one. */
void xs_devices_drop_policy(const struct xs_policy *policy)
{
	struct xs_device *device;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(device, &devices, link) {
		xs_lock();
		if (device->rq.policy == policy)
			xs_device_set_policy(device, device->builtin,
					     XSCHED_REASON_POLICY);
		xs_unlock();
	}
}

/* Applies a cgroup's new settings. */
void xs_devices_refresh_locked(struct cgroup *cgroup)
{
	struct xs_device *device;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(device, &devices, link)
		xs_groups_refresh(device, cgroup);
}

/* No client is left, and nothing can pin a device by its key any more. */
void xs_devices_exit(void)
{
	struct xs_device *device, *next;

	mutex_lock(&xs_mutex);
	list_for_each_entry_safe(device, next, &devices, link) {
		list_del(&device->link);
		xs_uevent_unregister(device);
	}
	mutex_unlock(&xs_mutex);
	xs_uevent_exit();
	ida_destroy(&indices);
}
