/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Every function of the CUDA driver and of NCCL that the shim wraps or calls.
 * The includer defines:
 *
 * WRAP(name, since, count, handler, arguments...)
 *	returns an error code and takes @count words, a1, a2... Before the real
 *	call, xs_cu_@handler() is given the @arguments. cuGetProcAddress() gives
 *	this version of the function from CUDA @since on.
 * OWN(name, since)
 *	has a wrapper that is written out.
 * USED(name)
 *	is only called by the shim.
 *
 * PTSZ() and PTDS() also wrap the twin whose null stream is the thread's own.
 * The handlers of work take its stream and a shape. Commands of one name and
 * shape are expected to take equally long.
 */

/* clang-format off */
#define PTSZ(name, ...) WRAP(name, __VA_ARGS__) WRAP(name##_ptsz, __VA_ARGS__)
#define PTDS(name, ...) WRAP(name, __VA_ARGS__) WRAP(name##_ptds, __VA_ARGS__)

OWN(cuGetProcAddress, 11030)
OWN(cuGetProcAddress_v2, 12000)
WRAP(cuInit, 2000, 1, init)

PTSZ(cuLaunchKernel, 4000, 11, command, a9, sizes(a1, a2, a3, a4))
PTSZ(cuLaunchCooperativeKernel, 9000, 10, command, a9, sizes(a1, a2, a3, a4))
PTSZ(cuLaunchKernelEx, 11060, 4, launch, a1, a2)
WRAP(cuLaunchCooperativeKernelMultiDevice, 9000, 3, launch_many, a1, a2)
WRAP(cuLaunch, 2000, 1, command, NULL, object(a1))
WRAP(cuLaunchGrid, 2000, 3, command, NULL, sizes(a1, a2, a3, ONE))
WRAP(cuLaunchGridAsync, 2000, 4, command, a4, sizes(a1, a2, a3, ONE))
PTSZ(cuGraphLaunch, 10000, 2, graph, a2, a1)
PTSZ(cuGraphUpload, 11010, 2, command, a2, object(a1))

PTDS(cuMemcpy, 4000, 3, blocking, NULL, bytes(a3))
PTDS(cuMemcpyPeer, 4000, 5, blocking, NULL, bytes(a5))
PTDS(cuMemcpyHtoD_v2, 3020, 3, blocking, NULL, bytes(a3))
PTDS(cuMemcpyDtoH_v2, 3020, 3, blocking, NULL, bytes(a3))
PTDS(cuMemcpyDtoD_v2, 3020, 3, blocking, NULL, bytes(a3))
PTDS(cuMemcpyDtoA_v2, 3020, 4, blocking, NULL, bytes(a4))
PTDS(cuMemcpyAtoD_v2, 3020, 4, blocking, NULL, bytes(a4))
PTDS(cuMemcpyHtoA_v2, 3020, 4, blocking, NULL, bytes(a4))
PTDS(cuMemcpyAtoH_v2, 3020, 4, blocking, NULL, bytes(a4))
PTDS(cuMemcpyAtoA_v2, 3020, 5, blocking, NULL, bytes(a5))
PTDS(cuMemcpy2D_v2, 3020, 1, blocking, NULL, plane(a1))
PTDS(cuMemcpy2DUnaligned_v2, 3020, 1, blocking, NULL, plane(a1))
PTDS(cuMemcpy3D_v2, 3020, 1, blocking, NULL, volume(a1))
PTDS(cuMemcpy3DPeer, 4000, 1, blocking, NULL, volume(a1))

PTSZ(cuMemcpyAsync, 4000, 4, command, a4, bytes(a3))
PTSZ(cuMemcpyPeerAsync, 4000, 6, command, a6, bytes(a5))
PTSZ(cuMemcpyHtoDAsync_v2, 3020, 4, command, a4, bytes(a3))
PTSZ(cuMemcpyDtoHAsync_v2, 3020, 4, command, a4, bytes(a3))
PTSZ(cuMemcpyDtoDAsync_v2, 3020, 4, command, a4, bytes(a3))
PTSZ(cuMemcpyHtoAAsync_v2, 3020, 5, command, a5, bytes(a4))
PTSZ(cuMemcpyAtoHAsync_v2, 3020, 5, command, a5, bytes(a4))
PTSZ(cuMemcpy2DAsync_v2, 3020, 2, command, a2, plane(a1))
PTSZ(cuMemcpy3DAsync_v2, 3020, 2, command, a2, volume(a1))
PTSZ(cuMemcpy3DPeerAsync, 4000, 2, command, a2, volume(a1))
PTSZ(cuMemcpyBatchAsync, 12080, 9, command, a9, bytes(a4))
PTSZ(cuMemcpyBatchAsync_v2, 13000, 8, command, a8, bytes(a4))
PTSZ(cuMemcpy3DBatchAsync, 12080, 5, command, a5, bytes(a1))
PTSZ(cuMemcpy3DBatchAsync_v2, 13000, 4, command, a4, bytes(a1))
PTSZ(cuMemBatchDecompressAsync, 12060, 5, command, a5, bytes(a2))
PTSZ(cuMemPrefetchAsync, 8000, 4, command, a4, bytes(a2))
PTSZ(cuMemPrefetchAsync_v2, 12020, 5, command, a5, bytes(a2))
PTSZ(cuMemPrefetchBatchAsync, 13000, 8, command, a8, bytes(a3))
PTSZ(cuMemDiscardAndPrefetchBatchAsync, 13000, 8, command, a8, bytes(a3))

