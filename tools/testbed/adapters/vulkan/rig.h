/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A Vulkan device on the CPU, with the conformance suite's cells and kernel.
 */
#ifndef TESTBED_VULKAN_RIG_H
#define TESTBED_VULKAN_RIG_H

#include <vulkan/vulkan.h>

#include "tools/testbed/adapters/runtime.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/**
 * struct rig - a device; the caller sets the first three members
 * @api_version: to ask for
 * @features: a chain for vkCreateDevice()
 * @extension: a device extension to enable, or NULL
 * @instance: its instance
 * @device: the device
 * @queue: its queue
 * @memory: holds the cells
 * @buffer: the cells
 * @cells: the same, mapped
 * @set_layout: the layout of the kernel's descriptor set
 * @descriptors: the pool that @set comes from
 * @set: the kernel's descriptor set
 * @layout: the layout of @pipeline
 * @pipeline: the kernel
 */
struct rig {
	uint32_t api_version;
	const void *features;
	const char *extension;
	VkInstance instance;
	VkDevice device;
	VkQueue queue;
	VkDeviceMemory memory;
	VkBuffer buffer;
	uint32_t *cells;
	VkDescriptorSetLayout set_layout;
	VkDescriptorPool descriptors;
	VkDescriptorSet set;
	VkPipelineLayout layout;
	VkPipeline pipeline;
};

VkPhysicalDevice rig_cpu(VkInstance instance);
void rig_open(struct rig *rig);
void rig_close(struct rig *rig);

VkCommandPool rig_pool(const struct rig *rig);
VkCommandBuffer rig_buffer(const struct rig *rig, VkCommandPool pool);
VkFence rig_fence(const struct rig *rig);
VkSemaphore rig_semaphore(const struct rig *rig, VkSemaphoreType type);

void rig_begin(VkCommandBuffer buffer);
void rig_barrier(VkCommandBuffer buffer);
/* Each of these two ends with a barrier. */
void rig_fold(const struct rig *rig, VkCommandBuffer buffer, uint32_t cell,
	      uint32_t value, uint32_t ns);
void rig_copy(const struct rig *rig, VkCommandBuffer buffer, uint32_t to,
	      uint32_t from);

#endif /* TESTBED_VULKAN_RIG_H */
