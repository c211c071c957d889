// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams. Only the thread that submits may mark a per-thread stream, since no
 * other can name it.
 */
#include "driver.h"
#include "uapi/xsched.h"

static bool is_default(const void *stream)
{
	return stream == XS_CU_STREAM_LEGACY ||
	       stream == XS_CU_STREAM_PER_THREAD;
}

/* A legacy stream goes by its context. */
void *xs_cu_name(void *stream)
{
	void *context = NULL;

	if (!is_default(stream))
		return stream;
	if (CALL(cuCtxGetCurrent, &context) || !context)
		return NULL;
	return stream == XS_CU_STREAM_LEGACY ? context :
					       xs_polled_thread_name(context);
}

/* NULL for a bad stream. If the driver cannot tell, it is the current one. */
void *xs_cu_context_of(void *stream)
{
	void *context = NULL, *green = NULL;
	int err = CALL(cuStreamGetCtx, stream, &context);

	if (err == XS_CUDA_ERROR_NOT_SUPPORTED &&
	    !CALL(cuStreamGetGreenCtx, stream, &green) && green)
		return xs_cu_context_of_green(green);
	if (err == XS_CUDA_ERROR_NOT_SUPPORTED)
		err = CALL(cuCtxGetCurrent, &context);
	return err ? NULL : context;
}

static enum xs_polled_order order_of(void *stream)
{
	unsigned int flags = 0;

	if (stream == XS_CU_STREAM_LEGACY)
		return XS_ORDER_NULL;
	if (!is_default(stream))
		CALL(cuStreamGetFlags, stream, &flags);
	return flags & XS_CU_STREAM_NON_BLOCKING ? XS_ORDER_NONE :
						   XS_ORDER_BLOCKING;
}

static bool identify(struct xs_polled *h, char *key)
{
	struct xs_borrowed saved;
	int err;

	h->context = xs_cu_context_of(h->stream);
	if (!h->context || !xs_polled_borrow(h->context, XS_FOR_EVENTS, &saved))
		return false;
	h->order = order_of(h->stream);
	err = CALL(cuCtxGetDevice, &h->device);
	if (!err)
		xs_cu_device_key(h->device, key);
	xs_polled_give_back(&saved);
	return !err;
}

struct xs_stream *xs_cu_open(void *stream, void *name)
{
	struct xs_cu_stream st = { .polled.stream = stream };
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.handle = name,
		.priv = &st,
		.key = key,
		.callers_only = stream == XS_CU_STREAM_PER_THREAD,
		.timesliced = !xs_cu_is_corex,
	};

	if (!identify(&st.polled, key))
		return NULL;
	if (stream == XS_CU_STREAM_PER_THREAD)
		st.polled.thread = xs_polled_self();
	if (!is_default(stream))
		desc.bind = xs_optional(XS_xpusched_stream_binding);
	desc.pause_id = xs_cu_pause_id(&st.polled);
	return xs_polled_open(&desc, sizeof(st));
}
