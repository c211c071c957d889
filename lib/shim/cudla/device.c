// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A device handle is a queue on its DLA, whichever GPU streams its tasks pass
 * through. Tasks may overtake each other, so each submission has an event.
 */
#include <stdio.h>

#include "cudla.h"
#include "lib/shim/common/key.h"

int cudlaCreateDevice(uint64_t number, void **device, u32 flags)
{
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.backend = flags & XS_CUDLA_STANDALONE ? &xs_cudla_standalone :
							 &xs_cudla_hybrid,
		.key = key,
		.unordered = true,
		.callers_only = true,
	};
	int err;

	if (!REAL(cudlaCreateDevice))
		return XS_CUDLA_UNSUPPORTED;
	err = REAL(cudlaCreateDevice)(number, device, flags);
	if (err)
		return err;
	snprintf(key, sizeof(key), XS_KEY_DLA, (unsigned int)number);
	desc.handle = *device;
	xs_runtime_keep();
	if (desc.backend == &xs_cudla_hybrid)
		xs_cudla_note_device(*device, number);
	xs_stream_open(&desc);
	return 0;
}

static struct xs_stream *stream_of(void *device)
{
	return xs_stream_get(&xs_cudla_hybrid, device) ?:
		       xs_stream_get(&xs_cudla_standalone, device);
}

/* The program has waited for its tasks, and will free what the events need. */
int cudlaDestroyDevice(void *device)
{
	struct xs_stream *s = stream_of(device);

	if (!REAL(cudlaDestroyDevice))
		return XS_CUDLA_UNSUPPORTED;
	xs_cudla_unnote_device(device);
	if (s) {
		xs_stream_close(xs_stream_desc(s)->backend, device);
		xs_stream_abandon(s);
		xs_stream_put(s);
	}
	return REAL(cudlaDestroyDevice)(device);
}

/* A task with no tensors only stores its fences for the next one. */
static bool has_work(const struct cudla_task *tasks, u32 count, u32 flags)
{
	return tasks && count &&
	       (tasks->inputs || tasks->outputs ||
		(flags & XS_CUDLA_SUBMIT_DIAGNOSTICS));
}

int cudlaSubmitTask(void *device, const struct cudla_task *tasks, u32 count,
		    void *stream, u32 flags)
{
	typeof(&cudlaSubmitTask) real = REAL(cudlaSubmitTask);
	struct xs_call call = { .signature = flags };
	struct xs_stream *s = NULL;
	void *event = NULL;
	bool entered;
	int err;

	if (!real)
		return XS_CUDLA_UNSUPPORTED;
	if (has_work(tasks, count, flags))
		s = xs_cudla_named(device, stream) ?: stream_of(device);
	if (s)
		call.signature += xs_hash((uintptr_t)tasks->module, 64) * count;
	entered = s && xs_enter(s, &call);
	err = real(device, tasks, count, stream, flags);
	if (entered && !err)
		event = xs_stream_desc(s)->backend == &xs_cudla_hybrid ?
				xs_cudla_event(stream) :
				xs_cudla_fence(&tasks[count - 1]);
	if (entered)
		xs_leave(s, &call, !err, event);
	xs_stream_put(s);
	return err;
}
