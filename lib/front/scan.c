// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notices shims and runtimes as they are loaded.
 *
 * The start-up code that the compiler links into every object calls
 * __gmon_start__() if anything defines it. By then all the objects of that
 * dlopen() have been relocated, the caller's constructors have not run, and the
 * loader keeps other threads from loading more. This holds for the libraries of
 * the program's start too, whose constructors run before ours.
 *
 * Wrapping dlopen() would change whose run path it searches, and would come
 * after the constructors. LD_AUDIT leaves sanitizers too little thread-local
 * storage, and before glibc 2.35 it slows every lazily bound call.
 */
#include <dlfcn.h>
#include <unistd.h>

#include "library.h"

XS_EXPORT void __gmon_start__(void);

/* Under xs_objects_locked(): the shims, in the order of their loading. */
static struct xs_runtime *runtimes;
/* Under xs_objects_locked(): &xs_history.nr_loads at the last scan. */
static u64 nr_seen;
/* The process that loaded this library. */
static pid_t founder;
/* See xs_front_late(). */
static __thread size_t nr_earlier;

/* The bit of the first of the shim's anchors that @object has, or 0. */
static u32 anchor_of(const struct xs_shim *shim, const struct xs_object *object)
{
	/* A program's own functions are its own, whatever their names. */
	for (int i = 0; object->position && shim->anchors[i]; i++) {
		if (xs_object_function(object, shim->anchors[i]))
			return 1U << i;
	}
	return 0;
}

static bool is_earlier_part(const struct xs_object *object, void *runtime)
{
	return object->position < nr_earlier &&
	       anchor_of(((struct xs_runtime *)runtime)->shim, object);
}

static bool add_if_shim(const struct xs_object *object, void *added)
{
	size_t at = xs_object_find(object, XS_RUNTIME_SYMBOL);
	struct xs_runtime **exported, **end = &runtimes;

	if (!at)
		return false;
	exported = xs_object_address(object, &object->symbols[at]);
	for (; *end; end = &(*end)->next) {
		if (*end == *exported)
			return false;
	}
	(*exported)->object = *object;
	(*exported)->passive = xs_objects_visit(0, is_earlier_part, *exported);
	*end = *exported;
	*(bool *)added = true;
	return false;
}

static bool claim_if_anchored(const struct xs_object *object, void *claimed)
{
	for (struct xs_runtime *r = runtimes; r; r = r->next) {
		u32 anchor = anchor_of(r->shim, object);

		if (anchor)
			*(bool *)claimed |= xs_library_claim(r, object, anchor);
	}
	return false;
}

static bool is_loaded(const struct xs_runtime *runtime)
{
	const struct xs_library *library;

	for_each_library(library, runtime)
		return true;
	return false;
}

static bool claim_if_extension(const struct xs_object *object, void *claimed)
{
	for (struct xs_runtime *r = runtimes; r; r = r->next) {
		if (object->position && r->shim->adopt && is_loaded(r))
			*(bool *)claimed |= xs_library_claim(r, object, 0);
	}
	return false;
}

static bool has_address(const struct xs_object *object, void *address)
{
	return xs_object_has(object, *(const void **)address);
}

static bool is_unclaimed_runtime(const struct xs_object *object)
{
	for (struct xs_runtime *r = runtimes; r; r = r->next) {
		if (!r->passive && anchor_of(r->shim, object) &&
		    !xs_library_is_claimed(r, object))
			return true;
	}
	return false;
}

static void note_hook(const struct xs_object *object, const char *name,
		      uintptr_t *slot, void *found)
{
	*(bool *)found |= !strcmp(name, "__gmon_start__");
}

static bool needs(const struct xs_object *object, void *other)
{
	return xs_object_needs(object,
			       basename(((struct xs_object *)other)->name));
}

/* Whether it came by a dlopen() of its own, and not as a dependency. */
static bool was_opened(const struct xs_object *object, void *unused)
{
	struct xs_object copy = *object;

	return !xs_objects_visit(0, needs, &copy);
}

/*
 * A runtime with no start-up code may be noticed only at a later dlopen(). The
 * program has had time to take its functions with dlsym().
 */
static bool warn_if_overdue(const struct xs_object *object, void *unused)
{
	bool has_hook = false;

	if (!is_unclaimed_runtime(object))
		return false;
	xs_object_visit_imports(object, note_hook, &has_hook);
	if (!has_hook &&
	    xs_objects_visit(object->position + 1, was_opened, NULL))
		xs_library_give_up(object,
				   "it has no start-up code; name it in LD_PRELOAD");
	return false;
}

/* New objects are at the end. After an unload, this takes in some old ones. */
static size_t first_new(struct xs_history history)
{
	size_t count = xs_objects_count();

	return count - min_t(u64, count, history.nr_loads - nr_seen);
}

static void scan(struct xs_history history, void *caller)
{
	bool added = false, claimed = false;
	size_t first;

	if (history.nr_loads == nr_seen)
		return;
	/*
	 * If the caller is not among the new objects, another thread is loading
	 * them, and they may not have been relocated yet.
	 */
	first = first_new(history);
	if (!xs_objects_visit(first, has_address, caller))
		return;
	nr_seen = history.nr_loads;

	xs_front_prune();
	xs_objects_visit(first, warn_if_overdue, NULL);
	xs_objects_visit(first, add_if_shim, &added);
	if (added)
		first = 0;
	xs_objects_visit(first, claim_if_anchored, &claimed);
	xs_objects_visit(first, claim_if_extension, &claimed);
	if (claimed)
		xs_objects_visit(first, xs_libraries_rebind, NULL);
}

/* For the start-up code or a constructor of the object that has @address. */
void xs_front_notice(const void *address)
{
	int saved = errno;

	xs_objects_locked(scan, &address);
	errno = saved;
}

void __gmon_start__(void)
{
	xs_front_notice(__builtin_return_address(0));
}

/* If a plug-in has brought us in, later objects would not find the above. */
void xs_front_go_global(void)
{
	dlopen(XS_SONAME, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

static __attribute__((constructor)) void watch_later_objects(void)
{
	founder = getpid();
	if (READ_ONCE(xs_nr_libraries))
		xs_front_go_global();
}

static bool warn_if_missed(const struct xs_object *object, void *unused)
{
	if (is_unclaimed_runtime(object))
		xs_library_give_up(object,
				   "its loading went unnoticed; name it in LD_PRELOAD");
	return false;
}

static void find_missed(struct xs_history history, void *unused)
{
	if (history.nr_loads != nr_seen)
		xs_objects_visit(first_new(history), warn_if_missed, NULL);
}

/*
 * With -pg, the program has a __gmon_start__() of its own, and ours is never
 * called. In a forked child, a thread that is gone may hold the loader's lock.
 */
static __attribute__((destructor)) void report_missed(void)
{
	if (getpid() == founder)
		xs_objects_locked(find_missed, NULL);
}

/*
 * For loading a shim while the program runs. The program may have taken
 * functions from the first @nr_objects objects, which we cannot take back.
 * Holds for this thread, until it is called with 0.
 */
void xs_front_late(size_t nr_objects)
{
	nr_earlier = nr_objects;
}

/* For a shim's constructor: whether it gets the program's own calls. */
bool xs_front_interposes(const void *address)
{
	const struct xs_runtime *r;

	xs_front_notice(address);
	for (r = runtimes; r && !xs_object_has(&r->object, address);)
		r = r->next;
	return r && !r->passive;
}
