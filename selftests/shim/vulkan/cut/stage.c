// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Setting the stage up. Whatever Vulkan lets a program destroy early is
 * destroyed early.
 */
#include <string.h>

#include "stage.h"

#include "count.spv.h"
#include "mix.spv.h"

#define COMPUTE VK_SHADER_STAGE_COMPUTE_BIT

struct stage stage;

static const VkPhysicalDeviceConditionalRenderingFeaturesEXT conditional = {
	TYPE(PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT),
	.conditionalRendering = true,
};

static const VkPhysicalDeviceVulkan13Features v1_3 = {
	TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
	.pNext = (void *)&conditional,
	.synchronization2 = true,
	.maintenance4 = true,
	.dynamicRendering = true,
	.subgroupSizeControl = true,
};

static const VkPhysicalDeviceVulkan12Features v1_2 = {
	TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
	.pNext = (void *)&v1_3,
	.timelineSemaphore = true,
};

static void open_device(struct rig *rig)
{
	const char *const labels = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
	const char *const extensions[] = {
		VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME,
		VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME,
	};
	const VkApplicationInfo application = {
		TYPE(APPLICATION_INFO),
		.apiVersion = VK_API_VERSION_1_3,
	};
	const VkInstanceCreateInfo instance = {
		TYPE(INSTANCE_CREATE_INFO),
		.pApplicationInfo = &application,
		.enabledExtensionCount = 1,
		.ppEnabledExtensionNames = &labels,
	};
	const VkDeviceQueueCreateInfo queue = {
		TYPE(DEVICE_QUEUE_CREATE_INFO),
		.queueCount = 1,
		.pQueuePriorities = &(float){ 1 },
	};
	const VkPhysicalDeviceFeatures v1_0 = {
		.pipelineStatisticsQuery = true,
	};
	const VkDeviceCreateInfo device = {
		TYPE(DEVICE_CREATE_INFO),
		.pNext = &v1_2,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue,
		.enabledExtensionCount = 2,
		.ppEnabledExtensionNames = extensions,
		.pEnabledFeatures = &v1_0,
	};

	MUST(vkCreateInstance(&instance, NULL, &rig->instance));
	MUST(vkCreateDevice(rig_cpu(rig->instance), &device, NULL,
			    &rig->device));
	vkGetDeviceQueue(rig->device, 0, 0, &rig->queue);
}

VkDeviceMemory stage_memory(VkDeviceSize size)
{
	const VkMemoryAllocateInfo info = {
		TYPE(MEMORY_ALLOCATE_INFO),
		.allocationSize = size,
	};
	VkDeviceMemory memory;

	MUST(vkAllocateMemory(stage.rig.device, &info, NULL, &memory));
	return memory;
}

static void make_buffer(struct rig *rig)
{
	const VkBufferCreateInfo info = {
		TYPE(BUFFER_CREATE_INFO),
		.size = STAGE_BYTES,
		.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
			 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
			 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
			 VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT |
			 VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
			 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
	};
	VkMemoryRequirements needs;

	MUST(vkCreateBuffer(rig->device, &info, NULL, &rig->buffer));
	vkGetBufferMemoryRequirements(rig->device, rig->buffer, &needs);
	rig->memory = stage_memory(needs.size);
	MUST(vkBindBufferMemory(rig->device, rig->buffer, rig->memory, 0));
	MUST(vkMapMemory(rig->device, rig->memory, 0, VK_WHOLE_SIZE, 0,
			 (void **)&rig->cells));
	memset(rig->cells, 0, STAGE_BYTES);
}

static void make_set_layouts(VkDevice device)
{
	const VkDescriptorSetLayoutBinding bindings[] = {
		{ 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1, COMPUTE,
		  NULL },
		{ 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, COMPUTE, NULL },
		{ 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, COMPUTE, NULL },
	};
	VkDescriptorSetLayoutCreateInfo info = {
		TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
		.bindingCount = 1,
		.pBindings = bindings,
	};

	MUST(vkCreateDescriptorSetLayout(device, &info, NULL,
					 &stage.set_layouts[0]));
	info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
	info.bindingCount = 2;
	info.pBindings++;
	MUST(vkCreateDescriptorSetLayout(device, &info, NULL,
					 &stage.set_layouts[1]));
}

