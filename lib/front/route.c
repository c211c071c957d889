// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which library's function to call, where several have one of that name. A
 * handle that one copy of a runtime has made means nothing to another.
 */
#include <dlfcn.h>

#include "library.h"
#include "stubs.h"

#define NUMBER_BITS 8
#define NUMBER_MASK ((1U << NUMBER_BITS) - 1)

/*
 * The numbers of the last eight libraries that the thread has called, with the
 * latest in the lowest byte. One would not do: a call of NCCL calls CUDA's
 * driver, and its wrapper then needs the same NCCL again.
 */
static __thread u64 recent;

static u64 number_of(const struct xs_library *library)
{
	return library - xs_libraries + 1;
}

static u64 with_first(u64 list, const struct xs_library *library)
{
	u64 number = number_of(library), result = number;
	unsigned int shift = NUMBER_BITS;

	for (; list && shift < 64; list >>= NUMBER_BITS) {
		if ((list & NUMBER_MASK) == number)
			continue;
		result |= (list & NUMBER_MASK) << shift;
		shift += NUMBER_BITS;
	}
	return result;
}

static bool is_preferred(const struct xs_library *a, const struct xs_library *b)
{
	bool kept = READ_ONCE(a->kept);

	return kept != READ_ONCE(b->kept) ? kept : a->serial < b->serial;
}

/*
 * The latest that the thread has called, or else one that has streams, or else
 * the first. A function that one copy lacks is not taken from another.
 */
static struct xs_library *choose(const struct xs_runtime *runtime, size_t index)
{
	struct xs_library *library, *best = NULL;
	u32 settled = 0;

	for (u64 list = recent; list; list >>= NUMBER_BITS) {
		library = &xs_libraries[(list & NUMBER_MASK) - 1];
		if (__atomic_load_n(&library->runtime, __ATOMIC_ACQUIRE) !=
			    runtime ||
		    (library->anchor & settled))
			continue;
		if (library->real[index])
			return library;
		settled |= library->anchor;
	}
	for_each_library(library, runtime) {
		if (library->real[index] && !(library->anchor & settled) &&
		    (!best || is_preferred(library, best)))
			best = library;
	}
	return best;
}

/*
 * A tracer, a loader or a complete stub passes calls on to another library, and
 * they have been through the wrapper already. After a tail call, the caller is
 * the wrapper itself.
 */
static bool is_passed_on(const struct xs_entry *entry, const void *caller)
{
	const struct xs_runtime *runtime = entry->library->runtime;
	const struct xs_library *outer = choose(runtime, entry->index);

	return outer && outer != entry->library &&
	       (xs_object_has(&outer->object, caller) ||
		xs_object_has(&runtime->object, caller));
}

/* For xs_stub_router: returns where the call goes. */
void *xs_route(const struct xs_entry *entry, const void *caller)
{
	const struct xs_library *library = entry->library;

	if ((recent & NUMBER_MASK) != number_of(library)) {
		if (is_passed_on(entry, caller))
			return library->real[entry->index];
		recent = with_first(recent, library);
	}
	return library->runtime->shim->symbols[entry->index].wrapper;
}

/* Like choose(), but never one that has been unloaded. */
static struct xs_library *choose_loaded(const struct xs_runtime *runtime,
					size_t index)
{
	struct xs_library *library = choose(runtime, index);

	if (!library || READ_ONCE(library->kept) ||
	    (recent & NUMBER_MASK) == number_of(library))
		return library;
	xs_front_prune();
	return choose(runtime, index);
}

/* The function that this thread should call for a row of the table, or NULL. */
void *xs_front_real(const struct xs_runtime *runtime, size_t index)
{
	const struct xs_library *library = choose_loaded(runtime, index);

	return library ? library->real[index] : NULL;
}

/* What the program gets in place of xs_front_real(), or NULL. */
void *xs_front_stub(const struct xs_runtime *runtime, size_t index)
{
	const struct xs_library *library = choose(runtime, index);

	for (size_t i = 0; library && i < XS_NR_STUBS; i++) {
		if (READ_ONCE(xs_entries[i].library) == library &&
		    xs_entries[i].index == index)
			return xs_stubs[i];
	}
	return NULL;
}

bool xs_front_is_stub(const void *address)
{
	return xs_entry_at((uintptr_t)address);
}

/**
 * xs_front_keep() - keep the libraries that this thread is using
 * @runtime: whose libraries
 *
 * A shim calls this before it opens a stream. The engine's threads call the
 * runtime from then on, also after the program has closed it. The first time,
 * this takes the dynamic loader's lock, so the caller must hold no other.
 *
 * Return: those libraries, for xs_front_switch().
 */
u64 xs_front_keep(const struct xs_runtime *runtime)
{
	struct xs_library *library;
	u64 copies = 0;

	for (size_t i = 0; i < runtime->shim->nr_symbols; i++) {
		library = choose_loaded(runtime, i);
		if (!library)
			continue;
		if (library->anchor)
			copies = with_first(copies, library);
		if (READ_ONCE(library->kept))
			continue;
		dlopen(library->object.name,
		       RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
		WRITE_ONCE(library->kept, true);
	}
	return copies;
}

/* Makes the thread use @copies, and returns what it has used until now. */
u64 xs_front_switch(u64 copies)
{
	u64 before = recent;

	recent = copies;
	return before;
}
