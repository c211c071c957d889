// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A plugin that is linked to libOpenCL, as a Python extension would be.
 */
#include "dynamic.h"

EXPORT void plugin_run(void);

/* Only a look-up that starts from this library can find these. */
void *find(const char *name)
{
	void *fn = dlsym(RTLD_DEFAULT, name);

	CHECK(fn);
	return fn;
}

/* Uses 2 queues. */
void plugin_run(void)
{
	open_device();
	fill_once(clEnqueueFillBuffer);
	fill_once(CL(clEnqueueFillBuffer));
}
