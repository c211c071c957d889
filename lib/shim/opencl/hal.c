// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Command queues as HwQueues. One may get its stream long after it was made,
 * when the shim can no longer know how many references the program has.
 */
#include "lib/api/xqueue/hal.h"
#include "opencl.h"

/* With a reference, no other queue can come to have the handle. */
static bool attach(struct xs_hw *hw)
{
	return REAL(clRetainCommandQueue) &&
	       REAL(clRetainCommandQueue)(hw->handle) == CL_SUCCESS;
}

static void close_stream(struct xs_stream *s)
{
	void *queue = xs_stream_desc(s)->handle;

	while (xs_stream_find(&xs_cl_backend, queue))
		xs_stream_close(&xs_cl_backend, queue);
}

/* The program's own releases never close a stream that was opened late. */
static void detach(struct xs_hw *hw)
{
	struct xs_stream *s = NULL;

	if (READ_ONCE(hw->context))
		s = xs_stream_get(&xs_cl_backend, hw->handle);
	if (s)
		close_stream(s);
	xs_stream_put(s);
	REAL(clReleaseCommandQueue)(hw->handle);
}

static struct xs_stream *stream(struct xs_hw *hw)
{
	struct xs_stream *s = xs_stream_get(&xs_cl_backend, hw->handle);
	cl_command_queue queue = hw->handle;
	cl_device_id device;
	cl_context context;
	cl_uint references;

	if (s || !GET(CommandQueue, queue, CL_QUEUE_CONTEXT, context) ||
	    !GET(CommandQueue, queue, CL_QUEUE_DEVICE, device) ||
	    !GET(CommandQueue, queue, CL_QUEUE_REFERENCE_COUNT, references))
		return s;

	xs_cl_adopt(context, device, queue);
	while (references-- > 1)
		xs_stream_retain(&xs_cl_backend, queue);
	WRITE_ONCE(hw->context, context);
	return xs_stream_get(&xs_cl_backend, queue);
}

static bool wait_for(const struct xs_hw *hw)
{
	return !clFinish(hw->handle);
}

static struct xs_hal hal = {
	.name = "opencl",
	.attach = attach,
	.detach = detach,
	.stream = stream,
	.close = close_stream,
	.sync = wait_for,
};

XS_HAL_REGISTER(hal)
