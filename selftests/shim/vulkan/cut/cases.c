// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * When a submission is cut, and when it runs whole. forced.sh sets the layer
 * up, and watches for messages from the validation layer.
 */
#include <sched.h>
#include <xsched/libxsched.h>

#include "spy.h"
#include "tools/testbed/adapters/vulkan/rig.h"

#include "kselftest_harness.h"

/* Several workgroups, and far more than a piece on any machine. */
#define SHORT_NS 1000000
#define LONG_NS 100000000
#define NR_TINY 4000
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

/* With one CPU, a dispatch of two workgroups can be cut. */
static void open_rig(const char *cut)
{
	cpu_set_t one = {};

	CPU_SET(sched_getcpu(), &one);
	MUST(sched_setaffinity(0, sizeof(one), &one));
	MUST(cut ? setenv("XSCHED_CUT", cut, 1) : unsetenv("XSCHED_CUT"));
	rig_open(&rig);
	pool = rig_pool(&rig);
	buffer = rig_buffer(&rig, pool);
	rig_begin(buffer);
}

static void close_rig(void)
{
	vkDestroyCommandPool(rig.device, pool, NULL);
	rig_close(&rig);
}

static void dispatch(uint32_t ns)
{
	rig_fold(&rig, buffer, 0, VALUE, ns);
}

/* Whether the cell has seen @count more dispatches. */
static bool folded(uint32_t count)
{
	MUST(vkQueueWaitIdle(rig.queue));
	while (count--)
		expected = fold(expected, VALUE);
	return rig.cells[0] == expected;
}

static void submit(VkSubmitInfo info)
{
	info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
	if (!info.commandBufferCount) {
		info.commandBufferCount = 1;
		info.pCommandBuffers = &buffer;
	}
	spy = (struct spy){};
	MUST(vkQueueSubmit(rig.queue, 1, &info, NULL));
}

static bool run(uint32_t nr_folds)
{
	MUST(vkEndCommandBuffer(buffer));
	submit((VkSubmitInfo){});
	return folded(nr_folds);
}

