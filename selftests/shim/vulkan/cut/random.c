// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Usage: random SEED ROUNDS
 *
 * Submits random scripts in random ways, and prints a hash of the results after
 * each round. With XSCHED_CUT=force, it fails if the layer still keeps anything
 * for objects that the program has destroyed.
 */
#include <stdio.h>
#include <stdlib.h>

#include "script.h"
#include "spy.h"

#define NR_BUFFERS 3
#define MAX_ENTRIES 3
#define ALL VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
#define SIMULTANEOUS VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
#define ONE_TIME VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT

/* One entry of a submission. It waits for the semaphore of the one before. */
struct entry {
	uint32_t count;
	VkCommandBuffer buffers[2 * NR_BUFFERS];
	VkSemaphore wait, signal;
	uint64_t wait_value, signal_value;
};

static VkCommandPool pool;
static VkCommandBuffer primaries[NR_BUFFERS], secondaries[NR_BUFFERS];
static VkCommandBufferUsageFlags usage = ONE_TIME;
static VkSemaphore binary, timeline;
static uint64_t now;
static VkFence fence;

static void allocate(void)
{
	VkCommandBufferAllocateInfo info = {
		TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
		.commandPool = pool,
		.commandBufferCount = NR_BUFFERS,
	};

	MUST(vkAllocateCommandBuffers(stage.rig.device, &info, primaries));
	info.level = VK_COMMAND_BUFFER_LEVEL_SECONDARY;
	MUST(vkAllocateCommandBuffers(stage.rig.device, &info, secondaries));
}

/* Gets rid of the old recordings in one of the five ways that there are. */
static void record_afresh(void)
{
	static const VkCommandBufferUsageFlags usages[] = { 0, ONE_TIME,
							    SIMULTANEOUS };
	VkDevice device = stage.rig.device;
	uint32_t way = roll(5);

	if (way == 0) {
		MUST(vkResetCommandPool(device, pool, 0));
	} else if (way == 1) {
		for (int i = 0; i < NR_BUFFERS; i++)
			MUST(vkResetCommandBuffer(primaries[i], 0));
	} else if (way == 2) {
		vkFreeCommandBuffers(device, pool, NR_BUFFERS, primaries);
		vkFreeCommandBuffers(device, pool, NR_BUFFERS, secondaries);
		allocate();
	} else if (way == 3) {
		vkDestroyCommandPool(device, pool, NULL);
		pool = rig_pool(&stage.rig);
		allocate();
	}
	usage = usages[roll(3)];
	for (int i = 0; i < NR_BUFFERS; i++)
		script_record(primaries[i], usage, secondaries[i]);
}

static void submit1(const struct entry *entries, uint32_t count)
{
	VkTimelineSemaphoreSubmitInfo values[MAX_ENTRIES];
	const VkPipelineStageFlags stages = ALL;
	VkSubmitInfo infos[MAX_ENTRIES];

	for (uint32_t i = 0; i < count; i++) {
		const struct entry *e = &entries[i];

		values[i] = (typeof(*values)){
			TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO),
			.waitSemaphoreValueCount = !!e->wait,
			.pWaitSemaphoreValues = &e->wait_value,
			.signalSemaphoreValueCount = !!e->signal,
			.pSignalSemaphoreValues = &e->signal_value,
		};
		infos[i] = (typeof(*infos)){
			TYPE(SUBMIT_INFO),
			.pNext = &values[i],
			.waitSemaphoreCount = !!e->wait,
			.pWaitSemaphores = &e->wait,
			.pWaitDstStageMask = &stages,
			.commandBufferCount = e->count,
			.pCommandBuffers = e->buffers,
			.signalSemaphoreCount = !!e->signal,
			.pSignalSemaphores = &e->signal,
		};
	}
	MUST(vkQueueSubmit(stage.rig.queue, count, infos, fence));
}

static VkSemaphoreSubmitInfo use(VkSemaphore semaphore, uint64_t value)
{
	return (VkSemaphoreSubmitInfo){ TYPE(SEMAPHORE_SUBMIT_INFO),
					.semaphore = semaphore, .value = value,
					.stageMask = ALL };
}

