/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The commands that the layer can replay. A buffer with any other runs whole.
 */
#ifndef XS_VULKAN_COMMANDS_H
#define XS_VULKAN_COMMANDS_H

#include "lib/shim/vulkan/calls.h"

/**
 * enum xvk_role - what a command means for cutting
 * @XVK_PLAIN: nothing: it stays with the work that follows it
 * @XVK_STATE: later commands depend on it, so later pieces repeat it
 * @XVK_WORK: it takes time, and a cut may follow it
 * @XVK_OPEN: it begins a scope, inside which nothing may be cut
 * @XVK_CLOSE: it ends a scope
 * @XVK_LABEL: it is only for debuggers, and is not logged
 */
enum xvk_role {
	XVK_PLAIN,
	XVK_STATE,
	XVK_WORK,
	XVK_OPEN,
	XVK_CLOSE,
	XVK_LABEL,
};

/*
 * A row has the name without "vkCmd", the role, a key, the statements that copy
 * what the arguments point to, and the parameters after the command buffer,
 * which are called a2, a3 and so on. Parameters must be integers or pointers.
 * A name stands for both its forms, with and without "KHR".
 *
 * A state command makes an earlier one with the same key needless. Work with
 * the same key probably takes equally long.
 */
/* clang-format off */
#define XVK_COMMANDS(F)							\
	F(BindPipeline, STATE, a2, ,					\
	  VkPipelineBindPoint, VkPipeline)				\
	F(BindDescriptorSets, STATE, KEY(a2, a4, a5),			\
	  LAYOUT(a3); ARRAY(a6, a5); ARRAY(a8, a7),			\
	  VkPipelineBindPoint, VkPipelineLayout, u32, u32,		\
	  const VkDescriptorSet *, u32, const u32 *)			\
	F(PushConstants, STATE, KEY(a3, a4, a5),			\
	  LAYOUT(a2); BYTES(a6, a5),					\
	  VkPipelineLayout, VkShaderStageFlags, u32, u32, const void *)	\
	F(PushDescriptorSetKHR, STATE, xvk_writes_key(a2, a4, a6, a5),	\
	  LAYOUT(a3); a6 = xvk_keep_writes(log, a6, a5),		\
	  VkPipelineBindPoint, VkPipelineLayout, u32, u32,		\
	  const VkWriteDescriptorSet *)					\
	XVK_DESCRIPTOR_BUFFER_COMMANDS(F)				\
									\
	F(Dispatch, WORK, 0, , u32, u32, u32)				\
	F(DispatchBase, WORK, 0, , u32, u32, u32, u32, u32, u32)	\
	F(DispatchIndirect, WORK, a3, , VkBuffer, VkDeviceSize)		\
									\
	F(CopyBuffer, WORK, xs_magnitude(a4 * a5->size), ARRAY(a5, a4),	\
	  VkBuffer, VkBuffer, u32, const VkBufferCopy *)		\
	F(CopyImage, WORK, AREA(a7->extent), ARRAY(a7, a6),		\
	  VkImage, VkImageLayout, VkImage, VkImageLayout, u32,		\
	  const VkImageCopy *)						\
	F(CopyBufferToImage, WORK, AREA(a6->imageExtent), ARRAY(a6, a5),\
	  VkBuffer, VkImage, VkImageLayout, u32,			\
	  const VkBufferImageCopy *)					\
	F(CopyImageToBuffer, WORK, AREA(a6->imageExtent), ARRAY(a6, a5),\
	  VkImage, VkImageLayout, VkBuffer, u32,			\
	  const VkBufferImageCopy *)					\
	F(BlitImage, WORK, 0, ARRAY(a7, a6),				\
	  VkImage, VkImageLayout, VkImage, VkImageLayout, u32,		\
	  const VkImageBlit *, VkFilter)				\
	F(CopyBuffer2, WORK,						\
	  xs_magnitude(a2->regionCount * a2->pRegions->size),		\
	  REGIONS(a2), const VkCopyBufferInfo2 *)			\
	F(CopyImage2, WORK, AREA(a2->pRegions->extent),			\
	  REGIONS(a2), const VkCopyImageInfo2 *)			\
	F(CopyBufferToImage2, WORK, AREA(a2->pRegions->imageExtent),	\
	  REGIONS(a2), const VkCopyBufferToImageInfo2 *)		\
	F(CopyImageToBuffer2, WORK, AREA(a2->pRegions->imageExtent),	\
	  REGIONS(a2), const VkCopyImageToBufferInfo2 *)		\
	F(BlitImage2, WORK, 0, REGIONS(a2), const VkBlitImageInfo2 *)	\
	F(FillBuffer, WORK, xs_magnitude(a4), ,				\
	  VkBuffer, VkDeviceSize, VkDeviceSize, u32)			\
	F(UpdateBuffer, WORK, 0, BYTES(a5, a4),				\
	  VkBuffer, VkDeviceSize, VkDeviceSize, const void *)		\
	F(ClearColorImage, WORK, 0, ARRAY(a4, 1); ARRAY(a6, a5),	\
	  VkImage, VkImageLayout, const VkClearColorValue *, u32,	\
	  const VkImageSubresourceRange *)				\
									\
	F(PipelineBarrier, PLAIN, 0,					\
	  STRUCTS(a6, a5); STRUCTS(a8, a7); STRUCTS(a10, a9),		\
	  VkPipelineStageFlags, VkPipelineStageFlags,			\
	  VkDependencyFlags, u32, const VkMemoryBarrier *,		\
	  u32, const VkBufferMemoryBarrier *,				\
	  u32, const VkImageMemoryBarrier *)				\
	F(PipelineBarrier2, PLAIN, 0, a2 = keep_dependency(log, a2),	\
	  const VkDependencyInfo *)					\
									\
	F(ResetQueryPool, PLAIN, 0, , VkQueryPool, u32, u32)		\
	F(WriteTimestamp, PLAIN, 0, ,					\
	  VkPipelineStageFlagBits, VkQueryPool, u32)			\
	F(WriteTimestamp2, PLAIN, 0, ,					\
	  VkPipelineStageFlags2, VkQueryPool, u32)			\
	F(CopyQueryPoolResults, PLAIN, 0, ,				\
	  VkQueryPool, u32, u32, VkBuffer, VkDeviceSize, VkDeviceSize,	\
	  VkQueryResultFlags)						\
	F(BeginQuery, OPEN, 0, , VkQueryPool, u32, VkQueryControlFlags)	\
	F(EndQuery, CLOSE, 0, , VkQueryPool, u32)			\
	F(BeginConditionalRenderingEXT, OPEN, 0, STRUCTS(a2, 1),	\
	  const VkConditionalRenderingBeginInfoEXT *)			\
	F(EndConditionalRenderingEXT, CLOSE, 0, )			\
	XVK_LABEL_COMMANDS(F)

