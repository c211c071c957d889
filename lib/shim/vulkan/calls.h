/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The Vulkan functions that the layer calls or hooks, without their "vk". A row
 * also has the result and parameters if a macro writes its hook.
 */
#ifndef XS_VULKAN_CALLS_H
#define XS_VULKAN_CALLS_H

#include <vulkan/vk_layer.h>

/* Debian 12's headers are older than this extension. */
#ifndef VK_NV_low_latency2
#define VkOutOfBandQueueTypeInfoNV void
typedef void (*PFN_vkQueueNotifyOutOfBandNV)(VkQueue queue, const void *info);
#endif

/* clang-format off */
#define XVK_INSTANCE_CALLS(F)						\
	F(DestroyInstance)						\
	F(EnumeratePhysicalDevices)					\
	F(EnumerateDeviceExtensionProperties)				\
	F(GetPhysicalDeviceProperties)					\
	F(GetPhysicalDeviceProperties2)					\
	F(GetPhysicalDeviceProperties2KHR)

#define XVK_DEVICE_HOOKS(F)						\
	F(DestroyDevice)						\
	F(GetDeviceQueue)						\
	F(GetDeviceQueue2)						\
	F(CreateSemaphore)						\
	F(DestroySemaphore)						\
	F(QueueSubmit)							\
	F(QueueSubmit2)							\
	F(QueueSubmit2KHR)						\
	F(QueueBindSparse)						\
	F(QueuePresentKHR)						\
	F(QueueWaitIdle)						\
	F(DeviceWaitIdle)						\
	F(WaitForFences)						\
	F(GetQueryPoolResults)						\
	XVK_DEVICE_WAITS(F)						\
	XVK_QUEUE_CALLS(F)

/* These need a queue to themselves, for a moment. */
#define XVK_QUEUE_CALLS(F)						\
	XVK_LABEL_CALLS(F)						\
	F(QueueNotifyOutOfBandNV, void, VkQueue,			\
	  const VkOutOfBandQueueTypeInfoNV *)				\
	F(QueueSetPerformanceConfigurationINTEL, VkResult, VkQueue,	\
	  VkPerformanceConfigurationINTEL)

/* The loader asks an instance for these. */
#define XVK_LABEL_CALLS(F)						\
	F(QueueBeginDebugUtilsLabelEXT, void, VkQueue,			\
	  const VkDebugUtilsLabelEXT *)					\
	F(QueueEndDebugUtilsLabelEXT, void, VkQueue)			\
	F(QueueInsertDebugUtilsLabelEXT, void, VkQueue,			\
	  const VkDebugUtilsLabelEXT *)

/* When one of these succeeds, some work has probably finished. */
#define XVK_DEVICE_WAITS(F)						\
	F(GetFenceStatus, VkResult, VkDevice, VkFence)			\
	F(WaitSemaphores, VkResult, VkDevice,				\
	  const VkSemaphoreWaitInfo *, uint64_t)			\
	F(WaitSemaphoresKHR, VkResult, VkDevice,			\
	  const VkSemaphoreWaitInfo *, uint64_t)

/* These are hooked only on a device whose submissions may be cut. */
#define XVK_CUT_HOOKS(F)						\
	F(CreateCommandPool)						\
	F(ResetCommandPool)						\
	F(AllocateCommandBuffers)					\
	F(FreeCommandBuffers)						\
	F(ResetCommandBuffer)						\
	F(BeginCommandBuffer)						\
	F(EndCommandBuffer)						\
	F(CreatePipelineLayout)						\
	F(CreateDescriptorUpdateTemplate)				\
	F(CreateDescriptorUpdateTemplateKHR)				\
	F(CreateShaderModule)						\
	F(CreateComputePipelines)					\
	XVK_DESTRUCTORS(F)

/* A row has the type of the object, and its enum xvk_kind. */
#define XVK_DESTRUCTORS(F)						\
	F(DestroyCommandPool, VkCommandPool, XVK_POOL)			\
	F(DestroyPipelineLayout, VkPipelineLayout, XVK_LAYOUT)		\
	F(DestroyDescriptorUpdateTemplate, VkDescriptorUpdateTemplate,	\
	  XVK_TEMPLATE)							\
	F(DestroyDescriptorUpdateTemplateKHR,				\
	  VkDescriptorUpdateTemplate, XVK_TEMPLATE)			\
	F(DestroyShaderModule, VkShaderModule, XVK_SHADER)		\
	F(DestroyPipeline, VkPipeline, XVK_PIPELINE)

#define XVK_DEVICE_CALLS(F)						\
	XVK_DEVICE_HOOKS(F)						\
	XVK_CUT_HOOKS(F)						\
	F(CreateFence)							\
	F(DestroyFence)							\
	F(GetSemaphoreCounterValue)					\
	F(SignalSemaphore)
/* clang-format on */

#endif /* XS_VULKAN_CALLS_H */
