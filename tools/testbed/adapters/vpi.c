// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in VPI. Launches use two algorithms, which between them have
 * floating-point arguments and arguments on the stack.
 */
#include "runtime.h"
#include "tools/testbed/standin/vpi/vpi.h"

static uint32_t cells[RUNTIME_CELLS];

static void open_device(void)
{
	void *context;

	MUST(vpiContextGetCurrent(&context));
}

static void *stream_create(void)
{
	void *stream;

	MUST(vpiStreamCreate(0, &stream));
	return stream;
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	if (value % 2)
		MUST(vpiSubmitKLTFeatureTracker(stream, VPI_BACKEND_PVA,
						&cells[cell], 1, 2, 3, 4, 5, ns,
						value));
	else
		MUST(vpiSubmitCannyEdgeDetector(stream, VPI_BACKEND_PVA,
						&cells[cell], ns, value, 0.5F,
						1.5F, 2.5F, 3.5F, 1));
}

static bool bad_launch(void *stream)
{
	return vpiSubmitCannyEdgeDetector(stream, VPI_BACKEND_PVA, cells, 0, 0,
					  0.5F, 1.5F, 2.5F, 0,
					  1) == VPI_ERROR_INVALID_ARGUMENT;
}

static void sync_stream(void *stream)
{
	MUST(vpiStreamSync(stream));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	sync_stream(stream);
	return cells[cell];
}

static void *record(void *stream)
{
	void *event;

	MUST(vpiEventCreate(0, &event));
	MUST(vpiEventRecord(event, stream));
	return event;
}

static void wait_for(void *stream, void *event)
{
	MUST(vpiStreamWaitEvent(stream, event));
}

static void event_sync(void *event)
{
	MUST(vpiEventSync(event));
}

const struct runtime runtime = {
	.name = "vpi",
	.key = "vpi:pva",
	.open = open_device,
	.stream_create = stream_create,
	.stream_destroy = vpiStreamDestroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.bad_launch = bad_launch,
	.record = record,
	.wait = wait_for,
	.event_sync = event_sync,
	.event_destroy = vpiEventDestroy,
	.stand_in = true,
};
