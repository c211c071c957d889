// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Devices and contexts. */
#include <pthread.h>
#include <stddef.h>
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

/* A faulting kernel that has been launched. Once it ends, the error sticks. */
static struct vaccel_event faults[VACCEL_MAX_DEVICES];

struct quirks quirks;

__thread unsigned int call_depth;
unsigned long call_count;

unsigned long standin_calls(void)
{
	return __atomic_load_n(&call_count, __ATOMIC_RELAXED);
}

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

void expect_fault(struct stream *s)
{
	faults[s->context->device] = vaccel_event_record(s->queue);
}

int sticky_error(int device)
{
	struct vaccel_event fault = faults[device];

	if (fault.point.count && !vaccel_event_sync(fault, 0))
		return CUDA_ERROR_ILLEGAL_ADDRESS;
	return 0;
}

static void context_reset(struct context *context)
{
	context_clear(context);
	channels_close(context);
	unregister_all(context);
	faults[context->device] = (struct vaccel_event){};
}

int cuInit(unsigned int flags)
{
	ENTRY;
	LOCKED;
	const char *gates = getenv("STANDIN_GATES") ?: "";
	const char *channels = getenv("STANDIN_CHANNELS") ?: "0";

	quirks = (struct quirks){
		.no_memory_ops = getenv("STANDIN_NO_WAIT_VALUE"),
		.waits_ignored = !strcmp(gates, "ignored"),
		.waits_deaf = !strcmp(gates, "deaf"),
		.channels = strtoul(channels, NULL, 10),
	};
	if (quirks.channels > MAX_CHANNELS)
		return CUDA_ERROR_INVALID_VALUE;
	nr_devices = vaccel_open();
	if (nr_devices <= 0)
		return CUDA_ERROR_NO_DEVICE;
	channels_init(nr_devices);
	return 0;
}

int cuDriverGetVersion(int *version)
{
	ENTRY;

	*version = strtol(getenv("STANDIN_VERSION") ?: "13000", NULL, 10);
	return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
	ENTRY;

	*device = ordinal;
	return ordinal < nr_devices ? 0 : CUDA_ERROR_INVALID_DEVICE;
}

int cuDeviceGetName(char *name, int size, int device)
{
	ENTRY;

	snprintf(name, size, "Stand-in on the virtual accelerator");
	return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
	ENTRY;

	if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
		*value = 1;
	else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)
		*value = 0;
	else if (attribute == CU_DEVICE_ATTRIBUTE_MPS_ENABLED)
		*value = !!getenv("STANDIN_MPS");
	else
		return CUDA_ERROR_INVALID_VALUE;
	return 0;
}

int cuDeviceGetPCIBusId(char *text, int size, int device)
{
	ENTRY;

	snprintf(text, size, "00000000:%02X:00.0", 0xca + device);
	return 0;
}

int cuDeviceGetUuid(unsigned char *id, int device)
{
	ENTRY;

	memset(id, device, 16);
	return 0;
}

int cuDeviceGetUuid_v2(unsigned char *id, int device)
{
	ENTRY;

	memset(id, getenv("STANDIN_MIG") ? 0xab : device, 16);
	return 0;
}

static struct context *context_new(int device)
{
	struct context *context = vaccel_alloc(sizeof(*context), CONTEXT);

	context->device = device;
	channels_open(context);
	return context;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
	ENTRY;
	LOCKED;

	if (device < 0 || device >= nr_devices)
		return CUDA_ERROR_INVALID_DEVICE;
	if (!primaries[device].context)
		primaries[device].context = context_new(device);
	channels_open(primaries[device].context);
	primaries[device].refs++;
	*context = primaries[device].context;
	return 0;
}

/* A primary context keeps its handle, and loses all else. */
int cuDevicePrimaryCtxRelease_v2(int device)
{
	ENTRY;
	LOCKED;

	if (!primaries[device].refs)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (!--primaries[device].refs)
		context_reset(primaries[device].context);
	return 0;
}

int cuDevicePrimaryCtxReset(int device)
{
	ENTRY;
	LOCKED;

	if (primaries[device].context)
		context_reset(primaries[device].context);
	return 0;
}

int cuDevicePrimaryCtxReset_v2(int device)
	__attribute__((alias("cuDevicePrimaryCtxReset")));

int cuCtxCreate_v2(void **context, unsigned int flags, int device)
{
	ENTRY;
	LOCKED;

	if (device < 0 || device >= nr_devices)
		return CUDA_ERROR_INVALID_DEVICE;
	*context = context_new(device);
	return cuCtxPushCurrent_v2(*context);
}

int cuCtxDestroy_v2(void *context)
{
	ENTRY;
	LOCKED;

	context_reset(live(context, CONTEXT));
	if (top && stack[top] == context)
		top--;
	return vaccel_free(context, CONTEXT);
}

/* Its handle is not the context's, as in the driver. */
int cuGreenCtxCreate(void **green, void *resources, int device,
		     unsigned int flags)
{
	ENTRY;
	LOCKED;
	struct context *context = context_new(device);

	context->green = true;
	*green = &context->green;
	return 0;
}

int cuCtxFromGreenCtx(void **context, void *green)
{
	ENTRY;

	*context =
		live((char *)green - offsetof(struct context, green), CONTEXT);
	return 0;
}

int cuGreenCtxDestroy(void *green)
{
	ENTRY;
	void *context;

	return cuCtxFromGreenCtx(&context, green) ?: cuCtxDestroy_v2(context);
}

int cuCtxSetCurrent(void *context)
{
	ENTRY;

	stack[top] = context ? live(context, CONTEXT) : NULL;
	return 0;
}

int cuCtxGetCurrent(void **context)
{
	ENTRY;

	*context = stack[top];
	return 0;
}

int cuCtxPushCurrent_v2(void *context)
{
	ENTRY;

	if (top + 1 == STACK_DEPTH)
		abort();
	stack[++top] = live(context, CONTEXT);
	return 0;
}

int cuCtxPopCurrent_v2(void **context)
{
	ENTRY;

	if (!top)
		return CUDA_ERROR_INVALID_CONTEXT;
	*context = stack[top--];
	return 0;
}

int cuCtxGetDevice(int *device)
{
	ENTRY;

	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	*device = current()->device;
	return 0;
}
