/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_VTA_H
#define XS_VTA_H

#include "lib/shim/interpose/interpose.h"

#define VTA_FAILED 1

/* @address has 32 or 64 bits by platform, and takes one register either way. */
XS_EXPORT int VTADeviceRun(void *device, u64 address, u32 count, u32 patience);

#endif /* XS_VTA_H */
