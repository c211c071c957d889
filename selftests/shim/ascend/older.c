// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Makes the stand-in an older CANN: dlsym() misses the words of $CANN_LACKS. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/glibc.h"

__attribute__((visibility("default"))) void *dlsym(void *handle,
						   const char *name)
{
	typeof(dlsym) *real = dlvsym(RTLD_NEXT, "dlsym", XS_GLIBC_BASE);
	const char *lacks = getenv("CANN_LACKS");

	return lacks && strstr(lacks, name) ? NULL : real(handle, name);
}
