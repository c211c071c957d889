// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Dispatches add to the sums, and transfers turn sums into inputs. So a command
 * that is lost, repeated, moved or given the wrong state changes the result.
 */
#include "script.h"

#define POINT VK_PIPELINE_BIND_POINT_COMPUTE
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define PUSHED VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
#define INVOCATIONS VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT
#define NR_KERNELS 4
#define NR_GRIDS 3
#define NR_CONSTANTS 4
#define SIDE 8
#define MAX_COMMANDS 24

/* Odd kernels read NumWorkgroups, and the upper two have a wider layout. */
#define READS_COUNT(kernel) ((kernel) % 2)
#define FAMILY(kernel) ((kernel) / 2)
#define HAS_BASE(kernel) ((kernel) == 1 || (kernel) == 2)

/* A buffer that is being recorded, and what only its recording needs. */
struct take {
	VkCommandBuffer buffer;
	VkCommandBufferUsageFlags usage;
	VkPipelineLayout layouts[2];
	VkPipelineLayout graphics;
	VkDescriptorUpdateTemplate templates[2];
	uint32_t kernel;
};

/* A template's data, with gaps. */
struct inputs {
	uint64_t gap;
	VkDescriptorBufferInfo second, first;
};

static uint64_t state;
static VkPipeline kernels[NR_KERNELS];
static uint32_t grids[NR_GRIDS][3];
static VkQueryPool statistics;
static VkDeviceMemory image_memory;
static VkImage image;

uint32_t roll(uint32_t limit)
{
	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (state >> 32) % limit;
}

static VkDeviceSize any_block(VkDeviceSize first)
{
	return first + roll(NR_BLOCKS) * BLOCK;
}

static void roll_grid(uint32_t *grid)
{
	for (int i = 0; i < 3; i++)
		grid[i] = roll(3) ? 1 + roll(i ? 5 : 13) : 1;
}

static VkPipelineLayout layout_of(const struct take *t)
{
	return t->layouts[FAMILY(t->kernel)];
}

static void barrier(const struct take *t)
{
	const VkMemoryBarrier2 all = {
		TYPE(MEMORY_BARRIER_2),
		.srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
		.srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
		.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT |
				VK_PIPELINE_STAGE_2_HOST_BIT,
		.dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT |
				 VK_ACCESS_2_MEMORY_WRITE_BIT,
	};
	const VkDependencyInfo info = {
		TYPE(DEPENDENCY_INFO),
		.memoryBarrierCount = 1,
		.pMemoryBarriers = &all,
	};

	if (roll(2))
		vkCmdPipelineBarrier2(t->buffer, &info);
	else
		rig_barrier(t->buffer);
}

static void bind_sums(struct take *t)
{
	const uint32_t offset = any_block(0);

	vkCmdBindDescriptorSets(t->buffer, POINT, layout_of(t), 0, 1,
				&stage.rig.set, 1, &offset);
}

/* Nothing uses these, and they must not displace the state of the kernels. */
static void set_graphics_state(struct take *t)
{
	const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS;
	const VkDescriptorSetLayout sets[] = { stage.set_layouts[0],
					       stage.set_layouts[0] };
	const VkPipelineLayoutCreateInfo info = {
		TYPE(PIPELINE_LAYOUT_CREATE_INFO),
		.setLayoutCount = 2,
		.pSetLayouts = sets,
	};
	const uint32_t offset = 0;

	if (!t->graphics)
		MUST(vkCreatePipelineLayout(stage.rig.device, &info, NULL,
					    &t->graphics));
	vkCmdBindDescriptorSets(t->buffer, point, t->graphics, roll(2), 1,
				&stage.rig.set, 1, &offset);
}

static void push_range(const struct take *t, uint32_t first, uint32_t count)
{
	uint32_t words[NR_CONSTANTS];

	for (uint32_t i = 0; i < count; i++)
		words[i] = roll(UINT32_MAX);
	vkCmdPushConstants(t->buffer, layout_of(t), VK_SHADER_STAGE_COMPUTE_BIT,
			   first * sizeof(*words), count * sizeof(*words),
			   words);
}

