// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The dlsym() hook. Several shims, or other tools' hooks, form a chain.
 */
#include <dlfcn.h>

#include "interpose.h"

xs_dlsym_fn *xs_next_dlsym(void)
{
	static xs_dlsym_fn *next;
	xs_dlsym_fn *found = READ_ONCE(next);

	if (found)
		return found;

	/* glibc's, which can then name a hook that has no version. */
	found = dlvsym(RTLD_NEXT, "dlsym", XS_GLIBC_BASE);
	found = found(RTLD_NEXT, "dlsym");
	WRITE_ONCE(next, found);
	return found;
}

/* Calls no library function: a sanitizer looks those up before they work. */
static const char *after_prefix(const char *name, const char *prefix)
{
	for (; *prefix; prefix++, name++) {
		if (*name != *prefix)
			return NULL;
	}
	return name;
}

struct xs_symbol *xs_wrapped_symbol(const char *name)
{
	if (!name || !after_prefix(name, xs_shim.prefix))
		return NULL;

	for (size_t i = 0; i < xs_shim.nr_symbols; i++) {
		struct xs_symbol *symbol = &xs_shim.symbols[i];

		if (symbol->wrapper && !strcmp(name, symbol->name))
			return symbol;
	}
	return NULL;
}

/* What follows the shim, which dlsym() tells by its return address. */
void *xs_dlsym_after_shim(const char *name)
{
	void *found = xs_next_dlsym()(RTLD_NEXT, name);

	/* So this must not become a tail call. */
	__asm__ volatile("");
	return found;
}

/* Never offer what the runtime lacks. This also sets dlerror(). */
static void *skip_wrapper(void *handle, const char *name)
{
	return xs_dlsym_after_shim(name);
}

static void *real_of(void *handle, struct xs_symbol *symbol)
{
	return xs_runtime_bind(handle, false) ? xs_real(symbol) : NULL;
}

/* The program's own look-up comes last, so that dlerror() speaks of that. */
static void *look_up(void *handle, const char *name)
{
	struct xs_symbol *symbol = xs_wrapped_symbol(name);
	void *real = real_of(handle, symbol);
	void *found = xs_next_dlsym()(handle, name);

	if (found == symbol->wrapper && !real)
		return skip_wrapper(handle, name);
	/* Another library's function of that name is none of our business. */
	return found && found == real ? symbol->wrapper : found;
}

xs_dlsym_fn *xs_route_dlsym(void *handle, const char *name)
{
	struct xs_symbol *symbol = xs_wrapped_symbol(name);

	if (!symbol)
		return xs_next_dlsym();
	if (handle != RTLD_NEXT)
		return look_up;
	/* Whoever comes before the shim finds its wrappers by itself. */
	return real_of(NULL, symbol) ? xs_next_dlsym() : skip_wrapper;
}