static void submit2(const struct entry *entries, uint32_t count)
{
	VkCommandBufferSubmitInfo buffers[MAX_ENTRIES][2 * NR_BUFFERS];
	VkSemaphoreSubmitInfo waits[MAX_ENTRIES], signals[MAX_ENTRIES];
	VkSubmitInfo2 infos[MAX_ENTRIES];

	for (uint32_t i = 0; i < count; i++) {
		const struct entry *e = &entries[i];

		for (uint32_t j = 0; j < e->count; j++)
			buffers[i][j] = (typeof(*buffers[i])){
				TYPE(COMMAND_BUFFER_SUBMIT_INFO),
				.commandBuffer = e->buffers[j],
			};
		waits[i] = use(e->wait, e->wait_value);
		signals[i] = use(e->signal, e->signal_value);
		infos[i] = (typeof(*infos)){
			TYPE(SUBMIT_INFO_2),
			.waitSemaphoreInfoCount = !!e->wait,
			.pWaitSemaphoreInfos = &waits[i],
			.commandBufferInfoCount = e->count,
			.pCommandBufferInfos = buffers[i],
			.signalSemaphoreInfoCount = !!e->signal,
			.pSignalSemaphoreInfos = &signals[i],
		};
	}
	MUST(vkQueueSubmit2(stage.rig.queue, count, infos, fence));
}

static void print_results(void)
{
	printf("%016llx\n", xs_hash_bytes(0, stage.rig.cells, STAGE_BYTES));
}

/* The last entry's signal and the fence must each come after all the work. */
static void await(const struct entry *last)
{
	const VkSemaphoreWaitInfo info = {
		TYPE(SEMAPHORE_WAIT_INFO),
		.semaphoreCount = 1,
		.pSemaphores = &timeline,
		.pValues = &now,
	};

	if (last->signal) {
		MUST(vkWaitSemaphores(stage.rig.device, &info, UINT64_MAX));
		print_results();
	}
	MUST(vkWaitForFences(stage.rig.device, 1, &fence, true, UINT64_MAX));
	if (!last->signal)
		print_results();
	MUST(vkResetFences(stage.rig.device, 1, &fence));
}

static void submit(void)
{
	uint32_t count = 1 + roll(MAX_ENTRIES);
	struct entry entries[MAX_ENTRIES] = {};

	for (int i = 0; i < (usage == SIMULTANEOUS ? 2 : 1) * NR_BUFFERS; i++) {
		struct entry *e = &entries[roll(count)];

		e->buffers[e->count++] = primaries[i % NR_BUFFERS];
	}
	for (uint32_t i = 0; i < count; i++) {
		struct entry *e = &entries[i];

		if (i) {
			e->wait = e[-1].signal;
			e->wait_value = e[-1].signal_value;
		}
		if (roll(2)) {
			e->signal = timeline;
			e->signal_value = ++now;
		} else if (!i && count > 1) {
			e->signal = binary;
		}
	}
	(roll(2) ? submit1 : submit2)(entries, count);
	await(&entries[count - 1]);
}

static void check_for_leaks(void)
{
	/* Any submission frees the layer's buffers that have finished. */
	MUST(vkQueueWaitIdle(stage.rig.queue));
	MUST(vkQueueSubmit(stage.rig.queue, 0, NULL, NULL));
	MUST(!xs_list_empty(&spy.queue->cut.replays));
	MUST(!xs_list_empty(&spy.queue->device->cut.shadows));
}

int main(int argc, char **argv)
{
	const char *cut = getenv("XSCHED_CUT");
	unsigned int rounds;

	MUST(argc != 3);
	rounds = strtoul(argv[2], NULL, 0);
	script_open(strtoull(argv[1], NULL, 0));
	pool = rig_pool(&stage.rig);
	fence = rig_fence(&stage.rig);
	binary = rig_semaphore(&stage.rig, VK_SEMAPHORE_TYPE_BINARY);
	timeline = rig_semaphore(&stage.rig, VK_SEMAPHORE_TYPE_TIMELINE);
	allocate();

	for (unsigned int i = 0; i < rounds; i++) {
		if (usage == ONE_TIME || roll(2))
			record_afresh();
		submit();
	}

	vkDestroySemaphore(stage.rig.device, binary, NULL);
	vkDestroySemaphore(stage.rig.device, timeline, NULL);
	vkDestroyFence(stage.rig.device, fence, NULL);
	vkDestroyCommandPool(stage.rig.device, pool, NULL);
	script_close();
	if (cut && !strcmp(cut, "force"))
		check_for_leaks();
	stage_close();
	return 0;
}
