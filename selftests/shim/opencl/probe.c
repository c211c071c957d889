// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Prints what the dynamic loader answers, which the shim must not change.
 *
 * Usage: probe none | local LIBRARY | global LIBRARY, with names on stdin
 */
#include <dlfcn.h>
#include <sched.h>

#include "tools/testbed/adapters/opencl/common.h"

static void ask(const char *label, void *scope, const char *name)
{
	void *fn = dlsym(scope, name);
	const char *error = dlerror();

	printf("%s in %s: %s, %s\n", name, label, fn ? "found" : "missing",
	       !error		   ? "no error" :
	       strstr(error, name) ? "error names it" :
				     error);
	CHECK(!dlerror());
}

int main(int argc, char **argv)
{
	void *self = dlopen(NULL, RTLD_NOW), *library = NULL;
	void *libc = dlopen("libc.so.6", RTLD_NOW);
	char name[128];

	CHECK(argc > 1);
	if (argc > 2) {
		int scope = strcmp(argv[1], "global") ? RTLD_LOCAL :
							RTLD_GLOBAL;

		library = dlopen(argv[2], RTLD_NOW | scope);
		CHECK(library);
	}
	while (fgets(name, sizeof(name), stdin)) {
		name[strcspn(name, "\n")] = '\0';
		ask("RTLD_DEFAULT", RTLD_DEFAULT, name);
		ask("RTLD_NEXT", RTLD_NEXT, name);
		ask("the program", self, name);
		ask("libc", libc, name);
		if (library)
			ask("the library", library, name);
	}
	printf("priority %d\n", sched_get_priority_max(SCHED_OTHER));
	return 0;
}
