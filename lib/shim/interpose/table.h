/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Expands the table that XS_CALLS names, which has every function that a shim
 * wraps or calls. The includer defines the three kinds of row:
 *
 * ROW(name, symbol, detail, parameters, handler, arguments...)
 *	returns an error code. @parameters, for XS_WORDS(), are a1, a2... Before
 *	the real call, the shim's @handler is given the @arguments. What @detail
 *	means is up to the shim.
 * OWN(name, detail)
 *	has a wrapper that is written out.
 * USED(name)
 *	is only called by the shim.
 *
 * The handlers of work take its stream and a shape. Commands of one name and
 * shape are expected to take equally long.
 */
#define WRAP(name, ...) ROW(name, #name, 0, __VA_ARGS__)

#include XS_CALLS

#undef ROW
#undef OWN
#undef USED
