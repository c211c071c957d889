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

/* The program's own look-up comes last, so that dlerror() speaks of that. */
static void *look_up(void *handle, const char *name)
{
	struct xs_symbol *symbol = xs_wrapped_symbol(name);
	void *real = xs_runtime_bind(handle, false) ? xs_real(symbol) : NULL;
	void *found = xs_next_dlsym()(handle, name);

	/* Never offer what the runtime lacks. */
	if (found == symbol->wrapper && !real)
		return xs_next_dlsym()(RTLD_NEXT, name);
	/* Another library's function of that name is none of our business. */
	if (found && found == real)
		return symbol->wrapper;
	return found;
}

xs_dlsym_fn *xs_route_dlsym(void *handle, const char *name)
{
	/* RTLD_NEXT comes from a wrapper, which finds ours if that is next. */
	if (handle != RTLD_NEXT && xs_wrapped_symbol(name))
		return look_up;
	return xs_next_dlsym();
}
