// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The rig that rig.h describes.
 */
#include <dlfcn.h>

#include "rig.h"

#include "lib/engine/engine.h"
#include "lib/include/xsched/libxsched.h"

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_mem buffer;
cl_uint words[ITEMS] __attribute__((aligned(128)));
_Atomic enum xsched_whole reason;
size_t piece_units;

/* Takes the place of the engine's, whose record only the module shows. */
void xs_ran_whole(struct xs_stream *s, enum xsched_whole why)
{
	reason = why;
}

u64 xs_piece_units(struct xs_stream *s, u64 signature, u64 total, u64 left,
		   u64 least)
{
	typeof(xs_piece_units) *real = dlsym(RTLD_NEXT, __func__);

	if (piece_units)
		return min_t(u64, piece_units, left);
	return real(s, signature, total, left, least);
}

static long number_from(const char *variable, long usual)
{
	const char *text = getenv(variable);

	return text ? strtol(text, NULL, 10) : usual;
}

int rounds(int usual)
{
	return number_from("ROUNDS", usual);
}

size_t draw(size_t low, size_t high)
{
	return low + lrand48() % (high - low + 1);
}

cl_command_queue queue_new(cl_command_queue_properties properties)
{
	cl_command_queue made =
		clCreateCommandQueue(context, device, properties, NULL);

	CHECK(made);
	return made;
}

cl_command_queue rival_new(void)
{
	cl_command_queue rival = queue_new(0);

	OK(xsched_set_hint(rival, XSCHED_HINT_PRIORITY, 10));
	return rival;
}

cl_mem buffer_over(void *host, size_t size)
{
	cl_mem mem =
		clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, host, NULL);

	CHECK(mem);
	return mem;
}

void rig_start(const char *cut)
{
	cl_platform_id platform;
	Dl_info layer;

	CHECK(dladdr(dlsym(RTLD_NEXT, "meter"), &layer));
	OK(setenv("OPENCL_LAYERS", layer.dli_fname, 1));
	OK(setenv("POCL_MAX_PTHREAD_COUNT", "2", 1));
	OK(setenv("XSCHED_POLICY", "hpf", 1));
	OK(cut ? setenv("XSCHED_CUT", cut, 1) : unsetenv("XSCHED_CUT"));
	srand48(number_from("SEED", 1));

	OK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(meter.below);
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = queue_new(CL_QUEUE_PROFILING_ENABLE);
	buffer = buffer_over(words, sizeof(words));
}

/* In PoCL, every program, queue, buffer and event holds its context. */
static cl_uint context_references(void)
{
	cl_uint count;

	OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof(count),
			    &count, NULL));
	return count;
}

void rig_end(void)
{
	OK(clFinish(queue));
	OK(clReleaseMemObject(buffer));
	OK(clReleaseCommandQueue(queue));
	AWAIT(context_references() == 1);
	OK(clReleaseContext(context));
}

cl_program program_new(const char *source, const char *options)
{
	cl_program program =
		clCreateProgramWithSource(context, 1, &source, NULL, NULL);

	OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
	return program;
}

cl_kernel kernel_of(cl_program program, cl_uint v)
{
	cl_kernel kernel = clCreateKernel(program, "k", NULL);

	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
	OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
	OK(clReleaseProgram(program));
	return kernel;
}

cl_int launch_on(cl_command_queue on, cl_kernel kernel, cl_event after,
		 cl_event *event)
{
	const size_t items = ITEMS, group = GROUP;

	return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, &group,
				      !!after, after ? &after : NULL, event);
}

cl_int run(cl_kernel kernel)
{
	return launch_on(queue, kernel, NULL, NULL) ?: clFinish(queue);
}

void check_words(cl_uint value)
{
	for (int i = 0; i < ITEMS; i++)
		CHECK_EQ(words[i], value);
}

cl_int status_of(cl_event event)
{
	cl_int status;

	OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
			  sizeof(status), &status, NULL));
	return status;
}

cl_int pretend_launch(cl_command_queue on, cl_kernel kernel, cl_uint dims,
		      const size_t *offset, const size_t *global,
		      const size_t *local, cl_uint count, const cl_event *list,
		      cl_event *event)
{
	return meter.below->clEnqueueMarkerWithWaitList(on, count, list, event);
}
