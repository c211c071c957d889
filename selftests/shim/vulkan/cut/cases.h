/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What whole.c and when.c share. forced.sh sets the layer up for them, and
 * watches for messages from the validation layer.
 */
#ifndef SELFTESTS_VULKAN_CASES_H
#define SELFTESTS_VULKAN_CASES_H

#include <sched.h>

#include "spy.h"
#include "stage.h"

#include "kselftest_harness.h"

/* Several workgroups, and far more than a piece on any machine. */
#define SHORT_NS 1000000
#define LONG_NS 100000000
#define VALUE 7

static const VkPhysicalDeviceVulkan13Features v1_3 = {
	TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
	.dynamicRendering = true,
};

static const VkPhysicalDeviceVulkan12Features v1_2 = {
	TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
	.pNext = (void *)&v1_3,
	.timelineSemaphore = true,
};

/* The harness gives each test a process of its own. */
static struct rig rig = { .api_version = VK_API_VERSION_1_3,
			  .features = &v1_2 };
static VkCommandPool pool;
static VkCommandBuffer buffer;
static uint32_t expected;
static const VkSubmitInfo plain;

/* With one CPU, a dispatch of two workgroups can be cut. */
static inline void prepare(const char *cut)
{
	cpu_set_t one = {};

	CPU_SET(sched_getcpu(), &one);
	MUST(sched_setaffinity(0, sizeof(one), &one));
	MUST(cut ? setenv("XSCHED_CUT", cut, 1) : unsetenv("XSCHED_CUT"));
}

static inline void begin_first_buffer(void)
{
	pool = rig_pool(&rig);
	buffer = rig_buffer(&rig, pool);
	rig_begin(buffer);
}

static inline void open_rig(const char *cut)
{
	prepare(cut);
	rig_open(&rig);
	begin_first_buffer();
}

static inline void close_rig(void)
{
	vkDestroyCommandPool(rig.device, pool, NULL);
	rig_close(&rig);
}

static inline void dispatch(uint32_t ns)
{
	rig_fold(&rig, buffer, 0, VALUE, ns);
}

/* Whether the cell has seen @count more dispatches. */
static inline bool folded(uint32_t count)
{
	MUST(vkQueueWaitIdle(rig.queue));
	while (count--)
		expected = fold(expected, VALUE);
	return rig.cells[0] == expected;
}

static inline void submit(VkSubmitInfo info)
{
	info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
	if (!info.commandBufferCount) {
		info.commandBufferCount = 1;
		info.pCommandBuffers = &buffer;
	}
	spy = (struct spy){};
	MUST(vkQueueSubmit(rig.queue, 1, &info, NULL));
}

static inline bool run(uint32_t nr_folds)
{
	MUST(vkEndCommandBuffer(buffer));
	submit(plain);
	return folded(nr_folds);
}

#endif /* SELFTESTS_VULKAN_CASES_H */
