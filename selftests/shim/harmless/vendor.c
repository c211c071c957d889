// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A layer for OPENCL_LAYERS that makes PoCL an unknown runtime. It ends the
 * program at what would deadlock some: a call from a callback, or a user event
 * besides the one of kernels.c. With FPGA set it calls itself OpenCL 1.0, and
 * clFlush(), which can block there, ends the program too.
 *
 * At exit it says whether anyone asked for callbacks, which only the shim does.
 */
#include "tools/testbed/adapters/opencl/common.h"

#include <CL/cl_layer.h>

struct callback {
	void (*notify)(cl_event event, cl_int status, void *data);
	void *data;
};

static const cl_icd_dispatch *below;
static __thread bool in_callback;
static int user_events, callbacks;

static cl_int answer(const void *what, size_t length, size_t size, void *value,
		     size_t *size_ret)
{
	if (value && size < length)
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, what, length);
	if (size_ret)
		*size_ret = length;
	return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_uint param, size_t size,
			    void *value, size_t *size_ret)
{
	static const char name[] = "Unknown";

	if (param == CL_PLATFORM_NAME)
		return answer(name, sizeof(name), size, value, size_ret);
	return below->clGetPlatformInfo(platform, param, size, value, size_ret);
}

static cl_int device_info(cl_device_id device, cl_uint param, size_t size,
			  void *value, size_t *size_ret)
{
	static const char version[] = "OpenCL 1.0";

	if (param == CL_DEVICE_VERSION && getenv("FPGA"))
		return answer(version, sizeof(version), size, value, size_ret);
	return below->clGetDeviceInfo(device, param, size, value, size_ret);
}

static void call_back(cl_event event, cl_int status, void *data)
{
	struct callback *c = data;

	in_callback = true;
	c->notify(event, status, c->data);
	in_callback = false;
	free(c);
}

static cl_int set_callback(cl_event event, cl_int type,
			   void (*notify)(cl_event, cl_int, void *), void *data)
{
	struct callback *c = malloc(sizeof(*c));

	CHECK(c && !in_callback);
	*c = (struct callback){ notify, data };
	__atomic_add_fetch(&callbacks, 1, __ATOMIC_RELAXED);
	return below->clSetEventCallback(event, type, call_back, c);
}

static cl_event create_user_event(cl_context context, cl_int *error)
{
	CHECK_EQ(__atomic_add_fetch(&user_events, 1, __ATOMIC_RELAXED), 1);
	return below->clCreateUserEvent(context, error);
}

static cl_int release_event(cl_event event)
{
	CHECK(!in_callback);
	return below->clReleaseEvent(event);
}

static cl_int flush(cl_command_queue queue)
{
	CHECK(!in_callback && !getenv("FPGA"));
	return below->clFlush(queue);
}

static __attribute__((destructor)) void report(void)
{
	if (__atomic_load_n(&callbacks, __ATOMIC_RELAXED))
		puts("scheduled");
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
			     void *param_value, size_t *param_value_size_ret)
{
	const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

	if (param_name != CL_LAYER_API_VERSION)
		return CL_INVALID_VALUE;
	return answer(&version, sizeof(version), param_value_size, param_value,
		      param_value_size_ret);
}

/* The loader fills in the entries that are left empty. */
EXPORT cl_int clInitLayer(cl_uint num_entries,
			  const cl_icd_dispatch *target_dispatch,
			  cl_uint *num_entries_ret,
			  const cl_icd_dispatch **layer_dispatch_ret)
{
	static const cl_icd_dispatch own = {
		.clGetPlatformInfo = platform_info,
		.clGetDeviceInfo = device_info,
		.clSetEventCallback = set_callback,
		.clCreateUserEvent = create_user_event,
		.clReleaseEvent = release_event,
		.clFlush = flush,
	};

	below = target_dispatch;
	*num_entries_ret = sizeof(own) / sizeof(void *);
	*layer_dispatch_ret = &own;
	return CL_SUCCESS;
}
