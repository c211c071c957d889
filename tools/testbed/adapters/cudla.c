// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in cuDLA in hybrid mode.
 */
#include "cudla.h"

static void open_device(void)
{
	MUST(vaccel_open() < 1);
}

static void *stream_create(void)
{
	struct stream *s = stream_new(CUDLA_CUDA_DLA);

	MUST(vaccel_stream_create(0, &s->cuda));
	return s;
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	struct standin_job job = fold_job(&cells[cell], value, ns);

	MUST(submit(stream, job, 1, NULL));
}

static void sync_stream(void *stream)
{
	const struct stream *s = stream;

	MUST(vaccel_stream_sync(s->cuda, VACCEL_FOREVER));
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
