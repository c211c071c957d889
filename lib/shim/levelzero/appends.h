/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The part of calls.h that a program may also get from a driver. An append has
 * its list, a shape, and its events.
 */

#define APPEND(name, count, shape, events)                                \
	WRAP(zeCommandListAppend##name, count, append, STREAM(a1), shape, \
	     events)

/* clang-format off */
APPEND(LaunchKernel, 6, kernel(a2, a3), EVENTS(a4, a5, a6))
APPEND(LaunchCooperativeKernel, 6, kernel(a2, a3), EVENTS(a4, a5, a6))
APPEND(LaunchKernelWithParameters, 7, kernel(a2, a3), EVENTS(a5, a6, a7))
APPEND(LaunchKernelWithArguments, ARGUMENTS, kernel(a2, &a3),
       EVENTS(a7, a8, a9))
APPEND(LaunchKernelIndirect, 6, kernel(a2, NULL), EVENTS(a4, a5, a6))
APPEND(LaunchMultipleKernelsIndirect, 8, xs_u32(a2), EVENTS(a6, a7, a8))
APPEND(MemoryCopy, 7, bytes(a4), EVENTS(a5, a6, a7))
APPEND(MemoryCopyWithParameters, 8, bytes(a4), EVENTS(a6, a7, a8))
APPEND(MemoryCopyFromContext, 8, bytes(a5), EVENTS(a6, a7, a8))
APPEND(MemoryCopyRegion, 12, 0, EVENTS(a10, a11, a12))
APPEND(MemoryFill, 8, bytes(a5), EVENTS(a6, a7, a8))
APPEND(MemoryFillWithParameters, 9, bytes(a5), EVENTS(a7, a8, a9))
APPEND(MemoryPrefetch, 3, bytes(a3), EVENTS(NULL, NULL, NULL))
APPEND(MemAdvise, 5, 0, EVENTS(NULL, NULL, NULL))
APPEND(ImageCopy, 6, 0, EVENTS(a4, a5, a6))
APPEND(ImageCopyRegion, 8, 0, EVENTS(a6, a7, a8))
APPEND(ImageCopyToMemory, 7, 0, EVENTS(a5, a6, a7))
APPEND(ImageCopyFromMemory, 7, 0, EVENTS(a5, a6, a7))
APPEND(ImageCopyToMemoryExt, 9, 0, EVENTS(a7, a8, a9))
APPEND(ImageCopyFromMemoryExt, 9, 0, EVENTS(a7, a8, a9))
APPEND(Barrier, 4, 0, EVENTS(a2, a3, a4))
APPEND(MemoryRangesBarrier, 7, 0, EVENTS(a5, a6, a7))
APPEND(SignalEvent, 2, 0, EVENTS(a2, NULL, NULL))
APPEND(WaitOnEvents, 3, 0, EVENTS(NULL, a2, a3))
APPEND(WriteGlobalTimestamp, 5, 0, EVENTS(a3, a4, a5))
APPEND(QueryKernelTimestamps, 8, 0, EVENTS(a6, a7, a8))
APPEND(SignalExternalSemaphoreExt, 7, 0, EVENTS(a5, a6, a7))
APPEND(GraphExt, 6, object(a2), EVENTS(a4, a5, a6))
WRAP(zeCommandListAppendWaitExternalSemaphoreExt, 7, append_wait, STREAM(a1),
     EVENTS(a5, a6, a7))
WRAP(zeCommandListAppendHostFunction, 7, append_wait, STREAM(a1),
     EVENTS(a5, a6, a7))
WRAP(zeCommandListAppendEventReset, 2, append_reset, STREAM(a1), a2)
WRAP(zeRTASBuilderCommandListAppendCopyExt, 7, append, STREAM(a1), bytes(a4),
     EVENTS(a5, a6, a7))
WRAP(zetCommandListAppendMarkerExp, 3, append, STREAM(a1), 0,
     EVENTS(NULL, NULL, NULL))
WRAP(zetCommandListAppendMetricQueryBegin, 2, append, STREAM(a1), 0,
     EVENTS(NULL, NULL, NULL))
WRAP(zetCommandListAppendMetricQueryEnd, 5, append, STREAM(a1), 0,
     EVENTS(a3, a4, a5))
WRAP(zetCommandListAppendMetricMemoryBarrier, 1, append, STREAM(a1), 0,
     EVENTS(NULL, NULL, NULL))
WRAP(zetCommandListAppendMetricStreamerMarker, 3, append, STREAM(a1), 0,
     EVENTS(NULL, NULL, NULL))

WRAP(zeCommandListImmediateAppendCommandListsExp, 6, execute, STREAM(a1),
     xs_u32(a2), a3, EVENTS(a4, a5, a6))
WRAP(zeCommandListImmediateAppendCommandListsWithParameters, 7, execute,
     STREAM(a1), xs_u32(a2), a3, EVENTS(a5, a6, a7))

WRAP(zeCommandListBeginGraphCaptureExt, 2, begin_capture, STREAM(a1))
WRAP(zeCommandListBeginCaptureIntoGraphExt, 3, begin_capture, STREAM(a1))
WRAP(zeCommandListEndGraphCaptureExt, 3, end_capture, STREAM(a1))
/* clang-format on */
