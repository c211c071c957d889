// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Level Zero's immediate lists, through the real loader, on the stand-in. */
#include <stdlib.h>

#include "selftests/levelzero/program.h"

/* A kernel holds its arguments, so threads cannot share one. */
struct stream {
	ze_command_list_handle_t list;
	ze_kernel_handle_t kernel;
	ze_event_handle_t done;
};

static void environment(const char *build, bool scheduled)
{
	use_standin(build);
}

static void *stream_create(void)
{
	struct stream *s = malloc(sizeof(*s));

	if (!s)
		abort();
	s->list = new_immediate(0, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
	s->kernel = new_kernel();
	s->done = new_event();
	return s;
}

static void event_sync(void *event)
{
	MUST(zeEventHostSynchronize(event, UINT64_MAX));
}

static void event_destroy(void *event)
{
	MUST(zeEventDestroy(event));
}

static void sync_stream(void *stream)
{
	struct stream *s = stream;

	MUST(zeCommandListAppendBarrier(s->list, s->done, 0, NULL));
	event_sync(s->done);
	MUST(zeEventHostReset(s->done));
}

/* Level Zero leaves it to the program to wait. */
static void stream_destroy(void *stream)
{
	struct stream *s = stream;

	sync_stream(s);
	MUST(zeCommandListDestroy(s->list));
	event_destroy(s->done);
	free(s);
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	struct stream *s = stream;

	MUST(append_fold(s->list, s->kernel, cell, value, ns + 1));
}

static bool bad_launch(void *stream)
{
	struct stream *s = stream;

	return append_fold(s->list, s->kernel, 0, 0, 0) ==
	       ZE_RESULT_ERROR_INVALID_SIZE;
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	sync_stream(stream);
	return cells[cell];
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	struct stream *s = stream;

	MUST(zeCommandListAppendMemoryCopy(s->list, &cells[to], &cells[from],
					   sizeof(*cells), NULL, 0, NULL));
}

static void *record(void *stream)
{
	ze_event_handle_t event = new_event();
	struct stream *s = stream;

	MUST(zeCommandListAppendBarrier(s->list, event, 0, NULL));
	return event;
}

static void wait_event(void *stream, void *event)
{
	ze_event_handle_t waits[] = { event };
	struct stream *s = stream;

	MUST(zeCommandListAppendBarrier(s->list, NULL, 1, waits));
}

const struct runtime runtime = {
	.name = "levelzero",
	.key = "pci:0000:d0:00.0",
	.open = open_driver,
	.stream_create = stream_create,
	.stream_destroy = stream_destroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.environment = environment,
	.copy = copy,
	.bad_launch = bad_launch,
	.record = record,
	.wait = wait_event,
	.event_sync = event_sync,
	.event_destroy = event_destroy,
	.stand_in = true,
};
