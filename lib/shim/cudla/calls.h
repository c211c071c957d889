/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The functions of cuDLA, CUDA and NvSciSync that the shim wraps or calls, in
 * the form of ../interpose/table.h.
 */

/* clang-format off */
OWN(cudlaCreateDevice, 0)
OWN(cudlaDestroyDevice, 0)
OWN(cudlaSubmitTask, 0)
OWN(NvSciSyncCpuWaitContextAlloc, 0)

USED(cuCtxGetCurrent)
USED(cuCtxSetCurrent)
USED(cuEventCreate)
USED(cuEventRecord)
USED(cuEventQuery)
USED(cuEventDestroy_v2)
USED(cuStreamSynchronize)
USED(cuThreadExchangeStreamCaptureMode)
USED(NvSciSyncFenceDup)
USED(NvSciSyncFenceWait)
USED(NvSciSyncFenceClear)
/* clang-format on */
