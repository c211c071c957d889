// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Compiles only if the shim's declarations agree with NVIDIA's header. */
#include <cudla.h>

#include "lib/shim/interpose/args.h"
#include "lib/shim/cudla/types.h"
#include "selftests/lib/layout.h"

SAME(XS_CUDLA_STANDALONE, CUDLA_STANDALONE);
SAME(XS_CUDLA_UNSUPPORTED, cudlaErrorUnsupportedOperation);
SAME(XS_CUDLA_SUBMIT_DIAGNOSTICS, CUDLA_SUBMIT_DIAGNOSTICS_TASK);
SAME(XS_CUDLA_FENCE_AT_END, CUDLA_NVSCISYNC_FENCE);

SAME_SIZE(cudla_fence, CudlaFence);
SAME_FIELD(cudla_fence, fence, CudlaFence, fence);
SAME_FIELD(cudla_fence, type, CudlaFence, type);
SAME_SIZE(cudla_signals, cudlaSignalEvents);
SAME_FIELD(cudla_signals, fences, cudlaSignalEvents, eofFences);
SAME_FIELD(cudla_signals, count, cudlaSignalEvents, numEvents);
SAME_SIZE(cudla_task, cudlaTask);
SAME_FIELD(cudla_task, module, cudlaTask, moduleHandle);
SAME_FIELD(cudla_task, outputs, cudlaTask, outputTensor);
SAME_FIELD(cudla_task, inputs, cudlaTask, inputTensor);
SAME_FIELD(cudla_task, signals, cudlaTask, signalEvents);

/* Each argument must pass as it is, apart from the type that it points to. */
#pragma GCC diagnostic error "-Wconversion"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"

#define CALL(name, ...)                                 \
	cudlaStatus call_##name(XS_PARAMS(__VA_ARGS__)) \
	{                                               \
		return name(XS_ARGS(__VA_ARGS__));      \
	}

XS_CUDLA_CALLS(CALL)
