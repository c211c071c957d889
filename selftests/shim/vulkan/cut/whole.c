// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * With cutting forced: what is cut, and what runs whole for which reason.
 */
#include "cases.h"
#include "lib/shim/vulkan/cut/plan.h"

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

TEST(secondary_buffer_is_cut)
{
	VkCommandBufferAllocateInfo allocate = {
		TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
		.level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
		.commandBufferCount = 1,
	};
	const VkCommandBufferInheritanceInfo nothing = {
		TYPE(COMMAND_BUFFER_INHERITANCE_INFO),
	};
	const VkCommandBufferBeginInfo begin = {
		TYPE(COMMAND_BUFFER_BEGIN_INFO),
		.flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
		.pInheritanceInfo = &nothing,
	};
	VkCommandBuffer secondary;

	open_rig("force");
	allocate.commandPool = pool;
	MUST(vkAllocateCommandBuffers(rig.device, &allocate, &secondary));
	MUST(vkBeginCommandBuffer(secondary, &begin));
	rig_fold(&rig, secondary, 0, VALUE, SHORT_NS);
	MUST(vkEndCommandBuffer(secondary));
	vkCmdExecuteCommands(buffer, 1, &secondary);
	EXPECT_TRUE(run(1));
	EXPECT_LT(1, spy.fractions);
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
	const VkSubmitInfo info = { .pNext = &chain };

	open_rig("force");
	dispatch(SHORT_NS);
	MUST(vkEndCommandBuffer(buffer));
	submit(info);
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

static VkResult no_memory(void)
{
	return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

TEST(submission_is_whole_if_pieces_cannot_be_recorded)
{
	open_rig("force");
	dispatch(SHORT_NS);
	EXPECT_TRUE(run(1));
	MUST(!spy.queue);
	spy.queue->device->real.EndCommandBuffer = (void *)no_memory;
	submit(plain);
	EXPECT_TRUE(folded(1));
	EXPECT_WHOLE(FAILED);
}

static PFN_vkQueueSubmit real_submit;
static unsigned int nr_refusals;

/* Refuses some calls with work in them, from the second piece on. */
static VkResult refuse(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
		       VkFence fence)
{
	bool has_work = false;

	for (uint32_t i = 0; i < count; i++)
		has_work |= !!infos[i].commandBufferCount;
	if (!has_work || spy.pieces < 2 || !nr_refusals)
		return real_submit(queue, count, infos, fence);
	nr_refusals--;
	return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

/* Returns the call's result, once its fence has been signalled. */
static VkResult submit_refused(unsigned int refusals)
{
	const VkSubmitInfo info = { TYPE(SUBMIT_INFO), .commandBufferCount = 1,
				    .pCommandBuffers = &buffer };
	VkFence fence;
	VkResult ret;

	open_rig("force");
	dispatch(SHORT_NS);
	dispatch(SHORT_NS);
	MUST(!run(2) || !spy.queue);
	real_submit = spy.queue->device->real.QueueSubmit;
	WRITE_ONCE(spy.queue->device->real.QueueSubmit, refuse);
	nr_refusals = refusals;
	spy.pieces = 0;

	fence = rig_fence(&rig);
	ret = vkQueueSubmit(rig.queue, 1, &info, fence);
	MUST(vkWaitForFences(rig.device, 1, &fence, true, UINT64_MAX));
	MUST(nr_refusals);
	return ret;
}

TEST(refused_piece_goes_with_the_rest)
{
	EXPECT_EQ(VK_SUCCESS, submit_refused(1));
	EXPECT_TRUE(folded(2));
}

TEST(refused_rest_loses_the_device_but_not_the_fence)
{
	EXPECT_EQ(VK_ERROR_DEVICE_LOST, submit_refused(2));
}

static unsigned int nr_accepted;
static u64 accepted_ends_at;

/* Refuses the last piece, however it comes, and notes the others. */
static VkResult refuse_fence(VkQueue queue, uint32_t count,
			     const VkSubmitInfo *infos, VkFence fence)
{
	if (fence)
		return VK_ERROR_OUT_OF_DEVICE_MEMORY;
	for (uint32_t i = 0; i < count; i++) {
		if (!infos[i].commandBufferCount)
			continue;
		nr_accepted++;
		accepted_ends_at = spy.queue->progress->promised + 1;
	}
	return real_submit(queue, count, infos, fence);
}

TEST(buffers_outlast_a_probe_that_nothing_follows)
{
	const VkSubmitInfo info = { TYPE(SUBMIT_INFO), .commandBufferCount = 1,
				    .pCommandBuffers = &buffer };
	const struct xvk_replay *replay;

	open_rig("force");
	MUST(!run(0) || !spy.queue);
	real_submit = spy.queue->device->real.QueueSubmit;
	WRITE_ONCE(spy.queue->device->real.QueueSubmit, refuse_fence);
	rig_begin(buffer);
	dispatch(SHORT_NS);
	dispatch(SHORT_NS);
	MUST(vkEndCommandBuffer(buffer));

	EXPECT_EQ(VK_ERROR_DEVICE_LOST,
		  vkQueueSubmit(rig.queue, 1, &info, rig_fence(&rig)));
	/* The last piece was tried three times, and a probe is not counted. */
	EXPECT_EQ(spy.pieces - 3 + 1, nr_accepted);
	replay =
		xs_list_first(&spy.queue->cut.replays, struct xvk_replay, link);
	EXPECT_EQ(accepted_ends_at, replay->done_at);
	MUST(vkQueueWaitIdle(rig.queue));
}

/* Moves from the rig to the stage, which has labels and mix.comp. */
static void open_stage(void)
{
	prepare("force");
	stage_open();
	rig = stage.rig;
	begin_first_buffer();
}

TEST(label_that_spans_buffers_is_whole)
{
	const VkDebugUtilsLabelEXT label = { TYPE(DEBUG_UTILS_LABEL_EXT),
					     .pLabelName = "label" };

	open_stage();
	VK(CmdBeginDebugUtilsLabelEXT)(buffer, &label);
	vkCmdFillBuffer(buffer, rig.buffer, 0, BLOCK, 0);
	vkCmdFillBuffer(buffer, rig.buffer, BLOCK, BLOCK, 0);
	EXPECT_TRUE(run(0));
	EXPECT_EQ(1, spy.wholes + spy.pieces);
	EXPECT_EQ(XSCHED_WHOLE_FEATURE, spy.reason);
}

/* Returns whether a dispatch of a shader that reads its size was cut. */
static bool cuts_size(VkPipeline kernel, uint32_t groups)
{
	const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
	const VkDescriptorBufferInfo input = { rig.buffer, INPUTS, BLOCK };
	VkWriteDescriptorSet write = {
		TYPE(WRITE_DESCRIPTOR_SET),
		.descriptorCount = 1,
		.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		.pBufferInfo = &input,
	};
	VkPipelineLayout layout = stage_layout(4);
	const uint32_t zeros[4] = {};

	rig_begin(buffer);
	vkCmdBindPipeline(buffer, point, kernel);
	vkCmdBindDescriptorSets(buffer, point, layout, 0, 1, &rig.set, 1,
				zeros);
	VK(CmdPushDescriptorSetKHR)(buffer, point, layout, 1, 1, &write);
	write.dstBinding = 1;
	write.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
	VK(CmdPushDescriptorSetKHR)(buffer, point, layout, 1, 1, &write);
	vkCmdPushConstants(buffer, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
			   sizeof(zeros), zeros);
	vkCmdDispatch(buffer, groups, 1, 1);
	run(0);
	return spy.fractions;
}

TEST(twins_are_limited_and_used_again)
{
	const uint32_t constants[4] = { 1, 1, 1 };
	uint32_t groups = 2;
	VkPipeline kernel;

	open_stage();
	MUST(vkEndCommandBuffer(buffer));
	kernel = stage_pipeline(4, true, 0, constants);
	while (cuts_size(kernel, groups))
		groups++;
	EXPECT_EQ(2 + 16, groups);
	EXPECT_EQ(XSCHED_WHOLE_FEATURE, spy.reason);
	EXPECT_TRUE(cuts_size(kernel, 2));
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

TEST_HARNESS_MAIN
