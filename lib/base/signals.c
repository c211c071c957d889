// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notices that the program has been asked to stop. Only a handler can tell
 * which signal has come, so a proxy is put in place of the program's handler
 * for a while. Flags and mask stay as they are, and so does a signal that has
 * no handler.
 *
 * The program may get a proxy from sigaction(), and call it or install it at
 * any later time. So each proxy stands for one handler, for good.
 */
#include <signal.h>

#include "os.h"
#include "signals.h"

/*
 * The type serves with or without SA_SIGINFO: arguments are passed in
 * registers, and a handler that takes only the first ignores the others.
 */
typedef void handler_fn(int number, siginfo_t *info, void *context);

#define NR_PROXIES 6

u32 xs_nr_signals;
/* Atomic: the handler that each proxy stands for, or NULL if it is unused. */
static handler_fn *handlers[NR_PROXIES];

static void pass_on(handler_fn *handler, int number, siginfo_t *info,
		    void *context)
{
	/* First, since the program's handler need not return. */
	if (number == SIGINT || number == SIGTERM) {
		__atomic_add_fetch(&xs_nr_signals, 1, __ATOMIC_SEQ_CST);
		xs_futex_wake(&xs_nr_signals, 1);
	}
	handler(number, info, context);
}

#define DEFINE_PROXY(n)                                                  \
	static void proxy##n(int number, siginfo_t *info, void *context) \
	{                                                                \
		pass_on(READ_ONCE(handlers[n]), number, info, context);  \
	}

DEFINE_PROXY(0)
DEFINE_PROXY(1)
DEFINE_PROXY(2)
DEFINE_PROXY(3)
DEFINE_PROXY(4)
DEFINE_PROXY(5)

static handler_fn *const proxies[NR_PROXIES] = { proxy0, proxy1, proxy2,
						 proxy3, proxy4, proxy5 };

/* Returns NULL if @proxy is none of ours. */
static handler_fn *handler_behind(handler_fn *proxy)
{
	for (size_t i = 0; i < NR_PROXIES; i++) {
		if (proxies[i] == proxy)
			return handlers[i];
	}
	return NULL;
}

/* Returns NULL if all proxies stand for other handlers. */
static handler_fn *proxy_for(handler_fn *handler)
{
	for (size_t i = 0; i < NR_PROXIES; i++) {
		if (!handlers[i])
			WRITE_ONCE(handlers[i], handler);
		if (handlers[i] == handler)
			return proxies[i];
	}
	return NULL;
}

/*
 * Gives the action @now another handler. No system call compares and swaps, so
 * if another thread has just set its own action, that is put back.
 */
static bool replace(int number, const struct sigaction *now,
		    handler_fn *handler)
{
	struct sigaction action = *now, old;

	action.sa_sigaction = handler;
	if (!handler || sigaction(number, &action, &old))
		return false;
	if (old.sa_sigaction == now->sa_sigaction)
		return true;
	sigaction(number, &old, NULL);
	return false;
}

static bool watch(int number)
{
	struct sigaction now;

	if (sigaction(number, NULL, &now) || now.sa_handler == SIG_DFL ||
	    now.sa_handler == SIG_IGN)
		return false;
	return handler_behind(now.sa_sigaction) ||
	       replace(number, &now, proxy_for(now.sa_sigaction));
}

/* Returns whether either signal is watched. It may be called repeatedly. */
bool xs_signals_watch(void)
{
	bool interrupt = watch(SIGINT);

	return watch(SIGTERM) || interrupt;
}

static void unwatch(int number)
{
	struct sigaction now;

	if (handlers[0] && !sigaction(number, NULL, &now))
		replace(number, &now, handler_behind(now.sa_sigaction));
}

void xs_signals_unwatch(void)
{
	unwatch(SIGINT);
	unwatch(SIGTERM);
}
