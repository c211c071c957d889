// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The clEnqueue* calls, but for kernel launches, which are in cut/launch.c.
 */
#include "cut/pieces.h"

#define SIGNATURE(name, shape) (xs_hash(XS_##name, 64) ^ (u64)(shape))

#define COMMAND(name, blocks, shape, ...)                                  \
	cl_int name(cl_command_queue queue, XS_PARAMS(__VA_ARGS__),        \
		    XS_CL_EVENTS)                                          \
	{                                                                  \
		__auto_type real = REAL_FOR(name, queue, NULL);            \
		struct xs_cl_submission sub;                               \
                                                                           \
		if (!real)                                                 \
			return CL_INVALID_OPERATION;                       \
		xs_cl_prepare(&sub, queue, SIGNATURE(name, shape), blocks, \
			      count, list, event);                         \
		xs_cl_begin(&sub);                                         \
		return xs_cl_end(&sub, real(queue, XS_ARGS(__VA_ARGS__),   \
					    XS_CL_EVENTS_OF(&sub)));       \
	}

#define TRANSFER(name, blocks, amount, ...)                                   \
	cl_int name(cl_command_queue queue, XS_PARAMS(__VA_ARGS__),           \
		    XS_CL_EVENTS)                                             \
	{                                                                     \
		__auto_type real = REAL(name);                                \
		struct xs_cl_submission sub;                                  \
		struct xs_cl_cut cut;                                         \
                                                                              \
		if (!real)                                                    \
			return CL_INVALID_OPERATION;                          \
		xs_cl_prepare(&sub, queue, SIGNATURE(name, 0), blocks, count, \
			      list, event);                                   \
		sub.call.units = amount;                                      \
		if (xs_cl_transfer_is_long(&cut, &sub) &&                     \
		    xs_cl_cut_##name(&cut, queue, XS_ARGS(__VA_ARGS__)))      \
			return cut.err;                                       \
		xs_cl_begin(&sub);                                            \
		return xs_cl_end(&sub, real(queue, XS_ARGS(__VA_ARGS__),      \
					    XS_CL_EVENTS_OF(&sub)));          \
	}

#define MAP(name, blocks, shape, ...)                                      \
	void *name(cl_command_queue queue, XS_PARAMS(__VA_ARGS__),         \
		   XS_CL_EVENTS, cl_int *error)                            \
	{                                                                  \
		__auto_type real = REAL(name);                             \
		cl_int err = CL_INVALID_OPERATION;                         \
		struct xs_cl_submission sub;                               \
		void *mapped = NULL;                                       \
                                                                           \
		if (real) {                                                \
			xs_cl_prepare(&sub, queue, SIGNATURE(name, shape), \
				      blocks, count, list, event);         \
			xs_cl_begin(&sub);                                 \
			mapped = real(queue, XS_ARGS(__VA_ARGS__),         \
				      XS_CL_EVENTS_OF(&sub), &err);        \
			xs_cl_end(&sub, err);                              \
		}                                                          \
		xs_cl_set_error(error, err);                               \
		return mapped;                                             \
	}

#define EXTENSION COMMAND
#define WRAPPED(...)
#define WRAPPED_EXTENSION(...)
#define USED(...)
#include "calls.h"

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
