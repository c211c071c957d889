// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An OpenCL library that lacks nearly every function.
 */
#include "common.h"

EXPORT cl_int clEnqueueBarrier(cl_command_queue queue)
{
	return CL_OUT_OF_RESOURCES;
}
