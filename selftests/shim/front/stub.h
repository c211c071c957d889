/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A framework's lazy stubs of a runtime. build.mk defines a function for each
 * name, which finds the real one among what $STUB_OF is linked with.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "lib/shim/interpose/args.h"

static void *find(const char *name)
{
	void *function = dlsym(dlopen(getenv("STUB_OF"), RTLD_NOW), name);

	if (!function)
		abort();
	return function;
}

/* Enough for any function: integers, and then floating-point numbers. */
#define PARAMS XS_WORDS(13, XS_PARAM), double a, double b, double c, double d
#define ARGS XS_WORDS(13, XS_ARG), a, b, c, d
#define FORWARD() ((void *(*)(PARAMS))find(__func__))(ARGS)
