// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine's two threads, which start when a stream first has to wait. One
 * waits for grants. The other ticks while a stream waits for the runtime.
 */
#include <signal.h>

#include "internal.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wanted;
/* Written under the lock, and read without it as a shortcut. */
static bool started;
static bool tick_wanted;
/* Whether the ticker waits for that, and not for time to pass. */
static bool sleeping;

static void want_tick(void)
{
	if (__atomic_load_n(&tick_wanted, __ATOMIC_SEQ_CST))
		return;
	pthread_mutex_lock(&lock);
	__atomic_store_n(&tick_wanted, true, __ATOMIC_SEQ_CST);
	if (sleeping)
		pthread_cond_signal(&wanted);
	pthread_mutex_unlock(&lock);
}

static void *follow_grants(void *unused)
{
	u64 seq = 0;

	pthread_setname_np(pthread_self(), "xsched-grants");
	while (!xs_failed()) {
		int err = xs_process.transport->wait(&seq);

		if (err)
			xs_fail("cannot reach the scheduler", err);
		xs_loans_update();
		if (xs_streams_each(xs_stream_poke))
			want_tick();
	}
	return NULL;
}

static void *tick(void *unused)
{
	pthread_setname_np(pthread_self(), "xsched-tick");
	for (;;) {
		u64 until;

		pthread_mutex_lock(&lock);
		sleeping = true;
		while (!tick_wanted)
			xs_cond_wait(&wanted, &lock, U64_MAX);
		sleeping = false;
		until = xs_clock_ns() + XS_TICK_NS;
		while (xs_cond_wait(&wanted, &lock, until))
			;
		__atomic_store_n(&tick_wanted, false, __ATOMIC_SEQ_CST);
		pthread_mutex_unlock(&lock);

		if (xs_streams_each(xs_stream_tick))
			want_tick();
	}
	return NULL;
}

/* Signals are the program's, so the thread starts with all of them blocked. */
int xs_thread_start(void *(*run)(void *))
{
	sigset_t all, old;
	pthread_t thread;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(&thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!err)
		pthread_detach(thread);
	return -err;
}

static void start(void)
{
	pthread_mutex_lock(&lock);
	if (!started) {
		int err;

		xs_cond_init(&wanted);
		err = xs_thread_start(tick) ?: xs_thread_start(follow_grants);
		if (err)
			xs_fail("cannot start a thread", err);
		/* Pairs with the acquire in xs_helpers_need(). */
		smp_store_release(&started, true);
	}
	pthread_mutex_unlock(&lock);
}

/**
 * xs_helpers_need() - make sure that someone comes back to a stream
 * @ticks: whether it waits for the runtime, and not only for a grant
 */
void xs_helpers_need(bool ticks)
{
	/* Pairs with the release in start(). */
	if (!smp_load_acquire(&started))
		start();
	if (ticks)
		want_tick();
}

/* Has every stream looked at once more, if any has ever had to wait. */
void xs_helpers_tick(void)
{
	if (READ_ONCE(started))
		want_tick();
}

void xs_helpers_forget(void)
{
	pthread_mutex_init(&lock, NULL);
	started = false;
	tick_wanted = false;
	sleeping = false;
}
