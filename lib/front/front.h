/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/**
 * DOC: Getting in front of a runtime
 *
 * A shim exports none of its runtime's names. Instead, when a library of that
 * runtime is loaded, we change the library's own table of symbols, so that each
 * wrapped function has the address of a stub. The dynamic loader then answers
 * every question as it would without us, whoever asks and in whatever scope,
 * and only the address differs:
 *
 *	program -> stub -> wrapper -> the runtime's function
 *
 * scan.c learns of new objects, before their constructors run. library.c
 * redirects their symbols, and corrects what the loader has bound already.
 *
 * Where several libraries have the same function, each has a stub of its own.
 * The stubs then go through route.c, which notes for the thread which library
 * it has called, so that the wrapper calls that one too.
 *
 * Like engine.h, this is not a stable interface.
 */
#ifndef XS_FRONT_H
#define XS_FRONT_H

#include "object.h"

#define XS_SONAME "libxsched.so.1"

/* The most functions in one shim's table. */
#define XS_SYMBOLS_MAX 512

/* What makes a library a shim: a pointer to its &struct xs_runtime. */
#define XS_RUNTIME_SYMBOL "xs_shim_runtime"

/**
 * struct xs_symbol - a function of a runtime
 * @name: its name
 * @wrapper: the shim's function of that name, or NULL if the shim only calls it
 * @real: atomic: the runtime's function; NULL if there is none, or while
 *	&xs_runtime.routed is set
 */
struct xs_symbol {
	const char *name;
	void *wrapper;
	void *real;
};

/**
 * struct xs_import - a function that a runtime calls, such as one of libc
 * @name: its name
 * @function: what the runtime is to call in its place
 */
struct xs_import {
	const char *name;
	void *function;
};

/**
 * struct xs_shim - what a shim wants to be in front of
 * @anchors: a function for each of the runtime's libraries, ending with NULL.
 *	Whatever defines it is a copy of that library, under any file name. It
 *	should be one that a framework's lazy stubs do not bother with.
 * @symbols: the runtime's functions
 * @nr_symbols: the length of @symbols
 * @adopt: optional: for a runtime that other libraries extend. Once it is
 *	loaded, its functions may be in any library. This is asked about every
 *	function of those, and returns a wrapper for @real, or else @real.
 * @imports: optional: for the library with the first anchor; ends with no name
 * @polled: optional: its streams and events, if the shim builds on polled.h
 */
struct xs_shim {
	const char *const *anchors;
	struct xs_symbol *symbols;
	size_t nr_symbols;
	void *(*adopt)(const struct xs_object *object, const char *name,
		       void *real);
	const struct xs_import *imports;
	const struct xs_polled_runtime *polled;
};

#define XS_ANCHORS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/**
 * struct xs_runtime - the state of a loaded shim
 * @shim: its description; the other members start as zero
 * @routed: atomic: whether several libraries have one of its functions
 * @passive: whether it came after the program may have bound to the runtime. It
 *	would see only some calls, so it stands in front of none.
 * @object: the shim's own library
 * @next: the shim that was loaded next
 */
struct xs_runtime {
	const struct xs_shim *shim;
	bool routed;
	bool passive;
	struct xs_object object;
	struct xs_runtime *next;
};

/* scan.c */
void xs_front_notice(const void *address);
void xs_front_go_global(void);
void xs_front_late(size_t nr_objects);
bool xs_front_interposes(const void *address);

/* The engine defines this. It follows a warning that calls run unscheduled. */
void xs_front_on_miss(void);

/* library.c */
XS_EXPORT void xs_front_prune(void);

/* route.c */
XS_EXPORT void *xs_front_real(const struct xs_runtime *runtime, size_t index);
XS_EXPORT void *xs_front_stub(const struct xs_runtime *runtime, size_t index);
XS_EXPORT bool xs_front_is_stub(const void *address);
XS_EXPORT u64 xs_front_keep(const struct xs_runtime *runtime);
XS_EXPORT u64 xs_front_switch(u64 copies);

#endif /* XS_FRONT_H */
