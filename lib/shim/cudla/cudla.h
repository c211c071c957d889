/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The cuDLA shim, and what it uses of CUDA and NvSciSync. Handles are void
 * pointers, and a status is an int.
 */
#ifndef XS_CUDLA_H
#define XS_CUDLA_H

#include "lib/shim/interpose.h"

#define CUDLA_STANDALONE 1
#define CUDLA_ERROR_UNSUPPORTED 13
#define CUDLA_SUBMIT_DIAGNOSTICS 4
#define CUDLA_FENCE_AT_END 1
#define CU_ERROR_NOT_READY 600
#define CU_EVENT_DISABLE_TIMING 2
#define CU_CAPTURE_RELAXED 2
#define NVSCI_ERROR_NOT_IMPLEMENTED 0x11
#define NVSCI_ERROR_TIMEOUT 0x200

struct nvsci_fence {
	u64 payload[6];
};

struct cudla_fence {
	struct nvsci_fence *fence;
	int type;
};

struct cudla_signals {
	void *objects;
	struct cudla_fence *fences;
	u32 count;
};

struct cudla_task {
	void *module;
	void *outputs;
	u32 nr_outputs;
	u32 nr_inputs;
	void *inputs;
	void *waits;
	struct cudla_signals *signals;
};

XS_EXPORT int cudlaCreateDevice(u64 number, void **device, u32 mode);
XS_EXPORT int cudlaDestroyDevice(void *device);
XS_EXPORT int cudlaSubmitTask(void *device, const struct cudla_task *tasks,
			      u32 count, void *stream, u32 flags);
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

#endif /* XS_CUDLA_H */
