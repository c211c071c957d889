/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Random commands for the stage, which are valid and have one right result.
 */
#ifndef SELFTESTS_VULKAN_SCRIPT_H
#define SELFTESTS_VULKAN_SCRIPT_H

#include "stage.h"

/* A number below @limit, from the seed. */
uint32_t roll(uint32_t limit);

void script_open(uint64_t seed);
void script_close(void);

/* Begins, fills and ends a primary buffer, which may execute a @secondary. */
void script_record(VkCommandBuffer buffer, VkCommandBufferUsageFlags usage,
		   VkCommandBuffer secondary);

#endif /* SELFTESTS_VULKAN_SCRIPT_H */
