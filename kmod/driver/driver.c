// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The driver API: binds queues to a driver's streams, and has the driver park
 * them. The core says what it wants under xs_lock(), and each driver's thread
 * brings the stream into line with that afterwards.
 */
#include <linux/file.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "kmod/compat.h"
#include "kmod/hooks.h"
#include "kmod/include/xpusched.h"
#include "kmod/lock.h"
#include "kmod/object/client.h"
#include "kmod/object/queue.h"

/**
 * struct xpusched_binding - ties a queue to a stream of a driver
 * @link: in &xpusched_driver.bindings; xs_mutex
 * @driver: the driver
 * @kq: the queue, which outlives this
 * @stream: the reference that &xpusched_driver.bind returned
 * @work: applies @wanted
 * @wanted: the preemption level at which the core wants the stream parked, or
 *	0; xs_lock()
 * @applied: the preemption level at which the driver has parked it, or 0; used
 *	only by @work
 * @stopped: whether nothing of the parked stream runs; set by the driver too
 */
struct xpusched_binding {
	struct list_head link;
	struct xpusched_driver *driver;
	struct xs_kqueue *kq;
	void *stream;
	struct kthread_work work;
	u32 wanted;
	u32 applied;
	bool stopped;
};

/* Under xs_mutex. */
static LIST_HEAD(drivers);

static void unpark(struct xpusched_binding *binding)
{
	if (binding->applied >= 3)
		binding->driver->restore(binding->stream);
	if (binding->applied)
		binding->driver->reactivate(binding->stream);
	binding->applied = 0;
}

static void park(struct xpusched_binding *binding, u32 level)
{
	int err;

	WRITE_ONCE(binding->stopped, false);
	err = binding->driver->deactivate(binding->stream);
	if (err && err != -EINPROGRESS)
		return;
	binding->applied = 2;

	if (err && level >= 3) {
		err = binding->driver->interrupt(binding->stream);
		if (!err || err == -EINPROGRESS)
			binding->applied = 3;
	}
	if (!err)
		WRITE_ONCE(binding->stopped, true);
}

static void apply(struct kthread_work *work)
{
	struct xpusched_binding *binding;
	u32 wanted;

	binding = container_of(work, struct xpusched_binding, work);
	/* A later change queues this work again. */
	wanted = READ_ONCE(binding->wanted);
	if (!wanted)
		unpark(binding);
	else if (!binding->applied)
		park(binding, wanted);

	if (!binding->applied || !READ_ONCE(binding->stopped))
		return;
	xs_lock();
	if (binding->wanted)
		xs_queue_stopped(&binding->kq->core);
	xs_unlock();
}

/* For the core, under xs_lock(). */
void xs_driver_park(struct xs_queue *q, u32 level)
{
	struct xpusched_binding *binding = xs_kqueue_of(q)->binding;

	xs_assert_locked();

	WRITE_ONCE(binding->wanted, level);
	kthread_queue_work(binding->driver->worker, &binding->work);
}

/**
 * xpusched_stopped() - the running command of a deactivated stream has ended
 * @binding: the binding that &xpusched_driver.bind was given for the stream
 *
 * Not to be called once &xpusched_driver.reactivate has returned.
 *
 * Context: Any. Calls no operation of the driver.
 */
void xpusched_stopped(struct xpusched_binding *binding)
{
	WRITE_ONCE(binding->stopped, true);
	kthread_queue_work(binding->driver->worker, &binding->work);
}
EXPORT_SYMBOL_GPL(xpusched_stopped);

static struct xpusched_driver *driver_of(const struct file_operations *fops)
{
	struct xpusched_driver *driver;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(driver, &drivers, link) {
		if (driver->fops == fops)
			return driver;
	}
	return NULL;
}

static int bind_file(struct xs_kqueue *kq, struct file *file,
		     struct xsched_bind *arg)
{
	struct xpusched_driver *driver = driver_of(file->f_op);
	struct xpusched_binding *binding;
	unsigned int deepest, level;
	int err;

