/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Lets a shim reach the runtime's own functions. Its main header includes this,
 * once it has defined:
 *
 * XS_CALLS
 *	the path of its table; see table.h.
 * XS_UNSUPPORTED
 *	the error that a call gives if the runtime lacks the function.
 */
#ifndef XS_FUNCTIONS_H
#define XS_FUNCTIONS_H

#include "interpose.h"

/* The places in &xs_shim.symbols of the functions in XS_CALLS. */
enum xs_function {
#define ROW(name, ...) XS_##name,
#define OWN ROW
#define USED ROW
#include "table.h"
	XS_NR_FUNCTIONS
};

/* For a wrapper that is written out: the function that it wraps, or NULL. */
#define REAL(name) ((typeof(&(name)))xs_real(&xs_shim.symbols[XS_##name]))

/*
 * A call of the shim's own, to a function that returns an int or nothing. There
 * is no prototype, so the arguments must have the right types.
 */
#define CALL(name, ...)                                                        \
	({                                                                     \
		int (*real_)(XS_PARAMS(__VA_ARGS__)) = xs_optional(XS_##name); \
		real_ ? real_(__VA_ARGS__) : XS_UNSUPPORTED;                   \
	})

#endif /* XS_FUNCTIONS_H */
