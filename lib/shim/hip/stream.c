// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams. Each device has a null stream, and a per-thread stream for each
 * thread. An address stands for a device and for its null stream. Only the
 * thread that submits may mark a per-thread stream, since no other can name it.
 */
#include "hip.h"
#include "lib/api/xqueue/hal.h"
#include "lib/shim/common/key.h"

#define DEVICES_MAX 128

/* Atomic: whether the process has ever begun a capture. */
static bool captures;

/*
 * The thread's current device, or -1. The program's own call follows, so any
 * version of HIP ends up with the last error that it would have had.
 */
static int current_device(void)
{
	int device = -1;

	return CALL(hipGetDevice, &device) ? -1 : device;
}

/*
 * HIP has no contexts to speak of, so the shim makes one up for each device.
 * Each copy of the runtime has null streams of its own. So this is an address
 * in that copy's code, which is no handle and no other copy's.
 */
static void *context_in(char *code, unsigned int device)
{
	if (!code || device >= DEVICES_MAX)
		return NULL;
	return code - (uintptr_t)code % DEVICES_MAX + device;
}

void *xs_hip_context_of(int device)
{
	return context_in(xs_optional(XS_hipGetDevice), device);
}

/* For each command on a default stream, so it asks for the function once. */
static inline void *current_context(void)
{
	int (*get_device)(int *device) = xs_optional(XS_hipGetDevice);
	int device;

	if (!get_device || get_device(&device))
		return NULL;
	return context_in((char *)get_device, device);
}

int xs_hip_device_of(const void *context)
{
	return (uintptr_t)context % DEVICES_MAX;
}

static bool is_null(void *stream)
{
	return !stream || stream == XS_HIP_STREAM_LEGACY;
}

static bool is_default(void *stream)
{
	return is_null(stream) || stream == XS_HIP_STREAM_PER_THREAD;
}

void *xs_hip_name(void *stream)
{
	void *context;

	if (!is_default(stream))
		return stream;
	context = current_context();
	return !context || is_null(stream) ? context :
					     xs_polled_thread_name(context);
}

static bool device_key(int device, char key[XSCHED_KEY_SIZE])
{
	char address[XSCHED_KEY_SIZE] = "";

	return !ASK(hipDeviceGetPCIBusId, &address[0], XSCHED_KEY_SIZE - 1,
		    device) &&
	       xs_key_pci_text(key, address);
}

static enum xs_polled_order order_of(void *stream)
{
	unsigned int flags = 0;

	if (is_null(stream))
		return XS_ORDER_NULL;
	if (!is_default(stream))
		ASK(hipStreamGetFlags, stream, &flags);
	return flags & XS_HIP_STREAM_NON_BLOCKING ? XS_ORDER_NONE :
						    XS_ORDER_BLOCKING;
}

struct xs_stream *xs_hip_open(void *stream, void *name)
{
	struct xs_polled h = { .stream = stream };
	char key[XSCHED_KEY_SIZE] = "";
	struct xs_stream_desc desc = {
		.handle = name,
		.priv = &h,
		.key = key,
		.callers_only = stream == XS_HIP_STREAM_PER_THREAD,
	};

	if (stream == XS_HIP_STREAM_PER_THREAD)
		h.thread = xs_polled_self();
	if (is_default(stream)) {
		h.device = current_device();
	} else {
		/* It need not be the current one. A bad stream has none. */
		h.device = ASK(hipGetStreamDeviceId, stream);
		desc.bind = xs_optional(XS_xpusched_stream_binding);
	}
	h.context = xs_hip_context_of(h.device);
	if (!h.context || !device_key(h.device, key))
		return NULL;
	h.order = order_of(stream);
	return xs_polled_open(&desc, sizeof(h));
}

/* What such a stream is given goes into a graph, and a mark would too. */
bool xs_hip_captured(void *stream)
{
	int status = 0;

	return READ_ONCE(captures) && !is_null(stream) &&
	       !ASK(hipStreamIsCapturing, stream, &status) && status;
}

void xs_hip_begin_capture(struct xs_polled_call *c, void *stream)
{
	WRITE_ONCE(captures, true);
	xs_polled_capture(c, stream);
}

void xs_hip_init(struct xs_polled_call *c)
{
	xs_announce();
}

void xs_hip_sync_device(struct xs_polled_call *c)
{
	xs_polled_sync_context(c, current_context());
}

void xs_hip_reset(struct xs_polled_call *c, int device)
{
	xs_hw_context_destroyed(xs_hip_context_of(device));
	xs_polled_tear_down_device(device);
}

void xs_hip_reset_current(struct xs_polled_call *c)
{
	xs_hip_reset(c, current_device());
}
