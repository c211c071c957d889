// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The dlsym() hook. Several shims, or other tools' hooks, form a chain.
 */
#include <dlfcn.h>
#include <link.h>

#include "interpose.h"

/*
 * Calls no library function, since a sanitizer that intercepts them looks them
 * up with dlsym() before its own versions work.
 */
static bool has_prefix(const char *name)
{
	const char *prefix = xs_shim.prefix, *at = name;

	if (!name)
		return false;
	for (; *prefix; prefix++) {
		if (*prefix == ' ' && at)
			break;
		if (*prefix == ' ')
			at = name;
		else
			at = at && *at == *prefix ? at + 1 : NULL;
	}
	return at;
}

struct xs_symbol *xs_wrapped_symbol(const char *name)
{
	if (!has_prefix(name))
		return NULL;

	for (size_t i = 0; i < xs_shim.nr_symbols; i++) {
		struct xs_symbol *symbol = &xs_shim.symbols[i];

		if (symbol->wrapper && !strcmp(name, symbol->name))
			return symbol;
	}
	return NULL;
}

/*
 * Answers as if the shim had no wrapper, so that a function that the runtime
 * lacks is not found. This also sets dlerror().
 */
static void *skip_wrapper(void *handle, const char *name)
{
	return xs_dlsym_after_shim(name);
}

static void *real_of(void *handle, struct xs_symbol *symbol)
{
	xs_runtime_bind(handle, false);
	return xs_real_loaded(symbol);
}

/*
 * Gives the wrapper in place of the runtime's function. The program's own
 * look-up comes last, so that dlerror() reports on it and not on ours.
 */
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

/*
 * Like look_up(), but hides a wrapper that the handle finds only because the
 * shim is preloaded, when the runtime itself was loaded privately.
 */
static void *look_up_globally(void *handle, const char *name)
{
	bool global = xs_dlsym_after_shim(name);
	void *found = look_up(handle, name);

	if (!global && found == xs_wrapped_symbol(name)->wrapper &&
	    found == xs_next_dlsym()(handle, name))
		return skip_wrapper(handle, name);
	return found;
}

/* The first object is the program. Returns 1 if it has @address, else -1. */
static int program_has(struct dl_phdr_info *info, size_t size, void *address)
{
	for (int i = 0; i < info->dlpi_phnum; i++) {
		uintptr_t start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;

		if ((uintptr_t)address - start < info->dlpi_phdr[i].p_memsz)
			return 1;
	}
	return -1;
}

static void *look_up_unlisted(void *handle, const char *name)
{
	void *found = xs_next_dlsym()(handle, name);

	if (!found)
		return NULL;
	found = xs_shim.adopt(handle, name, found);
	dlerror();
	return found;
}

/*
 * For a name with no wrapper in the table. A look-up that depends on the
 * caller's scope is passed on, since only the real dlsym() can search that.
 */
static xs_dlsym_fn *route_unlisted(void *handle, const char *name)
{
	if (!xs_shim.adopt || !has_prefix(name) || handle == RTLD_NEXT ||
	    (handle == RTLD_DEFAULT && !xs_next_dlsym()(handle, name)))
		return xs_next_dlsym();
	return look_up_unlisted;
}

xs_dlsym_fn *xs_route_dlsym(void *handle, const char *name, void *caller)
{
	struct xs_symbol *symbol = xs_wrapped_symbol(name);
	bool from_library;

	if (!symbol)
		return route_unlisted(handle, name);

	/* A library may have the runtime in a scope of its own. */
	from_library = dl_iterate_phdr(program_has, caller) < 0;
	if (handle == RTLD_DEFAULT && from_library)
		return look_up;
	if (handle != RTLD_NEXT)
		return look_up_globally;
	/*
	 * RTLD_NEXT from an object before the shim finds the wrapper unaided.
	 */
	if (real_of(NULL, symbol) &&
	    (from_library || xs_dlsym_after_shim(name)))
		return xs_next_dlsym();
	return skip_wrapper;
}
