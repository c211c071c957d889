// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Redirects a library's functions to stubs.
 *
 * Its table of symbols may share pages with its code. So we make a copy, and
 * point the library's dynamic section to that. The copy also tells whether the
 * library is still the same: one that is loaded again has its own table back.
 */
#include <sys/auxv.h>
#include <sys/mman.h>

#include "library.h"
#include "stubs.h"

/* How far apart map_above() tries, and how often. */
#define HINT_STEP (256UL << 10)
#define NR_HINTS 256

struct xs_library xs_libraries[XS_LIBRARIES_MAX];
unsigned int xs_nr_libraries;
struct xs_entry xs_entries[XS_NR_STUBS];

void xs_library_give_up(const struct xs_object *object, const char *why)
{
	static const char *last;

	if (last != object->name)
		xs_warn("some calls of %s run unscheduled: %s",
			*object->name ? object->name : "the program", why);
	last = object->name;
	xs_front_on_miss();
}

static struct xs_library *library_at(uintptr_t address)
{
	for (unsigned int i = 0; i < xs_nr_libraries; i++) {
		struct xs_library *library = &xs_libraries[i];

		if (library->runtime &&
		    address >= (uintptr_t)library->object.start &&
		    address < (uintptr_t)library->object.end)
			return library;
	}
	return NULL;
}

