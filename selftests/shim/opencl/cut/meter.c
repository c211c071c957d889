// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The layer that meter.h describes.
 */
#include "meter.h"

#include <CL/cl_layer.h>

#include "lib/shim/interpose/args.h"

#define SIZES const size_t *

struct meter meter;

/* clang-format off */
#define TRANSFERS(X) \
	X(ReadBuffer, cl_mem, cl_bool, size_t, size_t, void *) \
	X(WriteBuffer, cl_mem, cl_bool, size_t, size_t, const void *) \
	X(CopyBuffer, cl_mem, cl_mem, size_t, size_t, size_t) \
	X(FillBuffer, cl_mem, const void *, size_t, size_t, size_t) \
	X(SVMMemcpy, cl_bool, void *, const void *, size_t) \
	X(SVMMemFill, void *, const void *, size_t, size_t) \
	X(ReadBufferRect, cl_mem, cl_bool, SIZES, SIZES, SIZES, \
	  size_t, size_t, size_t, size_t, void *) \
	X(WriteBufferRect, cl_mem, cl_bool, SIZES, SIZES, SIZES, \
	  size_t, size_t, size_t, size_t, const void *) \
	X(CopyBufferRect, cl_mem, cl_mem, SIZES, SIZES, SIZES, \
	  size_t, size_t, size_t, size_t) \
	X(ReadImage, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, void *) \
	X(WriteImage, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, \
	  const void *) \
	X(CopyImage, cl_mem, cl_mem, SIZES, SIZES, SIZES) \
	X(FillImage, cl_mem, const void *, SIZES, SIZES) \
	X(CopyImageToBuffer, cl_mem, cl_mem, SIZES, SIZES, size_t) \
	X(CopyBufferToImage, cl_mem, cl_mem, size_t, SIZES, SIZES)
/* clang-format on */

static cl_int refusal(void)
{
	return meter.before_command ? meter.before_command() : CL_SUCCESS;
}

#define COMMAND(name, real, ...)                                               \
	static cl_int on_##name(cl_command_queue q, XS_PARAMS(__VA_ARGS__),    \
				cl_uint n, const cl_event list[],              \
				cl_event event[])                              \
	{                                                                      \
		cl_int err = refusal();                                        \
		if (!err)                                                      \
			err = (real)(q, XS_ARGS(__VA_ARGS__), n, list, event); \
		meter.commands += !err;                                        \
		return err;                                                    \
	}

#define TRANSFER(name, ...) \
	COMMAND(name, meter.below->clEnqueue##name, __VA_ARGS__)

TRANSFERS(TRANSFER)
COMMAND(NDRangeKernel, meter.launch ?: meter.below->clEnqueueNDRangeKernel,
	cl_kernel, cl_uint, SIZES, SIZES, SIZES)

static cl_int on_build(cl_program program, cl_uint count,
		       const cl_device_id devices[], const char *options,
		       void (*notify)(cl_program, void *), void *data)
{
	meter.builds++;
	return (meter.build ?: meter.below->clBuildProgram)(program, count,
							    devices, options,
							    notify, data);
}

static cl_int on_set_info(cl_kernel kernel, cl_uint name, size_t size,
			  const void *value)
{
	return (meter.set_info ?: meter.below->clSetKernelExecInfo)(kernel,
								    name, size,
								    value);
}

static cl_program on_create(cl_context context, cl_uint count,
			    const char **strings, const size_t *lengths,
			    cl_int *err)
{
	meter.programs++;
	return meter.below->clCreateProgramWithSource(context, count, strings,
						      lengths, err);
}

static cl_int on_retain(cl_program program)
{
	meter.programs++;
	return meter.below->clRetainProgram(program);
}

static cl_int on_release(cl_program program)
{
	cl_int err = meter.below->clReleaseProgram(program);

	meter.programs--;
	return err;
}

static cl_int on_query(cl_event event, cl_event_info name, size_t size,
		       void *value, size_t *size_ret)
{
	meter.queries += event ==
			 __atomic_load_n(&meter.watched, __ATOMIC_RELAXED);
	return meter.below->clGetEventInfo(event, name, size, value, size_ret);
}

static __attribute__((destructor)) void write_log(void)
{
	const char *path = getenv("METER_LOG");
	FILE *log = path ? fopen(path, "a") : NULL;

	if (!log)
		return;
	fprintf(log, "%d\n", (int)meter.commands);
	fclose(log);
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
			     void *param_value, size_t *param_value_size_ret)
{
	if (param_name != CL_LAYER_API_VERSION || !param_value)
		return CL_INVALID_VALUE;
	*(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
	return CL_SUCCESS;
}

#define ENTRY(name, ...) .clEnqueue##name = on_##name,

/* The loader fills in the entries that are left empty. */
EXPORT cl_int clInitLayer(cl_uint num_entries,
			  const cl_icd_dispatch *target_dispatch,
			  cl_uint *num_entries_ret,
			  const cl_icd_dispatch **layer_dispatch_ret)
{
	static const cl_icd_dispatch own = {
		.clBuildProgram = on_build,
		.clSetKernelExecInfo = on_set_info,
		.clCreateProgramWithSource = on_create,
		.clRetainProgram = on_retain,
		.clReleaseProgram = on_release,
		.clGetEventInfo = on_query,
		.clEnqueueNDRangeKernel = on_NDRangeKernel,
		TRANSFERS(ENTRY)
	};

	meter.below = target_dispatch;
	*num_entries_ret = sizeof(own) / sizeof(void *);
	*layer_dispatch_ret = &own;
	return CL_SUCCESS;
}
