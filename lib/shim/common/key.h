/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Device keys, which every runtime must spell alike for its programs to share a
 * run queue with the others'. Each @key has room for XSCHED_KEY_SIZE bytes.
 */
#ifndef XS_KEY_H
#define XS_KEY_H

#include "lib/base/base.h"
#include "uapi/xsched.h"

#define XS_PCI_BUS "/sys/bus/pci/devices"

/* The formats of the keys that are made in several places. */
#define XS_KEY_PCI "pci:%04x:%02x:%02x.%x"
#define XS_KEY_MIG ":mig-"
#define XS_KEY_ASCEND "ascend:%u"
#define XS_KEY_DLA "dla:%u"

/* In the order of OpenCL's CL_DEVICE_PCI_BUS_INFO_KHR. */
struct xs_pci {
	u32 domain;
	u32 bus;
	u32 device;
	u32 function;
};

void xs_key_pci(char *key, struct xs_pci pci);
bool xs_key_pci_text(char *key, char *text);
bool xs_key_gpu(char *key, const char *bus, u32 vendor, bool integrated);
void xs_key_named(char *key, const char *runtime, u32 vendor, const char *name,
		  unsigned int index);

#endif /* XS_KEY_H */