static void push_constants(struct take *t)
{
	uint32_t first = roll(NR_CONSTANTS);

	push_range(t, first, 1 + roll(NR_CONSTANTS - first));
}

static VkDescriptorBufferInfo any_input(void)
{
	return (VkDescriptorBufferInfo){ stage.rig.buffer, any_block(INPUTS),
					 BLOCK };
}

static void push_input(struct take *t)
{
	const VkDescriptorBufferInfo input = any_input();
	const uint32_t binding = roll(2);
	const VkWriteDescriptorSet write = {
		TYPE(WRITE_DESCRIPTOR_SET),
		.dstBinding = binding,
		.descriptorCount = 1,
		.descriptorType = binding ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER :
					    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		.pBufferInfo = &input,
	};

	VK(CmdPushDescriptorSetKHR)
	(t->buffer, POINT, layout_of(t), 1, 1, &write);
}

static void push_inputs(struct take *t)
{
	__auto_type push = VK(CmdPushDescriptorSetWithTemplateKHR);
	struct inputs inputs = { .first = any_input() };

	inputs.second = any_input();
	push(t->buffer, t->templates[FAMILY(t->kernel)], layout_of(t), 1,
	     &inputs);
}

static void set_all_state(struct take *t)
{
	t->kernel = roll(NR_KERNELS);
	vkCmdBindPipeline(t->buffer, POINT, kernels[t->kernel]);
	bind_sums(t);
	push_inputs(t);
	push_range(t, 0, NR_CONSTANTS);
}

static void bind_compatible_kernel(struct take *t)
{
	t->kernel ^= 1;
	vkCmdBindPipeline(t->buffer, POINT, kernels[t->kernel]);
}

/* Each grid of a kernel that reads it costs a compilation, so those are few. */
static void dispatch(struct take *t)
{
	uint32_t any[3], base[3], *n = any;

	roll_grid(any);
	roll_grid(base);
	if (READS_COUNT(t->kernel))
		n = grids[roll(NR_GRIDS)];
	if (HAS_BASE(t->kernel) && !roll(3))
		vkCmdDispatchBase(t->buffer, base[0], base[1], base[2], n[0],
				  n[1], n[2]);
	else
		vkCmdDispatch(t->buffer, n[0], n[1], n[2]);
	/* Lavapipe would give the base to an indirect dispatch that follows. */
	if (HAS_BASE(t->kernel))
		vkCmdDispatch(t->buffer, 1, 0, 1);
}

static void dispatch_indirect(struct take *t)
{
	uint32_t grid[3];

	roll_grid(grid);
	barrier(t);
	vkCmdUpdateBuffer(t->buffer, stage.rig.buffer, CONTROLS, sizeof(grid),
			  grid);
	barrier(t);
	vkCmdDispatchIndirect(t->buffer, stage.rig.buffer, CONTROLS);
}

static void copy(struct take *t)
{
	const VkDeviceSize from = any_block(SUMS), to = any_block(INPUTS);
	const VkBufferCopy old_region = { from, to, BLOCK };
	const VkBufferCopy2 region = { TYPE(BUFFER_COPY_2), .srcOffset = from,
				       .dstOffset = to, .size = BLOCK };
	const VkCopyBufferInfo2 info = {
		TYPE(COPY_BUFFER_INFO_2),      .srcBuffer = stage.rig.buffer,
		.dstBuffer = stage.rig.buffer, .regionCount = 1,
		.pRegions = &region,
	};

	barrier(t);
	if (roll(2))
		vkCmdCopyBuffer2(t->buffer, &info);
	else
		vkCmdCopyBuffer(t->buffer, info.srcBuffer, info.dstBuffer, 1,
				&old_region);
	barrier(t);
}

