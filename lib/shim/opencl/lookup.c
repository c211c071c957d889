// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * OpenCL's own way of looking a function up, by which each platform may give a
 * different one.
 */
#include "opencl.h"

/* Set for a function once two platforms have each given their own. */
bool xs_cl_per_platform[XS_NR_FUNCTIONS];

static void *platform_function(cl_platform_id platform, const char *name)
{
	__auto_type real = REAL(clGetExtensionFunctionAddressForPlatform);

	return real ? real(platform, name) : NULL;
}

void *xs_cl_platform_real(enum xs_function function, cl_command_queue queue,
			  cl_device_id device)
{
	struct xs_symbol *symbol = &xs_shim.symbols[function];
	cl_platform_id platform;
	void *real = NULL;

	if ((device ||
	     (queue && GET(CommandQueue, queue, CL_QUEUE_DEVICE, device))) &&
	    GET(Device, device, CL_DEVICE_PLATFORM, platform))
		real = platform_function(platform, symbol->name);
	return real && !xs_is_wrapper(symbol, real) ? real : xs_real(symbol);
}

/* Tells whether @found is the only function of that name so far. */
static bool remember(struct xs_symbol *symbol, void *found)
{
	void *known = xs_real(symbol);

	if (!known)
		__atomic_compare_exchange_n(&symbol->real, &known, found, false,
					    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
	return !known || known == found;
}

static void *wrap(const char *name, void *found)
{
	struct xs_symbol *symbol = xs_wrapped_symbol(name);

	if (!found || !symbol || xs_is_wrapper(symbol, found))
		return found;
	if (!remember(symbol, found))
		WRITE_ONCE(xs_cl_per_platform[symbol - xs_shim.symbols], true);
	return xs_wrapper(symbol);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
					       const char *name)
{
	return wrap(name, platform_function(platform, name));
}

void *clGetExtensionFunctionAddress(const char *name)
{
	__auto_type real = REAL(clGetExtensionFunctionAddress);

	return real ? wrap(name, real(name)) : NULL;
}
