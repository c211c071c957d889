// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine's threads; see helpers.h.
 */
#include <sys/prctl.h>

#include "helpers.h"
#include "lib/base/fork.h"
#include "lib/base/lock.h"

#define REST_MAX_NS (500 * NSEC_PER_USEC)

/**
 * struct ticker - a thread that keeps time
 * @changed: signalled when @due is brought forward
 * @due: when it should next tick; may be read without the lock
 * @started: whether this thread and the one that waits for grants are running;
 *	may be read without the lock
 */
struct ticker {
	struct xs_cond changed;
	u64 due;
	bool started;
};

/* The lock protects the variables below it. */
static struct xs_mutex lock;
static const struct xs_helper_jobs *jobs;
static struct ticker tickers[XS_NR_TICKERS];

/* Has the ticker tick no later than @when, if it has been started. */
void xs_ticker_set(enum xs_ticker ticker, u64 when)
{
	struct ticker *t = &tickers[ticker];

	/*
	 * No tick is lost by this unlocked read: a ticker resets @due before it
	 * takes the streams' locks, so the tick that is due will see the
	 * caller's changes.
	 */
	if (READ_ONCE(t->due) <= when)
		return;
	xs_mutex_lock(&lock);
	WRITE_ONCE(t->due, min(t->due, when));
	xs_mutex_unlock(&lock);
	xs_cond_broadcast(&t->changed);
}

static void *follow_grants(void *unused)
{
	u64 seq = 0;

	pthread_setname_np(pthread_self(), "xsched-grants");
	while (jobs->await_grants(&seq))
		;
	return NULL;
}

static void *run_ticks(void *data)
{
	struct ticker *t = data;
	enum xs_ticker ticker = t - tickers;

	pthread_setname_np(pthread_self(), ticker == XS_TICKER_WORDS ?
						   "xsched-gates" :
						   "xsched-tick");
	/* A device may stand idle until a poll, so polls must be on time. */
	prctl(PR_SET_TIMERSLACK, NSEC_PER_USEC);
	for (u64 rested = 0;;) {
		u64 began, now;

		xs_mutex_lock(&lock);
		while ((began = xs_clock_ns()) < max(t->due, rested))
			xs_cond_wait(&t->changed, &lock, max(t->due, rested));
		WRITE_ONCE(t->due, U64_MAX);
		xs_mutex_unlock(&lock);

		jobs->tick(ticker);
		/* Where polls are slow, they must not take the whole CPU. */
		now = xs_clock_ns();
		rested = now + min_t(u64, 2 * (now - began), REST_MAX_NS);
	}
	return NULL;
}

static int start_locked(const struct xs_helper_jobs *given, struct ticker *t)
{
	int err = 0;

	xs_assert_locked(&lock);
	if (t->started)
		return 0;
	if (!jobs) {
		jobs = given;
		err = xs_thread_start(follow_grants, NULL);
	}
	WRITE_ONCE(t->due, U64_MAX);
	err = err ?: xs_thread_start(run_ticks, t);
	/* Pairs with the acquire in xs_helpers_start(). */
	smp_store_release(&t->started, !err);
	return err;
}

/*
 * Starts a ticker, and the thread that waits for grants, unless they are
 * running. Returns 0 or a negative errno.
 */
int xs_helpers_start(const struct xs_helper_jobs *given, enum xs_ticker ticker)
{
	int err;

	/* Pairs with the release in start_locked(). */
	if (smp_load_acquire(&tickers[ticker].started))
		return 0;
	xs_mutex_lock(&lock);
	err = start_locked(given, &tickers[ticker]);
	xs_mutex_unlock(&lock);
	return err;
}

static void forget_helpers(void)
{
	lock = (struct xs_mutex){};
	jobs = NULL;
	memset(tickers, 0, sizeof(tickers));
}

XS_RESET_ON_FORK(forget_helpers)
