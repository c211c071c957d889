/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A device with all that mix.comp and the commands around it need.
 */
#ifndef SELFTESTS_VULKAN_STAGE_H
#define SELFTESTS_VULKAN_STAGE_H

#include <stdbool.h>

#include "tools/testbed/adapters/vulkan/rig.h"

/* The buffer has blocks of sums, of inputs, and one for indirect commands. */
#define BLOCK 256
#define NR_BLOCKS 4
#define SUMS 0
#define INPUTS (NR_BLOCKS * BLOCK)
#define CONTROLS (2 * NR_BLOCKS * BLOCK)
#define STAGE_BYTES (CONTROLS + BLOCK)

/* An extension's function. */
#define VK(name) \
	((PFN_vk##name)vkGetDeviceProcAddr(stage.rig.device, "vk" #name))

/**
 * struct stage - the device
 * @rig: its basic objects; the kernel is not there
 * @set_layouts: that of @rig.set, which has the sums, and that of the inputs
 */
struct stage {
	struct rig rig;
	VkDescriptorSetLayout set_layouts[2];
};

extern struct stage stage;

void stage_open(void);
void stage_close(void);
VkDeviceMemory stage_memory(VkDeviceSize size);

/* Layouts with different numbers of push constants are incompatible. */
VkPipelineLayout stage_layout(uint32_t nr_constants);
/* @constants has the workgroup size and the salt. */
VkPipeline stage_pipeline(uint32_t nr_constants, bool reads_count,
			  VkPipelineCreateFlags flags,
			  const uint32_t constants[4]);

#endif /* SELFTESTS_VULKAN_STAGE_H */
