// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Vulkan cannot call back, so a thread waits for each queue's events. One would
 * not do for several queues: some drivers spin when they are to wait for any of
 * several semaphores.
 *
 * A program that waits for its own work reports the end of it, sooner and more
 * cheaply. So a new event wakes no thread that has lately had one: that naps,
 * and sees what is left when it wakes.
 */
#include "vulkan.h"

#define NAP_NS (250 * NSEC_PER_USEC)
#define NAPS_MAX 4
/* Between looks at semaphores of the program's, which may go at any time. */
#define DEPENDENCY_NS NSEC_PER_MSEC

static struct xvk_event *oldest(struct xs_list *events)
{
	return xs_list_first(events, struct xvk_event, link);
}

/* Drops the lock for a while, as do all that follow. */
static void end_locked(struct xvk_waiter *w, struct xvk_event *e)
{
	xs_list_del(&e->link);
	xs_mutex_unlock(&w->lock);
	xs_watch_done(e->watch);
	xvk_event_put(e);
	xs_mutex_lock(&w->lock);
}

static void reap_locked(struct xvk_waiter *w, struct xs_list *events, bool all)
{
	while (oldest(events) && (all || xvk_event_ended(oldest(events))))
		end_locked(w, oldest(events));
}

/* Tells the engine of the events that have ended. */
void xvk_waiter_reap(struct xvk_waiter *w)
{
	xs_mutex_lock(&w->lock);
	reap_locked(w, &w->dependencies, false);
	reap_locked(w, &w->events, false);
	xs_mutex_unlock(&w->lock);
}

static void nap_locked(struct xvk_waiter *w, u64 ns)
{
	xs_cond_wait(&w->changed, &w->lock, xs_clock_ns() + ns);
}

static void await_locked(struct xvk_waiter *w, struct xvk_event *e)
{
	u64 ns = xs_list_empty(&w->dependencies) ? U64_MAX : DEPENDENCY_NS;
	VkResult ret;

	__atomic_add_fetch(&e->refs, 1, __ATOMIC_RELAXED);
	xs_mutex_unlock(&w->lock);
	ret = xvk_event_wait(e, ns);
	xs_mutex_lock(&w->lock);
	reap_locked(w, &w->dependencies, false);
	if (!ret && e == oldest(&w->events))
		end_locked(w, e);
	xvk_event_put(e);
	if (ret >= VK_SUCCESS)
		return;
	/* A device that is lost ends its events, but other errors may pass. */
	reap_locked(w, &w->events, false);
	nap_locked(w, NAP_NS);
}

static void *run(void *waiter)
{
	struct xvk_waiter *w = waiter;

	pthread_setname_np(pthread_self(), "xsched-vulkan");
	xs_mutex_lock(&w->lock);
	while (!w->stopped) {
		if (oldest(&w->events)) {
			await_locked(w, oldest(&w->events));
		} else if (oldest(&w->dependencies)) {
			w->asleep = true;
			nap_locked(w, DEPENDENCY_NS);
			reap_locked(w, &w->dependencies, false);
		} else if (w->naps) {
			w->naps--;
			nap_locked(w, NAP_NS);
		} else {
			w->asleep = true;
			xs_cond_wait(&w->changed, &w->lock, U64_MAX);
		}
	}
	w->running = false;
	xs_cond_broadcast(&w->changed);
	xs_mutex_unlock(&w->lock);
	return NULL;
}

void xvk_waiter_init(struct xvk_waiter *w)
{
	xs_list_init(&w->events);
	xs_list_init(&w->dependencies);
}

/* The backend's notify(). */
bool xvk_waiter_add(void *event, struct xs_watch *watch)
{
	struct xvk_event *e = event;
	struct xvk_waiter *w = &e->queue->waiter;
	bool added, wakes;

	xs_mutex_lock(&w->lock);
	if (!w->running && !w->stopped)
		w->running = !xs_thread_start(run, w);
	added = w->running && !w->stopped;
	if (added) {
		__atomic_add_fetch(&e->refs, 1, __ATOMIC_RELAXED);
		e->watch = watch;
		xs_list_add_tail(&e->link, e->is_dependency ? &w->dependencies :
							      &w->events);
	}
	wakes = w->asleep;
	w->asleep = false;
	w->naps = NAPS_MAX;
	xs_mutex_unlock(&w->lock);
	if (wakes)
		xs_cond_broadcast(&w->changed);
	return added;
}

/* The queue is idle for good. Every event counts as ended. */
void xvk_waiter_stop(struct xvk_waiter *w)
{
	xs_mutex_lock(&w->lock);
	w->stopped = true;
	xs_cond_broadcast(&w->changed);
	while (w->running)
		xs_cond_wait(&w->changed, &w->lock, U64_MAX);
	reap_locked(w, &w->dependencies, true);
	reap_locked(w, &w->events, true);
	xs_mutex_unlock(&w->lock);
}
