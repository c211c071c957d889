// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The spelling of device keys.
 */
#include <stdio.h>
#include <stdlib.h>

#include "key.h"

void xs_key_pci(char *key, struct xs_pci pci)
{
	snprintf(key, XSCHED_KEY_SIZE, "pci:%04x:%02x:%02x.%x", pci.domain,
		 pci.bus, pci.device, pci.function);
}

/* Drivers write domain:bus:device.function in either case, and any width. */
bool xs_key_pci_text(char *key, char *text)
{
	u32 part[4];

	for (int i = 0; i < 4; i++) {
		part[i] = strtoul(text, &text, 16);
		if (*text++ != "::."[i])
			return false;
	}
	xs_key_pci(key, (struct xs_pci){ part[0], part[1], part[2], part[3] });
	return true;
}

/* For a device with no address: @index counts the devices with one @name. */
void xs_key_named(char *key, const char *runtime, u32 vendor, const char *name,
		  unsigned int index)
{
	snprintf(key, XSCHED_KEY_SIZE, "%s:%04x:%08x:%u", runtime, vendor,
		 (u32)(xs_hash_string(name) >> 32), index);
}
