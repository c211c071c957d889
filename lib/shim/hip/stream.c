// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams. One gets its queue with its first work, so those that idle in a
 * program's pool cost nothing and are nobody's rivals.
 *
 * Each device has a null stream, and a per-thread stream for each thread. The
 * engine knows them by the addresses of bytes that stand for them.
 */
#include <ctype.h>

#include "hip.h"
#include "uapi/xsched.h"

#define DEVICES_MAX 128
#define KEY_PREFIX "pci:"

#ifdef XS_PIN
XS_PIN(pthread_key_create, "2.2.5");
XS_PIN(pthread_setspecific, "2.2.5");
#endif

static char null_streams[DEVICES_MAX];
static __thread char thread_streams[DEVICES_MAX];
static pthread_key_t thread_key;
static bool has_thread_key;
/* Atomic: whether the process has ever begun a capture. */
static bool captures;

/* The thread's current device, or -1. */
int xs_hip_device(void)
{
	int device = -1;

	return ASK(hipGetDevice, &device) ? -1 : device;
}

void *xs_hip_owner(int device)
{
	return device >= 0 && device < DEVICES_MAX ? &null_streams[device] :
						     NULL;
}

static bool is_null(void *stream)
{
	return !stream || stream == XS_HIP_STREAM_LEGACY;
}

static bool is_default(void *stream)
{
	return is_null(stream) || stream == XS_HIP_STREAM_PER_THREAD;
}

/* The engine's name for a stream, or NULL. */
void *xs_hip_handle(void *stream)
{
	char *owner;

	if (!is_default(stream))
		return stream;
	owner = xs_hip_owner(xs_hip_device());
	if (!owner || is_null(stream))
		return owner;
	return &thread_streams[owner - null_streams];
}

static void close_handle(void *handle)
{
	struct xs_stream *s = xs_held_get(handle);

	if (s)
		xs_held_close(s);
	xs_stream_put(s);
}

static void thread_ends(void *streams)
{
	for (int i = 0; i < DEVICES_MAX; i++)
		close_handle((char *)streams + i);
}

static void create_thread_key(void)
{
	has_thread_key = !pthread_key_create(&thread_key, thread_ends);
}

static bool watch_thread(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, create_thread_key);
	return has_thread_key &&
	       !pthread_setspecific(thread_key, thread_streams);
}

static bool device_key(int device, char key[XSCHED_KEY_SIZE])
{
	char *address = stpcpy(key, KEY_PREFIX);
	int size = XSCHED_KEY_SIZE - sizeof(KEY_PREFIX);

	if (ASK(hipDeviceGetPCIBusId, address, size, device))
		return false;
	for (; *address; address++)
		*address = tolower((unsigned char)*address);
	return true;
}

static struct xs_stream *open_stream(void *stream, void *handle)
{
	struct xs_hip_stream st = { .held.ops = &xs_hip_ops, .stream = stream };
	char key[XSCHED_KEY_SIZE] = "";
	struct xs_stream_desc desc = {
		.handle = handle,
		.context = &st,
		.key = key,
		.callers_only = stream == XS_HIP_STREAM_PER_THREAD,
	};

	if (!handle || !xs_connect() || (desc.callers_only && !watch_thread()))
		return NULL;
	if (is_default(stream)) {
		st.device = xs_hip_device();
	} else {
		/* It need not be the current one. A bad stream has none. */
		st.device = ASK(hipGetStreamDeviceId, stream);
		desc.bind = xs_hip_real(XS_xpusched_stream_binding);
	}
	st.held.owner = xs_hip_owner(st.device);
	if (!st.held.owner || !device_key(st.device, key))
		return NULL;
	return xs_held_open(&desc, sizeof(st));
}

/* What such a stream is given goes into a graph, and a mark would too. */
bool xs_hip_captured(void *stream)
{
	int status = 0;

	return READ_ONCE(captures) && !is_null(stream) &&
	       !ASK(hipStreamIsCapturing, stream, &status) && status;
}

/* A reference to the stream, or NULL if its work is not to be scheduled now. */
struct xs_stream *xs_hip_stream(void *stream)
{
	void *handle;

	if (xs_hip_captured(stream))
		return NULL;
	handle = xs_hip_handle(stream);
	return xs_held_get(handle) ?: open_stream(stream, handle);
}

/* Until its next work, the stream is not marked. */
void xs_hip_may_join_capture(void *stream)
{
	struct xs_stream *s;

	if (!READ_ONCE(captures))
		return;
	s = xs_held_get(xs_hip_handle(stream));
	if (s)
		xs_stream_let_go(s);
	xs_stream_put(s);
}

static void let_go_if_null(struct xs_stream *s, void *unused)
{
	const struct xs_hip_stream *st = xs_held_of(s);

	if (is_null(st->stream))
		xs_stream_let_go(s);
}

/* A mark on a null stream would wait for the captured one, which spoils it. */
void xs_hip_begin_capture(struct xs_held_call *c, void *stream)
{
	WRITE_ONCE(captures, true);
	xs_hip_may_join_capture(stream);
	xs_streams_visit(&xs_held_backend, let_go_if_null, NULL);
}

/* The work that it has left stays scheduled. */
void xs_hip_destroy_stream(struct xs_held_call *c, void *stream)
{
	close_handle(stream);
}

void xs_hip_reset(struct xs_held_call *c, int device)
{
	xs_held_tear_down_all(xs_hip_owner(device));
}

void xs_hip_reset_current(struct xs_held_call *c)
{
	xs_hip_reset(c, xs_hip_device());
}
