/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What stubs.S and its users agree on.
 */
#ifndef XS_VULKAN_STUBS_H
#define XS_VULKAN_STUBS_H

/* Vulkan 1.4 and all its extensions have about 300 commands. */
#define XVK_NR_STUBS 512
#define XVK_STUB_SIZE 16

#ifndef __ASSEMBLER__
extern const char xvk_stubs[XVK_NR_STUBS][XVK_STUB_SIZE];

PFN_vkVoidFunction xvk_stub_called(VkCommandBuffer buffer, unsigned int stub);
#endif

#endif /* XS_VULKAN_STUBS_H */
