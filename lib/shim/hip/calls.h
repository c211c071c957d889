/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Every HIP function that the shim wraps or calls. The includer defines:
 *
 * ENTRY(name, symbol, null, parameters, handler, arguments...)
 *	returns an error code. @parameters, for XS_WORDS(), are a1, a2...
 *	Before the real call, xs_hip_@handler() is given the @arguments, in
 *	which STREAM(NULL) is @null.
 * BY_HAND(name)
 *	takes nothing, and has its wrapper in error.c.
 * USED(name)
 *	is only called by the shim.
 *
 * The handlers of work take its stream and a shape.
 */

#define WRAP(name, ...) ENTRY(name, #name, NULL, __VA_ARGS__)
#define CXX(name, symbol, ...) ENTRY(name##_cxx, symbol, NULL, __VA_ARGS__)
/* With the twin whose default stream is that of the calling thread. */
#define TWINS(name, ...)        \
	WRAP(name, __VA_ARGS__) \
	ENTRY(name##_spt, #name "_spt", XS_HIP_STREAM_PER_THREAD, __VA_ARGS__)

/* clang-format off */
TWINS(hipLaunchKernel, LAUNCH, command, STREAM(a6), grid(a1, a2))
TWINS(hipLaunchCooperativeKernel, LAUNCH, command, STREAM(a6), grid(a1, a2))
WRAP(hipExtLaunchKernel, TIMED, command, STREAM(a6), grid(a1, a2))
WRAP(hipModuleLaunchKernel, 11, command, STREAM(a9), sizes(a1, a2, a3, a4))
WRAP(hipModuleLaunchCooperativeKernel, 10, command, STREAM(a9),
     sizes(a1, a2, a3, a4))
WRAP(hipExtModuleLaunchKernel, 14, command, STREAM(a9), sizes(a1, a2, a3, a4))
WRAP(hipHccModuleLaunchKernel, 13, command, STREAM(a9), sizes(a1, a2, a3, a4))
CXX(hipExtModuleLaunchKernel,
    "_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j",
    14, command, STREAM(a9), sizes(a1, a2, a3, a4))
CXX(hipHccModuleLaunchKernel,
    "_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_",
    13, command, STREAM(a9), sizes(a1, a2, a3, a4))
WRAP(hipLaunchCooperativeKernelMultiDevice, 3, launches, a1, xs_u32(a2))
WRAP(hipExtLaunchMultiKernelMultiDevice, 3, launches, a1, xs_u32(a2))
WRAP(hipModuleLaunchCooperativeKernelMultiDevice, 3, modules, a1, xs_u32(a2))
WRAP(hipLaunchKernelExC, 3, launch, a1, a2)
WRAP(hipDrvLaunchKernelEx, 4, launch, a1, a2)
WRAP(hipConfigureCall, CONFIGURE, configure, STREAM(a4))
WRAP(hipLaunchByPtr, 1, configured, object(a1))
TWINS(hipGraphLaunch, 2, command, STREAM(a2), object(a1))
WRAP(hipGraphUpload, 2, command, STREAM(a2), object(a1))

TWINS(hipMemcpyAsync, 5, command, STREAM(a5), bytes(a3))
WRAP(hipMemcpyHtoDAsync, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemcpyDtoHAsync, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemcpyDtoDAsync, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemcpyAtoHAsync, 5, command, STREAM(a5), bytes(a4))
WRAP(hipMemcpyHtoAAsync, 5, command, STREAM(a5), bytes(a4))
WRAP(hipMemcpyPeerAsync, 6, command, STREAM(a6), bytes(a5))
TWINS(hipMemcpyToSymbolAsync, 6, command, STREAM(a6), bytes(a3))
TWINS(hipMemcpyFromSymbolAsync, 6, command, STREAM(a6), bytes(a3))
TWINS(hipMemcpy2DAsync, 8, command, STREAM(a8), area(a5, a6))
TWINS(hipMemcpy2DToArrayAsync, 9, command, STREAM(a9), area(a6, a7))
TWINS(hipMemcpy2DFromArrayAsync, 9, command, STREAM(a9), area(a6, a7))
WRAP(hipMemcpyParam2DAsync, 2, command, STREAM(a2), 0)
TWINS(hipMemcpy3DAsync, 2, command, STREAM(a2), 0)
WRAP(hipDrvMemcpy3DAsync, 2, command, STREAM(a2), 0)
WRAP(hipMemcpy3DPeerAsync, 2, command, STREAM(a2), 0)
WRAP(hipMemcpyBatchAsync, 9, command, STREAM(a9), bytes(a4))
WRAP(hipMemcpy3DBatchAsync, 5, command, STREAM(a5), bytes(a1))
WRAP(hipMemPrefetchAsync, 4, command, STREAM(a4), bytes(a2))
WRAP(hipMemPrefetchAsync_v2, 5, command, STREAM(a5), bytes(a2))
WRAP(hipMemPrefetchBatchAsync, 8, command, STREAM(a8), bytes(a3))
WRAP(hipMemDiscardAndPrefetchBatchAsync, 8, command, STREAM(a8), bytes(a3))
WRAP(hipDrvMemDiscardAndPrefetchBatchAsync, 8, command, STREAM(a8), bytes(a3))

WRAP(hipMemcpyWithStream, 5, blocking, STREAM(a5), bytes(a3))
TWINS(hipMemcpy, 4, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemcpyHtoD, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemcpyDtoH, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemcpyDtoD, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemcpyAtoH, 4, blocking, STREAM(NULL), bytes(a4))
WRAP(hipMemcpyHtoA, 4, blocking, STREAM(NULL), bytes(a4))
WRAP(hipMemcpyAtoD, 4, blocking, STREAM(NULL), bytes(a4))
WRAP(hipMemcpyDtoA, 4, blocking, STREAM(NULL), bytes(a4))
WRAP(hipMemcpyAtoA, 5, blocking, STREAM(NULL), bytes(a5))
WRAP(hipMemcpyPeer, 5, blocking, STREAM(NULL), bytes(a5))
TWINS(hipMemcpyToSymbol, 5, blocking, STREAM(NULL), bytes(a3))
TWINS(hipMemcpyFromSymbol, 5, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemcpyToArray, 6, blocking, STREAM(NULL), bytes(a5))
TWINS(hipMemcpyFromArray, 6, blocking, STREAM(NULL), bytes(a5))
TWINS(hipMemcpy2D, 7, blocking, STREAM(NULL), area(a5, a6))
TWINS(hipMemcpy2DToArray, 8, blocking, STREAM(NULL), area(a6, a7))
TWINS(hipMemcpy2DFromArray, 8, blocking, STREAM(NULL), area(a6, a7))
WRAP(hipMemcpy2DArrayToArray, 9, blocking, STREAM(NULL), area(a7, a8))
WRAP(hipMemcpyParam2D, 1, blocking, STREAM(NULL), 0)
WRAP(hipDrvMemcpy2DUnaligned, 1, blocking, STREAM(NULL), 0)
TWINS(hipMemcpy3D, 1, blocking, STREAM(NULL), 0)
WRAP(hipDrvMemcpy3D, 1, blocking, STREAM(NULL), 0)
WRAP(hipMemcpy3DPeer, 1, blocking, STREAM(NULL), 0)

TWINS(hipMemsetAsync, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemsetD8Async, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemsetD16Async, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemsetD32Async, 4, command, STREAM(a4), bytes(a3))
WRAP(hipMemsetD2D8Async, 6, command, STREAM(a6), area(a4, a5))
WRAP(hipMemsetD2D16Async, 6, command, STREAM(a6), area(a4, a5))
WRAP(hipMemsetD2D32Async, 6, command, STREAM(a6), area(a4, a5))
TWINS(hipMemset2DAsync, 6, command, STREAM(a6), area(a4, a5))
TWINS(hipMemset3DAsync, FILL_ON, command, STREAM(a4), volume(a3))
TWINS(hipMemset, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemsetD8, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemsetD16, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemsetD32, 3, blocking, STREAM(NULL), bytes(a3))
WRAP(hipMemsetD2D8, 5, blocking, STREAM(NULL), area(a4, a5))
WRAP(hipMemsetD2D16, 5, blocking, STREAM(NULL), area(a4, a5))
WRAP(hipMemsetD2D32, 5, blocking, STREAM(NULL), area(a4, a5))
TWINS(hipMemset2D, 5, blocking, STREAM(NULL), area(a4, a5))
TWINS(hipMemset3D, FILL, blocking, STREAM(NULL), volume(a3))

TWINS(hipStreamSynchronize, 1, sync_stream, STREAM(a1))
TWINS(hipStreamQuery, 1, sync_stream, STREAM(a1))
WRAP(hipDeviceSynchronize, 0, sync_device)
WRAP(hipEventSynchronize, 1, sync_event, a1)
WRAP(hipEventQuery, 1, sync_event, a1)
TWINS(hipEventRecord, 2, record, STREAM(a2), a1)
WRAP(hipEventRecordWithFlags, 3, record, STREAM(a2), a1)
WRAP(hipEventDestroy, 1, destroy_event, a1)
TWINS(hipStreamWaitEvent, 3, wait, STREAM(a1), a2)

/* These stop a stream until the host or another process lets it go on. */
TWINS(hipLaunchHostFunc, 3, wait_for_host, STREAM(a1))
TWINS(hipStreamAddCallback, 4, wait_for_host, STREAM(a1))
WRAP(hipStreamWaitValue32, 5, wait_for_host, STREAM(a1))
WRAP(hipStreamWaitValue64, 5, wait_for_host, STREAM(a1))
WRAP(hipStreamBatchMemOp, 4, wait_for_host, STREAM(a1))
WRAP(hipWaitExternalSemaphoresAsync, 4, wait_for_host, STREAM(a4))

/* HIP starts with whichever call comes first. These are the usual ones. */
WRAP(hipInit, 1, init)
WRAP(hipGetDeviceCount, 1, init)
WRAP(hipSetDevice, 1, init)

TWINS(hipStreamBeginCapture, 2, begin_capture, STREAM(a1))
WRAP(hipStreamBeginCaptureToGraph, 6, begin_capture, STREAM(a1))
WRAP(hipStreamDestroy, 1, destroy_stream, STREAM(a1))
WRAP(hipDeviceReset, 0, reset_current)
WRAP(hipDevicePrimaryCtxReset, 1, reset, xs_u32(a1))
TWINS(hipGetProcAddress, 5, look_up, a1, a2)

BY_HAND(hipGetLastError)
BY_HAND(hipExtGetLastError)
BY_HAND(hipPeekAtLastError)

USED(hipDeviceGetPCIBusId)
USED(hipEventCreateWithFlags)
USED(hipGetDevice)
USED(hipGetStreamDeviceId)
USED(hipStreamGetFlags)
USED(hipStreamIsCapturing)
USED(hipThreadExchangeStreamCaptureMode)
USED(xpusched_stream_binding)
/* clang-format on */

#undef ENTRY
#undef BY_HAND
#undef USED