static void *map_near(uintptr_t hint, size_t size)
{
	return mmap(xs_to_pointer(hint), size, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/*
 * Profilers read dynamic sections too. They take an address below the object
 * for an offset, and crash. New mappings usually lie below the old ones, but
 * there is room above the loader, which was mapped first.
 */
static void *map_above(const struct xs_object *object, size_t size)
{
	uintptr_t loader = getauxval(AT_BASE);
	char *memory = map_near(0, size);

	for (size_t i = 1; loader && i <= NR_HINTS; i++) {
		if (memory == MAP_FAILED || memory > object->base)
			break;
		munmap(memory, size);
		memory = map_near(loader + i * HINT_STEP, size);
	}
	return memory;
}

static bool copy_symbols(struct xs_library *library)
{
	struct xs_object *object = &library->object;
	const struct xs_library *sibling = library_at((uintptr_t)object->start);
	uintptr_t distance;
	void *copy;

	library->size = xs_object_nr_symbols(object) * sizeof(Elf64_Sym);
	if (sibling) {
		library->original = sibling->original;
		object->symbols = sibling->object.symbols;
		return true;
	}

	library->original = object->symbols;
	copy = map_above(object, library->size);
	if (copy == MAP_FAILED)
		return false;
	object->symbols = memcpy(copy, library->original, library->size);
	distance = (uintptr_t)copy - (uintptr_t)library->original;
	if (xs_object_write(object, object->symbols_entry,
			    *object->symbols_entry + distance))
		return true;
	munmap(copy, library->size);
	return false;
}

/* How many libraries have a function. @real is set to that of the last. */
static unsigned int count_definitions(const struct xs_runtime *runtime,
				      size_t index, void **real)
{
	struct xs_library *library;
	unsigned int count = 0;

	for_each_library(library, runtime) {
		if (library->real[index]) {
			*real = library->real[index];
			count++;
		}
	}
	return count;
}

static void *target_of(const struct xs_runtime *runtime, size_t index)
{
	return runtime->routed ? xs_stub_router :
				 runtime->shim->symbols[index].wrapper;
}

/*
 * A runtime has gained or lost a library. Other threads may be in its wrappers,
 * and must find either &xs_symbol.real or &xs_runtime.routed set.
 */
static void publish(struct xs_runtime *runtime)
{
	const struct xs_shim *shim = runtime->shim;
	bool routed = false;
	void *real = NULL;

	for (size_t i = 0; i < shim->nr_symbols; i++)
		routed |= count_definitions(runtime, i, &real) > 1;
	if (routed)
		WRITE_ONCE(runtime->routed, true);
	for (size_t i = 0; i < shim->nr_symbols; i++) {
		if (count_definitions(runtime, i, &real))
			__atomic_store_n(&shim->symbols[i].real,
					 routed ? NULL : real,
					 __ATOMIC_RELEASE);
	}
	__atomic_store_n(&runtime->routed, routed, __ATOMIC_RELEASE);

	for (size_t i = 0; i < XS_NR_STUBS; i++) {
		struct xs_entry *entry = &xs_entries[i];

		if (entry->library && entry->library->runtime == runtime)
			WRITE_ONCE(entry->target,
				   target_of(runtime, entry->index));
	}
}

static void find_functions(struct xs_library *library,
			   const struct xs_shim *shim)
{
	const struct xs_object *object = &library->object;

	for (size_t i = 0; i < shim->nr_symbols; i++) {
		size_t at = xs_object_function(object, shim->symbols[i].name);
		/* Two shims that wrap one function form a chain. */
		const Elf64_Sym *table = shim->symbols[i].wrapper ?
						 object->symbols :
						 library->original;

		library->real[i] = at ? xs_object_address(object, &table[at]) :
					NULL;
	}
}

static void redirect(const struct xs_object *object, size_t at, void *to)
{
	__atomic_store_n(&object->symbols[at].st_value,
			 (uintptr_t)to - (uintptr_t)object->base,
			 __ATOMIC_RELEASE);
}

static void redirect_listed(struct xs_library *library)
{
	const struct xs_object *object = &library->object;
	const struct xs_shim *shim = library->runtime->shim;
	size_t stub = 0;

	for (size_t i = 0; i < shim->nr_symbols; i++) {
		if (!shim->symbols[i].wrapper)
			continue;
		if (!library->real[i]) {
			if (xs_object_find(object, shim->symbols[i].name))
				xs_library_give_up(object,
						   "they are not plain functions");
			continue;
		}
		while (stub < XS_NR_STUBS && xs_entries[stub].library)
			stub++;
		if (stub == XS_NR_STUBS) {
			xs_library_give_up(object,
					   "too many runtimes are loaded");
			return;
		}
		xs_entries[stub] =
			(struct xs_entry){ target_of(library->runtime, i),
					   library, i };
		redirect(object,
			 xs_object_function(object, shim->symbols[i].name),
			 xs_stubs[stub]);
	}
}

/* The wrapper that the shim has for a symbol beyond its table, or NULL. */
static void *adopted(const struct xs_shim *shim, const struct xs_object *object,
		     size_t at)
{
	const Elf64_Sym *symbol = &object->symbols[at];
	void *real = xs_object_address(object, symbol), *wrapper;

	if (!xs_object_is_function(object, at) || !xs_object_has(object, real))
		return NULL;
	wrapper = shim->adopt(object, xs_object_name_of(object, symbol), real);
	return wrapper == real ? NULL : wrapper;
}

static void redirect_adopted(const struct xs_shim *shim,
			     const struct xs_object *object)
{
	size_t count = xs_object_nr_symbols(object);

	for (size_t at = 0; at < count; at++) {
		void *wrapper = adopted(shim, object, at);

		if (wrapper)
			redirect(object, at, wrapper);
	}
}

static bool extends(const struct xs_shim *shim, const struct xs_object *object)
{
	size_t count = xs_object_nr_symbols(object);

	for (size_t i = 0; i < shim->nr_symbols; i++) {
		if (xs_object_function(object, shim->symbols[i].name))
			return true;
	}
	for (size_t at = 0; at < count; at++) {
		if (adopted(shim, object, at))
			return true;
	}
	return false;
}

static void write_slot(const struct xs_object *object, uintptr_t *slot,
		       const void *function)
{
	if (*slot != (uintptr_t)function &&
	    !xs_object_write(object, slot, (uintptr_t)function))
		xs_library_give_up(object,
				   "its table of imports cannot be changed");
}

static void divert(const struct xs_object *object, const char *name,
		   uintptr_t *slot, void *runtime)
{
	const struct xs_shim *shim = ((struct xs_runtime *)runtime)->shim;

	for (const struct xs_import *row = shim->imports; row->name; row++) {
		if (!strcmp(row->name, name))
			write_slot(object, slot, row->function);
	}
}

static struct xs_library *free_record(void)
{
	struct xs_library *library;

	for_each_library(library, NULL)
		return library;
	if (xs_nr_libraries == XS_LIBRARIES_MAX)
		return NULL;
	WRITE_ONCE(xs_nr_libraries, xs_nr_libraries + 1);
	return library;
}

bool xs_library_is_claimed(const struct xs_runtime *runtime,
			   const struct xs_object *object)
{
	const struct xs_library *library;

	for_each_library(library, runtime) {
		if (library->object.start == object->start)
			return true;
	}
	return false;
}

/**
 * xs_library_claim() - put a shim in front of a library, unless it is already
 * @runtime: the shim
 * @object: the library
 * @anchor: as &xs_library.anchor. With 0, it is claimed only if it has
 *	something for the shim.
 *
 * Return: whether xs_libraries_rebind() is now needed.
 */
bool xs_library_claim(struct xs_runtime *runtime,
		      const struct xs_object *object, u32 anchor)
{
	const struct xs_shim *shim = runtime->shim;
	struct xs_library *library;
	static u32 serial;

	if (xs_library_is_claimed(runtime, object))
		return false;
	if (!anchor && !extends(shim, object))
		return false;
	library = free_record();
	if (!library) {
		xs_library_give_up(object, "too many runtimes are loaded");
		return false;
	}
	library->object = *object;
	if (!copy_symbols(library)) {
		xs_library_give_up(object,
				   "its table of symbols cannot be changed");
		return false;
	}
	library->anchor = anchor;
	library->serial = serial++;
	find_functions(library, shim);
	__atomic_store_n(&library->runtime, runtime, __ATOMIC_RELEASE);
	publish(runtime);
	if (runtime->passive)
		return false;

	redirect_listed(library);
	if (shim->adopt)
		redirect_adopted(shim, &library->object);
	if (shim->imports && anchor == 1)
		xs_object_visit_imports(&library->object, divert, runtime);
	return true;
}

static void rebind(const struct xs_object *object, const char *name,
		   uintptr_t *slot, void *unused)
{
	/* It has a stub already if another shim was there first. */
	const struct xs_entry *entry = xs_entry_at(*slot);
	const struct xs_library *library = entry ? entry->library :
						   library_at(*slot);
	const struct xs_object *from;
	size_t at;

	if (!library)
		return;
	from = &library->object;
	at = xs_object_function(from, name);
	if (at &&
	    (entry ||
	     *slot == (uintptr_t)xs_object_address(from,
						   &library->original[at])))
		write_slot(object, slot,
			   xs_object_address(from, &from->symbols[at]));
}

/* Gives an object the stubs in place of functions that it has been bound to. */
bool xs_libraries_rebind(const struct xs_object *object, void *unused)
{
	xs_object_visit_imports(object, rebind, NULL);
	return false;
}

static bool uses_symbols(const struct xs_object *object, void *symbols)
{
	return object->symbols == symbols;
}

static void forget(struct xs_library *library)
{
	struct xs_runtime *runtime = library->runtime;

	WRITE_ONCE(library->runtime, NULL);
	for (size_t i = 0; i < XS_NR_STUBS; i++) {
		if (xs_entries[i].library == library)
			xs_entries[i].library = NULL;
	}
	for (size_t i = 0; i < runtime->shim->nr_symbols; i++) {
		if (library->real[i])
			WRITE_ONCE(runtime->shim->symbols[i].real, NULL);
	}
	publish(runtime);
	if (!library_at((uintptr_t)library->object.start))
		munmap(library->object.symbols, library->size);
}

static void prune(struct xs_history history, void *unused)
{
	static u64 nr_seen;

	if (history.nr_unloads == nr_seen)
		return;
	nr_seen = history.nr_unloads;
	for (unsigned int i = 0; i < xs_nr_libraries; i++) {
		struct xs_library *library = &xs_libraries[i];

		if (library->runtime && !READ_ONCE(library->kept) &&
		    !xs_objects_visit(0, uses_symbols, library->object.symbols))
			forget(library);
	}
}

/*
 * Forgets the libraries that have been unloaded, which nothing tells us of. To
 * be called before using a library that the program has not just called.
 */
void xs_front_prune(void)
{
	xs_objects_locked(prune, NULL);
}
