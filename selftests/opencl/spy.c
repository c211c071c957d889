// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * For XSCHED_OPENCL_LIB: counts user events, which gates are made of. Every
 * other function comes from libOpenCL, which this library depends on.
 */
#include "common.h"

#include <CL/cl_icd.h>

EXPORT cl_uint spy_user_events;

EXPORT cl_event clCreateUserEvent(cl_context context, cl_int *err)
{
	__atomic_add_fetch(&spy_user_events, 1, __ATOMIC_SEQ_CST);
	return (*(cl_icd_dispatch **)context)->clCreateUserEvent(context, err);
}
