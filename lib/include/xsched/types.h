/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The types of the XQueue API. Names and values are XSched's, so that programs
 * written for it build unchanged.
 */
#ifndef XSCHED_TYPES_H
#define XSCHED_TYPES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define XSCHED_API extern "C" __attribute__((visibility("default")))
#else
#define XSCHED_API extern __attribute__((visibility("default")))
#endif

/* A runtime's stream; its value is the runtime's own handle. */
typedef uint64_t HwQueueHandle;
/* The right to schedule one HwQueue. Never 0, and never used again. */
typedef uint64_t XQueueHandle;
/* A callback that gives a stream some work. Never 0, and never used again. */
typedef uint64_t HwCommandHandle;

typedef enum {
	kXSchedSuccess = 0,
	/* The runtime is missing, or has refused. */
	kXSchedErrorHardware = 1,
	kXSchedErrorInvalidValue = 2,
	/* No such handle. */
	kXSchedErrorNotFound = 3,
	/* Not at this point, or not from this thread. */
	kXSchedErrorNotAllowed = 4,
	kXSchedErrorNotSupported = 5,
	/* The scheduler has refused. */
	kXSchedErrorBadResponse = 6,
	/* Out of memory or threads. */
	kXSchedErrorUnknown = 999,
} XResult;

typedef XResult (*LaunchCallback)(HwQueueHandle hwq, void *data);

typedef enum {
	kPreemptLevelUnknown = 0,
	kPreemptLevelBlock = 1,
	kPreemptLevelDeactivate = 2,
	kPreemptLevelInterrupt = 3,
	kPreemptLevelMax = 4,
} XPreemptLevel;

typedef enum {
	kQueueStateUnknown = 0,
	kQueueStateIdle = 1,
	kQueueStateReady = 2,
} XQueueState;

typedef enum {
	kQueueCreateFlagNone = 0,
	/* XQueueSubmit() returns only when the callback has. */
	kQueueCreateFlagBlockingSubmit = 1,
	kQueueCreateFlagMaskAll = -1,
} XQueueCreateFlag;

typedef enum {
	kQueueSuspendFlagNone = 0,
	/* Afterwards, wait for the work that is on the device. */
	kQueueSuspendFlagSyncHwQueue = 1,
	/* First wait for the work that the queue has now. */
	kQueueSuspendFlagWaitAll = 2,
	/* First wait until it has none. */
	kQueueSuspendFlagWaitIdle = 4,
	kQueueSuspendFlagMaskAll = -1,
} XQueueSuspendFlag;

typedef enum {
	kQueueResumeFlagNone = 0,
	/* Not supported: a call that the runtime has cannot be taken back. */
	kQueueResumeFlagDropCommands = 1,
	kQueueResumeFlagMaskAll = -1,
} XQueueResumeFlag;

typedef enum {
	kSchedulerUnknown = 0,
	kSchedulerAppManaged = 1,
	kSchedulerLocal = 2,
	kSchedulerGlobal = 3,
	kSchedulerMax = 4,
} XSchedulerType;

typedef enum {
	kPolicyUnknown = 0,
	kPolicyHighestPriorityFirst = 1,
	kPolicyHeterogeneousHighestPriorityFirst = 2,
	kPolicyCPUHighestPriorityFirst = 3,
	kPolicyUtilizationPartition = 4,
	kPolicyProcessUtilizationPartition = 5,
	kPolicyStrictProcessUtilizationPartition = 6,
	kPolicyKEarliestDeadlineFirst = 7,
	kPolicyLaxity = 8,
	kPolicyActiveWindowFirst = 9,
	kPolicyCompletelyFairScheduler = 10,
	kPolicyMultiLevelFeedbackQueue = 11,
	kPolicyMax = 12,
} XPolicyType;

/* Larger is more urgent. */
typedef int32_t Priority;
#define PRIORITY_NO_EXECUTE (-256)
#define PRIORITY_MIN (-255)
#define PRIORITY_DEFAULT 0
#define PRIORITY_MAX 255

/* In percent. */
typedef int32_t Utilization;
#define UTILIZATION_MIN 0
#define UTILIZATION_DEFAULT 100
#define UTILIZATION_MAX 100

/* These three are in microseconds. */
typedef int64_t Timeslice;
#define TIMESLICE_MIN 100
#define TIMESLICE_DEFAULT 5000
#define TIMESLICE_MAX 10000000
#define TIMESLICE_UNLIMITED UINT64_MAX

typedef int64_t Laxity;
#define NO_LAXITY (-1)

typedef int64_t Deadline;
#define NO_DEADLINE (-1)

/* No call takes the types below; XSched declares them. */
typedef uint64_t XDevice;
typedef uint32_t XDeviceId;

typedef enum {
	kPlatformUnknown = 0,
	kPlatformVPI = 1,
	kPlatformCUDA = 2,
	kPlatformCUDLA = 3,
	kPlatformHIP = 4,
	kPlatformAscend = 5,
	kPlatformOpenCL = 6,
	kPlatformLevelZero = 7,
} XPlatform;

typedef enum {
	kDeviceTypeUnknown = 0,
	kDeviceTypeCPU = 1,
	kDeviceTypeGPU = 2,
	kDeviceTypeNPU = 3,
	kDeviceTypeFPGA = 4,
	kDeviceTypeASIC = 5,
	kDeviceTypeMCA = 6,
} XDeviceType;

typedef enum {
	kQueueFeatureNone = 0,
	kQueueFeatureAsyncSubmit = 1,
	kQueueFeatureDynamicLevel = 2,
	kQueueFeatureDynamicThreshold = 4,
	kQueueFeatureDynamicBatchSize = 8,
	kQueueFeatureSyncSuspend = 16,
	kQueueFeatureResumeDropCommands = 32,
	kQueueFeatureMaskAll = -1,
} XQueueFeature;

#endif /* XSCHED_TYPES_H */
