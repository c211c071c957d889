/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Makes a shim's wrappers, and its array of symbols, from its table. One file
 * of the shim includes this, once it has defined:
 *
 * AROUND(symbol, detail, real, real_call, handler, arguments...)
 *	an expression that calls the handler and evaluates @real_call.
 * MISSING(symbol)
 *	optional: the error for a function that the runtime lacks, if that is
 *	not always XS_UNSUPPORTED.
 *
 * A table with only OWN and USED rows needs neither.
 */

#ifndef MISSING
#define MISSING(symbol) XS_UNSUPPORTED
#endif

_Static_assert(XS_NR_FUNCTIONS <= XS_SYMBOLS_MAX, "the table is too long");

/* A wrapper takes words, so its name must not be the one in any header. */
#define ROW(name, symbol, detail, parameters, ...) \
	static int wrap_##name(XS_WORDS(parameters, XS_PARAM));
#define OWN(name, detail)
#define USED(name)
#include "table.h"

static struct xs_symbol symbols[XS_NR_FUNCTIONS] = {
#define ROW(name, symbol, ...) { symbol, wrap_##name, NULL },
#define OWN(name, detail) { #name, name, NULL },
#define USED(name) { #name, NULL, NULL },
#include "table.h"
};

#define ROW(name, symbol, detail, parameters, ...)                        \
	static int wrap_##name(XS_WORDS(parameters, XS_PARAM))            \
	{                                                                 \
		typeof(&wrap_##name) real = xs_real(&symbols[XS_##name]); \
                                                                          \
		if (!real)                                                \
			return MISSING(symbol);                           \
		return AROUND(symbol, detail, real,                       \
			      real(XS_WORDS(parameters, XS_ARG)),         \
			      __VA_ARGS__);                               \
	}
#define OWN(name, detail)
#define USED(name)
#include "table.h"
