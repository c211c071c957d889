// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notices that the program has been asked to stop. Only a handler can tell
 * which signal has come, so ours is put in front of the program's for a while.
 * A signal that has no handler is left alone.
 */
#include <signal.h>

#include "os.h"
#include "signals.h"

/**
 * struct watched - a signal
 * @number: its number
 * @theirs: the program's action, which ours passes the signal on to
 * @watching: whether our handler has been put in, and not yet taken out
 * @shared: whether the program has replaced our handler. It may then have kept
 *	that to call from its own, so @theirs must not change again.
 */
struct watched {
	int number;
	struct sigaction theirs;
	bool watching;
	bool shared;
};

static struct watched signals[] = { { .number = SIGINT },
				    { .number = SIGTERM } };

u32 xs_nr_signals;

static void notice(int number, siginfo_t *info, void *context)
{
	const struct sigaction *theirs = &signals[number == SIGTERM].theirs;

	/* First, since the program's handler need not return. */
	__atomic_add_fetch(&xs_nr_signals, 1, __ATOMIC_SEQ_CST);
	xs_futex_wake(&xs_nr_signals, 1);
	if (theirs->sa_flags & SA_SIGINFO)
		theirs->sa_sigaction(number, info, context);
	else
		theirs->sa_handler(number);
}

/*
 * Replaces the action if its handler is still @expected. There is no such
 * system call, so if another thread has just set its own, that is put back.
 */
static bool replace(int number, const struct sigaction *expected,
		    const struct sigaction *action)
{
	struct sigaction old;

	if (sigaction(number, action, &old))
		return false;
	if (old.sa_handler == expected->sa_handler)
		return true;
	sigaction(number, &old, NULL);
	return false;
}

static bool watch(struct watched *w)
{
	struct sigaction now, ours;

	if (sigaction(w->number, NULL, &now) || now.sa_handler == SIG_DFL ||
	    now.sa_handler == SIG_IGN)
		return false;
	if (now.sa_sigaction == notice)
		return true;
	if (w->shared && now.sa_handler != w->theirs.sa_handler)
		return false;

	w->theirs = now;
	ours = now;
	ours.sa_sigaction = notice;
	ours.sa_flags |= SA_SIGINFO;
	return replace(w->number, &now, &ours);
}

/* Returns whether the program has a handler for either signal. */
bool xs_signals_watch(void)
{
	bool any = false;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		signals[i].watching = watch(&signals[i]);
		any |= signals[i].watching;
	}
	return any;
}

static void unwatch(struct watched *w)
{
	struct sigaction now;

	if (!w->watching)
		return;
	w->watching = false;
	if (sigaction(w->number, NULL, &now) || now.sa_sigaction != notice ||
	    !replace(w->number, &now, &w->theirs))
		w->shared = true;
}

void xs_signals_unwatch(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		unwatch(&signals[i]);
}
