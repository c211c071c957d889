// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A layer for OPENCL_LAYERS that counts user events, which gates are made of.
 */
#include "tools/testbed/adapters/opencl/common.h"

#include <CL/cl_layer.h>

cl_uint spy_user_events;

static const cl_icd_dispatch *below;

static cl_event create(cl_context context, cl_int *err)
{
	__atomic_add_fetch(&spy_user_events, 1, __ATOMIC_SEQ_CST);
	return below->clCreateUserEvent(context, err);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
		      void *param_value, size_t *param_value_size_ret)
{
	if (param_name != CL_LAYER_API_VERSION || !param_value)
		return CL_INVALID_VALUE;
	*(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
	return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
		   cl_uint *num_entries_ret,
		   const cl_icd_dispatch **layer_dispatch_ret)
{
	static const cl_icd_dispatch own = { .clCreateUserEvent = create };

	below = target_dispatch;
	*num_entries_ret = sizeof(own) / sizeof(void *);
	*layer_dispatch_ret = &own;
	return CL_SUCCESS;
}
