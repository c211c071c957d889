// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The long way to run a kernel with Vulkan.
 */
#include <string.h>

#include "rig.h"

#include "fold.spv.h"

#define MAX_DEVICES 16
#define NS_PER_ROUND 24
/* lavapipe cuts long loops short, so a long kernel has many workgroups. */
#define GROUP_ROUNDS 4096

VkPhysicalDevice rig_cpu(VkInstance instance)
{
	VkPhysicalDevice all[MAX_DEVICES];
	VkPhysicalDeviceProperties is;
	uint32_t count = MAX_DEVICES;

	MUST(vkEnumeratePhysicalDevices(instance, &count, all));
	do {
		MUST(!count);
		vkGetPhysicalDeviceProperties(all[--count], &is);
	} while (is.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU);
	return all[count];
}

static void open_device(struct rig *rig)
{
	const float priority = 1;
	const VkApplicationInfo application = {
		TYPE(APPLICATION_INFO),
		.apiVersion = rig->api_version,
	};
	const VkInstanceCreateInfo instance = {
		TYPE(INSTANCE_CREATE_INFO),
		.pApplicationInfo = &application,
	};
	const VkDeviceQueueCreateInfo queue = {
		TYPE(DEVICE_QUEUE_CREATE_INFO),
		.queueCount = 1,
		.pQueuePriorities = &priority,
	};
	const VkDeviceCreateInfo device = {
		TYPE(DEVICE_CREATE_INFO),
		.pNext = rig->features,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue,
		.enabledExtensionCount = !!rig->extension,
		.ppEnabledExtensionNames = &rig->extension,
	};

	MUST(vkCreateInstance(&instance, NULL, &rig->instance));
	MUST(vkCreateDevice(rig_cpu(rig->instance), &device, NULL,
			    &rig->device));
	vkGetDeviceQueue(rig->device, 0, 0, &rig->queue);
}

/* A CPU has one type of memory, which the host can map. */
static void make_cells(struct rig *rig)
{
	const VkBufferCreateInfo buffer = {
		TYPE(BUFFER_CREATE_INFO),
		.size = RUNTIME_CELLS * sizeof(*rig->cells),
		.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
			 VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
			 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
	};
	VkMemoryAllocateInfo memory = { TYPE(MEMORY_ALLOCATE_INFO) };
	VkMemoryRequirements needs;

	MUST(vkCreateBuffer(rig->device, &buffer, NULL, &rig->buffer));
	vkGetBufferMemoryRequirements(rig->device, rig->buffer, &needs);
	memory.allocationSize = needs.size;
	MUST(vkAllocateMemory(rig->device, &memory, NULL, &rig->memory));
	MUST(vkBindBufferMemory(rig->device, rig->buffer, rig->memory, 0));
	MUST(vkMapMemory(rig->device, rig->memory, 0, VK_WHOLE_SIZE, 0,
			 (void **)&rig->cells));
	memset(rig->cells, 0, buffer.size);
}

static void make_set(struct rig *rig)
{
	const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
	const VkDescriptorBufferInfo cells = { rig->buffer, 0, VK_WHOLE_SIZE };
	const VkDescriptorPoolSize size = { type, 1 };
	const VkDescriptorSetLayoutBinding binding = {
		.descriptorType = type,
		.descriptorCount = 1,
		.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
	};
	const VkDescriptorSetLayoutCreateInfo layout = {
		TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
		.bindingCount = 1,
		.pBindings = &binding,
	};
	const VkDescriptorPoolCreateInfo pool = {
		TYPE(DESCRIPTOR_POOL_CREATE_INFO),
		.maxSets = 1,
		.poolSizeCount = 1,
		.pPoolSizes = &size,
	};
	VkDescriptorSetAllocateInfo set = {
		TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
		.descriptorSetCount = 1,
		.pSetLayouts = &rig->set_layout,
	};
	VkWriteDescriptorSet update = {
		TYPE(WRITE_DESCRIPTOR_SET),
		.descriptorCount = 1,
		.descriptorType = type,
		.pBufferInfo = &cells,
	};

	MUST(vkCreateDescriptorSetLayout(rig->device, &layout, NULL,
					 &rig->set_layout));
	MUST(vkCreateDescriptorPool(rig->device, &pool, NULL,
				    &rig->descriptors));
	set.descriptorPool = rig->descriptors;
	MUST(vkAllocateDescriptorSets(rig->device, &set, &rig->set));
	update.dstSet = rig->set;
	vkUpdateDescriptorSets(rig->device, 1, &update, 0, NULL);
}