	if (!driver)
		return -ENODEV;
	if (kq->binding)
		return -EBUSY;

	binding = xs_zalloc_locked(sizeof(*binding));
	if (!binding)
		return -ENOMEM;
	binding->driver = driver;
	binding->kq = kq;
	kthread_init_work(&binding->work, apply);

	deepest = driver->interrupt ? 3 : 2;
	level = deepest;
	binding->stream = driver->bind(file, arg->cookie, binding, &level);
	err = PTR_ERR_OR_ZERO(binding->stream);
	if (err) {
		kfree(binding);
		return err == -ENOMEM ? err : -ENXIO;
	}

	level = clamp(level, 1U, deepest);
	list_add_tail(&binding->link, &driver->bindings);
	xs_lock();
	kq->binding = binding;
	xs_queue_offer_level(&kq->core, level);
	xs_unlock();
	arg->level = level;
	return 0;
}

int xs_driver_bind(struct xs_client *client, struct xsched_bind *arg)
{
	struct file *file = fget(arg->fd);
	struct xs_kqueue *kq;
	int err;

	if (!file)
		return -EBADF;

	mutex_lock(&xs_mutex);
	kq = xs_kqueue_own(client, arg->id);
	err = kq ? bind_file(kq, file, arg) : -ENOENT;
	mutex_unlock(&xs_mutex);
	fput(file);
	return err;
}

/* The queue goes on at level 1. */
void xs_driver_unbind_locked(struct xs_kqueue *kq)
{
	struct xpusched_binding *binding = kq->binding;

	lockdep_assert_held(&xs_mutex);

	if (!binding)
		return;

	xs_lock();
	xs_queue_offer_level(&kq->core, 1);
	kq->binding = NULL;
	xs_unlock();

	/* After the flush it is unparked, and later runs call no operation. */
	kthread_flush_work(&binding->work);
	binding->driver->unbind(binding->stream);
	kthread_cancel_work_sync(&binding->work);
	list_del(&binding->link);
	kfree(binding);
}

/**
 * xpusched_register() - offer levels 2 and 3 for a driver's files
 * @driver: must stay until xpusched_unregister()
 *
 * Return: 0, -EINVAL if an operation is missing, -EBUSY if the files have a
 * driver already, or -ENOMEM.
 */
int xpusched_register(struct xpusched_driver *driver)
{
	struct kthread_worker *worker;
	int err = 0;

	if (!driver->fops || !driver->bind || !driver->unbind ||
	    !driver->deactivate || !driver->reactivate ||
	    !driver->interrupt != !driver->restore)
		return -EINVAL;

	worker = kthread_run_worker(0, "xsched-driver");
	if (IS_ERR(worker))
		return PTR_ERR(worker);
	/* Urgent work waits for this thread. */
	sched_set_fifo(worker->task);

	mutex_lock(&xs_mutex);
	if (driver_of(driver->fops)) {
		err = -EBUSY;
	} else {
		driver->worker = worker;
		INIT_LIST_HEAD(&driver->bindings);
		list_add_tail(&driver->link, &drivers);
	}
	mutex_unlock(&xs_mutex);

	if (err)
		kthread_destroy_worker(worker);
	return err;
}
EXPORT_SYMBOL_GPL(xpusched_register);

/**
 * xpusched_unregister() - take the offer back
 * @driver: a registered driver
 *
 * Each of its streams is reactivated and unbound, and the queues go on at
 * level 1. No operation is called once this has returned.
 *
 * Context: May sleep. The caller must hold no lock that an operation takes.
 */
void xpusched_unregister(struct xpusched_driver *driver)
{
	struct xpusched_binding *binding, *next;

	mutex_lock(&xs_mutex);
	list_del(&driver->link);
	list_for_each_entry_safe(binding, next, &driver->bindings, link)
		xs_driver_unbind_locked(binding->kq);
	mutex_unlock(&xs_mutex);
	kthread_destroy_worker(driver->worker);
}
EXPORT_SYMBOL_GPL(xpusched_unregister);
