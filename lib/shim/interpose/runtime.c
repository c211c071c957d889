// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Makes a library a shim, and serves runtimes that have their own way of
 * looking functions up.
 */
#include "interpose.h"

struct xs_runtime xs_runtime = { .shim = &xs_shim };

/* Every shim has this name, so the shim's own code must not go through it. */
XS_EXPORT struct xs_runtime *const
	exported __asm__(XS_RUNTIME_SYMBOL) = &xs_runtime;

XS_EXPORT const char *__asan_default_options(void);

/*
 * AddressSanitizer stops a program unless its library is loaded first, in case
 * an earlier one replaces malloc(). No shim does.
 */
const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

struct xs_symbol *xs_wrapped_symbol(const char *name)
{
	for (size_t i = 0; name && i < xs_shim.nr_symbols; i++) {
		struct xs_symbol *symbol = &xs_shim.symbols[i];

		if (symbol->wrapper && !strcmp(name, symbol->name))
			return symbol;
	}
	return NULL;
}

/* What to give a program in place of xs_real(). */
void *xs_wrapper(const struct xs_symbol *symbol)
{
	return xs_front_stub(&xs_runtime, symbol - xs_shim.symbols) ?:
		       symbol->wrapper;
}

/* A runtime that asks the loader for its own function gets ours too. */
bool xs_is_wrapper(const struct xs_symbol *symbol, const void *function)
{
	return function == symbol->wrapper || xs_front_is_stub(function);
}

void *xs_real_slow(struct xs_symbol *symbol)
{
	/* Pairs with the release in publish(), which sets @real first. */
	if (smp_load_acquire(&xs_runtime.routed))
		return xs_front_real(&xs_runtime, symbol - xs_shim.symbols);
	return READ_ONCE(symbol->real);
}
