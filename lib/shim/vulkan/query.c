// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Waits for queries. Intel's driver declares the device lost once such a wait
 * has taken 2 s, so the time for which work is kept back must pass before it
 * begins.
 */
#include <time.h>

#include "vulkan.h"

#define NAP_MIN_NS (20 * NSEC_PER_USEC)
#define NAP_MAX_NS NSEC_PER_MSEC

static bool keeps_work_back(struct xvk_device *dev)
{
	/* Pairs with the release in queue_add(). */
	struct xvk_queue *q = smp_load_acquire(&dev->queues);

	for (; q; q = q->next) {
		struct xs_stream *s = xs_stream_find(&xvk_backend, q->handle);

		if (s && xs_stream_keeps_back(s))
			return true;
	}
	return false;
}

VkResult xvk_GetQueryPoolResults(VkDevice handle, VkQueryPool pool, u32 first,
				 u32 count, size_t size, void *data,
				 VkDeviceSize stride, VkQueryResultFlags flags)
{
	struct xvk_device *dev = xvk_object(handle);
	PFN_vkGetQueryPoolResults get = dev->real.GetQueryPoolResults;
	/* With partial results, a driver may report success early. */
	VkQueryResultFlags peek = flags & ~(VK_QUERY_RESULT_WAIT_BIT |
					    VK_QUERY_RESULT_PARTIAL_BIT);
	struct timespec nap = { .tv_nsec = NAP_MIN_NS };

	/* The queries may be those of earlier work, which is not kept back. */
	while ((flags & VK_QUERY_RESULT_WAIT_BIT) && keeps_work_back(dev) &&
	       get(handle, pool, first, count, size, data, stride, peek) ==
		       VK_NOT_READY) {
		nanosleep(&nap, NULL);
		nap.tv_nsec = min_t(long, nap.tv_nsec * 5 / 4, NAP_MAX_NS);
	}
	return get(handle, pool, first, count, size, data, stride, flags);
}
