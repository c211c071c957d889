/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Interposition, for every shim: finding the real runtime, and handing out
 * wrappers to programs that look functions up by name.
 */
#ifndef XS_INTERPOSE_H
#define XS_INTERPOSE_H

#include "lib/engine/engine.h"
#include "args.h"

/**
 * struct xs_symbol - a function of a runtime
 * @name: its name
 * @wrapper: the shim's function of that name, or NULL if the shim only calls it
 * @real: atomic: the runtime's function, once known
 */
struct xs_symbol {
	const char *name;
	void *wrapper;
	void *real;
};

/**
 * struct xs_shim - a runtime, as far as interposition goes
 * @prefix: what its functions' names start with; spaces separate several
 * @variable: the environment variable that may give the path of its library
 * @soname: the usual name of that library
 * @anchor: a function that the library has, and that the shim does not export
 * @symbols: its functions
 * @nr_symbols: the length of @symbols
 * @parts: optional: the usual names of its other libraries, ending with NULL.
 *	With these, a function may be in any library that is loaded.
 * @adopt: optional: the program has looked up a name that has one of the
 *	prefixes but is not in @symbols. Returns what to give it in place of
 *	@found.
 * @polled: optional: its streams and events, if the shim builds on polled.h
 */
struct xs_shim {
	const char *prefix;
	const char *variable;
	const char *soname;
	const char *anchor;
	struct xs_symbol *symbols;
	size_t nr_symbols;
	const char *const *parts;
	void *(*adopt)(void *handle, const char *name, void *found);
	const struct xs_polled_runtime *polled;
};

/* Each shim defines this. */
extern const struct xs_shim xs_shim;

typedef void *xs_dlsym_fn(void *handle, const char *name);

/* dlsym.c */
xs_dlsym_fn *xs_route_dlsym(void *handle, const char *name, void *caller);
struct xs_symbol *xs_wrapped_symbol(const char *name);

/* runtime.c */
xs_dlsym_fn *xs_next_dlsym(void);
void *xs_dlsym_after_shim(const char *name);
bool xs_runtime_bind(void *candidate, bool load);
void *xs_real_loaded(struct xs_symbol *symbol);
void *xs_real_slow(struct xs_symbol *symbol);
void *xs_optional_slow(size_t index);

/* The runtime's own function, or NULL if it has none such. */
static inline void *xs_real(struct xs_symbol *symbol)
{
	/* Pairs with the release in xs_real_loaded(). */
	return smp_load_acquire(&symbol->real) ?: xs_real_slow(symbol);
}

/* Like xs_real(), by index in the table, and searches only once if missing. */
static inline void *xs_optional(size_t index)
{
	/* Pairs with the release in xs_real_loaded(). */
	return smp_load_acquire(&xs_shim.symbols[index].real) ?:
		       xs_optional_slow(index);
}

#endif /* XS_INTERPOSE_H */
