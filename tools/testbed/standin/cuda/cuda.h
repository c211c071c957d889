/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A stand-in for the CUDA driver, NCCL and CoreX's runtime, on the virtual
 * accelerator. It keeps CUDA's rules for contexts, default streams and capture.
 * What would be undefined on a GPU, such as using a dead handle, aborts.
 *
 * These variables choose other devices and drivers:
 *
 *	STANDIN_MIG		every device is a MIG instance
 *	STANDIN_MPS		every device says that MPS shares it
 *	STANDIN_VERSION=N	the driver is that of CUDA N, not of 13000
 *	STANDIN_NO_WAIT_VALUE	memory operations are refused
 *	STANDIN_GATES=ignored	a wait for a value never waits
 *	STANDIN_GATES=deaf	it looks at its word only every 15 s
 *	STANDIN_CHANNELS=N	a context's streams share N hardware channels,
 *				so that a wait stops its channel-mates
 *	STANDIN_LAZY_CONNECT	a communicator's first collective waits for a
 *				fill and a copy, made by a thread of NCCL's
 */
#ifndef STANDIN_CUDA_H
#define STANDIN_CUDA_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

enum {
	CUDA_ERROR_INVALID_VALUE = 1,
	CUDA_ERROR_NO_DEVICE = 100,
	CUDA_ERROR_INVALID_DEVICE = 101,
	CUDA_ERROR_INVALID_CONTEXT = 201,
	CUDA_ERROR_JIT_COMPILATION_DISABLED = 223,
	CUDA_ERROR_FILE_NOT_FOUND = 301,
	CUDA_ERROR_INVALID_HANDLE = 400,
	CUDA_ERROR_ILLEGAL_STATE = 401,
	CUDA_ERROR_NOT_FOUND = 500,
	CUDA_ERROR_NOT_READY = 600,
	CUDA_ERROR_ILLEGAL_ADDRESS = 700,
	CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED = 712,
	CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED = 713,
	CUDA_ERROR_NOT_SUPPORTED = 801,
	CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900,
	CUDA_ERROR_STREAM_CAPTURE_INVALIDATED = 901,
	CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906,
	CUDA_ERROR_CAPTURED_EVENT = 907,
};

enum {
	CU_STREAM_CAPTURE_MODE_GLOBAL,
	CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
	CU_STREAM_CAPTURE_MODE_RELAXED,
};

enum {
	CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
	CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
	CU_DEVICE_ATTRIBUTE_MPS_ENABLED = 133,
};

#define CU_STREAM_LEGACY ((void *)1)
#define CU_STREAM_PER_THREAD ((void *)2)
#define CU_STREAM_NON_BLOCKING 1
#define CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM 2

/*
 * Every kernel takes (uint32_t *cell, uint32_t value, uint32_t ns), and runs
 * for @ns whatever its grid. STANDIN_KERNEL() gives any number of functions
 * that fold. STANDIN_SPIN runs until the cell has reached the value, which
 * STANDIN_SET or the host stores. STANDIN_FAULT leaves a sticky error.
 */
#define STANDIN_FOLD ((void *)0xf01d)
#define STANDIN_KERNEL(n) ((void *)(0xf01d + ((uintptr_t)(n) << 16)))
#define STANDIN_SPIN ((void *)0x5b10)
#define STANDIN_SET ((void *)0x5e70)
#define STANDIN_FAULT ((void *)0xbad0)

/*
 * These take only (uint32_t *words). They count up in the second word until the
 * first is set. The latter then folds every count into a third.
 */
#define STANDIN_COUNT ((void *)0xc0c0)
#define STANDIN_COUNT_AND_SUM ((void *)0xc0c1)

enum {
	CU_STREAM_MEM_OP_WAIT_VALUE_32 = 1,
	CU_STREAM_MEM_OP_WRITE_VALUE_32 = 2,
};

/* CUstreamBatchMemOpParams. Only @flags of 0 are supported. */
struct cu_mem_op {
	unsigned int operation;
	void *address;
	union {
		uint32_t value;
		uint64_t value64;
	};
	unsigned int flags;
	uint64_t reserved[2];
};

struct cu_dim3 {
	unsigned int x, y, z;
};

struct cu_launch_config {
	struct cu_dim3 grid, block;
	unsigned int shared;
	void *stream;
	void *attributes;
	unsigned int nr_attributes;
};

struct nccl_id {
	char bytes[128];
};

int cuInit(unsigned int flags);
int cuGetProcAddress(const char *name, void **found, int version,
		     uint64_t flags);
int cuGetProcAddress_v2(const char *name, void **found, int version,
			uint64_t flags, int *status);
int cuDriverGetVersion(int *version);
int cuDeviceGet(int *device, int ordinal);
int cuDeviceGetName(char *name, int size, int device);
int cuDeviceGetAttribute(int *value, int attribute, int device);
int cuDeviceGetPCIBusId(char *text, int size, int device);
int cuDeviceGetUuid(unsigned char *id, int device);
int cuDeviceGetUuid_v2(unsigned char *id, int device);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxRelease_v2(int device);
int cuDevicePrimaryCtxReset(int device);
int cuDevicePrimaryCtxReset_v2(int device);
int cuCtxCreate_v2(void **context, unsigned int flags, int device);
int cuCtxDestroy_v2(void *context);
/* A green context has the whole device here, so @resources is not looked at. */
int cuGreenCtxCreate(void **green, void *resources, int device,
		     unsigned int flags);
