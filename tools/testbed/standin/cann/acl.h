/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in CANN's ACL. libascendcl.so brings in libacl_rt.so, libacl_mdl.so
 * and libacl_op_executor.so. Time-outs are milliseconds, or -1 for none.
 */
#ifndef STANDIN_CANN_ACL_H
#define STANDIN_CANN_ACL_H

#include "tools/testbed/standin/cann/rt.h"

#pragma GCC visibility push(default)

enum {
	ACL_STREAM_FAST_LAUNCH = 0x1,
	ACL_STREAM_FAST_SYNC = 0x2,
	ACL_STREAM_PERSISTENT = 0x4,
	ACL_STREAM_HUGE = 0x8,
	ACL_STREAM_CPU_SCHEDULE = 0x10,
	ACL_STREAM_DEVICE_USE_ONLY = 0x20,
};

enum {
	ACL_EVENT_SYNC = 0x1,
	ACL_EVENT_CAPTURE_STREAM_PROGRESS = 0x2,
};

enum {
	ACL_MEMCPY_HOST_TO_HOST,
	ACL_MEMCPY_HOST_TO_DEVICE,
	ACL_MEMCPY_DEVICE_TO_HOST,
	ACL_MEMCPY_DEVICE_TO_DEVICE,
	ACL_MEMCPY_DEFAULT,
};

enum {
	ACL_STREAM_STATUS_COMPLETE,
	ACL_STREAM_STATUS_NOT_READY
};

enum {
	ACL_EVENT_STATUS_NOT_READY,
	ACL_EVENT_STATUS_COMPLETE
};

enum {
	ACL_CAPTURE_GLOBAL,
	ACL_CAPTURE_THREAD_LOCAL,
	ACL_CAPTURE_RELAXED
};

enum {
	ACL_CAPTURE_NONE,
	ACL_CAPTURE_ACTIVE,
	ACL_CAPTURE_INVALIDATED
};

enum {
	ACL_INT32 = 3
};

enum {
	ACL_FORMAT_ND = 2
};

/* libacl_rt.so */
int aclInit(const char *config);
int aclFinalize(void);
int aclrtGetDeviceCount(uint32_t *count);
int aclrtSetDevice(int32_t user);
int aclrtGetDevice(int32_t *user);
int aclrtResetDevice(int32_t user);
int aclrtResetDeviceForce(int32_t user);
int aclrtGetPhyDevIdByUserDevId(int32_t user, int32_t *physical);
int aclrtGetPhyDevIdByLogicDevId(int32_t user, int32_t *physical);
int aclrtGetLogicDevIdByUserDevId(int32_t user, int32_t *logical);
int aclrtCreateContext(void **context, int32_t user);
int aclrtDestroyContext(void *context);
int rtsCtxDestroy(void *context);
int rtDeviceResetForce(int32_t user);
int aclrtGetCurrentContext(void **context);
int aclrtSetCurrentContext(void *context);
int aclrtCtxGetCurrentDefaultStream(void **stream);

int aclrtCreateStream(void **stream);
int aclrtCreateStreamWithConfig(void **stream, uint32_t priority,
				uint32_t flags);
int aclrtDestroyStream(void *stream);
int aclrtDestroyStreamForce(void *stream);
int aclrtStreamQuery(void *stream, int *status);
int aclrtSynchronizeStream(void *stream);
int aclrtSynchronizeStreamWithTimeout(void *stream, int32_t timeout);
int aclrtSynchronizeDevice(void);
int aclrtSynchronizeDeviceWithTimeout(int32_t timeout);
int aclrtLaunchHostFunc(void *stream, void (*fn)(void *arg), void *arg);

int aclrtCreateEvent(void **event);
int aclrtCreateEventWithFlag(void **event, uint32_t flags);
int aclrtCreateEventExWithFlag(void **event, uint32_t flags);
int aclrtDestroyEvent(void *event);
int aclrtRecordEvent(void *event, void *stream);
int aclrtResetEvent(void *event, void *stream);
int aclrtStreamWaitEvent(void *stream, void *event);
int aclrtQueryEventStatus(void *event, int *status);
int aclrtSynchronizeEvent(void *event);
int aclrtSynchronizeEventWithTimeout(void *event, int32_t timeout);

/*
 * With STANDIN_STOP_ON_FAILURE, a fault fails every later wait and every query
 * of an event in its context. Only the first thread to meet it gets the text.
 */
#define CANN_FAULT_TEXT "a kernel has faulted"
const char *aclGetRecentErrMsg(void);

/* The error manager: ReportInnerErrMsg(), and what GEGetErrorMsg() returns. */
#define CANN_MESSAGE_MAX 1024
__attribute__((__format__(__printf__, 5, 6))) int
cann_report(const char *file, const char *function, uint32_t line,
	    const char *code, const char *format,
	    ...) __asm__("_ZN13error_message17ReportInnerErrMsgEPKcS1_jS1_S1_z");
const char *cann_take_messages(void);

