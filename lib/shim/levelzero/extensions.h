/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The functions that get a wrapper when a program asks a driver for them. Those
 * that the loader lacks are declared in Intel's zex_cmdlist.h and zex_graph.h.
 */
#include "appends.h"

/* clang-format off */
APPEND(GraphExp, 6, object(a2), EVENTS(a4, a5, a6))
WRAP(zeCommandListBeginGraphCaptureExp, 2, begin_capture, STREAM(a1))
WRAP(zeCommandListBeginCaptureIntoGraphExp, 3, begin_capture, STREAM(a1))
WRAP(zeCommandListEndGraphCaptureExp, 3, end_capture, STREAM(a1))

WRAP(zexCommandListAppendHostFunction, 7, append_wait, STREAM(a1),
     EVENTS(a5, a6, a7))
WRAP(zexCommandListAppendWaitOnMemory, 5, append_wait, STREAM(a1),
     EVENTS(a5, NULL, NULL))
WRAP(zexCommandListAppendWaitOnMemory64, 5, append_wait, STREAM(a1),
     EVENTS(a5, NULL, NULL))
WRAP(zexCommandListAppendWriteToMemory, 4, append, STREAM(a1), 0,
     EVENTS(NULL, NULL, NULL))
/* clang-format on */
