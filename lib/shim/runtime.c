// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finds the real runtime, however the program came by it. No lock is taken:
 * the loader calls constructors under its own, and those may call a shim.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

#include "interpose.h"

/* Holds a reference, so the runtime stays if the program closes it. */
static void *library;

/* A reference to the library that has the anchor in @scope, or NULL. */
static void *library_in(void *scope)
{
	void *anchor = xs_next_dlsym()(scope, xs_shim.anchor);
	Dl_info info;

	if (!anchor || !dladdr(anchor, &info))
		return NULL;
	return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

static void *library_named(const char *name, int flags)
{
	void *handle = dlopen(name, RTLD_LAZY | flags), *found;

	if (!handle)
		return NULL;
	found = library_in(handle);
	dlclose(handle);
	return found;
}

static void *library_from_environment(void)
{
	static bool warned;
	char path[PATH_MAX];
	void *found;

	if (READ_ONCE(warned) ||
	    !xs_library_path(xs_shim.variable, path, sizeof(path)))
		return NULL;

	found = library_named(path, 0);
	if (!found && !__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED))
		xs_warn("%s: \"%s\" is not a library like %s; using the default",
			xs_shim.variable, path, xs_shim.soname);
	return found;
}

struct nth_object {
	unsigned int skip;
	char name[PATH_MAX];
};

static int copy_nth_name(struct dl_phdr_info *info, size_t size, void *data)
{
	struct nth_object *nth = data;

	if (nth->skip--)
		return 0;
	snprintf(nth->name, sizeof(nth->name), "%s", info->dlpi_name);
	return 1;
}

/* For a private copy under another name. dlopen() must not run in the walk. */
static void *library_among_loaded(void)
{
	for (unsigned int i = 1;; i++) {
		struct nth_object nth = { .skip = i };
		void *found;

		if (!dl_iterate_phdr(copy_nth_name, &nth))
			return NULL;
		found = library_named(nth.name, RTLD_NOLOAD);
		if (found)
			return found;
	}
}

/**
 * xs_runtime_bind() - settle which library is the real runtime
 * @candidate: a handle in which the program is looking a function up, or NULL
 * @load: whether the program is calling a function, and so needs a runtime
 *
 * Return: whether there is one.
 */
bool xs_runtime_bind(void *candidate, bool load)
{
	void *found, *none = NULL;

	if (__atomic_load_n(&library, __ATOMIC_ACQUIRE))
		return true;

	/* A loader comes before @candidate, which may be one of its drivers. */
	found = library_from_environment() ?: library_in(RTLD_NEXT);
	found = found ?: library_named(xs_shim.soname, RTLD_NOLOAD);
	if (!found && candidate)
		found = library_in(candidate);
	found = found ?: library_among_loaded();
	if (!found && load)
		found = library_named(xs_shim.soname, 0);
	if (!found)
		return false;

	if (!__atomic_compare_exchange_n(&library, &none, found, false,
					 __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		dlclose(found);
	return true;
}

static bool is_next_in_line(void)
{
	void *anchor = xs_dlsym_after_shim(xs_shim.anchor);

	if (!anchor)
		dlerror();
	return anchor && anchor == xs_next_dlsym()(library, xs_shim.anchor);
}

void *xs_real_slow(struct xs_symbol *symbol)
{
	void *real;

	if (!xs_runtime_bind(NULL, true))
		return NULL;

	real = xs_next_dlsym()(library, symbol->name);
	/* Another tool may stand between the shim and a linked runtime. */
	if (real && symbol->wrapper && is_next_in_line())
		real = xs_dlsym_after_shim(symbol->name) ?: real;
	if (!real) {
		dlerror();
		return NULL;
	}
	/* Pairs with the acquire in xs_real(). */
	smp_store_release(&symbol->real, real);
	return real;
}