#define EXPECT_WHOLE(why)                                       \
	do {                                                    \
		EXPECT_EQ(1, spy.wholes + spy.pieces);          \
		EXPECT_EQ(XSCHED_WHOLE_##why, (int)spy.reason); \
		close_rig();                                    \
	} while (0)

TEST(one_dispatch_is_cut)
{
	open_rig("force");
	dispatch(SHORT_NS);
	EXPECT_TRUE(run(1));
	EXPECT_LT(1, spy.fractions);
	EXPECT_EQ(XSCHED_WHOLE_NONE, spy.reason);
	close_rig();
}

TEST(vulkan_1_0_is_cut_between_dispatches_only)
{
	rig = (struct rig){ .api_version = VK_API_VERSION_1_0 };
	open_rig("force");
	dispatch(SHORT_NS);
	dispatch(SHORT_NS);
	EXPECT_TRUE(run(2));
	EXPECT_EQ(2, spy.pieces);
	EXPECT_EQ(XSCHED_WHOLE_RUNTIME, spy.reason);
	close_rig();
}

TEST(one_workgroup_is_whole)
{
	open_rig("force");
	dispatch(0);
	EXPECT_TRUE(run(1));
	EXPECT_WHOLE(FEW_GROUPS);
}

TEST(unknown_command_is_whole_until_the_buffer_begins_again)
{
	open_rig("force");
	dispatch(SHORT_NS);
	vkCmdSetLineWidth(buffer, 1);
	dispatch(SHORT_NS);
	EXPECT_TRUE(run(2));
	EXPECT_EQ(1, spy.wholes + spy.pieces);
	EXPECT_EQ(XSCHED_WHOLE_UNKNOWN_COMMAND, spy.reason);

	rig_begin(buffer);
	dispatch(SHORT_NS);
	EXPECT_TRUE(run(1));
	EXPECT_LT(1, spy.fractions);
	close_rig();
}

TEST(query_is_whole)
{
	const VkQueryPoolCreateInfo info = {
		TYPE(QUERY_POOL_CREATE_INFO),
		.queryType = VK_QUERY_TYPE_OCCLUSION,
		.queryCount = 1,
	};
	VkQueryPool queries;

	open_rig("force");
	MUST(vkCreateQueryPool(rig.device, &info, NULL, &queries));
	vkCmdResetQueryPool(buffer, queries, 0, 1);
	vkCmdBeginQuery(buffer, queries, 0, 0);
	dispatch(SHORT_NS);
	dispatch(SHORT_NS);
	vkCmdEndQuery(buffer, queries, 0);
	EXPECT_TRUE(run(2));
	vkDestroyQueryPool(rig.device, queries, NULL);
	EXPECT_WHOLE(RENDER_PASS);
}

TEST(indirect_dispatch_is_whole)
{
	const VkBufferCreateInfo info = {
		TYPE(BUFFER_CREATE_INFO),
		.size = 4 * sizeof(uint32_t),
		.usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
	};
	VkBuffer grid;

	open_rig("force");
	MUST(vkCreateBuffer(rig.device, &info, NULL, &grid));
	MUST(vkBindBufferMemory(rig.device, grid, rig.memory, 0));
	memcpy(rig.cells + 1, (uint32_t[]){ 9, 1, 1 }, 3 * sizeof(uint32_t));
	dispatch(0);
	vkCmdDispatchIndirect(buffer, grid, sizeof(uint32_t));
	EXPECT_TRUE(run(2));
	EXPECT_EQ(2, spy.pieces);
	EXPECT_EQ(XSCHED_WHOLE_INDIRECT, spy.reason);
	vkDestroyBuffer(rig.device, grid, NULL);
	close_rig();
}

TEST(submission_with_an_unknown_chain_is_whole)
{
	const VkProtectedSubmitInfo chain = { TYPE(PROTECTED_SUBMIT_INFO) };

	open_rig("force");
	dispatch(SHORT_NS);
	MUST(vkEndCommandBuffer(buffer));
	submit((VkSubmitInfo){ .pNext = &chain });
	EXPECT_TRUE(folded(1));
	EXPECT_WHOLE(FEATURE);
}

TEST(recording_with_an_unknown_chain_is_whole)
{
	const VkDeviceGroupCommandBufferBeginInfo chain = {
		TYPE(DEVICE_GROUP_COMMAND_BUFFER_BEGIN_INFO),
		.deviceMask = 1,
	};
	const VkCommandBufferBeginInfo info = {
		TYPE(COMMAND_BUFFER_BEGIN_INFO),
		.pNext = &chain,
	};

	open_rig("force");
	MUST(vkEndCommandBuffer(buffer));
	MUST(vkBeginCommandBuffer(buffer, &info));
	dispatch(SHORT_NS);
	EXPECT_TRUE(run(1));
	EXPECT_WHOLE(FEATURE);
}

static VkCommandBuffer render_pass(VkRenderingFlags flags)
{
	const VkRenderingInfo info = {
		TYPE(RENDERING_INFO),
		.flags = flags,
		.renderArea.extent = { 1, 1 },
		.layerCount = 1,
	};
	VkCommandBuffer pass = rig_buffer(&rig, pool);

	rig_begin(pass);
	vkCmdBeginRendering(pass, &info);
	vkCmdEndRendering(pass);
	MUST(vkEndCommandBuffer(pass));
	return pass;
}

static unsigned int count_calls(VkRenderingFlags first, VkRenderingFlags last)
{
	const VkCommandBuffer buffers[] = { render_pass(first), buffer,
					    render_pass(last) };
	const VkSubmitInfo info = { .commandBufferCount = 3,
				    .pCommandBuffers = buffers };

	submit(info);
	MUST(vkQueueWaitIdle(rig.queue));
	return spy.wholes + spy.pieces;
}

TEST(suspended_render_pass_stays_together)
{
	open_rig("force");
	MUST(vkEndCommandBuffer(buffer));
	EXPECT_EQ(2, count_calls(0, 0));
	EXPECT_EQ(1, count_calls(VK_RENDERING_SUSPENDING_BIT,
				 VK_RENDERING_RESUMING_BIT));
	EXPECT_WHOLE(RENDER_PASS);
}

/* The program signals only once the call has returned. */
static void wait_for_the_host(struct __test_metadata *_metadata,
			      const char *method)
{
	const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	VkSemaphoreSignalInfo signal = { TYPE(SEMAPHORE_SIGNAL_INFO),
					 .value = 1 };
	const VkTimelineSemaphoreSubmitInfo values = {
		TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO),
		.waitSemaphoreValueCount = 1,
		.pWaitSemaphoreValues = &signal.value,
	};
	const VkSubmitInfo info = {
		.pNext = &values,
		.waitSemaphoreCount = 1,
		.pWaitSemaphores = &signal.semaphore,
		.pWaitDstStageMask = &all,
	};

	MUST(setenv("XSCHED_METHOD", method, 1));
	open_rig("force");
	signal.semaphore = rig_semaphore(&rig, VK_SEMAPHORE_TYPE_TIMELINE);
	for (int i = 0; i < 16; i++)
		dispatch(SHORT_NS);
	MUST(vkEndCommandBuffer(buffer));
	submit(info);
	EXPECT_LT(32, spy.pieces);
	usleep(30000);
	EXPECT_EQ(0, READ_ONCE(rig.cells[0]));
	MUST(vkSignalSemaphore(rig.device, &signal));
	EXPECT_TRUE(folded(16));
	vkDestroySemaphore(rig.device, signal.semaphore, NULL);
	close_rig();
}

