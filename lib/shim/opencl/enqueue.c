// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The clEnqueue* calls. Each is the program's own call, with two changes: a
 * gate may join its wait list, and it may ask for an event.
 */
#include <stdlib.h>

#include "opencl.h"

#define SHORT_LIST 8

/**
 * struct submission - one call, as the runtime is to get it
 * @stream: its stream, or NULL if it runs unscheduled
 * @call: the engine's view of it
 * @count: the length of @list
 * @list: the wait list
 * @event: where the runtime puts the event
 * @own_event: is that place, if the program gave none
 * @short_list: holds @list with a gate added, if that fits
 */
struct submission {
	struct xs_stream *stream;
	struct xs_call call;
	cl_uint count;
	const cl_event *list;
	cl_event *event;
	cl_event own_event;
	cl_event short_list[SHORT_LIST];
};

static u64 region(const size_t *sides)
{
	return sides ? xs_magnitude(sides[0] * sides[1] * sides[2]) : 0;
}

static u64 kernel(cl_kernel handle, cl_uint dimensions, const size_t *sizes)
{
	u64 items = 1;

	for (cl_uint i = 0; sizes && dimensions <= 3 && i < dimensions; i++)
		items *= sizes[i];
	return xs_hash((uintptr_t)handle, 64) + xs_magnitude(items);
}

/* A malformed wait list is the runtime's to refuse, and must reach it whole. */
static struct xs_stream *stream_for(cl_command_queue queue, cl_uint count,
				    const cl_event *list)
{
	return !count == !list ? xs_stream_find(&xs_cl_backend, queue) : NULL;
}

/*
 * A queue's own events matter only if it is unordered, and they in turn may be
 * waiting for something else.
 */
static void depend(struct xs_stream *stream, enum xs_waiters waiters,
		   cl_uint count, const cl_event *list)
{
	const struct xs_stream_desc *desc = xs_stream_desc(stream);

	for (cl_uint i = 0; i < count; i++) {
		cl_event event = list[i];
		cl_command_queue source;

		if (!event ||
		    !GET(Event, event, CL_EVENT_COMMAND_QUEUE, source))
			continue;
		if (source == desc->handle &&
		    !(desc->unordered && xs_stream_has_dependencies(stream)))
			continue;
		if (!xs_cl_backend.finished(event) &&
		    REAL(clRetainEvent)(event) == CL_SUCCESS)
			xs_depend(stream, waiters, event,
				  xs_stream_get(&xs_cl_backend, source));
	}
}

static void add_gate(struct submission *sub)
{
	cl_event *list = sub->short_list;

	if (sub->count >= SHORT_LIST)
		list = calloc(sub->count + 1UL, sizeof(cl_event));
	if (!list) {
		sub->call.gate = NULL;
		return;
	}

	for (cl_uint i = 0; i < sub->count; i++)
		list[i] = sub->list[i];
	list[sub->count++] = sub->call.gate;
	sub->list = list;
}

static __attribute__((noinline)) void adapt(struct submission *sub)
{
	if (sub->call.gate) {
		/* What it waits for may fail while it is behind the gate. */
		sub->call.wants_event |= sub->count > 0;
		add_gate(sub);
	}
	sub->own_event = NULL;
	if (sub->call.wants_event && !sub->event)
		sub->event = &sub->own_event;
}

static inline void begin(struct submission *sub, cl_command_queue queue,
			 u64 signature, bool blocking, XS_CL_EVENTS)
{
	sub->count = count;
	sub->list = list;
	sub->event = event;
	sub->call.signature = signature;
	sub->call.blocking = blocking;
	sub->call.no_gate = false;
	sub->stream = stream_for(queue, count, list);
	if (sub->stream && count)
		depend(sub->stream, XS_NEXT_COMMAND, count, list);
	if (!sub->stream || !xs_enter(sub->stream, &sub->call))
		sub->stream = NULL;
	else if (sub->call.wants_event || sub->call.gate)
		adapt(sub);
}

/* Returns a reference to the command's event, or NULL. */
static __attribute__((noinline)) cl_event take_event(struct submission *sub,
						     cl_int err)
{
	if (sub->call.gate && sub->list != sub->short_list)
		free((void *)sub->list);

	if (sub->event != &sub->own_event)
		return !err && !REAL(clRetainEvent)(*sub->event) ? *sub->event :
								   NULL;
	/* A blocking call has made its command even if that failed. */
	if (!err || err == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		return sub->own_event;
	return NULL;
}

static inline cl_int end(struct submission *sub, cl_int err)
{
	cl_event event = NULL;

	if (!sub->stream)
		return err;
	if (sub->call.wants_event)
		event = take_event(sub, err);
	xs_leave(sub->stream, &sub->call, !err || event, event);
	return err;
}

#define SIGNATURE(name, shape) (xs_hash(XS_##name, 64) ^ (u64)(shape))

#define COMMAND(name, blocking, shape, ...)                                   \
	cl_int name(cl_command_queue queue, XS_PARAMS(__VA_ARGS__),           \
		    XS_CL_EVENTS)                                             \
	{                                                                     \
		__auto_type real = REAL_FOR(name, queue, NULL);               \
		struct submission sub;                                        \
                                                                              \
		if (!real)                                                    \
			return CL_INVALID_OPERATION;                          \
		begin(&sub, queue, SIGNATURE(name, shape), blocking, count,   \
		      list, event);                                           \
		return end(&sub, real(queue, XS_ARGS(__VA_ARGS__), sub.count, \
				      sub.list, sub.event));                  \
	}

#define MAP(name, blocking, shape, ...)                                       \
	void *name(cl_command_queue queue, XS_PARAMS(__VA_ARGS__),            \
		   XS_CL_EVENTS, cl_int *error)                               \
	{                                                                     \
		__auto_type real = REAL(name);                                \
		cl_int err = CL_INVALID_OPERATION;                            \
		struct submission sub;                                        \
		void *mapped = NULL;                                          \
                                                                              \
		if (real) {                                                   \
			begin(&sub, queue, SIGNATURE(name, shape), blocking,  \
			      count, list, event);                            \
			mapped = real(queue, XS_ARGS(__VA_ARGS__), sub.count, \
				      sub.list, sub.event, &err);             \
			end(&sub, err);                                       \
		}                                                             \
		if (error)                                                    \
			*error = err;                                         \
		return mapped;                                                \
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
	struct submission sub;

	if (!real)
		return CL_INVALID_OPERATION;
	begin(&sub, queue, (uintptr_t)buffer, false, count, list, event);
	return end(&sub, real(nr_queues, queues, buffer, sub.count, sub.list,
			      sub.event));
}

/*
 * These give the device no work, and a gate would change what an empty wait
 * list means to them. They matter only for what they make later work wait for.
 */
static void synchronize(cl_command_queue queue, cl_uint count,
			const cl_event *list)
{
	struct xs_stream *stream = stream_for(queue, count, list);

	if (stream)
		depend(stream, XS_LATER_COMMANDS, count, list);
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
