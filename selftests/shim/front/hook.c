// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Another tool's dlsym(), which goes straight to glibc's, as overlays do.
 */
#include <dlfcn.h>

__attribute__((visibility("default"))) void *dlsym(void *handle,
						   const char *name)
{
	typeof(dlsym) *real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");

	return real(handle, name);
}
