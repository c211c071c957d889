// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A program that is built to make HwQueues expects their work to be scheduled,
 * with nothing preloaded. So it gets the shim of each runtime for which it
 * imports such a call, as soon as this library is loaded.
 */
#include <dlfcn.h>
#include <stdio.h>

#include "lib/front/front.h"
#include "xqueue.h"

#define NAME_SIZE 32

/**
 * struct maker - a call that makes HwQueues
 * @name: its name
 * @shim: the shim that it needs
 * @importer: the position of the first object that imports it, plus one; or 0
 */
struct maker {
	const char *name;
	const char *shim;
	size_t importer;
};

static struct maker makers[] = {
	{ .name = "AclQueueCreate", .shim = "ascend" },
	{ .name = "CorexQueueCreate", .shim = "corex" },
	{ .name = "CorexQueueGet", .shim = "corex" },
	{ .name = "CudaQueueCreate", .shim = "cuda" },
	{ .name = "CudaQueueGet", .shim = "cuda" },
	{ .name = "CudlaQueueCreate", .shim = "cudla" },
	{ .name = "HipQueueCreate", .shim = "hip" },
	{ .name = "OclQueueCreate", .shim = "opencl" },
	{ .name = "VpiQueueCreate", .shim = "vpi" },
	{ .name = "ZeListreate", .shim = "levelzero" },
	{ .name = "ZeQueueCreate", .shim = "levelzero" },
};

static void note_import(const struct xs_object *object, const char *name,
			uintptr_t *slot, void *unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(makers); i++) {
		if (!makers[i].importer && !strcmp(makers[i].name, name))
			makers[i].importer = object->position + 1;
	}
}

static bool note_imports(const struct xs_object *object, void *unused)
{
	if (xs_object_needs(object, XS_SONAME))
		xs_object_visit_imports(object, note_import, NULL);
	return false;
}

static bool is_loaded(const char *shim)
{
	char soname[NAME_SIZE];

	snprintf(soname, sizeof(soname), "libshim%s.so", shim);
	return dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
}

/* What dlopen() loads becomes global only after its constructors, if at all. */
static bool came_with_program(void)
{
	void *program = dlopen(NULL, RTLD_LAZY);

	return program && dlsym(program, "XQueueCreate");
}

static __attribute__((constructor)) void load_shims(void)
{
	int at_start = -1;

	xs_objects_visit(0, note_imports, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(makers); i++) {
		const struct maker *maker = &makers[i];

		if (!maker->importer || is_loaded(maker->shim))
			continue;
		if (at_start < 0)
			at_start = came_with_program();
		xs_hal_load(maker->shim, at_start ? 0 : maker->importer - 1);
	}
}

/* The shim came too late for a program that expects to have it. */
void xs_hal_warn_if_linked(const char *shim)
{
	static bool warned;

	for (size_t i = 0; i < ARRAY_SIZE(makers); i++) {
		if (makers[i].importer && !strcmp(makers[i].shim, shim) &&
		    !__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED)) {
			xs_warn("the program loaded its %s runtime before libxsched, so its own calls run unscheduled; start it with 'xsched run'",
				shim);
			xs_end_if_strict();
		}
	}
}
