// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The clEnqueue* calls that fit no row of calls.h, so that their wrappers are
 * written out. That of kernel launches is in cut/launch.c.
 */
#include "cut/pieces.h"

/* A command that returns a pointer, and has its error code last. */
#define MAP(name, size, ...)                                               \
	({                                                                 \
		__auto_type real = REAL(name);                             \
		cl_int err = CL_INVALID_OPERATION;                         \
		struct xs_cl_submission sub;                               \
		void *mapped = NULL;                                       \
                                                                           \
		if (real) {                                                \
			xs_cl_prepare(&sub, queue,                         \
				      xs_cl_signature(XS_##name,           \
						      xs_magnitude(size)), \
				      blocking, count, list, event);       \
			xs_cl_begin(&sub);                                 \
			mapped = real(queue, __VA_ARGS__,                  \
				      XS_CL_EVENTS_OF(&sub), &err);        \
			xs_cl_end(&sub, err);                              \
		}                                                          \
		xs_cl_set_error(error, err);                               \
		mapped;                                                    \
	})

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer,
			 cl_bool blocking, cl_map_flags flags, size_t offset,
			 size_t size, XS_CL_EVENTS, cl_int *error)
{
	return MAP(clEnqueueMapBuffer, size, buffer, blocking, flags, offset,
		   size);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
			cl_map_flags flags, const size_t *origin,
			const size_t *region, size_t *row, size_t *slice,
			XS_CL_EVENTS, cl_int *error)
{
	return MAP(clEnqueueMapImage, xs_cl_volume(region), image, blocking,
		   flags, origin, region, row, slice);
}

cl_int clEnqueueCommandBufferKHR(cl_uint nr_queues, cl_command_queue *queues,
				 cl_command_buffer_khr buffer, XS_CL_EVENTS)
{
	cl_command_queue queue = nr_queues && queues ? queues[0] :
						       xs_cl_queue_of(buffer);
	__auto_type real = REAL_FOR(clEnqueueCommandBufferKHR, queue, NULL);
	struct xs_cl_submission sub;

	if (!real)
		return CL_INVALID_OPERATION;
	xs_cl_prepare(&sub, queue, (uintptr_t)buffer, false, count, list,
		      event);
	xs_cl_begin(&sub);
	return xs_cl_end(&sub, real(nr_queues, queues, buffer,
				    XS_CL_EVENTS_OF(&sub)));
}

/*
 * These give the device no work, and a gate would change what an empty wait
 * list means to them. They matter only for what they make later work wait for.
 */
static void synchronize(cl_command_queue queue, cl_uint count,
			const cl_event *list)
{
	struct xs_stream *stream = xs_cl_stream_for(queue, count, list);

	if (stream)
		xs_cl_depend(stream, XS_LATER_COMMANDS, count, list);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, XS_CL_EVENTS)
{
	__auto_type real = REAL(clEnqueueMarkerWithWaitList);

	synchronize(queue, count, list);
	return real ? real(queue, count, list, event) : CL_INVALID_OPERATION;
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, XS_CL_EVENTS)
{
	__auto_type real = REAL(clEnqueueBarrierWithWaitList);

	synchronize(queue, count, list);
	return real ? real(queue, count, list, event) : CL_INVALID_OPERATION;
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count,
			      const cl_event *list)
{
	__auto_type real = REAL(clEnqueueWaitForEvents);

	synchronize(queue, count, list);
	return real ? real(queue, count, list) : CL_INVALID_OPERATION;
}
