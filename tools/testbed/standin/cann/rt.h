/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in CANN's libruntime.so, and what its kernels are. In all these
 * headers, handles are void pointers and enumerations are ints.
 */
#ifndef STANDIN_CANN_RT_H
#define STANDIN_CANN_RT_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/*
 * The arguments of every kernel launch, whatever the function handle. For @ns,
 * it computes out[i] = in[i] * scale + other[i] + add in device memory, where a
 * NULL input counts as zeros. A model's file is an array of these.
 */
struct cann_kernel {
	uint64_t ns;
	uint64_t tag; /* in the accelerator's record; if 0, @out is */
	uint32_t *out;
	const uint32_t *in;
	const uint32_t *other;
	uint32_t count;
	uint32_t scale;
	uint32_t add;
	uint32_t fault; /* ends with ACL_ERROR_RT_AICORE_EXCEPTION */
};

/* How rtArgsEx_t and rtAicpuArgsEx_t are given here. */
struct rt_args {
	void *args;
	uint32_t size;
};

enum {
	ACL_SUCCESS = 0,
	ACL_ERROR_INVALID_PARAM = 100000,
	ACL_ERROR_REPEAT_INITIALIZE = 100002,
	ACL_ERROR_INVALID_MODEL_ID = 100011,
	ACL_ERROR_OP_NOT_FOUND = 100024,
	ACL_ERROR_RT_PARAM_INVALID = 107000,
	ACL_ERROR_RT_INVALID_DEVICEID = 107001,
	ACL_ERROR_RT_CONTEXT_NULL = 107002,
	ACL_ERROR_RT_STREAM_CONTEXT = 107003,
	ACL_ERROR_RT_STREAM_CAPTURED = 107027,
	ACL_ERROR_RT_EVENT_CAPTURED = 107028,
	ACLNN_ERR_PARAM_NULLPTR = 161001,
	ACLNN_ERR_PARAM_INVALID = 161002,
	ACL_ERROR_RT_FEATURE_NOT_SUPPORT = 207000,
	ACL_ERROR_RT_MEMORY_ALLOCATION = 207001,
	ACL_ERROR_RT_NO_DEVICE = 207004,
	ACL_ERROR_RT_NO_EVENT_RESOURCE = 207007,
	ACL_ERROR_RT_NO_STREAM_RESOURCE = 207008,
	ACLNN_ERR_RUNTIME_ERROR = 361001,
	ACL_ERROR_INTERNAL_ERROR = 500000,
	ACL_ERROR_RT_AICORE_TIMEOUT = 507014, /* also of a collective */
	ACL_ERROR_RT_AICORE_EXCEPTION = 507015,
	ACL_ERROR_RT_STREAM_SYNC_TIMEOUT = 507046,
	ACL_ERROR_RT_EVENT_SYNC_TIMEOUT = 507047,
	ACL_ERROR_RT_CAPTURE_INVALIDATED = 507903,
};

/* Such a stream takes only models, and the call waits for each. */
#define RT_STREAM_FORBIDDEN_DEFAULT 0x10

int rtStreamCreateWithFlags(void **stream, int32_t priority, uint32_t flags);
int rtKernelLaunch(const void *stub, uint32_t blocks, void *args, uint32_t size,
		   void *sm, void *stream);
int rtKernelLaunchWithFlagV2(const void *stub, uint32_t blocks,
			     struct rt_args *args, void *sm, void *stream,
			     uint32_t flags, const void *config);
int rtKernelLaunchWithHandleV2(void *handle, uint64_t tiling, uint32_t blocks,
			       struct rt_args *args, void *sm, void *stream,
			       const void *config);
int rtVectorCoreKernelLaunchWithHandle(void *handle, uint64_t tiling,
				       uint32_t blocks, struct rt_args *args,
				       void *sm, void *stream,
				       const void *config);
int rtCpuKernelLaunchWithFlag(const void *library, const void *name,
			      uint32_t blocks, const struct rt_args *args,
			      void *sm, void *stream, uint32_t flags);
int rtAicpuKernelLaunchExWithArgs(uint32_t type, const char *op,
				  uint32_t blocks, const struct rt_args *args,
				  void *sm, void *stream, uint32_t flags);
int rtFftsPlusTaskLaunch(struct cann_kernel *task, void *stream);
int rtFftsPlusTaskLaunchWithFlag(struct cann_kernel *task, void *stream,
				 uint32_t flag);
int rtsLaunchKernelWithHostArgs(void *function, uint32_t blocks, void *stream,
				void *config, void *args, uint32_t size,
				void *places, uint32_t nr_places);
int rtMemcpyAsync(void *dst, uint64_t max, const void *src, uint64_t count,
		  int kind, void *stream);
int rtMemsetAsync(void *dst, uint64_t max, uint32_t value, uint64_t count,
		  void *stream);
int rtModelExecute(void *model, void *stream, uint32_t flag);
int rtGetDevicePhyIdByIndex(uint32_t user, uint32_t *physical);

#pragma GCC visibility pop

#endif /* STANDIN_CANN_RT_H */
