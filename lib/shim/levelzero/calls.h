/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The Level Zero functions of the shim, in the form of ../interpose/table.h.
 * Handlers begin with xs_ze_.
 */
#include "appends.h"

/* clang-format off */
WRAP(zeCommandQueueExecuteCommandLists, 4, execute, STREAM(a1), xs_u32(a2), a3,
     EVENTS(a4, NULL, NULL))
WRAP(zeCommandQueueCreate, 4, create_stream, a1, a2, a3, a4, false)
WRAP(zeCommandListCreateImmediate, 4, create_stream, a1, a2, a3, a4, true)
WRAP(zeCommandListCreate, 4, create_list, a4)
WRAP(zeCommandListClose, 1, seal, STREAM(a1))
WRAP(zeCommandListReset, 1, reset_list, STREAM(a1))
WRAP(zeCommandListDestroy, 1, destroy, STREAM(a1))
WRAP(zeCommandQueueDestroy, 1, destroy, STREAM(a1))
WRAP(zeContextDestroy, 1, destroy_context, a1)
WRAP(zeDriverGetExtensionFunctionAddress, 3, extension, a2, a3)

WRAP(zeCommandQueueSynchronize, 2, sync_queue, STREAM(a1))
WRAP(zeCommandListHostSynchronize, 2, sync_list, STREAM(a1))
WRAP(zeEventHostSynchronize, 2, sync_event, a1)
WRAP(zeEventQueryStatus, 1, sync_event, a1)
WRAP(zeFenceHostSynchronize, 2, sync_event, a1)
WRAP(zeFenceQueryStatus, 1, sync_event, a1)
WRAP(zeEventHostSignal, 1, forget, a1)
WRAP(zeEventHostReset, 1, forget, a1)
WRAP(zeEventDestroy, 1, destroy_event, a1)
WRAP(zeFenceReset, 1, forget, a1)
WRAP(zeFenceDestroy, 1, forget, a1)

USED(zeDevicePciGetPropertiesExt)
USED(zeEventCreate)
USED(zeEventPoolCreate)
USED(zeEventPoolDestroy)
USED(zeFenceCreate)
USED(zelLoaderTranslateHandle)
/* clang-format on */
