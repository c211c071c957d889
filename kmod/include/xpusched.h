/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * How an accelerator's kernel driver offers xsched.ko deeper preemption. The
 * prefix keeps clear of the xsched_* names that openEuler kernels own.
 */
#ifndef XPUSCHED_H
#define XPUSCHED_H

#include <linux/fs.h>
#include <linux/list.h>

/**
 * DOC: Driver API
 *
 * By itself, xsched only keeps work from being launched, which is level 1. A
 * driver that can keep launched commands from starting offers level 2, and one
 * that can also interrupt a running command offers level 3.
 *
 * A program binds one of its queues to a stream of the driver with
 * XSCHED_IOC_BIND, which names the driver by an open file and the stream by a
 * cookie. When that queue loses its grant with work on the device, xsched calls
 * @deactivate and then, at level 3, @interrupt. When the queue may run again,
 * and before @unbind, it undoes them in reverse: @restore, then @reactivate.
 *
 * Every operation may sleep. @deactivate, @interrupt, @restore and @reactivate
 * are called one at a time from one real-time thread per driver, so one that
 * sleeps long delays the others. @bind and @unbind run in whichever task binds,
 * closes or unregisters, never alongside another operation on that stream, and
 * hold up the making of queues meanwhile. No operation may register or
 * unregister a driver.
 */

struct kthread_worker;
struct xpusched_binding;

/**
 * struct xpusched_driver - a driver that offers level 2, or levels 2 and 3
 * @fops: the file operations by which xsched recognises the driver's files
 * @bind: checks that @cookie names a stream of @file that is not bound yet, and
 *	returns a reference to it, which must outlive the file; or an ERR_PTR().
 *	It may lower *@level, the deepest that the operations allow.
 * @unbind: drops the reference that @bind returned. Once it returns, the driver
 *	must not use the stream's binding.
 * @deactivate: lets no further command of the stream start. Returns 0 if none
 *	runs, or -EINPROGRESS if xpusched_stopped() will tell when the one that
 *	runs has ended. After any other error the queue drains as at level 1.
 * @reactivate: lets its commands start again
 * @interrupt: optional: takes the running command, if any, off the device, so
 *	that @restore can continue it. Returns as @deactivate does.
 * @restore: lets the interrupted command continue when the stream is
 *	reactivated
 * @link: private to xsched
 * @bindings: private to xsched
 * @worker: private to xsched
 */
struct xpusched_driver {
	const struct file_operations *fops;
	void *(*bind)(struct file *file, u64 cookie,
		      struct xpusched_binding *binding, unsigned int *level);
	void (*unbind)(void *stream);
	int (*deactivate)(void *stream);
	void (*reactivate)(void *stream);
	int (*interrupt)(void *stream);
	void (*restore)(void *stream);

	struct list_head link;
	struct list_head bindings;
	struct kthread_worker *worker;
};

int xpusched_register(struct xpusched_driver *driver);
void xpusched_unregister(struct xpusched_driver *driver);
void xpusched_stopped(struct xpusched_binding *binding);

#endif /* XPUSCHED_H */
