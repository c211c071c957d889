// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "cudla.h"

#define NVSCI_ERROR_BAD_PARAMETER 0x100
#define NVSCI_ERROR_TIMEOUT 0x200

int NvSciSyncCpuWaitContextAlloc(void *module, void **context)
{
	*context = module;
	return 0;
}

int NvSciSyncFenceDup(const union fence *from, union fence *to)
{
	*to = *from;
	return 0;
}

/* A cleared fence has expired. */
int NvSciSyncFenceWait(const union fence *fence, void *context, int64_t us)
{
	if (fence->module && fence->module != context)
		return NVSCI_ERROR_BAD_PARAMETER;
	if (vaccel_event_sync(fence->event,
			      us < 0 ? VACCEL_FOREVER : us * 1000))
		return NVSCI_ERROR_TIMEOUT;
	return 0;
}

void NvSciSyncFenceClear(union fence *fence)
{
	*fence = (union fence){ .payload = {} };
}
