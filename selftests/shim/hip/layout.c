// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The shim's constants and structures, against AMD's header. */
#include "selftests/lib/layout.h"
#include "lib/shim/hip/types.h"
#include "tools/testbed/standin/hip/standin.h"

SAME(XS_HIP_INVALID_VALUE, hipErrorInvalidValue);
SAME(XS_HIP_NOT_READY, hipErrorNotReady);
SAME(XS_HIP_NOT_SUPPORTED, hipErrorNotSupported);
SAME(XS_HIP_EVENT_NO_TIMING, hipEventDisableTiming);
SAME(XS_HIP_CAPTURE_RELAXED, hipStreamCaptureModeRelaxed);
SAME(0, hipStreamCaptureStatusNone);

SAME_SIZE(xs_hip_dim3, dim3);
SAME_SIZE(xs_hip_pitched, hipPitchedPtr);
SAME_SIZE(xs_hip_extent, hipExtent);
SAME_SIZE(xs_hip_launch, hipLaunchParams);
SAME_FIELD(xs_hip_launch, func, hipLaunchParams, func);
SAME_FIELD(xs_hip_launch, stream, hipLaunchParams, stream);
