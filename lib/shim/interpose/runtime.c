// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finds the real runtime, however the program came by it. No lock is taken,
 * since it could deadlock with the dynamic loader's: constructors run under
 * that lock, and may call a shim.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

#include "interpose.h"

#define SYMBOLS_MAX 512

/* Holds a reference, so the runtime stays if the program closes it. */
static void *library;

xs_dlsym_fn *xs_next_dlsym(void)
{
	static xs_dlsym_fn *next;
	xs_dlsym_fn *found = READ_ONCE(next);

	if (found)
		return found;

	/*
	 * First glibc's dlsym(), which can then find an unversioned hook after
	 * us.
	 */
	found = dlvsym(RTLD_NEXT, "dlsym", XS_GLIBC_BASE);
	found = found(RTLD_NEXT, "dlsym");
	WRITE_ONCE(next, found);
	return found;
}

/*
 * Looks in the libraries after the shim. RTLD_NEXT goes by the return address.
 */
void *xs_dlsym_after_shim(const char *name)
{
	void *found = xs_next_dlsym()(RTLD_NEXT, name);

	/* A tail call would give dlsym() our caller's return address. */
	__asm__ volatile("");
	return found;
}

/* A reference to the library that has @address, or NULL. */
static void *library_at(void *address)
{
	Dl_info info;

	if (!address || !dladdr(address, &info))
		return NULL;
	return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

static void *library_in(void *scope)
{
	return library_at(xs_next_dlsym()(scope, xs_shim.anchor));
}

static void *library_named(const char *name, int flags)
{
	void *handle = dlopen(name, RTLD_LAZY | flags), *found;

	if (!handle)
		return NULL;
	found = library_in(handle);
	/* What the shim has loaded may have brought other parts with it. */
	if (!found || (flags & RTLD_NOLOAD))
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

/*
 * Finds a private copy of the runtime under another name. dlopen() must not be
 * called from inside dl_iterate_phdr(), so the walk restarts for each object.
 */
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

static bool is_next_in_line(void *runtime)
{
	void *anchor = xs_dlsym_after_shim(xs_shim.anchor);

	return anchor && anchor == xs_next_dlsym()(runtime, xs_shim.anchor);
}

static void *in_loaded(const char *file, const struct xs_symbol *symbol)
{
	void *handle = dlopen(file, RTLD_LAZY | RTLD_NOLOAD), *found;

	if (!handle)
		return NULL;
	found = xs_next_dlsym()(handle, symbol->name);
	dlclose(handle);
	return found == symbol->wrapper ? NULL : found;
}

/* Whatever was loaded before the shim would only call the shim again. */
static void *in_any_later(const struct xs_symbol *symbol)
{
	bool later = false;
	void *found = NULL;
	Dl_info shim;

	if (!dladdr(&library, &shim))
		return NULL;
	for (unsigned int i = 1; !found; i++) {
		struct nth_object nth = { .skip = i };

		if (!dl_iterate_phdr(copy_nth_name, &nth))
			break;
		if (later)
			found = in_loaded(nth.name, symbol);
		else
			later = !strcmp(nth.name, shim.dli_fname);
	}
	return found;
}

static int has_name(struct dl_phdr_info *info, size_t size, void *name)
{
	return !!strstr(info->dlpi_name, name);
}

/* Checks first that it is loaded, or dlopen() would search the disks for it. */
static void *in_part(const char *name, const struct xs_symbol *symbol)
{
	return dl_iterate_phdr(has_name, (void *)name) ?
		       in_loaded(name, symbol) :
		       NULL;
}

static void *in_parts(const struct xs_symbol *symbol)
{
	void *found = in_part(xs_shim.soname, symbol);

	for (const char *const *part = xs_shim.parts; !found && *part; part++)
		found = in_part(*part, symbol);
	return found ?: in_any_later(symbol);
}

/* Like xs_real(), but loads nothing. */
void *xs_real_loaded(struct xs_symbol *symbol)
{
	void *runtime = __atomic_load_n(&library, __ATOMIC_ACQUIRE);
	void *real = __atomic_load_n(&symbol->real, __ATOMIC_ACQUIRE);

	if (real)
		return real;
	if (runtime)
		real = xs_next_dlsym()(runtime, symbol->name);
	if (!real && xs_shim.parts)
		real = in_parts(symbol);
	/* Another tool may stand between the shim and a linked runtime. */
	if (real && runtime && symbol->wrapper && is_next_in_line(runtime))
		real = xs_dlsym_after_shim(symbol->name) ?: real;
	/* Keep a reference to its library, in case the program closes that. */
	library_at(real);
	dlerror();
	if (!real)
		return NULL;
	/* Pairs with the acquire in xs_real(). */
	smp_store_release(&symbol->real, real);
	return real;
}

void *xs_real_slow(struct xs_symbol *symbol)
{
	xs_runtime_bind(NULL, true);
	return xs_real_loaded(symbol);
}

/* The shim calls only libraries that are in use, so one search is enough. */
void *xs_optional_slow(size_t index)
{
	static bool lacks[SYMBOLS_MAX];
	void *real;

	if (index < SYMBOLS_MAX && READ_ONCE(lacks[index]))
		return NULL;
	real = xs_real_slow(&xs_shim.symbols[index]);
	if (index < SYMBOLS_MAX && !real)
		WRITE_ONCE(lacks[index], true);
	return real;
}
