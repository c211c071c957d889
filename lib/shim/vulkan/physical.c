// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Physical devices: what one offers, and its name in every runtime.
 */
#include <stdlib.h>

#include "lib/shim/common/key.h"
#include "vulkan.h"

#define MAX_DEVICES 64

bool xvk_offers(struct xvk_instance *instance, void *physical,
		const char *extension)
{
	__auto_type list = instance->real.EnumerateDeviceExtensionProperties;
	struct xvk_extension *all;
	bool found = false;
	u32 count;

	if (list(physical, NULL, &count, NULL) || !count)
		return false;
	all = calloc(count, sizeof(*all));
	if (all && list(physical, NULL, &count, all) >= XVK_SUCCESS) {
		while (count && !found)
			found = !strcmp(all[--count].name, extension);
	}
	free(all);
	return found;
}

static bool pci_address(struct xvk_instance *instance, void *physical,
			struct xvk_pci *pci)
{
	__auto_type get = instance->real.GetPhysicalDeviceProperties2KHR;
	struct xvk_properties2 all = { .head = { XVK_PROPERTIES_2, pci } };

	if (instance->api_version >= XVK_API_VERSION_1_1)
		get = instance->real.GetPhysicalDeviceProperties2;
	if (!get || !xvk_offers(instance, physical, "VK_EXT_pci_bus_info"))
		return false;

	/* A loader that emulates the call leaves this as it is. */
	*pci = (struct xvk_pci){ .head.type = XVK_PCI_BUS_INFO_PROPERTIES_EXT,
				 .bus = U32_MAX };
	get(physical, &all);
	return pci->bus != U32_MAX;
}

/* Which of the devices of that name it is. */
static unsigned int index_among_twins(struct xvk_instance *instance,
				      void *physical, const char *name)
{
	u32 count = MAX_DEVICES, index = 0;
	struct xvk_properties other;
	void *all[MAX_DEVICES];

	if (instance->real.EnumeratePhysicalDevices(instance->handle, &count,
						    all) < XVK_SUCCESS)
		return 0;
	for (u32 i = 0; i < count; i++) {
		if (all[i] == physical)
			return index;
		instance->real.GetPhysicalDeviceProperties(all[i], &other);
		index += !strcmp(other.name, name);
	}
	return 0;
}

void xvk_device_key(struct xvk_instance *instance, void *physical, char *key)
{
	struct xvk_properties is;
	struct xvk_pci pci;

	instance->real.GetPhysicalDeviceProperties(physical, &is);
	if (is.type == XVK_PHYSICAL_DEVICE_TYPE_CPU)
		strcpy(key, "cpu");
	else if (pci_address(instance, physical, &pci))
		xs_key_pci(key, (struct xs_pci){ pci.domain, pci.bus,
						 pci.device, pci.function });
	else
		xs_key_named(key, "vulkan", is.vendor, is.name,
			     index_among_twins(instance, physical, is.name));
}
