// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An adapter for Level Zero's command queues. The conformance suite's has
 * immediate lists, which this loader has no way to wait for.
 */
#include <stdlib.h>

#include "lib/include/xsched/levelzero/hal.h"
#include "tools/testbed/adapters/levelzero/program.h"
#include "xqueue.h"

XResult hwqueue_create(HwQueueHandle *hwq, void *stream)
{
	ze_driver_handle_t driver;
	ze_device_handle_t device;
	uint32_t one = 1;

	MUST(zeDriverGet(&one, &driver));
	MUST(zeDeviceGet(driver, &one, &device));
	return BY_NAME(ZeQueueCreate)(hwq, device, stream);
}

static void *stream_create(void)
{
	return new_queue(0);
}

static void sync_stream(void *stream)
{
	MUST(zeCommandQueueSynchronize(stream, UINT64_MAX));
}

static void stream_destroy(void *stream)
{
	MUST(zeCommandQueueDestroy(stream));
}

/* The list and its kernel must outlast the work, and so are never freed. */
static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	ze_command_list_handle_t list = new_list();

	MUST(append_fold(list, new_kernel(), cell, value, ns, NULL));
	MUST(zeCommandListClose(list));
	MUST(zeCommandQueueExecuteCommandLists(stream, 1, &list, NULL));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	sync_stream(stream);
	return cells[cell];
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
};
