// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An OpenCL library that lacks nearly every function.
 */
#include "tools/testbed/adapters/opencl/common.h"

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
	return CL_OUT_OF_RESOURCES;
}

/* The shim takes whichever library has this function to be the runtime. */
cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name,
			size_t param_value_size, void *param_value,
			size_t *param_value_size_ret)
{
	return CL_OUT_OF_RESOURCES;
}
