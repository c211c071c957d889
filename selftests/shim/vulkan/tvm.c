// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Repeats the calls of TVM's Vulkan runtime: threads with one command buffer
 * and one fence each share a queue, record launches, and submit only to wait.
 */
#include <pthread.h>

#include "tools/testbed/adapters/vulkan/rig.h"

#define THREADS 3
#define INFERENCES 20
#define LAYERS 10
#define TIMEOUT_NS (1ULL << 30)

static struct rig rig = { .api_version = VK_API_VERSION_1_1 };
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

static void synchronize(VkCommandBuffer buffer, VkFence fence)
{
	const VkSubmitInfo info = {
		TYPE(SUBMIT_INFO),
		.commandBufferCount = 1,
		.pCommandBuffers = &buffer,
	};
	VkResult result;

	MUST(vkEndCommandBuffer(buffer));
	pthread_mutex_lock(&queue_lock);
	MUST(vkQueueSubmit(rig.queue, 1, &info, fence));
	pthread_mutex_unlock(&queue_lock);
	do
		result = vkWaitForFences(rig.device, 1, &fence, 0, TIMEOUT_NS);
	while (result == VK_TIMEOUT);
	MUST(result);
	MUST(vkResetCommandBuffer(buffer, 0));
	MUST(vkResetFences(rig.device, 1, &fence));
	rig_begin(buffer);
}

static void *infer(void *output)
{
	uint32_t cell = (uint32_t *)output - rig.cells, expected = 0;
	VkCommandPool pool = rig_pool(&rig);
	VkCommandBuffer buffer = rig_buffer(&rig, pool);
	VkFence fence = rig_fence(&rig);

	rig_begin(buffer);
	for (uint32_t i = 1; i <= INFERENCES * LAYERS; i++) {
		rig_fold(&rig, buffer, cell, cell + i, 20000);
		expected = fold(expected, cell + i);
		if (i % LAYERS)
			continue;
		synchronize(buffer, fence);
		MUST_EQ(rig.cells[cell], expected);
	}
	vkDestroyFence(rig.device, fence, NULL);
	vkDestroyCommandPool(rig.device, pool, NULL);
	return NULL;
}

int main(void)
{
	pthread_t threads[THREADS];

	rig_open(&rig);
	if (!rig.cells)
		return 1;
	for (int i = 0; i < THREADS; i++)
		MUST(pthread_create(&threads[i], NULL, infer, &rig.cells[i]));
	for (int i = 0; i < THREADS; i++) {
		MUST(pthread_join(threads[i], NULL));
		printf("%08x\n", rig.cells[i]);
	}
	rig_close(&rig);
	return 0;
}