TEST(gated_pieces_wait_for_the_host)
{
	wait_for_the_host(_metadata, "gate");
}

TEST(held_pieces_wait_for_the_host)
{
	wait_for_the_host(_metadata, "hold");
}

static struct rig rival = { .api_version = VK_API_VERSION_1_1 };

static void open_rival(void)
{
	rig_open(&rival);
	MUST(xsched_set_hint(rival.queue, XSCHED_HINT_PRIORITY, 1));
}

/* Records afresh, into a buffer with a new handle. */
static bool run_afresh(uint32_t count, uint32_t ns)
{
	buffer = rig_buffer(&rig, pool);
	rig_begin(buffer);
	for (uint32_t i = 0; i < count; i++)
		dispatch(ns);
	return run(count);
}

/* The harness ends a test that waits in vain. */
TEST(only_a_rival_gets_fresh_recordings_cut)
{
	open_rig(NULL);
	for (int i = 0; i < 3; i++) {
		EXPECT_TRUE(run_afresh(1, LONG_NS));
		EXPECT_EQ(0, spy.pieces);
	}
	open_rival();
	while (spy.fractions < 2)
		ASSERT_TRUE(run_afresh(1, LONG_NS));
	rig_close(&rival);
	while (spy.pieces)
		ASSERT_TRUE(run_afresh(1, LONG_NS));
	close_rig();
}

TEST(buffer_recorded_before_the_rival_came_is_cut)
{
	open_rig(NULL);
	dispatch(LONG_NS);
	EXPECT_TRUE(run(1));
	open_rival();
	while (spy.fractions < 2) {
		submit((VkSubmitInfo){});
		ASSERT_TRUE(folded(1));
	}
}

TEST(short_dispatches_are_packed)
{
	open_rig(NULL);
	open_rival();
	while (spy.pieces < 3 || spy.pieces > NR_TINY / 2)
		ASSERT_TRUE(run_afresh(NR_TINY, 0));
}

TEST(nothing_is_cut_or_followed_when_it_is_off)
{
	open_rig("off");
	open_rival();
	for (int i = 0; i < 4; i++) {
		EXPECT_TRUE(run_afresh(1, LONG_NS));
		EXPECT_EQ(0, spy.pieces);
	}
	EXPECT_TRUE(xs_list_empty(&spy.queue->device->cut.shadows));
}

TEST_HARNESS_MAIN
