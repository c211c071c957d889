// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in cuDLA in standalone mode. Each task overwrites the last fence.
 */
#include "cudla.h"

static char module;
static void *waiter;

static void open_device(void)
{
	MUST(NvSciSyncCpuWaitContextAlloc(&module, &waiter));
}

static void *stream_create(void)
{
	return stream_new(CUDLA_STANDALONE | CUDLA_SHARED_SCRATCH);
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	struct stream *s = stream;
	void *const objects[] = { &module };
	struct cudla_fence end = { &s->end, CUDLA_NVSCISYNC_FENCE };
	struct cudla_signals signals = { objects, &end, 1 };
	struct standin_job job = fold_job(&cells[cell], value, ns);

	MUST(submit(s, job, 1, &signals));
}

static void sync_stream(void *stream)
{
	const struct stream *s = stream;

	MUST(NvSciSyncFenceWait(&s->end, waiter, -1));
}

const struct runtime runtime = {
	.name = "cudla",
	.key = "dla:0",
	.open = open_device,
	.stream_create = stream_create,
	.stream_destroy = stream_destroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.bad_launch = bad_launch,
	.stand_in = true,
};
