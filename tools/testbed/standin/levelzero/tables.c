// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Drivers, devices, contexts and memory, and the tables that stay empty. */
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"

#define FIRST_BUS 0xd0

static char devices[VACCEL_MAX_DEVICES];

void require(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "# stand-in Level Zero requires %s\n", what);
	abort();
}

void *handle_new(size_t size, int kind)
{
	return checked(vaccel_alloc(size, kind), kind);
}

void *checked(void *handle, int kind)
{
	REQUIRE(vaccel_kind(handle, 1) == kind);
	return handle;
}

int device_index(ze_device_handle_t device)
{
	size_t index = (char *)device - devices;

	REQUIRE(index < sizeof(devices));
	return index;
}

static ze_result_t init(ze_init_flags_t flags)
{
	return vaccel_open() > 0 ? 0 : ZE_RESULT_ERROR_UNINITIALIZED;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers)
{
	*count = 1;
	if (drivers)
		*drivers = (void *)devices;
	return 0;
}

static ze_result_t get_devices(ze_driver_handle_t driver, uint32_t *count,
			       ze_device_handle_t *found)
{
	uint32_t all = vaccel_open();

	if (!*count || *count > all)
		*count = all;
	for (uint32_t i = 0; found && i < *count; i++)
		found[i] = (void *)&devices[i];
	return 0;
}

static ze_result_t get_pci(ze_device_handle_t device,
			   ze_pci_ext_properties_t *pci)
{
	REQUIRE(pci->stype == ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
	pci->address = (ze_pci_address_ext_t){};
	pci->address.bus = FIRST_BUS + device_index(device);
	return 0;
}

static ze_result_t create_context(ze_driver_handle_t driver,
				  const ze_context_desc_t *desc,
				  ze_context_handle_t *context)
{
	*context = handle_new(1, KIND_OTHER);
	return 0;
}

static ze_result_t allocate(ze_context_handle_t context,
			    const ze_host_mem_alloc_desc_t *desc, size_t size,
			    size_t alignment, void **memory)
{
	checked(context, KIND_OTHER);
	*memory = handle_new(size, VACCEL_PINNED);
	return 0;
}

DDI_TABLE(Global, global, .pfnInit = init);
DDI_TABLE(Driver, driver, .pfnGet = get_drivers,
	  .pfnGetExtensionFunctionAddress = get_extension);
DDI_TABLE(Device, device, .pfnGet = get_devices,
	  .pfnPciGetPropertiesExt = get_pci);
DDI_TABLE(Context, context, .pfnCreate = create_context);
DDI_TABLE(Mem, mem, .pfnAllocHost = allocate);

/* The loader refuses a driver that lacks any of these. */
static __attribute__((used)) ze_result_t empty(int version, void *table)
{
	return 0;
}

#define EMPTY(api, name)                                                      \
	ZE_DLLEXPORT typeof(empty) api##_##name __asm__(#api "Get" #name      \
							     "ProcAddrTable") \
		__attribute__((alias("empty")))

EMPTY(ze, DeviceExp);
EMPTY(ze, EventExp);
EMPTY(ze, FabricEdgeExp);
EMPTY(ze, FabricVertexExp);
EMPTY(ze, ImageExp);
EMPTY(ze, Image);
EMPTY(ze, KernelExp);
EMPTY(ze, ModuleBuildLog);
EMPTY(ze, PhysicalMem);
EMPTY(ze, Sampler);
EMPTY(ze, VirtualMem);
EMPTY(zes, Device);
EMPTY(zes, Diagnostics);
EMPTY(zes, Driver);
EMPTY(zes, Engine);
EMPTY(zes, FabricPort);
EMPTY(zes, Fan);
EMPTY(zes, Firmware);
EMPTY(zes, Frequency);
EMPTY(zes, Led);
EMPTY(zes, Memory);
EMPTY(zes, PerformanceFactor);
EMPTY(zes, Power);
EMPTY(zes, Psu);
EMPTY(zes, Ras);
EMPTY(zes, Scheduler);
EMPTY(zes, Standby);
EMPTY(zes, Temperature);
EMPTY(zet, CommandList);
EMPTY(zet, Context);
EMPTY(zet, Debug);
EMPTY(zet, Device);
EMPTY(zet, Kernel);
EMPTY(zet, MetricGroupExp);
EMPTY(zet, MetricGroup);
EMPTY(zet, Metric);
EMPTY(zet, MetricQueryPool);
EMPTY(zet, MetricQuery);
EMPTY(zet, MetricStreamer);
EMPTY(zet, Module);
EMPTY(zet, TracerExp);
