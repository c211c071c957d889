/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The engine's helper threads, which start with the first work. One waits for
 * grants to change. The others are tickers, which sleep until a deadline that
 * any thread may bring forward. Their jobs are passed in as callbacks, so this
 * file depends on no other part of the engine.
 */
#ifndef XS_HELPERS_H
#define XS_HELPERS_H

#include "lib/base/base.h"

/**
 * enum xs_ticker - the threads that keep time
 * @XS_TICKER_CALLS: may call the runtime, and so may block in it
 * @XS_TICKER_WORDS: never calls the runtime. It serves standing gates, which a
 *	driver may be waiting for with its own lock held.
 * @XS_NR_TICKERS: how many there are
 */
enum xs_ticker {
	XS_TICKER_CALLS,
	XS_TICKER_WORDS,
	XS_NR_TICKERS
};

/**
 * struct xs_helper_jobs - what the threads do
 * @await_grants: sleeps until the scheduler's sequence number differs from
 *	@seq, and acts on the new grants; returns false to end the thread
 * @tick: called when a ticker's deadline has come
 */
struct xs_helper_jobs {
	bool (*await_grants)(u64 *seq);
	void (*tick)(enum xs_ticker ticker);
};

int xs_helpers_start(const struct xs_helper_jobs *given, enum xs_ticker ticker);
void xs_ticker_set(enum xs_ticker ticker, u64 when);

#endif /* XS_HELPERS_H */