#ifdef VK_EXT_descriptor_buffer
#define XVK_DESCRIPTOR_BUFFER_COMMANDS(F)				\
	F(BindDescriptorBuffersEXT, STATE, 0, STRUCTS(a3, a2),		\
	  u32, const VkDescriptorBufferBindingInfoEXT *)		\
	F(SetDescriptorBufferOffsetsEXT, STATE, KEY(a2, a4, a5),	\
	  LAYOUT(a3); ARRAY(a6, a5); ARRAY(a7, a5),			\
	  VkPipelineBindPoint, VkPipelineLayout, u32, u32,		\
	  const u32 *, const VkDeviceSize *)
#else
#define XVK_DESCRIPTOR_BUFFER_COMMANDS(F)
#endif

/*
 * The loader asks an instance for these. Pieces leave labels out: one may span
 * command buffers, but Mesa 22.3 crashes on that. The key is how many it opens.
 */
#define XVK_LABEL_COMMANDS(F)						\
	F(BeginDebugUtilsLabelEXT, LABEL, 1, ,				\
	  const VkDebugUtilsLabelEXT *)					\
	F(InsertDebugUtilsLabelEXT, LABEL, 0, ,				\
	  const VkDebugUtilsLabelEXT *)					\
	F(EndDebugUtilsLabelEXT, LABEL, -1, )

/* These have hooks of their own, and are not logged as themselves. */
#define XVK_SPECIAL_COMMANDS(F)						\
	F(PushDescriptorSetWithTemplateKHR)				\
	F(ExecuteCommands)						\
	F(BeginRendering)

#define XVK_OP(name, ...) XVK_##name,
enum xvk_op {
	XVK_COMMANDS(XVK_OP)
	XVK_SPECIAL_COMMANDS(XVK_OP)
	XVK_NR_OPS
};

/* clang-format on */

/* The next layer's function for a command. */
#define XVK_REAL(dev, name) ((PFN_vkCmd##name)(dev)->cut.commands[XVK_##name])

#endif /* XS_VULKAN_COMMANDS_H */
