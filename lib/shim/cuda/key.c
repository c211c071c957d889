// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Names a CUDA device as every runtime and container would.
 */
#include <stdio.h>

#include "driver.h"
#include "lib/shim/common/key.h"

#define NAME_SIZE 256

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

void xs_cu_device_key(int device, char *key)
{
	char address[NAME_SIZE] = "";
	struct xs_cu_uuid id;
	size_t length;

	if (CALL(cuDeviceGetPCIBusId, &address[0], NAME_SIZE - 1, device) ||
	    !xs_key_pci_text(key, address))
		snprintf(key, XSCHED_KEY_SIZE, "cuda:%d", device);
	if (CALL(cuDeviceGetUuid_v2, &id, device) || !is_instance(device, &id))
		return;

	/* MIG instances share an address, but no engines. */
	length = strlen(key);
	snprintf(key + length, XSCHED_KEY_SIZE - length,
		 XS_KEY_MIG "%02x%02x%02x%02x", id.bytes[0], id.bytes[1],
		 id.bytes[2], id.bytes[3]);
}
