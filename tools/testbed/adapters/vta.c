// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in VTA. A stream is a handle of the board.
 */
#include <stdlib.h>

#include "tools/testbed/standin/vta/vta.h"

static uint32_t cells[RUNTIME_CELLS];

/* Keeps away from the lock of any real board. */
static void environment(const char *build, bool scheduled)
{
	MUST(setenv("XSCHED_VTA_LOCK", P_tmpdir "/xsched-vta-stand-in", 1));
}

static void open_device(void)
{
	VTADeviceFree(VTADeviceAlloc());
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	struct vta_command command = { stream,
				       fold_job(&cells[cell], value, ns) };

	VTASynchronize(&command, 1);
}

static bool bad_launch(void *stream)
{
	return VTADeviceRun(stream, 0, 0, 0) == 1;
}

/* Every launch has waited already. */
static void sync_stream(void *stream)
{
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	return cells[cell];
}

const struct runtime runtime = {
	.name = "vta",
	.key = "vta:0",
	.open = open_device,
	.stream_create = VTADeviceAlloc,
	.stream_destroy = VTADeviceFree,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.environment = environment,
	.bad_launch = bad_launch,
	.stand_in = true,
	.one_queue = true,
};
