/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * As much of OpenCL as the shim needs, so that it builds with no SDK. The types
 * are compatible with Khronos's, which lets a test compare the two.
 */
#ifndef XS_OPENCL_TYPES_H
#define XS_OPENCL_TYPES_H

#include <stddef.h>
#include <stdint.h>

typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint32_t cl_bool;
typedef uint64_t cl_ulong;
typedef struct _cl_command_buffer_khr *cl_command_buffer_khr;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_context *cl_context;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_event *cl_event;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_program *cl_program;
typedef struct _cl_semaphore_khr *cl_semaphore_khr;

typedef const size_t *xs_cl_sizes;
typedef void (*xs_cl_native_fn)(void *args);
typedef void (*xs_cl_event_fn)(cl_event event, cl_int status, void *data);
typedef void (*xs_cl_free_fn)(cl_command_queue queue, cl_uint count,
			      void **pointers, void *data);

#define CL_SUCCESS 0
#define CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST -14
#define CL_INVALID_OPERATION -59

#define CL_COMPLETE 0x0
#define CL_DEVICE_TYPE_CPU (1 << 1)
#define CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE (1 << 0)
#define CL_QUEUE_ON_DEVICE (1 << 2)

#define CL_DEVICE_TYPE 0x1000
#define CL_DEVICE_VENDOR_ID 0x1001
#define CL_DEVICE_NAME 0x102B
#define CL_DEVICE_VERSION 0x102F
#define CL_DEVICE_PLATFORM 0x1031
#define CL_DEVICE_PARENT_DEVICE 0x1042
#define CL_QUEUE_CONTEXT 0x1090
#define CL_QUEUE_DEVICE 0x1091
#define CL_QUEUE_REFERENCE_COUNT 0x1092
#define CL_QUEUE_PROPERTIES 0x1093
#define CL_EVENT_COMMAND_QUEUE 0x11D0
#define CL_EVENT_COMMAND_EXECUTION_STATUS 0x11D3
#define CL_DEVICE_PCI_BUS_INFO_KHR 0x410F
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFF

#endif /* XS_OPENCL_TYPES_H */