static void copy_through_image(struct take *t)
{
	const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	const VkImageMemoryBarrier discard = {
		TYPE(IMAGE_MEMORY_BARRIER),
		.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
		.newLayout = GENERAL,
		.image = image,
		.subresourceRange = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1 },
	};
	const VkClearColorValue colour = { .uint32 = { roll(UINT32_MAX) } };
	VkBufferImageCopy region = {
		.bufferOffset = any_block(SUMS),
		.imageSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1 },
		.imageExtent = { SIDE, 1, 1 },
	};

	vkCmdPipelineBarrier(t->buffer, all, all, 0, 0, NULL, 0, NULL, 1,
			     &discard);
	vkCmdClearColorImage(t->buffer, image, GENERAL, &colour, 1,
			     &discard.subresourceRange);
	barrier(t);
	vkCmdCopyBufferToImage(t->buffer, stage.rig.buffer, image, GENERAL, 1,
			       &region);
	barrier(t);
	region.bufferOffset = any_block(INPUTS);
	region.imageExtent.height = SIDE;
	vkCmdCopyImageToBuffer(t->buffer, image, GENERAL, stage.rig.buffer, 1,
			       &region);
	barrier(t);
}

static void dispatch_if(struct take *t)
{
	const VkConditionalRenderingBeginInfoEXT condition = {
		TYPE(CONDITIONAL_RENDERING_BEGIN_INFO_EXT),
		.buffer = stage.rig.buffer,
		.offset = CONTROLS,
	};

	barrier(t);
	vkCmdFillBuffer(t->buffer, stage.rig.buffer, CONTROLS, 4, roll(2));
	barrier(t);
	VK(CmdBeginConditionalRenderingEXT)(t->buffer, &condition);
	dispatch(t);
	push_constants(t);
	dispatch(t);
	VK(CmdEndConditionalRenderingEXT)(t->buffer);
}

/* The number of invocations becomes an input. */
static void dispatch_counted(struct take *t)
{
	/* The validation layer aborts if a query is pending twice. */
	if (t->usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)
		return;
	vkCmdResetQueryPool(t->buffer, statistics, 0, 1);
	vkCmdBeginQuery(t->buffer, statistics, 0, 0);
	dispatch(t);
	dispatch(t);
	vkCmdEndQuery(t->buffer, statistics, 0);
	barrier(t);
	vkCmdCopyQueryPoolResults(t->buffer, statistics, 0, 1, stage.rig.buffer,
				  any_block(INPUTS), 4,
				  VK_QUERY_RESULT_WAIT_BIT);
	barrier(t);
}

static void dispatch_labelled(struct take *t)
{
	char name[] = "label";
	const VkDebugUtilsLabelEXT label = { TYPE(DEBUG_UTILS_LABEL_EXT),
					     .pLabelName = name };

	VK(CmdBeginDebugUtilsLabelEXT)(t->buffer, &label);
	dispatch(t);
	VK(CmdEndDebugUtilsLabelEXT)(t->buffer);
}

static void play(struct take *t)
{
	static void (*const moves[])(struct take *) = {
		dispatch,
		dispatch,
		dispatch,
		dispatch,
		dispatch,
		dispatch,
		push_constants,
		push_constants,
		push_constants,
		push_input,
		push_input,
		push_inputs,
		bind_sums,
		bind_compatible_kernel,
		set_all_state,
		dispatch_indirect,
		copy,
		copy_through_image,
		dispatch_if,
		dispatch_counted,
		dispatch_labelled,
		set_graphics_state,
	};

	set_all_state(t);
	for (uint32_t left = roll(MAX_COMMANDS); left; left--)
		moves[roll(sizeof(moves) / sizeof(*moves))](t);
	barrier(t);
}

static VkDescriptorUpdateTemplate make_template(VkPipelineLayout layout)
{
	const VkDescriptorUpdateTemplateEntry entries[] = {
		{ 0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		  offsetof(struct inputs, first), 0 },
		{ 1, 0, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
		  offsetof(struct inputs, second), 0 },
	};
	const VkDescriptorUpdateTemplateCreateInfo info = {
		TYPE(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO),
		.descriptorUpdateEntryCount = 2,
		.pDescriptorUpdateEntries = entries,
		.templateType = PUSHED,
		.pipelineBindPoint = POINT,
		.pipelineLayout = layout,
		.set = 1,
	};
	VkDescriptorUpdateTemplate handle;

	MUST(vkCreateDescriptorUpdateTemplate(stage.rig.device, &info, NULL,
					      &handle));
	return handle;
}

