/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The commands that the layer can replay, in the form of
 * ../../interpose/table.h. A buffer with any other runs whole.
 *
 * A COMMAND has the name without "vkCmd", its enum xvk_role, a key, the
 * statements that copy what the arguments point to, and the parameters after
 * the command buffer, which are called a2, a3 and so on. Parameters must be
 * integers or pointers. A name stands for both its forms, with and without
 * "KHR".
 *
 * A state command makes an earlier one with the same key needless. Work with
 * the same key probably takes equally long.
 */
#define COMMAND(name, role, key, copies, ...)                                \
	ROW(name, "vkCmd" #name, XVK_##role,                                 \
	    (void, VkCommandBuffer, ##__VA_ARGS__), record, XVK_##name, key, \
	    copies, VkCommandBuffer, ##__VA_ARGS__)

/* clang-format off */
COMMAND(BindPipeline, STATE, a2, ,
	VkPipelineBindPoint, VkPipeline)
COMMAND(BindDescriptorSets, STATE, KEY(a2, a4, a5),
	LAYOUT(a3); ARRAY(a6, a5); ARRAY(a8, a7),
	VkPipelineBindPoint, VkPipelineLayout, u32, u32,
	const VkDescriptorSet *, u32, const u32 *)
COMMAND(PushConstants, STATE, KEY(a3, a4, a5),
	LAYOUT(a2); BYTES(a6, a5),
	VkPipelineLayout, VkShaderStageFlags, u32, u32, const void *)
COMMAND(PushDescriptorSetKHR, STATE, xvk_writes_key(a2, a4, a6, a5),
	LAYOUT(a3); a6 = xvk_keep_writes(log, a6, a5),
	VkPipelineBindPoint, VkPipelineLayout, u32, u32,
	const VkWriteDescriptorSet *)
#ifdef VK_EXT_descriptor_buffer
COMMAND(BindDescriptorBuffersEXT, STATE, 0, STRUCTS(a3, a2),
	u32, const VkDescriptorBufferBindingInfoEXT *)
COMMAND(SetDescriptorBufferOffsetsEXT, STATE, KEY(a2, a4, a5),
	LAYOUT(a3); ARRAY(a6, a5); ARRAY(a7, a5),
	VkPipelineBindPoint, VkPipelineLayout, u32, u32,
	const u32 *, const VkDeviceSize *)
#endif

COMMAND(Dispatch, WORK, 0, , u32, u32, u32)
COMMAND(DispatchBase, WORK, 0, , u32, u32, u32, u32, u32, u32)
COMMAND(DispatchIndirect, WORK, a3, , VkBuffer, VkDeviceSize)

COMMAND(CopyBuffer, WORK, xs_magnitude(a4 * a5->size), ARRAY(a5, a4),
	VkBuffer, VkBuffer, u32, const VkBufferCopy *)
COMMAND(CopyImage, WORK, AREA(a7->extent), ARRAY(a7, a6),
	VkImage, VkImageLayout, VkImage, VkImageLayout, u32,
	const VkImageCopy *)
COMMAND(CopyBufferToImage, WORK, AREA(a6->imageExtent), ARRAY(a6, a5),
	VkBuffer, VkImage, VkImageLayout, u32,
	const VkBufferImageCopy *)
COMMAND(CopyImageToBuffer, WORK, AREA(a6->imageExtent), ARRAY(a6, a5),
	VkImage, VkImageLayout, VkBuffer, u32,
	const VkBufferImageCopy *)
COMMAND(BlitImage, WORK, 0, ARRAY(a7, a6),
	VkImage, VkImageLayout, VkImage, VkImageLayout, u32,
	const VkImageBlit *, VkFilter)
COMMAND(CopyBuffer2, WORK,
	xs_magnitude(a2->regionCount * a2->pRegions->size),
	REGIONS(a2), const VkCopyBufferInfo2 *)
COMMAND(CopyImage2, WORK, AREA(a2->pRegions->extent),
	REGIONS(a2), const VkCopyImageInfo2 *)
COMMAND(CopyBufferToImage2, WORK, AREA(a2->pRegions->imageExtent),
	REGIONS(a2), const VkCopyBufferToImageInfo2 *)
COMMAND(CopyImageToBuffer2, WORK, AREA(a2->pRegions->imageExtent),
	REGIONS(a2), const VkCopyImageToBufferInfo2 *)
COMMAND(BlitImage2, WORK, 0, REGIONS(a2), const VkBlitImageInfo2 *)
COMMAND(FillBuffer, WORK, xs_magnitude(a4), ,
	VkBuffer, VkDeviceSize, VkDeviceSize, u32)
COMMAND(UpdateBuffer, WORK, 0, BYTES(a5, a4),
	VkBuffer, VkDeviceSize, VkDeviceSize, const void *)
COMMAND(ClearColorImage, WORK, 0, ARRAY(a4, 1); ARRAY(a6, a5),
	VkImage, VkImageLayout, const VkClearColorValue *, u32,
	const VkImageSubresourceRange *)

COMMAND(PipelineBarrier, PLAIN, 0,
	STRUCTS(a6, a5); STRUCTS(a8, a7); STRUCTS(a10, a9),
	VkPipelineStageFlags, VkPipelineStageFlags,
	VkDependencyFlags, u32, const VkMemoryBarrier *,
	u32, const VkBufferMemoryBarrier *,
	u32, const VkImageMemoryBarrier *)
COMMAND(PipelineBarrier2, PLAIN, 0, a2 = keep_dependency(log, a2),
	const VkDependencyInfo *)

COMMAND(ResetQueryPool, PLAIN, 0, , VkQueryPool, u32, u32)
COMMAND(WriteTimestamp, PLAIN, 0, ,
	VkPipelineStageFlagBits, VkQueryPool, u32)
COMMAND(WriteTimestamp2, PLAIN, 0, ,
	VkPipelineStageFlags2, VkQueryPool, u32)
COMMAND(CopyQueryPoolResults, PLAIN, 0, ,
	VkQueryPool, u32, u32, VkBuffer, VkDeviceSize, VkDeviceSize,
	VkQueryResultFlags)
COMMAND(BeginQuery, OPEN, 0, , VkQueryPool, u32, VkQueryControlFlags)
COMMAND(EndQuery, CLOSE, 0, , VkQueryPool, u32)
COMMAND(BeginConditionalRenderingEXT, OPEN, 0, STRUCTS(a2, 1),
	const VkConditionalRenderingBeginInfoEXT *)
COMMAND(EndConditionalRenderingEXT, CLOSE, 0, )

/*
 * The loader asks an instance for these. Pieces leave labels out: one may span
 * command buffers, but Mesa 22.3 crashes on that. The key is how many it opens.
 */
COMMAND(BeginDebugUtilsLabelEXT, LABEL, 1, , const VkDebugUtilsLabelEXT *)
COMMAND(InsertDebugUtilsLabelEXT, LABEL, 0, , const VkDebugUtilsLabelEXT *)
COMMAND(EndDebugUtilsLabelEXT, LABEL, -1, )

/* These are not logged as themselves. */
OWN(PushDescriptorSetWithTemplateKHR, XVK_PLAIN)
OWN(ExecuteCommands, XVK_PLAIN)
OWN(BeginRendering, XVK_PLAIN)
/* clang-format on */
