/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The cuDLA shim, and what it uses of CUDA and NvSciSync. Handles are void
 * pointers, and a status is an int.
 */
#ifndef XS_CUDLA_H
#define XS_CUDLA_H

#include "lib/shim/cuda/types.h"
#include "lib/shim/interpose/interpose.h"
#include "types.h"

#define XS_CUDLA_EXPORT(name, ...) XS_EXPORT int name(__VA_ARGS__);
XS_CUDLA_CALLS(XS_CUDLA_EXPORT)
XS_EXPORT int NvSciSyncCpuWaitContextAlloc(void *module, void **context);

int cuEventCreate(void **event, unsigned int flags);
int cuEventRecord(void *event, void *stream);
int cuEventQuery(void *event);
int cuEventDestroy_v2(void *event);
int cuThreadExchangeStreamCaptureMode(int *mode);
int NvSciSyncFenceDup(const struct nvsci_fence *from, struct nvsci_fence *to);
int NvSciSyncFenceWait(const struct nvsci_fence *fence, void *context, s64 us);
void NvSciSyncFenceClear(struct nvsci_fence *fence);

/* clang-format off */
#define XS_CUDLA_WRAPPED(f) \
	f(cudlaCreateDevice) f(cudlaDestroyDevice) f(cudlaSubmitTask) \
	f(NvSciSyncCpuWaitContextAlloc)
#define XS_CUDLA_USED(f) \
	f(cuEventCreate) f(cuEventRecord) f(cuEventQuery) f(cuEventDestroy_v2) \
	f(cuThreadExchangeStreamCaptureMode) f(NvSciSyncFenceDup) \
	f(NvSciSyncFenceWait) f(NvSciSyncFenceClear)

#define XS_CUDLA_INDEX(name) XS_##name,
enum {
	XS_CUDLA_WRAPPED(XS_CUDLA_INDEX)
	XS_CUDLA_USED(XS_CUDLA_INDEX)
	XS_CUDLA_NR_FUNCTIONS
};

/* clang-format on */

extern struct xs_symbol xs_cudla_symbols[];

#define REAL(name) ((typeof(&(name)))xs_real(&xs_cudla_symbols[XS_##name]))

/* backend.c: the two return an event that ends with the tasks, or NULL. */
extern const struct xs_backend xs_cudla_hybrid, xs_cudla_standalone;

void *xs_cudla_event(void *stream);
void *xs_cudla_fence(const struct cudla_task *task);

/* hal.c */
void xs_cudla_note_device(void *device, u64 number);
void xs_cudla_unnote_device(void *device);
struct xs_stream *xs_cudla_named(void *device, void *stream);

#endif /* XS_CUDLA_H */
