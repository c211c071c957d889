// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Physical devices: what one offers, and its name in every runtime.
 */
#include <stdio.h>
#include <stdlib.h>

#include "lib/shim/common/key.h"
#include "vulkan.h"

#define MAX_DEVICES 64
#define PCI_BUS_INFO \
	VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT

bool xvk_offers(struct xvk_instance *instance, VkPhysicalDevice physical,
		const char *extension)
{
	__auto_type list = instance->real.EnumerateDeviceExtensionProperties;
	VkExtensionProperties *all;
	bool found = false;
	u32 count;

	if (list(physical, NULL, &count, NULL) || !count)
		return false;
	all = calloc(count, sizeof(*all));
	if (all && list(physical, NULL, &count, all) >= VK_SUCCESS) {
		while (count && !found)
			found = !strcmp(all[--count].extensionName, extension);
	}
	free(all);
	return found;
}

static bool pci_address(struct xvk_instance *instance,
			VkPhysicalDevice physical,
			VkPhysicalDevicePCIBusInfoPropertiesEXT *pci)
{
	__auto_type get = instance->real.GetPhysicalDeviceProperties2KHR;
	VkPhysicalDeviceProperties2 all = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
		.pNext = pci,
	};

	if (instance->api_version >= VK_API_VERSION_1_1)
		get = instance->real.GetPhysicalDeviceProperties2;
	if (!get || !xvk_offers(instance, physical, "VK_EXT_pci_bus_info"))
		return false;

	/* A loader that emulates the call leaves this as it is. */
	*pci = (VkPhysicalDevicePCIBusInfoPropertiesEXT){
		.sType = PCI_BUS_INFO,
		.pciBus = U32_MAX,
	};
	get(physical, &all);
	return pci->pciBus != U32_MAX;
}

/* Which of the devices of that name it is. */
static unsigned int index_among_namesakes(struct xvk_instance *instance,
					  VkPhysicalDevice physical,
					  const char *name)
{
	u32 count = MAX_DEVICES, index = 0;
	VkPhysicalDeviceProperties other;
	VkPhysicalDevice all[MAX_DEVICES];

	if (instance->real.EnumeratePhysicalDevices(instance->handle, &count,
						    all) < VK_SUCCESS)
		return 0;
	for (u32 i = 0; i < count; i++) {
		if (all[i] == physical)
			return index;
		instance->real.GetPhysicalDeviceProperties(all[i], &other);
		index += !strcmp(other.deviceName, name);
	}
	return 0;
}

void xvk_device_key(struct xvk_instance *instance, VkPhysicalDevice physical,
		    char *key)
{
	VkPhysicalDeviceProperties is;
	VkPhysicalDevicePCIBusInfoPropertiesEXT pci;

	instance->real.GetPhysicalDeviceProperties(physical, &is);
	if (is.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
		snprintf(key, XSCHED_KEY_SIZE, "cpu");
	else if (pci_address(instance, physical, &pci))
		xs_key_pci(key,
			   (struct xs_pci){ pci.pciDomain, pci.pciBus,
					    pci.pciDevice, pci.pciFunction });
	else if (!xs_key_gpu(key, XS_PCI_BUS, is.vendorID,
			     is.deviceType ==
				     VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU))
		xs_key_named(key, "vulkan", is.vendorID, is.deviceName,
			     index_among_namesakes(instance, physical,
						   is.deviceName));
}
