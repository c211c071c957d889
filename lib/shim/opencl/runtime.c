// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Tells runtimes apart. OpenCL has no query for what a runtime can bear, so
 * this goes by names and versions.
 */
#include "opencl.h"

#define TEXT_SIZE 256

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static bool platform_says(cl_device_id device, cl_uint param, const char *start)
{
	cl_platform_id platform;
	char text[TEXT_SIZE];

	return GET(Device, device, CL_DEVICE_PLATFORM, platform) &&
	       GET(Platform, platform, param, text) && starts_with(text, start);
}

/*
 * The runtimes of Intel's and Xilinx's FPGAs call themselves OpenCL 1.0,
 * although they have most of 1.2. The drivers that really are so old are those
 * of GPUs and CPUs.
 */
static bool is_really_old(cl_device_id device, cl_device_type type)
{
	return (type & CL_DEVICE_TYPE_GPU) ||
	       ((type & CL_DEVICE_TYPE_CPU) &&
		platform_says(device, CL_PLATFORM_VERSION, "OpenCL 1.0"));
}

enum xs_cl_runtime xs_cl_runtime_of(cl_device_id device, cl_device_type type)
{
	char version[TEXT_SIZE];

	if (platform_says(device, CL_PLATFORM_NAME, "Intel(R) FPGA SDK"))
		return XS_CL_FPGA;
	if (GET(Device, device, CL_DEVICE_VERSION, version) &&
	    starts_with(version, "OpenCL 1.0"))
		return is_really_old(device, type) ? XS_CL_OLD : XS_CL_FPGA;
	if (platform_says(device, CL_PLATFORM_NAME, "Oclgrind"))
		return XS_CL_OCLGRIND;
	if (platform_says(device, CL_PLATFORM_NAME,
			  "Portable Computing Language"))
		return XS_CL_POCL;
	if (platform_says(device, CL_PLATFORM_NAME, "rusticl"))
		return XS_CL_RUSTICL;
	return XS_CL_USUAL;
}