int cuGreenCtxDestroy(void *green);
int cuCtxFromGreenCtx(void **context, void *green);
int cuStreamGetGreenCtx(void *stream, void **green);
int cuCtxSetCurrent(void *context);
int cuCtxGetCurrent(void **context);
int cuCtxPushCurrent_v2(void *context);
int cuCtxPopCurrent_v2(void **context);
int cuCtxGetDevice(int *device);
int cuCtxSynchronize(void);
int cuMemAlloc_v2(void **memory, size_t size);
/* Holds the driver's lock while it waits for all the context's work. */
int cuMemFree_v2(void *memory);
int cuMemHostAlloc(void **memory, size_t size, unsigned int flags);
int cuMemHostUnregister(void *memory);
int cuMemHostRegister_v2(void *memory, size_t size, unsigned int flags);
int cuMemHostGetDevicePointer_v2(void **found, void *memory,
				 unsigned int flags);
int cuModuleLoad(void **module, const char *path);
int cuModuleLoadData(void **module, const void *image);
int cuModuleGetFunction(void **function, void *module, const char *name);

int cuStreamCreate(void **stream, unsigned int flags);
int cuStreamDestroy_v2(void *stream);
int cuStreamGetCtx(void *stream, void **context);
int cuStreamGetFlags(void *stream, unsigned int *flags);
int cuStreamQuery(void *stream);
int cuStreamSynchronize(void *stream);
int cuStreamWaitEvent(void *stream, void *handle, unsigned int flags);
int cuStreamWaitValue32_v2(void *stream, void *word, uint32_t value,
			   unsigned int flags);
int cuStreamWriteValue32_v2(void *stream, void *word, uint32_t value,
			    unsigned int flags);
int cuStreamBatchMemOp_v2(void *stream, unsigned int count,
			  const struct cu_mem_op *ops, unsigned int flags);
int cuLaunchHostFunc(void *stream, void (*fn)(void *arg), void *arg);
int cuEventCreate(void **made, unsigned int flags);
int cuEventDestroy_v2(void *handle);
int cuEventRecord(void *handle, void *stream);
int cuEventQuery(void *event);
int cuEventSynchronize(void *event);

int cuThreadExchangeStreamCaptureMode(int *mode);
int cuStreamBeginCapture_v2(void *stream, int mode);
int cuStreamEndCapture(void *stream, void **graph);
int cuStreamIsCapturing(void *stream, int *status);
int cuStreamGetCaptureInfo(void *stream, int *status, uint64_t *id);
int cuGraphInstantiateWithFlags(void **made, void *graph, uint64_t flags);
int cuGraphLaunch(void *graph, void *stream);

int cuLaunchKernel(void *function, unsigned int gx, unsigned int gy,
		   unsigned int gz, unsigned int bx, unsigned int by,
		   unsigned int bz, unsigned int shared, void *stream,
		   void **params, void **extra);
int cuLaunchKernel_ptsz(void *function, unsigned int gx, unsigned int gy,
			unsigned int gz, unsigned int bx, unsigned int by,
			unsigned int bz, unsigned int shared, void *stream,
			void **params, void **extra);
int cuLaunchKernelEx(const struct cu_launch_config *config, void *function,
		     void **params, void **extra);
int cuMemcpy(void *to, const void *from, size_t size);
int cuMemcpyAsync(void *to, const void *from, size_t size, void *stream);
int cuMemcpyBatchAsync(void **to, void **from, size_t *sizes, size_t count,
		       void *attributes, size_t *places, size_t nr_attributes,
		       size_t *failed, void *stream);
int cuMemcpyBatchAsync_v2(void **to, void **from, size_t *sizes, size_t count,
			  void *attributes, size_t *places,
			  size_t nr_attributes, void *stream);
int cuMemsetD8Async(void *to, unsigned char value, size_t size, void *stream);

/* Of CoreX's runtime. Nothing that it does can be interposed in the driver. */
int cudaLaunchKernel(void *function, struct cu_dim3 grid, struct cu_dim3 block,
		     void **params, size_t shared, void *stream);
int cudaMemcpyAsync(void *to, const void *from, size_t size, int kind,
		    void *stream);
int cudaStreamSynchronize(void *stream);
int cudaStreamDestroy(void *stream);
int cudaDeviceReset(void);
int cudaStreamWaitEvent(void *stream, void *event, unsigned int flags);
int cudaStreamBeginCapture(void *stream, int mode);
int cudaEventRecord(void *event, void *stream);
int cudaGraphLaunch(void *graph, void *stream);

/* All data is of 32-bit integers, and is summed. A split has one colour. */
int ncclCommInitRank(void **comm, int size, struct nccl_id id, int rank);
int ncclCommInitAll(void **comms, int count, const int *devices);
int ncclCommSplit(void *comm, int color, int key, void **made, void *config);
int ncclCommDestroy(void *handle);
int ncclCommCount(void *comm, int *size);
int ncclCommUserRank(void *comm, int *rank);
int ncclSignal(int peer, int index, int context, unsigned int flags,
	       void *handle, void *stream);
int ncclWaitSignal(int count, void *signals, void *handle, void *stream);
int ncclGroupStart(void);
int ncclGroupEnd(void);
int ncclAllReduce(const void *send, void *recv, size_t count, int type, int op,
		  void *handle, void *stream);
int ncclSend(const void *data, size_t count, int type, int peer, void *handle,
	     void *stream);
int ncclRecv(void *data, size_t count, int type, int peer, void *handle,
	     void *stream);

/* A function of the driver, by a way that no shim sees. */
void *standin_entry(const char *name);
/* For tests: how many calls the driver has had, from all threads. */
unsigned long standin_calls(void);

#pragma GCC visibility pop

#endif /* STANDIN_CUDA_H */
