// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Names an OpenCL device as every runtime and container would.
 */
#include <stdio.h>

#include "lib/shim/common/key.h"
#include "opencl.h"

/* The headers have only part of cl_nv_device_attribute_query. */
#define CL_DEVICE_PCI_BUS_ID_NV 0x4008
#define CL_DEVICE_PCI_SLOT_ID_NV 0x4009
#define CL_DEVICE_PCI_DOMAIN_ID_NV 0x400A

/* Of cl_amd_device_attribute_query, only some headers have the topology. */
#define AMD_TOPOLOGY_PCIE 1

#define VENDOR_NVIDIA 0x10de
#define VENDOR_AMD 0x1002

#define MAX_DEVICES 64

static bool nvidia_address(cl_device_id device, struct xs_pci *pci)
{
	cl_uint slot;

	if (!GET(Device, device, CL_DEVICE_PCI_BUS_ID_NV, pci->bus) ||
	    !GET(Device, device, CL_DEVICE_PCI_SLOT_ID_NV, slot))
		return false;
	if (!GET(Device, device, CL_DEVICE_PCI_DOMAIN_ID_NV, pci->domain))
		pci->domain = 0;
	pci->device = slot >> 3;
	pci->function = slot & 7;
	return true;
}

static bool amd_address(cl_device_id device, struct xs_pci *pci)
{
	struct {
		cl_uint type;
		u8 unused[17];
		u8 bus;
		u8 device;
		u8 function;
	} topology;

	if (!GET(Device, device, CL_DEVICE_TOPOLOGY_AMD, topology) ||
	    topology.type != AMD_TOPOLOGY_PCIE)
		return false;
	*pci = (struct xs_pci){ 0, topology.bus, topology.device,
				topology.function };
	return true;
}

struct name {
	char text[1024];
};

static struct name name_of(cl_device_id device)
{
	struct name name = {};

	return GET(Device, device, CL_DEVICE_NAME, name.text) ? name :
								(struct name){};
}

/* Which of its platform's devices of that name it is. */
static unsigned int index_among_namesakes(cl_device_id device)
{
	cl_device_id devices[MAX_DEVICES];
	unsigned int index = 0;
	cl_platform_id platform;
	cl_uint count;

	if (!GET(Device, device, CL_DEVICE_PLATFORM, platform) ||
	    REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES,
				 devices, &count) != CL_SUCCESS)
		return 0;

	for (cl_uint i = 0; i < min_t(cl_uint, count, MAX_DEVICES); i++) {
		if (devices[i] == device)
			return index;
		index +=
			!strcmp(name_of(devices[i]).text, name_of(device).text);
	}
	return 0;
}

static bool is_integrated(cl_device_id device)
{
	cl_bool unified;

	return GET(Device, device, CL_DEVICE_HOST_UNIFIED_MEMORY, unified) &&
	       unified;
}

void xs_cl_device_key(cl_device_id device, char *key)
{
	struct xs_pci pci;
	cl_device_id parent;
	cl_uint vendor;
	cl_ulong type;

	while (GET(Device, device, CL_DEVICE_PARENT_DEVICE, parent) && parent)
		device = parent;
	if (!GET(Device, device, CL_DEVICE_VENDOR_ID, vendor))
		vendor = 0;
	if (!GET(Device, device, CL_DEVICE_TYPE, type))
		type = 0;

	if (type & CL_DEVICE_TYPE_CPU)
		snprintf(key, XSCHED_KEY_SIZE, "cpu");
	else if (GET(Device, device, CL_DEVICE_PCI_BUS_INFO_KHR, pci) ||
		 (vendor == VENDOR_NVIDIA && nvidia_address(device, &pci)) ||
		 (vendor == VENDOR_AMD && amd_address(device, &pci)))
		xs_key_pci(key, pci);
	else if (!(type & CL_DEVICE_TYPE_GPU) ||
		 !xs_key_gpu(key, XS_PCI_BUS, vendor, is_integrated(device)))
		xs_key_named(key, "opencl", vendor, name_of(device).text,
			     index_among_namesakes(device));
}
