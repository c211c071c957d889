// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine's two threads, which start when a stream first has to wait. One
 * waits for grants. The other ticks while a stream waits for the runtime.
 */
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "internal.h"

#define REST_MAX_NS (500 * NSEC_PER_USEC)

static struct xs_mutex lock;
static struct xs_cond wanted;
/* Written under the lock, and read without it as a shortcut. */
static bool started;
static u64 tick_at = U64_MAX;

/* Has every stream looked at by @when, if any has ever had to wait. */
void xs_helpers_tick(u64 when)
{
	/* The ticker resets this first, and then takes each stream's lock. */
	if (READ_ONCE(tick_at) <= when)
		return;
	xs_mutex_lock(&lock);
	WRITE_ONCE(tick_at, min(tick_at, when));
	xs_mutex_unlock(&lock);
	xs_cond_broadcast(&wanted);
}

static void *follow_grants(void *unused)
{
	u64 seq = 0;

	pthread_setname_np(pthread_self(), "xsched-grants");
	while (!xs_failed()) {
		int err = xs_process.transport->wait(&seq);

		if (err)
			xs_disconnect(err);
		xs_loans_update();
		xs_streams_visit(NULL, xs_stream_poke, NULL);
	}
	return NULL;
}

static void *run_ticks(void *unused)
{
	pthread_setname_np(pthread_self(), "xsched-tick");
	/* A device may stand idle until a poll, so polls must be on time. */
	prctl(PR_SET_TIMERSLACK, NSEC_PER_USEC);
	for (u64 rested = 0;;) {
		u64 began, now;

		xs_mutex_lock(&lock);
		while ((began = xs_clock_ns()) < max(tick_at, rested))
			xs_cond_wait(&wanted, &lock, max(tick_at, rested));
		WRITE_ONCE(tick_at, U64_MAX);
		xs_mutex_unlock(&lock);

		xs_streams_visit(NULL, xs_stream_tick, NULL);
		/* Where polls are slow, they must not take the whole CPU. */
		now = xs_clock_ns();
		rested = now + min_t(u64, 2 * (now - began), REST_MAX_NS);
	}
	return NULL;
}

/* Signals are the program's, so the thread starts with all of them blocked. */
int xs_thread_start(void *(*run)(void *), void *data)
{
	sigset_t all, old;
	pthread_t thread;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(&thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!err)
		pthread_detach(thread);
	return -err;
}

static void start_both(void)
{
	int err = 0;

	xs_mutex_lock(&lock);
	if (!started)
		err = xs_thread_start(run_ticks, NULL) ?:
			      xs_thread_start(follow_grants, NULL);
	/* Nobody may see them as started without also seeing the failure. */
	if (err)
		WRITE_ONCE(xs_process.failed, true);
	/* Pairs with the acquire in xs_helpers_need(). */
	smp_store_release(&started, true);
	xs_mutex_unlock(&lock);
	if (err)
		xs_fail("cannot start a thread", err);
}

/**
 * xs_helpers_need() - make sure that someone comes back to a stream
 * @when: the latest time to do so if no grant changes, or U64_MAX
 */
void xs_helpers_need(u64 when)
{
	/* Pairs with the release in start_both(). */
	if (!smp_load_acquire(&started))
		start_both();
	xs_helpers_tick(when);
}

void xs_helpers_forget(void)
{
	lock = (struct xs_mutex){};
	wanted = (struct xs_cond){};
	started = false;
	tick_at = U64_MAX;
}