static void make_set(struct rig *rig)
{
	const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
	const VkDescriptorBufferInfo sums = { rig->buffer, SUMS, BLOCK };
	const VkDescriptorPoolSize size = { type, 1 };
	const VkDescriptorPoolCreateInfo pool = {
		TYPE(DESCRIPTOR_POOL_CREATE_INFO),
		.maxSets = 1,
		.poolSizeCount = 1,
		.pPoolSizes = &size,
	};
	VkDescriptorSetAllocateInfo set = {
		TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
		.descriptorSetCount = 1,
		.pSetLayouts = stage.set_layouts,
	};
	VkWriteDescriptorSet update = {
		TYPE(WRITE_DESCRIPTOR_SET),
		.descriptorCount = 1,
		.descriptorType = type,
		.pBufferInfo = &sums,
	};

	MUST(vkCreateDescriptorPool(rig->device, &pool, NULL,
				    &rig->descriptors));
	set.descriptorPool = rig->descriptors;
	MUST(vkAllocateDescriptorSets(rig->device, &set, &rig->set));
	update.dstSet = rig->set;
	vkUpdateDescriptorSets(rig->device, 1, &update, 0, NULL);
}

void stage_open(void)
{
	open_device(&stage.rig);
	make_buffer(&stage.rig);
	make_set_layouts(stage.rig.device);
	make_set(&stage.rig);
}

void stage_close(void)
{
	for (int i = 0; i < 2; i++)
		vkDestroyDescriptorSetLayout(stage.rig.device,
					     stage.set_layouts[i], NULL);
	rig_close(&stage.rig);
}

VkPipelineLayout stage_layout(uint32_t nr_constants)
{
	const VkPushConstantRange range = { COMPUTE, 0,
					    nr_constants * sizeof(uint32_t) };
	const VkPipelineLayoutCreateInfo info = {
		TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 2,
		.pSetLayouts = stage.set_layouts,  .pushConstantRangeCount = 1,
		.pPushConstantRanges = &range,
	};
	VkPipelineLayout layout;

	MUST(vkCreatePipelineLayout(stage.rig.device, &info, NULL, &layout));
	return layout;
}

VkPipeline stage_pipeline(uint32_t nr_constants, bool reads_count,
			  VkPipelineCreateFlags flags,
			  const uint32_t constants[4])
{
	const VkSpecializationMapEntry map[] = {
		{ 0, 0, 4 },
		{ 1, 4, 4 },
		{ 2, 8, 4 },
		{ 3, 12, 4 },
	};
	const VkSpecializationInfo special = { 4, map, 16, constants };
	const VkShaderModuleCreateInfo code = {
		TYPE(SHADER_MODULE_CREATE_INFO),
		.codeSize = reads_count ? sizeof(count_code) : sizeof(mix_code),
		.pCode = reads_count ? count_code : mix_code,
	};
	VkPipelineCreationFeedback feedback;
	const VkPipelineCreationFeedbackCreateInfo wants_feedback = {
		TYPE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO),
		.pPipelineCreationFeedback = &feedback,
		.pipelineStageCreationFeedbackCount = 1,
		.pPipelineStageCreationFeedbacks = &feedback,
	};
	VkComputePipelineCreateInfo info = {
		TYPE(COMPUTE_PIPELINE_CREATE_INFO),
		.pNext = &wants_feedback,
		.flags = flags,
		.stage = { TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
			   .stage = COMPUTE, .pName = "main",
			   .pSpecializationInfo = &special },
		.layout = stage_layout(nr_constants),
	};
	VkDevice device = stage.rig.device;
	VkPipeline pipeline;

	MUST(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
	MUST(vkCreateComputePipelines(device, NULL, 1, &info, NULL, &pipeline));
	vkDestroyShaderModule(device, info.stage.module, NULL);
	vkDestroyPipelineLayout(device, info.layout, NULL);
	return pipeline;
}
