/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The program and its libraries, as the dynamic loader has them in memory.
 */
#ifndef XS_OBJECT_H
#define XS_OBJECT_H

#include <elf.h>

#include "lib/base/base.h"

/**
 * struct xs_relocations - one of an object's tables of relocations
 * @first: its first entry
 * @size: in bytes
 */
struct xs_relocations {
	const Elf64_Rela *first;
	size_t size;
};

/**
 * struct xs_object - a loaded ELF object
 * @name: its file; empty for the program
 * @position: how many of the loaded objects were loaded before it
 * @base: what the loader has added to the addresses in the file
 * @start: its lowest address
 * @end: the first address above it
 * @segments: its program headers
 * @nr_segments: the length of @segments
 * @dynamic: its dynamic section
 * @symbols: the table of symbols that the loader searches
 * @symbols_entry: the word from which the loader takes @symbols at each search
 * @strings: the symbols' names
 * @versions: each symbol's version, or NULL
 * @gnu_hash: the GNU index of @symbols, or NULL
 * @hash: the System V index of @symbols, or NULL
 * @data: the relocations that the loader always does at once
 * @calls: the relocations that it may leave until the first call
 */
struct xs_object {
	const char *name;
	size_t position;
	char *base;
	const char *start;
	const char *end;
	const Elf64_Phdr *segments;
	unsigned int nr_segments;
	const Elf64_Dyn *dynamic;
	Elf64_Sym *symbols;
	uintptr_t *symbols_entry;
	const char *strings;
	const Elf64_Half *versions;
	const u32 *gnu_hash;
	const u32 *hash;
	struct xs_relocations data;
	struct xs_relocations calls;
};

static inline void *xs_to_pointer(uintptr_t address)
{
	void *pointer;

	memcpy(&pointer, &address, sizeof(pointer));
	return pointer;
}

static inline bool xs_object_has(const struct xs_object *object,
				 const void *address)
{
	return (const char *)address >= object->start &&
	       (const char *)address < object->end;
}

static inline void *xs_object_address(const struct xs_object *object,
				      const Elf64_Sym *symbol)
{
	/* A redirected symbol may lie below its object, and then wraps. */
	return object->base + (ptrdiff_t)symbol->st_value;
}

static inline const char *xs_object_name_of(const struct xs_object *object,
					    const Elf64_Sym *symbol)
{
	return object->strings + symbol->st_name;
}

/**
 * struct xs_history - what the loader has done so far
 * @nr_loads: how many objects it has ever loaded
 * @nr_unloads: how many of those it has unloaded again
 */
struct xs_history {
	u64 nr_loads;
	u64 nr_unloads;
};

typedef void xs_locked_fn(struct xs_history history, void *data);
typedef bool xs_object_visitor(const struct xs_object *object, void *data);
typedef void xs_import_visitor(const struct xs_object *object, const char *name,
			       uintptr_t *slot, void *data);

void xs_objects_locked(xs_locked_fn *run, void *data);
size_t xs_objects_count(void);
bool xs_objects_visit(size_t first, xs_object_visitor *visit, void *data);

bool xs_object_needs(const struct xs_object *object, const char *soname);
size_t xs_object_nr_symbols(const struct xs_object *object);
bool xs_object_is_function(const struct xs_object *object, size_t index);
size_t xs_object_find(const struct xs_object *object, const char *name);
XS_EXPORT size_t xs_object_function(const struct xs_object *object,
				    const char *name);
void xs_object_visit_imports(const struct xs_object *object,
			     xs_import_visitor *visit, void *data);
bool xs_object_write(const struct xs_object *object, uintptr_t *word,
		     uintptr_t value);

#endif /* XS_OBJECT_H */
