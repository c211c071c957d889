/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The generator of wrappers: it defines wrap_<name>() for each ROW of a table.
 * Most shims get it through symbols.h. The includer first defines:
 *
 * AROUND(symbol, detail, real, real_call, handler, arguments...)
 *	an expression that calls the handler and evaluates @real_call. A table
 *	with only OWN and USED rows needs none.
 *
 * It may also define these, where the defaults below do not suit:
 *
 * FIND(name)
 *	the function to wrap, or NULL. If this has the type from the runtime's
 *	header, the compiler checks the row against that.
 * MISSING(symbol)
 *	the error for a function that the runtime lacks.
 * PARAMETERS(parameters, f)
 *	f(type, name) for each parameter of the row, with commas between.
 * RESULT(parameters)
 *	the type of the result.
 */
#include "args.h"

#ifndef FIND
#define FIND(name) xs_optional(XS_##name)
#endif
#ifndef MISSING
#define MISSING(symbol) XS_UNSUPPORTED
#endif
#ifndef PARAMETERS
#define PARAMETERS XS_WORDS
#endif
#ifndef RESULT
#define RESULT(parameters) int
#endif

/* A wrapper may take words, so its name must not be the one in any header. */
#define ROW(name, symbol, detail, parameters, ...)                  \
	static RESULT(parameters)                                   \
		wrap_##name(PARAMETERS(parameters, XS_PARAM))       \
	{                                                           \
		typeof(&wrap_##name) real = FIND(name);             \
                                                                    \
		if (!real)                                          \
			return (RESULT(parameters))MISSING(symbol); \
		return AROUND(symbol, detail, real,                 \
			      real(PARAMETERS(parameters, XS_ARG)), \
			      __VA_ARGS__);                         \
	}
#include "table.h"