PTDS(cuMemsetD8_v2, 3020, 3, command, NULL, bytes(a3))
PTDS(cuMemsetD16_v2, 3020, 3, command, NULL, bytes(a3))
PTDS(cuMemsetD32_v2, 3020, 3, command, NULL, bytes(a3))
PTDS(cuMemsetD2D8_v2, 3020, 5, command, NULL, area(a4, a5))
PTDS(cuMemsetD2D16_v2, 3020, 5, command, NULL, area(a4, a5))
PTDS(cuMemsetD2D32_v2, 3020, 5, command, NULL, area(a4, a5))
PTSZ(cuMemsetD8Async, 3020, 4, command, a4, bytes(a3))
PTSZ(cuMemsetD16Async, 3020, 4, command, a4, bytes(a3))
PTSZ(cuMemsetD32Async, 3020, 4, command, a4, bytes(a3))
PTSZ(cuMemsetD2D8Async, 3020, 6, command, a6, area(a4, a5))
PTSZ(cuMemsetD2D16Async, 3020, 6, command, a6, area(a4, a5))
PTSZ(cuMemsetD2D32Async, 3020, 6, command, a6, area(a4, a5))

/* These stop a stream until the host or another process lets it go on. */
PTSZ(cuLaunchHostFunc, 10000, 3, wait_for_host, a1)
PTSZ(cuStreamAddCallback, 5000, 4, wait_for_host, a1)
PTSZ(cuStreamWaitValue32, 8000, 4, wait_for_host, a1)
PTSZ(cuStreamWaitValue32_v2, 11070, 4, wait_for_host, a1)
PTSZ(cuStreamWaitValue64, 9000, 4, wait_for_host, a1)
PTSZ(cuStreamWaitValue64_v2, 11070, 4, wait_for_host, a1)
PTSZ(cuStreamBatchMemOp, 8000, 4, wait_for_host, a1)
PTSZ(cuStreamBatchMemOp_v2, 11070, 4, wait_for_host, a1)
PTSZ(cuWaitExternalSemaphoresAsync, 10000, 4, wait_for_host, a4)

PTSZ(cuStreamSynchronize, 2000, 1, sync_stream, a1)
PTSZ(cuStreamQuery, 2000, 1, sync_stream, a1)
WRAP(cuCtxSynchronize, 2000, 0, sync_context, NULL)
WRAP(cuCtxSynchronize_v2, 13000, 1, sync_context, a1)
WRAP(cuEventSynchronize, 2000, 1, sync_event, a1)
WRAP(cuEventQuery, 2000, 1, sync_event, a1)
PTSZ(cuEventRecord, 2000, 2, record, a2, a1)
PTSZ(cuEventRecordWithFlags, 11010, 3, record, a2, a1)
PTSZ(cuStreamWaitEvent, 3020, 3, wait, a1, a2)
WRAP(cuCtxRecordEvent, 12050, 2, forget_event, a2)
WRAP(cuGreenCtxRecordEvent, 12040, 2, forget_event, a2)
WRAP(cuEventDestroy, 2000, 1, forget_event, a1)
WRAP(cuEventDestroy_v2, 4000, 1, forget_event, a1)

PTSZ(cuStreamBeginCapture, 10000, 1, begin_capture, a1)
PTSZ(cuStreamBeginCapture_v2, 10010, 2, begin_capture, a1)
PTSZ(cuStreamBeginCaptureToGraph, 12030, 6, begin_capture, a1)
PTSZ(cuStreamEndCapture, 10000, 2, end_capture, a1, a2)
WRAP(cuGraphClone, 10000, 2, derive_graph, a1, a2)
WRAP(cuGraphInstantiate, 10000, 5, derive_graph, a1, a2)
WRAP(cuGraphInstantiate_v2, 11000, 5, derive_graph, a1, a2)
WRAP(cuGraphInstantiateWithFlags, 11040, 3, derive_graph, a1, a2)
PTSZ(cuGraphInstantiateWithParams, 12000, 3, derive_graph, a1, a2)
WRAP(cuGraphDestroy, 10000, 1, destroy_graph, a1)
WRAP(cuGraphExecDestroy, 10000, 1, destroy_graph, a1)

