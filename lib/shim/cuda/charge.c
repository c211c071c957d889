// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CUDA and CoreX shims wrap the same driver. Where both are loaded, one is
 * in charge, and the other passes calls on.
 */
#include <dlfcn.h>

#include "driver.h"

static bool is_loaded(const char *soname)
{
	void *handle = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);

	if (handle)
		dlclose(handle);
	else
		dlerror();
	return handle;
}

static bool yields(void)
{
	const char *other = xs_cu_is_corex ? "libshimcuda.so" :
					     "libshimcorex.so";

	return is_loaded(other) &&
	       is_loaded("libcudart.so.10.2") != xs_cu_is_corex;
}

bool xs_cu_in_charge(void)
{
	/* Atomic: 0 until the first call has settled it. */
	static int answer;

	if (!READ_ONCE(answer))
		WRITE_ONCE(answer, yields() ? -1 : 1);
	return READ_ONCE(answer) > 0;
}
