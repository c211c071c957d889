/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Expands the table that XS_CALLS names, which has every function that a shim
 * wraps or calls. For a shim's second table, define XS_TABLE as its path before
 * each inclusion. The includer defines the kinds of row that it has a use for:
 *
 * ROW(name, symbol, detail, parameters, handler, arguments...)
 *	gets its wrapper from wrappers.h. @parameters is how many it has, for
 *	XS_WORDS(). If the shim defines PARAMETERS, it is a list of types in
 *	parentheses. Either way they are called a1, a2... Around the real call,
 *	the shim's @handler is given the @arguments. What @detail means is up to
 *	the shim.
 * OWN(name, detail)
 *	has a wrapper that is written out.
 * USED(name)
 *	is only called by the shim.
 *
 * A table may have shorthands of its own for ROW, as WRAP is.
 *
 * The handlers of work take its stream and a shape. Commands of one name and
 * shape are expected to take equally long.
 */
#define WRAP(name, ...) ROW(name, #name, 0, __VA_ARGS__)

#ifndef ROW
#define ROW(...)
#endif
#ifndef OWN
#define OWN(name, detail)
#endif
#ifndef USED
#define USED(name)
#endif

#ifdef XS_TABLE
#include XS_TABLE
#else
#include XS_CALLS
#endif

#undef XS_TABLE
#undef ROW
#undef OWN
#undef USED