static void make_pipeline(struct rig *rig)
{
	const VkPushConstantRange arguments = { VK_SHADER_STAGE_COMPUTE_BIT, 0,
						3 * sizeof(uint32_t) };
	const VkPipelineLayoutCreateInfo layout = {
		TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
		.pSetLayouts = &rig->set_layout,   .pushConstantRangeCount = 1,
		.pPushConstantRanges = &arguments,
	};
	const VkShaderModuleCreateInfo code = {
		TYPE(SHADER_MODULE_CREATE_INFO),
		.codeSize = sizeof(fold_code),
		.pCode = fold_code,
	};
	VkComputePipelineCreateInfo pipeline = {
		TYPE(COMPUTE_PIPELINE_CREATE_INFO),
		.stage = { TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
			   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
			   .pName = "main" },
	};

	MUST(vkCreatePipelineLayout(rig->device, &layout, NULL, &rig->layout));
	pipeline.layout = rig->layout;
	MUST(vkCreateShaderModule(rig->device, &code, NULL,
				  &pipeline.stage.module));
	MUST(vkCreateComputePipelines(rig->device, NULL, 1, &pipeline, NULL,
				      &rig->pipeline));
	vkDestroyShaderModule(rig->device, pipeline.stage.module, NULL);
}

void rig_open(struct rig *rig)
{
	open_device(rig);
	make_cells(rig);
	make_set(rig);
	make_pipeline(rig);
}

void rig_close(struct rig *rig)
{
	vkDestroyPipeline(rig->device, rig->pipeline, NULL);
	vkDestroyPipelineLayout(rig->device, rig->layout, NULL);
	vkDestroyDescriptorPool(rig->device, rig->descriptors, NULL);
	vkDestroyDescriptorSetLayout(rig->device, rig->set_layout, NULL);
	vkDestroyBuffer(rig->device, rig->buffer, NULL);
	vkFreeMemory(rig->device, rig->memory, NULL);
	vkDestroyDevice(rig->device, NULL);
	vkDestroyInstance(rig->instance, NULL);
}

VkCommandPool rig_pool(const struct rig *rig)
{
	const VkCommandPoolCreateInfo info = {
		TYPE(COMMAND_POOL_CREATE_INFO),
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
	};
	VkCommandPool pool;

	MUST(vkCreateCommandPool(rig->device, &info, NULL, &pool));
	return pool;
}

VkCommandBuffer rig_buffer(const struct rig *rig, VkCommandPool pool)
{
	const VkCommandBufferAllocateInfo info = {
		TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
		.commandPool = pool,
		.commandBufferCount = 1,
	};
	VkCommandBuffer buffer;

	MUST(vkAllocateCommandBuffers(rig->device, &info, &buffer));
	return buffer;
}

VkFence rig_fence(const struct rig *rig)
{
	const VkFenceCreateInfo info = { TYPE(FENCE_CREATE_INFO) };
	VkFence fence;

	MUST(vkCreateFence(rig->device, &info, NULL, &fence));
	return fence;
}

VkSemaphore rig_semaphore(const struct rig *rig, VkSemaphoreType type)
{
	const VkSemaphoreTypeCreateInfo kind = {
		TYPE(SEMAPHORE_TYPE_CREATE_INFO),
		.semaphoreType = type,
	};
	const VkSemaphoreCreateInfo info = {
		TYPE(SEMAPHORE_CREATE_INFO),
		.pNext = type == VK_SEMAPHORE_TYPE_BINARY ? NULL : &kind,
	};
	VkSemaphore semaphore;

	MUST(vkCreateSemaphore(rig->device, &info, NULL, &semaphore));
	return semaphore;
}

void rig_begin(VkCommandBuffer buffer)
{
	const VkCommandBufferBeginInfo info = {
		TYPE(COMMAND_BUFFER_BEGIN_INFO),
		.flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
	};

	MUST(vkBeginCommandBuffer(buffer, &info));
}

void rig_barrier(VkCommandBuffer buffer)
{
	const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	const VkMemoryBarrier memory = {
		TYPE(MEMORY_BARRIER),
		.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
		.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
				 VK_ACCESS_MEMORY_WRITE_BIT,
	};

	vkCmdPipelineBarrier(buffer, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0,
			     1, &memory, 0, NULL, 0, NULL);
}

void rig_fold(const struct rig *rig, VkCommandBuffer buffer, uint32_t cell,
	      uint32_t value, uint32_t ns)
{
	const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
	uint32_t rounds = ns / NS_PER_ROUND, groups = rounds / GROUP_ROUNDS + 1;
	const uint32_t arguments[] = { cell, value, rounds / groups };

	vkCmdBindPipeline(buffer, point, rig->pipeline);
	vkCmdBindDescriptorSets(buffer, point, rig->layout, 0, 1, &rig->set, 0,
				NULL);
	vkCmdPushConstants(buffer, rig->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
			   sizeof(arguments), arguments);
	vkCmdDispatch(buffer, groups, 1, 1);
	rig_barrier(buffer);
}

void rig_copy(const struct rig *rig, VkCommandBuffer buffer, uint32_t to,
	      uint32_t from)
{
	const VkDeviceSize size = sizeof(*rig->cells);
	const VkBufferCopy region = { from * size, to * size, size };

	vkCmdCopyBuffer(buffer, rig->buffer, rig->buffer, 1, &region);
	rig_barrier(buffer);
}
