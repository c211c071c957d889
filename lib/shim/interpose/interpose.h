/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * How a shim reaches its runtime. lib/front/front.h says how calls reach the
 * shim.
 */
#ifndef XS_INTERPOSE_H
#define XS_INTERPOSE_H

#include "lib/engine/engine.h"
#include "lib/front/front.h"
#include "args.h"

/* Each shim defines this. */
extern const struct xs_shim xs_shim;

/* runtime.c */
extern struct xs_runtime xs_runtime;

struct xs_symbol *xs_wrapped_symbol(const char *name);
void *xs_wrapper(const struct xs_symbol *symbol);
bool xs_is_wrapper(const struct xs_symbol *symbol, const void *function);
void *xs_real_slow(struct xs_symbol *symbol);

/* The runtime's own function, or NULL if it has none such. */
static inline void *xs_real(struct xs_symbol *symbol)
{
	/* Pairs with the release in publish(), in lib/front/library.c. */
	return smp_load_acquire(&symbol->real) ?: xs_real_slow(symbol);
}

/* Like xs_real(), by index in the table. */
static inline void *xs_optional(size_t index)
{
	return xs_real(&xs_shim.symbols[index]);
}

/* To be called before a stream is opened; see xs_front_keep(). */
static inline u64 xs_runtime_keep(void)
{
	return xs_front_keep(&xs_runtime);
}

/* As xs_front_switch(), which a runtime with one copy has no need of. */
static inline u64 xs_runtime_switch(u64 copies)
{
	return READ_ONCE(xs_runtime.routed) ? xs_front_switch(copies) : 0;
}

#endif /* XS_INTERPOSE_H */
