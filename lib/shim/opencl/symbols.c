// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The table of functions, and OpenCL's own way of looking one up.
 */
#include "opencl.h"

struct xs_symbol xs_cl_symbols[XS_CL_NR_FUNCTIONS] = {
#define COMMAND(name, ...) { #name, name, NULL },
#define TRANSFER COMMAND
#define MAP COMMAND
#define EXTENSION COMMAND
#define WRAPPED(type, name, ...) { #name, name, NULL },
#define WRAPPED_EXTENSION WRAPPED
#define USED(name) { #name, NULL, NULL },
#include "calls.h"
};

_Static_assert(XS_CL_NR_FUNCTIONS <= XS_SYMBOLS_MAX, "the table is too long");

const struct xs_shim xs_shim = {
	/* TVM defines many cl* functions of its own, but not this one. */
	.anchors = XS_ANCHORS("clGetSamplerInfo"),
	.symbols = xs_cl_symbols,
	.nr_symbols = XS_CL_NR_FUNCTIONS,
};

/* Set for a function once two platforms have each given their own. */
bool xs_cl_per_platform[XS_CL_NR_FUNCTIONS];

static void *platform_function(cl_platform_id platform, const char *name)
{
	__auto_type real = REAL(clGetExtensionFunctionAddressForPlatform);

	return real ? real(platform, name) : NULL;
}

void *xs_cl_platform_real(enum xs_cl_function function, cl_command_queue queue,
			  cl_device_id device)
{
	struct xs_symbol *symbol = &xs_cl_symbols[function];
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
		WRITE_ONCE(xs_cl_per_platform[symbol - xs_cl_symbols], true);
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
