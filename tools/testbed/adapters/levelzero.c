// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Level Zero's immediate lists, through the real loader, on the stand-in. */
#include <stdlib.h>

#include "tools/testbed/adapters/levelzero/program.h"

/*
 * A kernel holds its arguments, so threads cannot share one. API 1.4 has no
 * wait for a list, so each command signals one of @events.
 */
struct stream {
	ze_command_list_handle_t list;
	ze_kernel_handle_t kernel;
	void **events;
	size_t used, count;
};

static void environment(const char *build, bool scheduled)
{
	use_standin(build);
}

static void *stream_create(void)
{
	struct stream *s = calloc(1, sizeof(*s));

	if (!s)
		abort();
	s->list = new_immediate(0, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
	s->kernel = new_kernel();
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

static ze_event_handle_t next_event(struct stream *s)
{
	if (s->used == s->count) {
		s->events = reallocarray(s->events, s->count + 1,
					 sizeof(*s->events));
		if (!s->events)
			abort();
		s->events[s->count++] = new_event();
	}
	return s->events[s->used++];
}

static void sync_stream(void *stream)
{
	struct stream *s = stream;

	if (s->used)
		event_sync(s->events[s->used - 1]);
	while (s->used)
		MUST(zeEventHostReset(s->events[--s->used]));
}

/* Level Zero leaves it to the program to wait. */
static void stream_destroy(void *stream)
{
	struct stream *s = stream;

	sync_stream(s);
	MUST(zeCommandListDestroy(s->list));
	while (s->count)
		event_destroy(s->events[--s->count]);
	free(s->events);
	free(s);
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	struct stream *s = stream;

	MUST(append_fold(s->list, s->kernel, cell, value, ns + 1,
			 next_event(s)));
}

static bool bad_launch(void *stream)
{
	struct stream *s = stream;

	return append_fold(s->list, s->kernel, 0, 0, 0, NULL) ==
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
					   sizeof(*cells), next_event(s), 0,
					   NULL));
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

	MUST(zeCommandListAppendBarrier(s->list, next_event(s), 1, waits));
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
