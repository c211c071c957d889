// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Lets a suspended program act on SIGINT and SIGTERM. Python, and any program
 * whose handler sets a flag, does so only once its call to the runtime returns.
 * That call must not fail, so its work has to run.
 *
 * Either signal therefore gives the process a reprieve: its suspended streams
 * inherit the lowest priority that runs, until the work that they have has
 * finished and for a little longer. That keeps nobody else waiting for more
 * than a batch, and leaves caps in force. No other signal has any effect.
 */
#include "launch.h"
#include "lib/base/fork.h"
#include "lib/base/signals.h"

/* For the rest of an operation that has many commands, and for tidying up. */
#define REPRIEVE_NS (2 * NSEC_PER_SEC)
#define INTERVAL_NS (50 * NSEC_PER_MSEC)

/**
 * struct backlog - the work that streams had when the signal came
 * @left: whether some of it can run, and has not finished
 * @waits: whether some of that has no grant
 */
struct backlog {
	bool left;
	bool waits;
};

/* The lock protects the variables below it. */
static struct xs_mutex lock;
/* Streams with &xs_stream.halted; may be read without the lock. */
static unsigned int nr_halted;
static bool has_thread;

static void note_backlog(struct xs_stream *s, void *unused)
{
	xs_mutex_lock(&s->lock);
	s->backlog_seq = s->submitted;
	xs_mutex_unlock(&s->lock);
}

static void extend(struct xs_stream *s, void *data)
{
	struct backlog *backlog = data;

	xs_mutex_lock(&s->lock);
	if (s->completed < s->backlog_seq && s->wait != XS_WAIT_HOST) {
		backlog->left = true;
		backlog->waits |= !xs_has_grant(s);
	}
	xs_mutex_unlock(&s->lock);
	if (xs_is_suspended(s))
		xs_loans_reprieve(s, true);
}

static void end(struct xs_stream *s, void *unused)
{
	xs_loans_reprieve(s, false);
}

/* Returns at the end of the reprieve, or as soon as another signal comes. */
static void reprieve(u32 nr_signals)
{
	u64 now = xs_clock_ns(), until = now + REPRIEVE_NS, warn_at = until;

	xs_streams_visit(NULL, note_backlog, NULL);
	while (READ_ONCE(xs_nr_signals) == nr_signals) {
		struct backlog backlog = {};

		xs_streams_visit(NULL, extend, &backlog);
		if (backlog.left) {
			until = now + REPRIEVE_NS;
		} else if (now >= until) {
			xs_streams_visit(NULL, end, NULL);
			return;
		}
		if (backlog.waits && now >= warn_at) {
			xs_warn("this program may act on the signal only once its work has had the device; SIGKILL ends it now");
			warn_at = U64_MAX;
		}
		xs_futex_wait(&xs_nr_signals, nr_signals, now + INTERVAL_NS);
		now = xs_clock_ns();
	}
}

static void *await_signals(void *unused)
{
	pthread_setname_np(pthread_self(), "xsched-signals");
	for (u32 seen = 0;;) {
		while (READ_ONCE(xs_nr_signals) == seen)
			xs_futex_wait(&xs_nr_signals, seen, U64_MAX);
		seen = READ_ONCE(xs_nr_signals);
		reprieve(seen);
	}
	return NULL;
}

static void update_watch_locked(void)
{
	xs_assert_locked(&lock);
	if (!nr_halted)
		xs_signals_unwatch();
	else if (xs_signals_watch() && !has_thread)
		has_thread = !xs_thread_start(await_signals, NULL);
}

/* Watches for the signals while any stream's suspension keeps work back. */
void xs_reprieve_follow(struct xs_stream *s)
{
	bool halted = (s->pending || xs_is_paused(s)) && xs_is_suspended(s);

	if (halted == s->halted)
		return;
	s->halted = halted;

	xs_mutex_lock(&lock);
	WRITE_ONCE(nr_halted, halted ? nr_halted + 1 : nr_halted - 1);
	update_watch_locked();
	xs_mutex_unlock(&lock);
}

/*
 * For a thread that may be about to block. The program may have set a handler
 * since its work was first kept back.
 */
void xs_reprieve_recheck(void)
{
	if (!READ_ONCE(nr_halted))
		return;
	xs_mutex_lock(&lock);
	update_watch_locked();
	xs_mutex_unlock(&lock);
}

static void forget_reprieve(void)
{
	lock = (struct xs_mutex){};
	nr_halted = 0;
	has_thread = false;
	xs_nr_signals = 0;
	xs_signals_unwatch();
}

XS_RESET_ON_FORK(forget_reprieve)