WRAP(cuStreamDestroy, 2000, 1, destroy_stream, a1)
WRAP(cuStreamDestroy_v2, 4000, 1, destroy_stream, a1)
WRAP(cuCtxDestroy, 2000, 1, destroy_context, a1)
WRAP(cuCtxDestroy_v2, 4000, 1, destroy_context, a1)
WRAP(cuCtxDetach, 2000, 1, destroy_context, a1)
WRAP(cuGreenCtxDestroy, 12040, 1, destroy_green, a1)
WRAP(cuDevicePrimaryCtxRetain, 7000, 2, retain_device, a2)
WRAP(cuDevicePrimaryCtxRelease, 7000, 1, release_device, a1)
WRAP(cuDevicePrimaryCtxRelease_v2, 11000, 1, release_device, a1)
WRAP(cuDevicePrimaryCtxReset, 7000, 1, reset_device, a1)
WRAP(cuDevicePrimaryCtxReset_v2, 11000, 1, reset_device, a1)

OWN(ncclCommInitRank, 0)
OWN(ncclCommInitRankConfig, 0)
WRAP(ncclCommInitRankScalable, 0, 6,
     comm_from_id, a1, a5, xs_u32(a3), xs_u32(a2))
WRAP(ncclCommInitAll, 0, 3, comms_of_process, a1, xs_u32(a2))
WRAP(ncclCommSplit, 0, 5, split_comm, a4, a1, xs_u32(a2))
WRAP(ncclCommShrink, 0, 6, shrink_comm, a4, a1, a2, xs_u32(a3))
WRAP(ncclCommDestroy, 0, 1, destroy_comm, a1)
WRAP(ncclCommAbort, 0, 1, destroy_comm, a1)
WRAP(ncclGroupStart, 0, 0, begin_group)
WRAP(ncclGroupEnd, 0, 0, end_group, true)
WRAP(ncclGroupSimulateEnd, 0, 1, end_group, false)
WRAP(ncclAllGather, 0, 6, collective, a6, a5, bytes(a3))
WRAP(ncclAllReduce, 0, 7, collective, a7, a6, bytes(a3))
WRAP(ncclAlltoAll, 0, 6, collective, a6, a5, bytes(a3))
WRAP(ncclBcast, 0, 6, collective, a6, a5, bytes(a2))
WRAP(ncclBroadcast, 0, 7, collective, a7, a6, bytes(a3))
WRAP(ncclGather, 0, 7, collective, a7, a6, bytes(a3))
WRAP(ncclReduce, 0, 8, collective, a8, a7, bytes(a3))
WRAP(ncclReduceScatter, 0, 7, collective, a7, a6, bytes(a3))
WRAP(ncclScatter, 0, 7, collective, a7, a6, bytes(a3))
WRAP(ncclSend, 0, 6, transfer, a6, a5, bytes(a2), xs_u32(a4))
WRAP(ncclRecv, 0, 6, transfer, a6, a5, bytes(a2), xs_u32(a4))

USED(cuCtxFromGreenCtx)
USED(cuCtxGetCurrent)
USED(cuCtxGetDevice)
USED(cuCtxPopCurrent_v2)
USED(cuCtxPushCurrent_v2)
USED(cuDeviceGetName)
USED(cuDeviceGetPCIBusId)
USED(cuDeviceGetUuid)
USED(cuDeviceGetUuid_v2)
USED(cuEventCreate)
USED(cuMemHostGetDevicePointer_v2)
USED(cuMemHostRegister_v2)
USED(cuStreamCreate)
USED(cuStreamGetCaptureInfo)
USED(cuStreamGetCtx)
USED(cuStreamGetFlags)
USED(cuStreamGetGreenCtx)
USED(cuStreamIsCapturing)
USED(cuThreadExchangeStreamCaptureMode)
USED(ncclCommCount)
USED(ncclCommUserRank)
USED(xpusched_stream_binding)

#ifdef XS_CU_MORE_CALLS
#include XS_CU_MORE_CALLS
#endif

#undef PTSZ
#undef PTDS
#undef WRAP
#undef OWN
#undef USED
