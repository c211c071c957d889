/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A mock driver with what lavapipe lacks: two GPUs of one name, each with two
 * queues. Work takes no time, so only semaphores hold it back.
 */
#ifndef SELFTESTS_VULKAN_MOCK_H
#define SELFTESTS_VULKAN_MOCK_H

#include <vulkan/vulkan_core.h>

#define MOCK_STEPS 64
#define MOCK_ERROR VK_ERROR_DEVICE_LOST

/* A semaphore or a fence is a uint64_t, which each step awaits or sets. */
struct mock_queue {
	void *table;
	struct {
		uint64_t *object;
		uint64_t value;
		int waits;
	} steps[MOCK_STEPS];
	unsigned int head, tail;
};

/* The one extension that the GPUs offer. */
extern const char *mock_extension;
/* The type of the GPUs. */
extern VkPhysicalDeviceType mock_type;
/* Atomic: whether a thread has begun to wait for a query. */
extern int mock_query_awaited;
/* What the next submission returns. */
extern int mock_result;

extern void *mock_gpus[2];
extern struct mock_queue mock_queues[2];

PFN_vkVoidFunction mock_look_up(void *object, const char *name);

#endif /* SELFTESTS_VULKAN_MOCK_H */
