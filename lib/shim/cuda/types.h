/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * As much of CUDA and NCCL as the shim needs, so that it builds with no SDK.
 * selftests/shim/cuda/headers.py compares it with the vendor's headers.
 */
#ifndef XS_CUDA_TYPES_H
#define XS_CUDA_TYPES_H

#include <stddef.h>

#define XS_CUDA_ERROR_NOT_READY 600
#define XS_CUDA_ERROR_NOT_SUPPORTED 801
#define XS_CU_STREAM_LEGACY ((void *)1)
#define XS_CU_STREAM_PER_THREAD ((void *)2)
#define XS_CU_EVENT_DISABLE_TIMING 2U
#define XS_CU_STREAM_CAPTURE_MODE_RELAXED 2
#define XS_CU_STREAM_NON_BLOCKING 1U
#define XS_CU_STREAM_MEM_OP_WAIT_VALUE_32 1U
#define XS_CU_STREAM_MEM_OP_WRITE_VALUE_32 2U
#define XS_CU_STREAM_WAIT_VALUE_GEQ 0U
#define XS_CU_MEMHOSTALLOC_DEVICEMAP 2U
#define XS_CU_MEMHOSTREGISTER_DEVICEMAP 2U
#define XS_CU_GET_PROC_ADDRESS_LEGACY_STREAM 1ULL
#define XS_CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM 2ULL
/* CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which CUDA 11 lacks. */
#define XS_MPS_ENABLED 133

#define XS_NCCL_SPLIT_NOCOLOR (-1)
#define XS_NCCL_SYSTEM_ERROR 2
#define XS_NCCL_IN_PROGRESS 7

/* How CUlaunchConfig and cudaLaunchConfig_t start. */
struct xs_cu_config {
	unsigned int grid[3];
	unsigned int block[3];
	unsigned int shared;
	void *stream;
};

/* How CUDA_LAUNCH_PARAMS starts. */
struct xs_cu_params {
	void *function;
	struct xs_cu_config config;
};

/* CUDA_MEMCPY2D. */
struct xs_cu_copy2d {
	size_t ends[14];
	size_t width;
	size_t height;
};

/* CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER. */
struct xs_cu_copy3d {
	size_t ends[22];
	size_t width;
	size_t height;
	size_t depth;
};

/* CUstreamBatchMemOpParams, for a write or a wait of 32 bits. */
struct xs_cu_mem_op {
	unsigned int operation;
	unsigned long long address;
	unsigned int value;
	unsigned int value_high;
	unsigned int flags;
	unsigned long long rest[2];
};

struct xs_cu_uuid {
	unsigned char bytes[16];
};

struct xs_nccl_id {
	char bytes[128];
};

#endif /* XS_CUDA_TYPES_H */
