/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The loaded libraries of all runtimes. These records change only inside
 * xs_objects_locked(). Calls read them with no lock, so they are never freed.
 */
#ifndef XS_LIBRARY_H
#define XS_LIBRARY_H

#include "front.h"

/* A library's number must fit a byte, and 0 means none. */
#define XS_LIBRARIES_MAX 128

/**
 * struct xs_library - one loaded library of one runtime
 * @runtime: atomic: whose it is, or NULL if the record is free
 * @anchor: a bit for the first anchor that it has, or 0. Libraries with the
 *	same bit are copies of each other.
 * @serial: is higher for a library that was loaded later
 * @kept: atomic: whether it can no longer be unloaded
 * @object: the library, whose symbols are our copy. Where two shims want one
 *	library, they share the copy.
 * @original: the table of symbols in its file
 * @size: of either table, in bytes
 * @real: its function for each row of the shim's table, or NULL
 */
struct xs_library {
	struct xs_runtime *runtime;
	u32 anchor;
	u32 serial;
	bool kept;
	struct xs_object object;
	Elf64_Sym *original;
	size_t size;
	void *real[XS_SYMBOLS_MAX];
};

extern struct xs_library xs_libraries[XS_LIBRARIES_MAX];
/* Atomic: no record beyond this many has ever been used. */
extern unsigned int xs_nr_libraries;

/* With NULL for @of, this goes through the free records. */
#define for_each_library(library, of)                                         \
	for ((library) = xs_libraries;                                        \
	     (library) < xs_libraries + READ_ONCE(xs_nr_libraries);           \
	     (library)++)                                                     \
		if (__atomic_load_n(&(library)->runtime, __ATOMIC_ACQUIRE) == \
		    (of))

void xs_library_give_up(const struct xs_object *object, const char *why);
bool xs_library_is_claimed(const struct xs_runtime *runtime,
			   const struct xs_object *object);
bool xs_library_claim(struct xs_runtime *runtime,
		      const struct xs_object *object, u32 anchor);
bool xs_libraries_rebind(const struct xs_object *object, void *unused);

#endif /* XS_LIBRARY_H */
