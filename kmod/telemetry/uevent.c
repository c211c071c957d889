// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Telling udev of devices. Any user can make and remove them in a loop, so only
 * a few a second are announced at once. The rest are not left out, since a udev
 * rule may set their policy: they are announced later, if they are still there.
 */
#include <linux/ratelimit.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"

#define INTERVAL HZ
#define BURST 64

/* The flag keeps it from logging what it has held back. */
static struct ratelimit_state rate =
	RATELIMIT_STATE_INIT_FLAGS(rate, INTERVAL, BURST,
				   RATELIMIT_MSG_ON_RELEASE);
/* Under xs_mutex. */
static LIST_HEAD(unannounced);

static void announce_all(struct work_struct *unused)
{
	struct xs_device *device, *next;

	mutex_lock(&xs_mutex);
	list_for_each_entry_safe(device, next, &unannounced, uevent_link) {
		list_del_init(&device->uevent_link);
		dev_set_uevent_suppress(&device->dev, false);
		kobject_uevent(&device->dev.kobj, KOBJ_ADD);
		cond_resched();
	}
	mutex_unlock(&xs_mutex);
}

static DECLARE_DELAYED_WORK(announce_work, announce_all);

/* As device_add(). */
int xs_uevent_add(struct xs_device *device)
{
	bool later = !__ratelimit(&rate);
	int err;

	lockdep_assert_held(&xs_mutex);

	INIT_LIST_HEAD(&device->uevent_link);
	dev_set_uevent_suppress(&device->dev, later);
	err = device_add(&device->dev);
	if (err || !later)
		return err;

	list_add_tail(&device->uevent_link, &unannounced);
	queue_delayed_work(system_power_efficient_wq, &announce_work, INTERVAL);
	return 0;
}

/* As device_unregister(). One that was never announced goes silently. */
void xs_uevent_unregister(struct xs_device *device)
{
	lockdep_assert_held(&xs_mutex);

	list_del(&device->uevent_link);
	device_unregister(&device->dev);
}

/* No device is left. */
void xs_uevent_exit(void)
{
	cancel_delayed_work_sync(&announce_work);
}
