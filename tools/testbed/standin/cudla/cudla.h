/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in libcudla.so.1, with as much of libcuda.so.1 and
 * libnvscisync.so.1 as tells when a task has ended. A CUDA stream is a stream
 * of the virtual accelerator, and a task's input is a struct standin_job.
 */
#ifndef STANDIN_CUDLA_H
#define STANDIN_CUDLA_H

#include "tools/testbed/standin/job.h"

enum {
	CUDLA_CUDA_DLA,
	CUDLA_STANDALONE
};

#define CUDLA_SHARED_SCRATCH 2
#define CUDLA_ERROR_INVALID_PARAM 1
#define CUDLA_NVSCISYNC_FENCE 1

/* A fence of NvSciSync has six words. */
union fence {
	struct {
		struct vaccel_event event;
		void *module;
	};
	uint64_t payload[6];
};

struct cudla_fence {
	union fence *fence;
	int type;
};

struct cudla_waits {
	const struct cudla_fence *fences;
	uint32_t count;
};

/* A synchronisation object is the module that it is of. */
struct cudla_signals {
	void *const *objects;
	struct cudla_fence *fences;
	uint32_t count;
};

struct cudla_task {
	void *module;
	void *const *outputs;
	uint32_t nr_outputs;
	uint32_t nr_inputs;
	const void *const *inputs;
	const struct cudla_waits *waits;
	struct cudla_signals *signals;
};

#pragma GCC visibility push(default)

int cudlaCreateDevice(uint64_t number, void **device, uint32_t mode);
int cudlaDestroyDevice(void *device);
int cudlaGetLastError(void *device);
int cudlaSubmitTask(void *device, const struct cudla_task *tasks,
		    uint32_t count, void *stream, uint32_t flags);

int cuEventCreate(void **event, unsigned int flags);
int cuEventRecord(void *event, void *stream);
int cuEventQuery(void *event);
int cuStreamSynchronize(void *stream);
int cuStreamDestroy_v2(void *stream);
int cuDeviceGetPCIBusId(char *address, int size, int device);
int cuEventDestroy_v2(void *event);
int cuThreadExchangeStreamCaptureMode(int *mode);

int NvSciSyncCpuWaitContextAlloc(void *module, void **context);
int NvSciSyncFenceDup(const union fence *from, union fence *to);
int NvSciSyncFenceWait(const union fence *fence, void *context, int64_t us);
void NvSciSyncFenceClear(union fence *fence);

#pragma GCC visibility pop

#endif /* STANDIN_CUDLA_H */
