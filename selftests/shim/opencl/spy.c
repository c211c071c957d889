// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * For XSCHED_OPENCL_LIB: counts user events, which gates are made of. Every
 * other function comes from libOpenCL, which this library depends on.
 */
#include "tools/testbed/adapters/opencl/common.h"

#include <CL/cl_icd.h>

cl_uint spy_user_events;

cl_event clCreateUserEvent(cl_context context, cl_int *err)
{
	__atomic_add_fetch(&spy_user_events, 1, __ATOMIC_SEQ_CST);
	return (*(cl_icd_dispatch **)context)->clCreateUserEvent(context, err);
}

/* The shim takes whichever library has this function to be the runtime. */
cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
	cl_icd_dispatch *driver = *(cl_icd_dispatch **)event;

	return driver->clSetUserEventStatus(event, status);
}
