// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Devices, handles, memory and the last error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "lib/base/tls.h"

static __thread hipError_t last_error;
static __thread int current;
static __thread hipStream_t thread_streams[VACCEL_MAX_DEVICES];
static hipStream_t null_streams[VACCEL_MAX_DEVICES];
static unsigned int epochs[VACCEL_MAX_DEVICES];

__thread unsigned int call_depth;
unsigned long call_count;

unsigned long standin_calls(void)
{
	return __atomic_load_n(&call_count, __ATOMIC_RELAXED);
}

static void destroy_thread_streams(void *unused)
{
	for (int i = 0; i < VACCEL_MAX_DEVICES; i++) {
		if (is_alive((void *)thread_streams[i], KIND_STREAM))
			vaccel_free(thread_streams[i], KIND_STREAM);
		thread_streams[i] = NULL;
	}
}

/*
 * As in HIP 5, success overwrites the last error too. A thread's first call
 * makes its C++ thread_local state, whose destructor ends the thread's streams.
 */
hipError_t done(hipError_t err)
{
	static __thread bool has_state;

	if (!has_state)
		__cxa_thread_atexit_impl(destroy_thread_streams, NULL, epochs);
	has_state = true;
	last_error = err;
	return err;
}

hipError_t hipPeekAtLastError(void)
{
	ENTRY;

	return last_error;
}

hipError_t hipGetLastError(void)
{
	ENTRY;
	hipError_t err = last_error;

	last_error = hipSuccess;
	return err;
}

void *object_new(size_t size, int kind)
{
	struct object *object = vaccel_alloc(size, kind);

	if (!object || vaccel_open() <= current)
		abort();
	*object = (struct object){ current, epochs[current] };
	return object;
}

bool is_alive(const struct object *object, int kind)
{
	return vaccel_kind(object, sizeof(*object)) == kind &&
	       object->epoch == epochs[object->device];
}

void *object_check(void *object, int kind)
{
	if (is_alive(object, kind))
		return object;
	fprintf(stderr, "# stand-in HIP: %p is no live handle\n", object);
	abort();
}

hipStream_t stream_of(hipStream_t stream)
{
	hipStream_t *slot = stream ? thread_streams : null_streams;

	if (stream && stream != hipStreamPerThread)
		return object_check(stream, KIND_STREAM);
	slot += current;
	if (!is_alive((void *)*slot, KIND_STREAM)) {
		*slot = stream_new(true);
		(*slot)->null = !stream;
	}
	return *slot;
}

/* NULL if the device's null stream has not been used. */
struct vaccel_stream *null_queue(int device)
{
	hipStream_t stream = null_streams[device];

	return stream && is_alive((void *)stream, KIND_STREAM) ? stream->queue :
								 NULL;
}

int hipGetStreamDeviceId(hipStream_t stream)
{
	ENTRY;

	return is_alive((void *)stream, KIND_STREAM) ? stream->object.device :
						       -1;
}

hipError_t hipGetDevice(int *device)
{
	ENTRY;

	if (!device)
		return done(hipErrorInvalidValue);
	*device = current;
	return done(hipSuccess);
}

hipError_t hipSetDevice(int device)
{
	ENTRY;

	if (device < 0 || device >= vaccel_open())
		return done(hipErrorInvalidDevice);
	current = device;
	return done(hipSuccess);
}

hipError_t hipDeviceGetPCIBusId(char *id, int size, int device)
{
	ENTRY;

	if (device < 0 || device >= vaccel_open())
		return done(hipErrorInvalidDevice);
	snprintf(id, size, "0000:C%X:00.0", device);
	return done(hipSuccess);
}

hipError_t hipDeviceReset(void)
{
	ENTRY;

	epochs[current]++;
	return done(hipSuccess);
}

hipError_t hipMalloc(void **memory, size_t size)
{
	ENTRY;

	*memory = vaccel_alloc(size, VACCEL_DEVICE);
	return done(*memory ? hipSuccess : hipErrorOutOfMemory);
}

hipError_t hipHostMalloc(void **memory, size_t size, unsigned int flags)
{
	ENTRY;

	*memory = vaccel_alloc(size, VACCEL_PINNED);
	return done(*memory ? hipSuccess : hipErrorOutOfMemory);
}

/* Hands out its own addresses, as a runtime that has a table of them would. */
hipError_t hipGetProcAddress(const char *name, void **found, int version,
			     uint64_t flags, int *status)
{
	ENTRY;

	*found = NULL;
	if (!strcmp(name, "hipLaunchKernel"))
		*found = flags == HIP_PER_THREAD_FLAG ? hipLaunchKernel_spt :
							hipLaunchKernel;
	if (!strcmp(name, "hipGetDevice"))
		*found = hipGetDevice;
	return done(*found ? hipSuccess : hipErrorInvalidValue);
}

int xpusched_stream_binding(void *stream, int *fd, uint64_t *cookie)
{
	return vaccel_stream_binding(stream_of(stream)->queue, fd, cookie);
}
