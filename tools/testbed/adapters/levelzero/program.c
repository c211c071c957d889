// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <limits.h>
#include <stdlib.h>

#include "program.h"

#define DEVICES 2

uint32_t *cells;

static ze_device_handle_t devices[DEVICES];
static ze_context_handle_t context;
static ze_module_handle_t module;

void use_standin(const char *build)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path),
		 "%s/tools/testbed/standin/levelzero/libze_standin.so", build);
	MUST(setenv("ZE_ENABLE_ALT_DRIVERS", path, 1));
}

void open_driver(void)
{
	ze_host_mem_alloc_desc_t memory = {
		.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC
	};
	ze_context_desc_t desc = { .stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC };
	ze_module_desc_t code = { .stype = ZE_STRUCTURE_TYPE_MODULE_DESC };
	uint32_t nr_drivers = 1, nr_devices = DEVICES;
	ze_driver_handle_t driver;

	MUST(zeInit(0));
	MUST(zeDriverGet(&nr_drivers, &driver));
	MUST(zeDeviceGet(driver, &nr_devices, devices));
	MUST(zeContextCreate(driver, &desc, &context));
	MUST(zeModuleCreate(context, devices[0], &code, &module, NULL));
	MUST(zeMemAllocHost(context, &memory, RUNTIME_CELLS * sizeof(*cells),
			    sizeof(*cells), (void **)&cells));
}

ze_command_queue_handle_t new_queue(int device)
{
	ze_command_queue_desc_t desc = {
		.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC
	};
	ze_command_queue_handle_t queue;

	MUST(zeCommandQueueCreate(context, devices[device], &desc, &queue));
	return queue;
}

ze_command_list_handle_t new_immediate(int device, int mode)
{
	ze_command_queue_desc_t desc = {
		.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
		.mode = mode,
	};
	ze_command_list_handle_t list;

	MUST(zeCommandListCreateImmediate(context, devices[device], &desc,
					  &list));
	return list;
}

ze_command_list_handle_t new_list(void)
{
	ze_command_list_desc_t desc = {
		.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC
	};
	ze_command_list_handle_t list;

	MUST(zeCommandListCreate(context, devices[0], &desc, &list));
	return list;
}

ze_kernel_handle_t new_kernel(void)
{
	ze_kernel_desc_t desc = {
		.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
		.pKernelName = "fold",
	};
	ze_kernel_handle_t kernel;

	MUST(zeKernelCreate(module, &desc, &kernel));
	return kernel;
}

ze_event_handle_t new_event(void)
{
	ze_event_desc_t desc = { .stype = ZE_STRUCTURE_TYPE_EVENT_DESC };
	ze_event_pool_desc_t one = {
		.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
		.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
		.count = 1,
	};
	ze_event_pool_handle_t pool;
	ze_event_handle_t event;

	MUST(zeEventPoolCreate(context, &one, 0, NULL, &pool));
	MUST(zeEventCreate(pool, &desc, &event));
	return event;
}

ze_result_t append_fold(ze_command_list_handle_t list,
			ze_kernel_handle_t kernel, unsigned int cell,
			uint32_t value, uint32_t groups,
			ze_event_handle_t signal)
{
	ze_group_count_t size = { groups, 1, 1 };
	void *address = &cells[cell];

	MUST(zeKernelSetArgumentValue(kernel, 0, sizeof(address), &address));
	MUST(zeKernelSetArgumentValue(kernel, 1, sizeof(value), &value));
	return zeCommandListAppendLaunchKernel(list, kernel, &size, signal, 0,
					       NULL);
}
