/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Reading and patching a shader's SPIR-V. Nothing here calls a driver.
 */
#ifndef XS_VULKAN_SPIRV_H
#define XS_VULKAN_SPIRV_H

#include <vulkan/vulkan_core.h>

#include "lib/base/base.h"

#define XVK_NO_SPEC_ID U32_MAX

/**
 * struct xvk_spirv - what cutting has to know of a module
 * @reads_count: whether it has the built-in NumWorkgroups
 * @size: its workgroup size, or less if that is not plain to see
 * @spec_id: for each dimension, the specialization constant that overrides
 *	@size, or %XVK_NO_SPEC_ID
 */
struct xvk_spirv {
	bool reads_count;
	u32 size[3];
	u32 spec_id[3];
};

bool xvk_spirv_read(const u32 *code, size_t size, struct xvk_spirv *facts);
u64 xvk_spirv_invocations(const struct xvk_spirv *facts,
			  const VkSpecializationInfo *constants);
u32 *xvk_spirv_patch(const u32 *code, size_t *size, const u32 count[3]);

#endif /* XS_VULKAN_SPIRV_H */
