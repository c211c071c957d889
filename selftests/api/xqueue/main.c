// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * RUNTIME [CASE]: runs one case of the XQueue API, or those that are for every
 * runtime. It prints nothing unless a check fails.
 */
#include <stdlib.h>
#include <string.h>

#include "xqueue.h"

bool shimmed, automatic;

bool runtime_is(const char *name)
{
	return !strcmp(runtime.name, name);
}

void lane_start(struct lane *lane)
{
	static unsigned int cells_used;

	CHECK(cells_used < RUNTIME_CELLS);
	*lane = (struct lane){
		.stream = runtime.stream_create(),
		.cell = cells_used++,
	};
}

void lane_name(struct lane *lane, int64_t flags)
{
	MUST(hwqueue_create(&lane->hwq, lane->stream));
	MUST(XQueueCreate(&lane->xq, lane->hwq, kPreemptLevelBlock, flags));
}

void lane_unname(struct lane *lane)
{
	MUST(XQueueDestroy(lane->xq));
	MUST(HwQueueDestroy(lane->hwq));
	lane->xq = 0;
}

/* Every launch must have run once, in order. */
void lane_end(struct lane *lane)
{
	uint32_t want = 0;

	if (lane->xq)
		lane_unname(lane);
	for (uint32_t value = 1; value <= lane->launches; value++)
		want = fold(want, value);
	MUST_EQ(runtime.read(lane->stream, lane->cell), want);
	runtime.stream_destroy(lane->stream);
}

void lane_launch(struct lane *lane)
{
	runtime.launch(lane->stream, lane->cell, ++lane->launches, 20000);
}

HwCommandHandle submit_callback(struct lane *lane, LaunchCallback launch,
				void *data)
{
	HwCommandHandle cmd;

	MUST(HwCommandCreateCallback(&cmd, launch, data));
	MUST(XQueueSubmit(lane->xq, cmd));
	return cmd;
}

static XResult launch_once(HwQueueHandle hwq, void *data)
{
	struct lane *lane = data;

	CHECK(hwq == lane->hwq);
	lane_launch(lane);
	return kXSchedSuccess;
}

HwCommandHandle submit_launch(struct lane *lane)
{
	return submit_callback(lane, launch_once, lane);
}

XQueueState state_of(const struct lane *lane)
{
	XQueueState state;

	MUST(XQueueQuery(lane->xq, &state));
	return state;
}

static int run(const struct test_case *test, const char *name)
{
	int count = 0;

	for (; test->name; test++) {
		if (name && strcmp(name, test->name) != 0)
			continue;
		test->run();
		count++;
	}
	return count;
}

int main(int argc, char **argv)
{
	shimmed = getenv("LD_PRELOAD");
	automatic = shimmed && !getenv("XSCHED_AUTO_XQUEUE");
	runtime.open();
	CHECK(run(runtime_cases, argv[1]) || run(api_cases, argv[1]) ||
	      run(both_cases, argv[1]));
	return 0;
}
