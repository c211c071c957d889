// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Names a CUDA device as every runtime and container would.
 */
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"

#define NAME_SIZE 256

/* The driver writes domain:bus:device.function, in either case and width. */
static bool pci_key(int device, char *key, size_t size)
{
	char text[NAME_SIZE] = "", *at = text;
	unsigned long part[4];

	if (CALL(cuDeviceGetPCIBusId, at, NAME_SIZE - 1, device))
		return false;
	for (int i = 0; i < 4; i++) {
		part[i] = strtoul(at, &at, 16);
		if (*at++ != "::."[i])
			return false;
	}
	snprintf(key, size, "pci:%04lx:%02lx:%02lx.%lx", part[0], part[1],
		 part[2], part[3]);
	return true;
}

/* The first version of the call gives the UUID of the whole GPU. */
static bool is_instance(int device, const struct xs_cu_uuid *own)
{
	char name[NAME_SIZE] = "";
	struct xs_cu_uuid whole;

	if (!CALL(cuDeviceGetUuid, &whole, device) &&
	    memcmp(&whole, own, sizeof(whole)) != 0)
		return true;
	return !CALL(cuDeviceGetName, &name[0], NAME_SIZE - 1, device) &&
	       strstr(name, " MIG ");
}

void xs_cu_device_key(int device, char *key, size_t size)
{
	struct xs_cu_uuid id;
	size_t length;

	if (!pci_key(device, key, size))
		snprintf(key, size, "cuda:%d", device);
	if (CALL(cuDeviceGetUuid_v2, &id, device) || !is_instance(device, &id))
		return;

	/* MIG instances share an address, but no engines. */
	length = strlen(key);
	snprintf(key + length, size - length, ":mig-%02x%02x%02x%02x",
		 id.bytes[0], id.bytes[1], id.bytes[2], id.bytes[3]);
}