static void begin(struct take *t, VkCommandBuffer buffer,
		  VkCommandBufferUsageFlags usage)
{
	const VkCommandBufferInheritanceInfo nothing = {
		TYPE(COMMAND_BUFFER_INHERITANCE_INFO),
	};
	const VkCommandBufferBeginInfo info = {
		TYPE(COMMAND_BUFFER_BEGIN_INFO),
		.flags = usage,
		.pInheritanceInfo = &nothing,
	};

	*t = (struct take){ .buffer = buffer, .usage = usage };
	for (int i = 0; i < 2; i++) {
		t->layouts[i] = stage_layout(NR_CONSTANTS + i);
		t->templates[i] = make_template(t->layouts[i]);
	}
	MUST(vkBeginCommandBuffer(buffer, &info));
}

static void end(const struct take *t)
{
	VkDevice device = stage.rig.device;

	MUST(vkEndCommandBuffer(t->buffer));
	vkDestroyPipelineLayout(device, t->graphics, NULL);
	for (int i = 0; i < 2; i++) {
		vkDestroyDescriptorUpdateTemplate(device, t->templates[i],
						  NULL);
		vkDestroyPipelineLayout(device, t->layouts[i], NULL);
	}
}

void script_record(VkCommandBuffer buffer, VkCommandBufferUsageFlags usage,
		   VkCommandBuffer secondary)
{
	struct take t, inner;

	begin(&t, buffer, usage);
	if (roll(8))
		play(&t);
	if (!roll(3)) {
		begin(&inner, secondary, usage);
		play(&inner);
		end(&inner);
		vkCmdExecuteCommands(buffer, 1, &secondary);
		play(&t);
	}
	/* The layer does not know this one. */
	if (!roll(8))
		vkCmdSetLineWidth(buffer, 1);
	end(&t);
}

static void make_image(VkDevice device)
{
	const VkImageCreateInfo info = {
		TYPE(IMAGE_CREATE_INFO),
		.imageType = VK_IMAGE_TYPE_2D,
		.format = VK_FORMAT_R32_UINT,
		.extent = { SIDE, SIDE, 1 },
		.mipLevels = 1,
		.arrayLayers = 1,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
			 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	};
	VkMemoryRequirements needs;

	MUST(vkCreateImage(device, &info, NULL, &image));
	vkGetImageMemoryRequirements(device, image, &needs);
	image_memory = stage_memory(needs.size);
	MUST(vkBindImageMemory(device, image, image_memory, 0));
}

void script_open(uint64_t seed)
{
	const VkQueryPoolCreateInfo queries = {
		TYPE(QUERY_POOL_CREATE_INFO),
		.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
		.queryCount = 1,
		.pipelineStatistics = INVOCATIONS,
	};

	state = seed;
	stage_open();
	make_image(stage.rig.device);
	MUST(vkCreateQueryPool(stage.rig.device, &queries, NULL, &statistics));
	for (int i = 0; i < NR_GRIDS; i++)
		roll_grid(grids[i]);
	for (int i = 0; i < NR_KERNELS; i++) {
		VkPipelineCreateFlags flags =
			HAS_BASE(i) ? VK_PIPELINE_CREATE_DISPATCH_BASE_BIT : 0;
		uint32_t constants[4] = { [3] = i + 1 };

		roll_grid(constants);
		kernels[i] = stage_pipeline(NR_CONSTANTS + FAMILY(i),
					    READS_COUNT(i), flags, constants);
	}
}

void script_close(void)
{
	VkDevice device = stage.rig.device;

	for (int i = 0; i < NR_KERNELS; i++)
		vkDestroyPipeline(device, kernels[i], NULL);
	vkDestroyQueryPool(device, statistics, NULL);
	vkDestroyImage(device, image, NULL);
	vkFreeMemory(device, image_memory, NULL);
}
