// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Names an NPU as every process and container would: by the N of /dev/davinciN.
 */
#include <stdio.h>
#include <stdlib.h>

#include "ascend.h"
#include "lib/shim/common/key.h"

/* Right only outside containers, which renumber their devices. */
static int among_visible(int device)
{
	const char *list = getenv("ASCEND_RT_VISIBLE_DEVICES");

	for (int i = 0; list && i < device; i++) {
		list = strchr(list, ',');
		list = list ? list + 1 : NULL;
	}
	return list && *list ? (int)strtol(list, NULL, 10) : device;
}

/* The three calls all take the program's own device id, despite their names. */
void xs_acl_device_key(int device, char *key, size_t size)
{
	int physical = 0;

	if (CALL(aclrtGetPhyDevIdByUserDevId, device, &physical) &&
	    CALL(aclrtGetPhyDevIdByLogicDevId, device, &physical) &&
	    CALL(rtGetDevicePhyIdByIndex, device, &physical))
		physical = among_visible(device);
	snprintf(key, size, XS_KEY_ASCEND, physical);
}
