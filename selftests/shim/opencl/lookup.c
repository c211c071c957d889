// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finds OpenCL in one of several ways, and runs one command with it.
 *
 * Usage: lookup handle | default | next | extension | plugin
 */
#include "dynamic.h"

static void *scope;

void *find(const char *name)
{
	void *fn = dlsym(scope, name);

	CHECK(fn);
	return fn;
}

static void *load(const char *library, int flags)
{
	void *handle = dlopen(library, RTLD_NOW | flags);

	CHECK(handle);
	return handle;
}

static void *extension(const char *name)
{
	void *fn = CL(clGetExtensionFunctionAddressForPlatform)(platform, name);

	CHECK(fn);
	return fn;
}

#define EXTENSION(name) ((name##_fn)extension(#name))

/* Does the work of clEnqueueFillBuffer() with extension functions alone. */
static cl_int fill_recorded(cl_command_queue queue, cl_mem mem,
			    const void *pattern, size_t pattern_size,
			    size_t offset, size_t size, cl_uint n,
			    const cl_event *list, cl_event *event)
{
	cl_command_buffer_khr recording;

	recording = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
	OK(EXTENSION(clCommandFillBufferKHR)(recording, NULL, mem, pattern,
					     pattern_size, offset, size, 0,
					     NULL, NULL, NULL));
	OK(EXTENSION(clFinalizeCommandBufferKHR)(recording));
	return EXTENSION(clEnqueueCommandBufferKHR)(1, &queue, recording, n,
						    list, event);
}

static void use_extensions(void)
{
	const char *absent = "clEnqueueMemcpyINTEL";

	CHECK(!CL(clGetExtensionFunctionAddressForPlatform)(platform, absent));
	CHECK(!CL(clGetExtensionFunctionAddress)(absent));
	fill_once(fill_recorded);
}

int main(int argc, char **argv)
{
	const char *way = argc > 1 ? argv[1] : "";

	if (!strcmp(way, "plugin")) {
		scope = load("libplugin.so", RTLD_LOCAL);
		((void (*)(void))find("plugin_run"))();
		return 0;
	}

	if (!strcmp(way, "default") || !strcmp(way, "next")) {
		load("libOpenCL.so.1", RTLD_GLOBAL);
		scope = *way == 'd' ? RTLD_DEFAULT : RTLD_NEXT;
	} else {
		scope = load("libOpenCL.so.1", RTLD_LOCAL);
	}
	open_device();
	if (!strcmp(way, "extension"))
		use_extensions();
	else
		fill_once(CL(clEnqueueFillBuffer));
	return 0;
}
