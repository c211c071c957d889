// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Devices, contexts and memory. */
#include <pthread.h>
#include <stdio.h>

#include "core.h"

#define STACK_DEPTH 8

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static __thread struct context *stack[STACK_DEPTH];
static __thread unsigned int top;
static int nr_devices;

static struct {
	struct context *context;
	unsigned int refs;
} primaries[VACCEL_MAX_DEVICES];

int lock(void)
{
	return pthread_mutex_lock(&mutex);
}

void unlock(int *held)
{
	pthread_mutex_unlock(&mutex);
}

uint64_t this_thread(void)
{
	static __thread uint64_t id;
	static uint64_t last;

	if (!id)
		id = ++last;
	return id;
}

void *live(void *handle, int kind)
{
	if (vaccel_kind(handle, 1) == kind)
		return handle;
	fprintf(stderr, "stand-in CUDA: %p is no handle of kind %d\n", handle,
		kind);
	abort();
}

struct context *current(void)
{
	return vaccel_kind(stack[top], 1) == CONTEXT ? stack[top] : NULL;
}

int cuInit(unsigned int flags)
{
	nr_devices = vaccel_open();
	return nr_devices > 0 ? 0 : CUDA_ERROR_NO_DEVICE;
}

int cuDeviceGetPCIBusId(char *text, int size, int device)
{
	snprintf(text, size, "00000000:%02X:00.0", 0xca + device);
	return 0;
}

int cuDeviceGetUuid(unsigned char *id, int device)
{
	memset(id, device, 16);
	return 0;
}

int cuDeviceGetUuid_v2(unsigned char *id, int device)
{
	memset(id, getenv("STANDIN_MIG") ? 0xab : device, 16);
	return 0;
}

static struct context *context_new(int device)
{
	struct context *context = vaccel_alloc(sizeof(*context), CONTEXT);

	context->device = device;
	return context;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
	LOCKED;

	if (device < 0 || device >= nr_devices)
		return CUDA_ERROR_INVALID_DEVICE;
	if (!primaries[device].context)
		primaries[device].context = context_new(device);
	primaries[device].refs++;
	*context = primaries[device].context;
	return 0;
}

/* A primary context keeps its handle, and loses all else. */
int cuDevicePrimaryCtxRelease_v2(int device)
{
	LOCKED;

	if (!primaries[device].refs)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (!--primaries[device].refs)
		context_clear(primaries[device].context);
	return 0;
}

int cuDevicePrimaryCtxReset_v2(int device)
{
	LOCKED;

	if (primaries[device].context)
		context_clear(primaries[device].context);
	return 0;
}

int cuCtxCreate_v2(void **context, unsigned int flags, int device)
{
	if (device < 0 || device >= nr_devices)
		return CUDA_ERROR_INVALID_DEVICE;
	*context = context_new(device);
	return cuCtxPushCurrent_v2(*context);
}

int cuCtxDestroy_v2(void *context)
{
	LOCKED;

	context_clear(live(context, CONTEXT));
	if (top && stack[top] == context)
		top--;
	return vaccel_free(context, CONTEXT);
}

int cuCtxSetCurrent(void *context)
{
	stack[top] = context ? live(context, CONTEXT) : NULL;
	return 0;
}

int cuCtxGetCurrent(void **context)
{
	*context = stack[top];
	return 0;
}

int cuCtxPushCurrent_v2(void *context)
{
	if (top + 1 == STACK_DEPTH)
		abort();
	stack[++top] = live(context, CONTEXT);
	return 0;
}

int cuCtxPopCurrent_v2(void **context)
{
	if (!top)
		return CUDA_ERROR_INVALID_CONTEXT;
	*context = stack[top--];
	return 0;
}

int cuCtxGetDevice(int *device)
{
	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	*device = current()->device;
	return 0;
}

int cuMemAlloc_v2(void **memory, size_t size)
{
	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	*memory = vaccel_alloc(size, VACCEL_DEVICE);
	return 0;
}

/* A context has room for one page. */
int cuMemHostRegister_v2(void *memory, size_t size, unsigned int flags)
{
	LOCKED;
	int err = current() ? capture_check_unsafe() :
			      CUDA_ERROR_INVALID_CONTEXT;

	if (!err)
		current()->registered = memory;
	return err;
}

int cuMemHostGetDevicePointer_v2(void **found, void *memory, unsigned int flags)
{
	if (!current() || current()->registered != memory)
		return CUDA_ERROR_INVALID_VALUE;
	*found = memory;
	return 0;
}
