// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Coverage: each kind of command is held while its queue is suspended, and
 * does its job afterwards. Each is the only command on its queue.
 */
#include "case.h"

#define MARK 0x2a2a2a2aU
#define SIZE sizeof(cl_uint)
#define TAIL 0, NULL, &event
#define EXTENSION(name) \
	((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

#define COMMANDS(X)                                                           \
	X(NDRangeKernel, &word, kernel, 1, NULL, one, one)                    \
	X(Task, &word, kernel)                                                \
	X(NativeKernel, &word, store, &mark, SIZE, 0, NULL, NULL)             \
	X(ReadBuffer, &word, source, CL_FALSE, 0, SIZE, &word)                \
	X(WriteBuffer, &word, buffer, CL_FALSE, 0, SIZE, &mark)               \
	X(CopyBuffer, &word, source, buffer, 0, 0, SIZE)                      \
	X(FillBuffer, &word, buffer, &mark, SIZE, 0, SIZE)                    \
	X(ReadBufferRect, &word, source, CL_FALSE, zero, zero, row, 0, 0, 0,  \
	  0, &word)                                                           \
	X(WriteBufferRect, &word, buffer, CL_FALSE, zero, zero, row, 0, 0, 0, \
	  0, &mark)                                                           \
	X(CopyBufferRect, &word, source, buffer, zero, zero, row, 0, 0, 0, 0) \
	X(ReadImage, &word, source_image, CL_FALSE, zero, one, 0, 0, &word)   \
	X(WriteImage, &pixel, image, CL_FALSE, zero, one, 0, 0, &mark)        \
	X(CopyImage, &pixel, source_image, image, zero, zero, one)            \
	X(FillImage, &pixel, image, colour, zero, one)                        \
	X(CopyImageToBuffer, &word, source_image, buffer, zero, one, 0)       \
	X(CopyBufferToImage, &pixel, source, image, 0, zero, one)             \
	X(UnmapMemObject, NULL, source, mapped)                               \
	X(MigrateMemObjects, NULL, 1, &source, 0)                             \
	X(SVMMemcpy, svm, CL_FALSE, svm, &mark, SIZE)                         \
	X(SVMMemFill, svm, svm, &mark, SIZE, SIZE)                            \
	X(SVMMap, NULL, CL_FALSE, CL_MAP_READ, svm, SIZE)                     \
	X(SVMUnmap, NULL, svm)                                                \
	X(SVMMigrateMem, NULL, 1, (const void **)&svm, NULL, 0)               \
	X(SVMFree, &word, 1, (void **)&svm, store_on_free, NULL)

static const size_t zero[3], one[] = { 1, 1, 1 }, row[] = { SIZE, 1, 1 };
static const cl_uint colour[] = { 42, 42, 42, 42 };
static cl_uint mark __attribute__((aligned(128))) = MARK;
static cl_uint pixel __attribute__((aligned(128)));
static cl_mem source, source_image, image;
static cl_command_buffer_khr recording;
static cl_kernel kernel;
static cl_event event;
static cl_uint *svm;
static void *mapped;

static void store(void *value)
{
	word = *(cl_uint *)value;
}

static void store_on_free(cl_command_queue queue, cl_uint n, void **pointers,
			  void *unused)
{
	word = MARK;
}

static cl_mem image_over(cl_uint *host)
{
	cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
	cl_mem mem = clCreateImage2D(context, CL_MEM_USE_HOST_PTR, &format, 1,
				     1, 0, host, NULL);

	CHECK(mem);
	return mem;
}

static void prepare(void)
{
	if (!kernel) {
		kernel = clCreateKernel(program, "fold", NULL);
		source = buffer_over(&mark, SIZE);
		source_image = image_over(&mark);
		image = image_over(&pixel);
		svm = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
		CHECK(svm);
	}
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
	OK(clSetKernelArg(kernel, 1, SIZE, &mark));
	if (!mapped)
		mapped = clEnqueueMapBuffer(q.cl, source, CL_TRUE, CL_MAP_READ,
					    0, SIZE, 0, NULL, NULL, NULL);
	await_state(q, XSCHED_STATE_IDLE);
	*svm = 0;
	pixel = 0;
	event = NULL;
}

/* @result is where the command puts MARK, if it writes anything. */
static void check_command(void (*enqueue)(void), const cl_uint *result)
{
	start_held(enqueue);
	if (mode == GATE) {
		CHECK(raw_eventually(has_returned()));
		CHECK_IN(status_of(event), CL_SUBMITTED, CL_QUEUED);
	} else if (mode == HOLD) {
		CHECK(!has_returned());
	}
	CHECK(mode == NATIVE || !result || !peek(result));
	let_go();
	CHECK_EQ(status_of(event), CL_COMPLETE);
	OK(clReleaseEvent(event));
	CHECK(!result || *result == MARK);
}

#define COVER(name, result, ...)                              \
	static void enqueue_##name(void)                      \
	{                                                     \
		OK(clEnqueue##name(q.cl, __VA_ARGS__, TAIL)); \
		OK(clFlush(q.cl));                            \
	}                                                     \
	CASE(coverage_##name, ALL)                            \
	{                                                     \
		prepare();                                    \
		check_command(enqueue_##name, result);        \
	}

COMMANDS(COVER)

static void *map;

static void map_buffer(void)
{
	map = clEnqueueMapBuffer(q.cl, buffer, CL_FALSE, CL_MAP_READ, 0, SIZE,
				 TAIL, NULL);
	OK(clFlush(q.cl));
}

CASE(coverage_MapBuffer, ALL)
{
	check_command(map_buffer, NULL);
	CHECK(map == &word);
	OK(clEnqueueUnmapMemObject(q.cl, buffer, map, 0, NULL, NULL));
}

static void map_image(void)
{
	size_t pitch;

	map = clEnqueueMapImage(q.cl, source_image, CL_FALSE, CL_MAP_READ, zero,
				one, &pitch, NULL, TAIL, NULL);
	OK(clFlush(q.cl));
}

CASE(coverage_MapImage, ALL)
{
	prepare();
	check_command(map_image, NULL);
	CHECK(map && *(cl_uint *)map == MARK);
	OK(clEnqueueUnmapMemObject(q.cl, source_image, map, 0, NULL, NULL));
}

static cl_command_queue *replay_on;

static void replay(void)
{
	OK(EXTENSION(clEnqueueCommandBufferKHR)(!!replay_on, replay_on,
						recording, TAIL));
	OK(clFlush(q.cl));
}

static void check_command_buffer(cl_command_queue *queues)
{
	CHECK(EXTENSION(clCreateCommandBufferKHR));
	recording = EXTENSION(clCreateCommandBufferKHR)(1, &q.cl, NULL, NULL);
	OK(EXTENSION(clCommandFillBufferKHR)(recording, NULL, buffer, &mark,
					     SIZE, 0, SIZE, 0, NULL, NULL,
					     NULL));
	OK(EXTENSION(clFinalizeCommandBufferKHR)(recording));
	replay_on = queues;
	check_command(replay, &word);
	OK(EXTENSION(clReleaseCommandBufferKHR)(recording));
}

CASE(coverage_CommandBufferKHR, ALL)
{
	check_command_buffer(&q.cl);
}

/* The call names no queue: it is the one that the buffer was made for. */
CASE(coverage_CommandBufferKHR_own_queue, ALL)
{
	check_command_buffer(NULL);
}

CASE(coverage_queue_with_properties, ALL)
{
	q.cl = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
	q.id = newest_queue();
	check_scheduled();
	OK(clReleaseCommandQueue(q.cl));
}