/* The Nth wait ends with the Nth record, which may be submitted after it. */
int aclrtCreateNotify(void **notify, uint64_t flags);
int aclrtDestroyNotify(void *notify);
int aclrtNotifyBatchReset(void **notifies, size_t count);
int aclrtRecordNotify(void *notify, void *stream);
int aclrtWaitAndResetNotify(void *notify, void *stream, uint32_t timeout);
/* On 64 bits of device memory. Values are below 2^31, and @flag is 0: >=. */
int aclrtValueWait(void *word, uint64_t value, uint32_t flag, void *stream);
int aclrtValueWrite(void *word, uint64_t value, uint32_t flag, void *stream);

/* A copy or a fill takes 1 us, and 1 ns for every 16 bytes. */
int aclrtMalloc(void **block, size_t size, int policy);
int aclrtFree(void *block);
int aclrtMallocHost(void **block, size_t size);
int aclrtMemcpy(void *dst, size_t max, const void *src, size_t count, int kind);
int aclrtMemcpyAsync(void *dst, size_t max, const void *src, size_t count,
		     int kind, void *stream);
int aclrtMemcpyAsyncWithCondition(void *dst, size_t max, const void *src,
				  size_t count, int kind, void *stream);
int aclrtMemcpy2dAsync(void *dst, size_t dst_pitch, const void *src,
		       size_t src_pitch, size_t width, size_t height, int kind,
		       void *stream);
int aclrtMemsetAsync(void *dst, size_t max, int32_t value, size_t count,
		     void *stream);

struct acl_location {
	int type;
	int32_t id;
};

int aclrtMemManagedPrefetchAsync(const void *start, size_t size,
				 struct acl_location to, uint32_t flags,
				 void *stream);
int aclrtMemManagedPrefetchBatchAsync(const void **starts, size_t *sizes,
				      size_t count, struct acl_location *to,
				      size_t *firsts, size_t nr_locations,
				      uint64_t flags, void *stream);

/* @args is a struct cann_kernel. */
int aclrtLaunchKernel(void *function, uint32_t blocks, const void *args,
		      size_t size, void *stream);
int aclrtLaunchKernelV2(void *function, uint32_t blocks, const void *args,
			size_t size, void *config, void *stream);
int aclrtLaunchKernelWithHostArgs(void *function, uint32_t blocks, void *stream,
				  void *config, void *args, size_t size,
				  void *places, size_t nr_places);

/* A graph is captured, or built on the persistent streams bound to it. */
int aclmdlRICaptureBegin(void *stream, int mode);
int aclmdlRICaptureGetInfo(void *stream, int *status, void **model);
int aclmdlRICaptureEnd(void *stream, void **model);
int aclmdlRIBuildBegin(void **model, uint32_t flag);
int aclmdlRIBindStream(void *model, void *stream, uint32_t flag);
int aclmdlRIBuildEnd(void *model, void *reserved);
int aclmdlRIExecuteAsync(void *model, void *stream);
int aclmdlRIExecute(void *model, int32_t timeout);
int aclmdlRIDestroy(void *model);

void *aclCreateDataBuffer(void *data, size_t size);
int aclDestroyDataBuffer(const void *buffer);

/*
 * libacl_mdl.so. A model is an array of struct cann_kernel, whose NULL @in and
 * @out stand for the first buffers of the input and the output.
 */
int aclmdlLoadFromMem(const void *model, size_t size, uint32_t *id);
int aclmdlUnload(uint32_t id);
void *aclmdlCreateDataset(void);
int aclmdlAddDatasetBuffer(void *dataset, void *buffer);
int aclmdlExecute(uint32_t id, const void *in, void *out);
int aclmdlExecuteAsync(uint32_t id, const void *in, void *out, void *stream);
int aclmdlExecuteV2(uint32_t id, const void *in, void *out, void *stream,
		    const void *config);
int aclmdlExecuteAsyncV2(uint32_t id, const void *in, void *out, void *stream,
			 const void *config);

/*
 * libacl_op_executor.so. An operator of any type takes 1 ns for each element of
 * its first output's description. On the 32-bit words of that output's buffer
 * it computes in[0] * "scale" + in[1] + "add"; those attributes default to 1
 * and 0, inputs are optional, and a "fault" attribute makes it fail.
 */
void *aclCreateTensorDesc(int type, int nr_dims, const int64_t *dims,
			  int format);
void aclDestroyTensorDesc(const void *desc);
void *aclopCreateAttr(void);
int aclopSetAttrInt(void *attr, const char *name, int64_t value);
void aclopDestroyAttr(const void *attr);
int aclopExecuteV2(const char *type, int nr_in, void *in_desc[], void *in[],
		   int nr_out, void *out_desc[], void *out[], void *attr,
		   void *stream);

/* libacl_op_compiler.so. The V2 form returns when the operator has run. */
int aclopCompileAndExecute(const char *type, int nr_in, void *in_desc[],
			   void *in[], int nr_out, void *out_desc[],
			   void *out[], void *attr, int engine, int flag,
			   const char *path, void *stream);
int aclopCompileAndExecuteV2(const char *type, int nr_in, void *in_desc[],
			     void *in[], int nr_out, void *out_desc[],
			     void *out[], void *attr, int engine, int flag,
			     const char *path, void *stream);

#pragma GCC visibility pop

#endif /* STANDIN_CANN_ACL_H */
