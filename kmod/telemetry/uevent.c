// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Telling udev of devices. Any user can make and remove them in a loop, so
 * uevents are rate-limited. Devices over the limit are not left out, since a
 * udev rule may set their policy: their uevents are sent later, if they still
 * exist.
 */
#include <linux/ratelimit.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"

#define INTERVAL HZ
#define BURST 64

/* The flag keeps the rate limiter from logging how much it has suppressed. */
static struct ratelimit_state rate =
	RATELIMIT_STATE_INIT_FLAGS(rate, INTERVAL, BURST,
				   RATELIMIT_MSG_ON_RELEASE);
/* Under xs_mutex. */
static LIST_HEAD(delayed);

static void send_delayed(struct work_struct *unused)
{
	struct xs_device *device, *next;

	mutex_lock(&xs_mutex);
	list_for_each_entry_safe(device, next, &delayed, uevent_link) {
		list_del_init(&device->uevent_link);
		dev_set_uevent_suppress(&device->dev, false);
		kobject_uevent(&device->dev.kobj, KOBJ_ADD);
		cond_resched();
	}
	mutex_unlock(&xs_mutex);
}

static DECLARE_DELAYED_WORK(send_work, send_delayed);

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

	list_add_tail(&device->uevent_link, &delayed);
	queue_delayed_work(system_power_efficient_wq, &send_work, INTERVAL);
	return 0;
}

/* As device_unregister(). A device whose uevent is still due goes with none. */
void xs_uevent_unregister(struct xs_device *device)
{
	lockdep_assert_held(&xs_mutex);

	list_del(&device->uevent_link);
	device_unregister(&device->dev);
}

/* No device is left. */
void xs_uevent_exit(void)
{
	cancel_delayed_work_sync(&send_work);
}
