/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A stand-in for HIP on the virtual accelerator: AMD's header of HIP 5, and
 * the little of later ones that the tests use.
 *
 * There is one kernel, whatever function is named. Its arguments are a pointer
 * to a 32-bit cell and a value, which it folds into the cell and which is its
 * tag in the record. It takes a nanosecond for each block after the first.
 *
 * As from ROCm 6.2, asking about an event whose stream is capturing now spoils
 * that capture, in any mode, even if the event was recorded before it.
 *
 * Device N is at the PCI address 0000:CN:00.0. The use of a stream or an event
 * that has been destroyed ends the process.
 */
#ifndef STANDIN_HIP_H
#define STANDIN_HIP_H

#define __HIP_PLATFORM_AMD__

#pragma GCC visibility push(default)

#include <hip/hip_runtime_api.h>

#define HIP_PER_THREAD_FLAG 2

struct hip_launch_config {
	dim3 grid, block;
	size_t shared;
	hipStream_t stream;
	void *attributes;
	unsigned int nr_attributes;
};

hipError_t hipLaunchKernelExC(const struct hip_launch_config *config,
			      const void *f, void **args);
hipError_t hipGetProcAddress(const char *name, void **found, int version,
			     uint64_t flags, int *status);
hipError_t
hipExtModuleLaunchKernel(hipFunction_t f, uint32_t x, uint32_t y, uint32_t z,
			 uint32_t local_x, uint32_t local_y, uint32_t local_z,
			 size_t shared, hipStream_t stream, void **args,
			 void **extra, hipEvent_t start, hipEvent_t stop,
			 uint32_t
				 flags) __asm__("_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j");

/* How many calls the runtime has had, from all threads. */
unsigned long standin_calls(void);

#pragma GCC visibility pop

#endif /* STANDIN_HIP_H */
