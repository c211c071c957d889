// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A layer for OPENCL_LAYERS that makes PoCL the runtime that $VENDOR names, for
 * portable.c. It ends the program at whatever that runtime could not bear.
 */
#include "tools/testbed/adapters/opencl/common.h"

#include <CL/cl_layer.h>

/**
 * struct vendor - how a runtime differs from PoCL; 0 and NULL mean not at all
 * @name: its word in $VENDOR
 * @platform: its platform's name
 * @version: the version of its platform and its device
 * @type: its device's type
 * @id: its device's vendor
 * @user_events: how many there may be, counting the one of portable.c
 * @no_flush: whether clFlush() may block for good
 * @old: whether it has no callbacks, lets only one thread use a queue, and
 *	starts no kernel until it is flushed
 */
struct vendor {
	const char *name;
	const char *platform;
	const char *version;
	cl_device_type type;
	cl_uint id;
	int user_events;
	bool no_flush;
	bool old;
};

static const struct vendor vendors[] = {
	{ "pocl", .user_events = CL_INT_MAX },
	{ "mali", "ARM Platform", NULL, CL_DEVICE_TYPE_GPU, 0xa8670000,
	  .user_events = 1 },
	{ "intel-fpga", "Intel(R) FPGA SDK for OpenCL(TM)", "OpenCL 1.2",
	  CL_DEVICE_TYPE_ACCELERATOR, 0x1172, 1, .no_flush = true },
	{ "xilinx", "Xilinx", "OpenCL 1.0", CL_DEVICE_TYPE_ACCELERATOR, 0x10ee,
	  1, .no_flush = true },
	{ "old", "ATI Stream", "OpenCL 1.0", .old = true },
};

struct callback {
	void (*notify)(cl_event event, cl_int status, void *data);
	void *data;
};

static const struct vendor *vendor = vendors;
static const cl_icd_dispatch *below;
static __thread bool in_callback;
/* Of an old runtime: what the kernels since the last flush wait for. */
static cl_event unflushed;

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

#define NUMBER(number) answer(&(number), sizeof(number), size, value, size_ret)
#define TEXT(text) answer(text, strlen(text) + 1, size, value, size_ret)

static cl_int platform_info(cl_platform_id platform, cl_uint param, size_t size,
			    void *value, size_t *size_ret)
{
	if (param == CL_PLATFORM_NAME && vendor->platform)
		return TEXT(vendor->platform);
	if (param == CL_PLATFORM_VERSION && vendor->version)
		return TEXT(vendor->version);
	return below->clGetPlatformInfo(platform, param, size, value, size_ret);
}

static cl_int device_info(cl_device_id device, cl_uint param, size_t size,
			  void *value, size_t *size_ret)
{
	if (param == CL_DEVICE_VERSION && vendor->version)
		return TEXT(vendor->version);
	if (param == CL_DEVICE_TYPE && vendor->type)
		return NUMBER(vendor->type);
	if (param == CL_DEVICE_VENDOR_ID && vendor->id)
		return NUMBER(vendor->id);
	return below->clGetDeviceInfo(device, param, size, value, size_ret);
}

static void call_back(cl_event event, cl_int status, void *data)
{
	struct callback *c = data;

	/* Only PoCL itself bears calls from here. */
	in_callback = vendor->platform;
	c->notify(event, status, c->data);
	in_callback = false;
	free(c);
}

static cl_int set_callback(cl_event event, cl_int type,
			   void (*notify)(cl_event, cl_int, void *), void *data)
{
	struct callback *c = malloc(sizeof(*c));

	CHECK(c && !in_callback && !vendor->old);
	*c = (struct callback){ notify, data };
	return below->clSetEventCallback(event, type, call_back, c);
}

static cl_event create_user_event(cl_context context, cl_int *error)
{
	static int count;

	CHECK_IN(__atomic_add_fetch(&count, 1, __ATOMIC_RELAXED), 1,
		 vendor->user_events);
	return below->clCreateUserEvent(context, error);
}

static cl_int set_user_event(cl_event event, cl_int status)
{
	CHECK(!in_callback);
	return below->clSetUserEventStatus(event, status);
}

static cl_int release_event(cl_event event)
{
	CHECK(!in_callback);
	return below->clReleaseEvent(event);
}

static void use_queue(void)
{
	CHECK(!in_callback);
	CHECK(!vendor->old || gettid() == getpid());
}

static cl_int mark(cl_command_queue queue, cl_event *event)
{
	use_queue();
	return below->clEnqueueMarker(queue, event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
		     const size_t *offset, const size_t *global,
		     const size_t *local, cl_uint count, const cl_event *list,
		     cl_event *event)
{
	cl_context context;

	if (vendor->old && !unflushed) {
		OK(below->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT,
						sizeof(cl_context), &context,
						NULL));
		unflushed = below->clCreateUserEvent(context, NULL);
		OK(below->clEnqueueBarrierWithWaitList(queue, 1, &unflushed,
						       NULL));
	}
	return below->clEnqueueNDRangeKernel(queue, kernel, dims, offset,
					     global, local, count, list, event);
}

static void start_kernels(void)
{
	use_queue();
	if (!unflushed)
		return;
	OK(below->clSetUserEventStatus(unflushed, CL_COMPLETE));
	OK(below->clReleaseEvent(unflushed));
	unflushed = NULL;
}

static cl_int flush(cl_command_queue queue)
{
	CHECK(!vendor->no_flush);
	start_kernels();
	return below->clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
	start_kernels();
	return below->clFinish(queue);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocking,
			  size_t offset, size_t size, void *to, cl_uint count,
			  const cl_event *list, cl_event *event)
{
	if (blocking)
		start_kernels();
	return below->clEnqueueReadBuffer(queue, mem, blocking, offset, size,
					  to, count, list, event);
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
		.clSetUserEventStatus = set_user_event,
		.clReleaseEvent = release_event,
		.clEnqueueMarker = mark,
		.clEnqueueNDRangeKernel = launch,
		.clEnqueueReadBuffer = read_buffer,
		.clFlush = flush,
		.clFinish = finish,
	};
	const char *name = getenv("VENDOR") ?: "";

	while (strcmp(vendor->name, name) != 0)
		CHECK(++vendor < vendors + sizeof(vendors) / sizeof(*vendors));
	below = target_dispatch;
	*num_entries_ret = sizeof(own) / sizeof(void *);
	*layer_dispatch_ret = &own;
	return CL_SUCCESS;
}
