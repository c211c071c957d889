/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in libvta.so, as built with 64-bit addresses. An instruction is a
 * struct standin_job, and physical addresses are virtual ones.
 */
#ifndef STANDIN_VTA_H
#define STANDIN_VTA_H

#include "tools/testbed/standin/job.h"

#pragma GCC visibility push(default)

void *VTADeviceAlloc(void);
void VTADeviceFree(void *device);
/* Blocks. Returns 1 if it has no patience. */
int VTADeviceRun(void *device, uint64_t address, uint32_t count,
		 uint32_t patience);
/* As in TVM, the runtime calls the driver in the same library. */
void VTASynchronize(void *command, uint32_t patience);

#pragma GCC visibility pop

/* What the runtime has gathered. */
struct vta_command {
	void *device;
	struct standin_job job;
};

#endif /* STANDIN_VTA_H */
