/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OPENCL_H
#define XS_OPENCL_H

/* A program may use any version, and command buffers are provisional. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_egl.h>
#include <CL/opencl.h>

#include "lib/base/lock.h"

#define XS_CALLS "lib/shim/opencl/calls.h"
#define XS_UNSUPPORTED CL_INVALID_OPERATION
#include "lib/shim/interpose/functions.h"

/* Short names for the types of parameters. */
typedef const size_t *xs_cl_sizes;
typedef void (*xs_cl_native_fn)(void *args);
typedef void (*xs_cl_free_fn)(cl_command_queue queue, cl_uint count,
			      void **pointers, void *data);
typedef void (*xs_cl_built_fn)(cl_program program, void *data);
typedef void (*xs_cl_event_fn)(cl_event event, cl_int status, void *data);

#define XS_CL_EVENTS cl_uint count, const cl_event *list, cl_event *event
#define XS_CL_QUERY cl_uint param, size_t size, void *value, size_t *size_ret

/* lookup.c */
extern bool xs_cl_per_platform[XS_NR_FUNCTIONS];
void *xs_cl_platform_real(enum xs_function function, cl_command_queue queue,
			  cl_device_id device);

static inline void *xs_cl_real_for(enum xs_function function,
				   cl_command_queue queue, cl_device_id device)
{
	if (READ_ONCE(xs_cl_per_platform[function]))
		return xs_cl_platform_real(function, queue, device);
	return xs_optional(function);
}

/* REAL() for a function that each platform may have its own of. */
#define REAL_FOR(name, queue, device) \
	((typeof(&name))xs_cl_real_for(XS_##name, queue, device))

/* Whether the runtime fills in @value, from one of the clGet*Info calls. */
#define GET(kind, object, param, value)                                \
	(REAL(clGet##kind##Info)(object, param, sizeof(typeof(value)), \
				 &(value), NULL) == CL_SUCCESS)

/* Passes a result on to a program that may not have asked for it. */
static inline void xs_cl_set_error(cl_int *error, cl_int err)
{
	if (error)
		*error = err;
}

/**
 * enum xs_cl_runtime - the sorts of runtime that need different treatment
 * @XS_CL_POCL: the only one that is known to bear gates, and calls from its
 *	callbacks. OpenCL leaves it undefined to release a buffer while a
 *	command waits for a user event, but PoCL counts the command's
 *	references. A gate is opened from the callback, since to wake a thread
 *	for each costs a restrained stream of short kernels several percent.
 * @XS_CL_USUAL: any other of OpenCL 1.1 or later. Threads are held, and the
 *	shim's callbacks make no call.
 * @XS_CL_RUSTICL: a usual one, but in 22.3 clFinish() and blocking calls wait
 *	only for commands that have not been flushed, as the shim's have. So the
 *	shim also waits for an event.
 * @XS_CL_FPGA: its clFlush() waits until every command has started, which may
 *	depend on the calling thread. Its commands start without a flush, and
 *	its events are polled, since Intel's notices their end only in a call.
 * @XS_CL_OLD: OpenCL 1.0 has no callbacks or user events, and only one thread
 *	at a time may use a queue. The submitting thread flushes.
 * @XS_CL_OCLGRIND: it has no locks, and runs commands only in a call that waits
 *	for them. The submitting thread does so at once, and the engine gets no
 *	events.
 */
enum xs_cl_runtime {
	XS_CL_POCL,
	XS_CL_USUAL,
	XS_CL_RUSTICL,
	XS_CL_FPGA,
	XS_CL_OLD,
	XS_CL_OCLGRIND,
};

/**
 * struct xs_cl_queue - the &xs_stream_desc.priv of a command queue's stream
 * @context: the queue's OpenCL context
 * @device: the queue's device
 * @type: the device's type, or CL_DEVICE_TYPE_CUSTOM if no kernel may be cut
 * @compute_units: how many compute units the device has
 * @runtime: its sort of runtime
 * @blocked: on Oclgrind: whether a command has had to wait for an event since
 *	the program last finished the queue
 * @calls: atomic: how many calls are submitting to an in-order queue, plus
 *	XS_CL_CUTTING while one of them submits pieces
 * @cutting: held for as long as XS_CL_CUTTING is set
 */
struct xs_cl_queue {
	cl_context context;
	cl_device_id device;
	cl_device_type type;
	cl_uint compute_units;
	enum xs_cl_runtime runtime;
	bool blocked;
	u32 calls;
	struct xs_mutex cutting;
};

#define XS_CL_CUTTING (1U << 31)

static inline struct xs_cl_queue *xs_cl_queue(struct xs_stream *stream)
{
	return xs_stream_desc(stream)->priv;
}

/* Whether the shim may rely on callbacks, threads and global offsets. */
static inline bool xs_cl_is_usual(const struct xs_cl_queue *q)
{
	return q->runtime == XS_CL_POCL || q->runtime == XS_CL_USUAL ||
	       q->runtime == XS_CL_RUSTICL;
}

/* backend.c */
extern const struct xs_backend xs_cl_backend;
cl_int xs_cl_set_callback(cl_event event, cl_int type, xs_cl_event_fn fn,
			  void *data);

/* command_buffer.c */
cl_command_queue xs_cl_queue_of(cl_command_buffer_khr buffer);

/* queue.c */
cl_command_queue xs_cl_adopt(cl_context context, cl_device_id device,
			     cl_command_queue queue);

/* runtime.c */
enum xs_cl_runtime xs_cl_runtime_of(cl_device_id device, cl_device_type type);

/* key.c */
void xs_cl_device_key(cl_device_id device, char *key);

#endif /* XS_OPENCL_H */
