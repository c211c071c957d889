/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The functions of a device that the layer hooks or calls, without their "vk",
 * in the form of ../interpose/table.h. A row's detail is an enum xvk_when, and
 * its types begin with that of the result. The handlers are in hooks.c.
 *
 * The functions that record commands are in cut/calls.h.
 */
#define HOOK(name, ...) ROW(name, "vk" #name, __VA_ARGS__)
#define DESTRUCTOR(name, type, kind)                                         \
	HOOK(name, XVK_CUTTING,                                              \
	     (void, VkDevice, type, const VkAllocationCallbacks *), destroy, \
	     kind)

/* clang-format off */
OWN(DestroyDevice, XVK_ALWAYS)
OWN(GetDeviceQueue, XVK_SCHEDULED)
OWN(GetDeviceQueue2, XVK_SCHEDULED)
OWN(CreateSemaphore, XVK_SCHEDULED)
OWN(DestroySemaphore, XVK_SCHEDULED)
OWN(QueueSubmit, XVK_SCHEDULED)
OWN(QueueSubmit2, XVK_SCHEDULED)
OWN(QueueSubmit2KHR, XVK_SCHEDULED)
OWN(QueueBindSparse, XVK_SCHEDULED)
OWN(QueuePresentKHR, XVK_SCHEDULED)
OWN(QueueWaitIdle, XVK_SCHEDULED)
OWN(DeviceWaitIdle, XVK_SCHEDULED)
OWN(WaitForFences, XVK_SCHEDULED)
OWN(GetQueryPoolResults, XVK_SCHEDULED)

HOOK(GetFenceStatus, XVK_SCHEDULED, (VkResult, VkDevice, VkFence), waited)
HOOK(WaitSemaphores, XVK_SCHEDULED,
     (VkResult, VkDevice, const VkSemaphoreWaitInfo *, uint64_t), waited)
HOOK(WaitSemaphoresKHR, XVK_SCHEDULED,
     (VkResult, VkDevice, const VkSemaphoreWaitInfo *, uint64_t), waited)

HOOK(QueueBeginDebugUtilsLabelEXT, XVK_BY_INSTANCE,
     (void, VkQueue, const VkDebugUtilsLabelEXT *), locked)
HOOK(QueueEndDebugUtilsLabelEXT, XVK_BY_INSTANCE, (void, VkQueue), locked)
HOOK(QueueInsertDebugUtilsLabelEXT, XVK_BY_INSTANCE,
     (void, VkQueue, const VkDebugUtilsLabelEXT *), locked)
HOOK(QueueNotifyOutOfBandNV, XVK_SCHEDULED,
     (void, VkQueue, const VkOutOfBandQueueTypeInfoNV *), locked)
HOOK(QueueSetPerformanceConfigurationINTEL, XVK_SCHEDULED,
     (VkResult, VkQueue, VkPerformanceConfigurationINTEL), locked)

OWN(CreateCommandPool, XVK_CUTTING)
OWN(ResetCommandPool, XVK_CUTTING)
OWN(AllocateCommandBuffers, XVK_CUTTING)
OWN(FreeCommandBuffers, XVK_CUTTING)
OWN(ResetCommandBuffer, XVK_CUTTING)
OWN(BeginCommandBuffer, XVK_CUTTING)
OWN(EndCommandBuffer, XVK_CUTTING)
OWN(CreatePipelineLayout, XVK_CUTTING)
OWN(CreateDescriptorUpdateTemplate, XVK_CUTTING)
OWN(CreateDescriptorUpdateTemplateKHR, XVK_CUTTING)
OWN(CreateShaderModule, XVK_CUTTING)
OWN(CreateComputePipelines, XVK_CUTTING)

DESTRUCTOR(DestroyCommandPool, VkCommandPool, XVK_POOL)
DESTRUCTOR(DestroyPipelineLayout, VkPipelineLayout, XVK_LAYOUT)
DESTRUCTOR(DestroyDescriptorUpdateTemplate, VkDescriptorUpdateTemplate,
	   XVK_TEMPLATE)
DESTRUCTOR(DestroyDescriptorUpdateTemplateKHR, VkDescriptorUpdateTemplate,
	   XVK_TEMPLATE)
DESTRUCTOR(DestroyShaderModule, VkShaderModule, XVK_SHADER)
DESTRUCTOR(DestroyPipeline, VkPipeline, XVK_PIPELINE)

USED(CreateFence)
USED(DestroyFence)
USED(GetSemaphoreCounterValue)
USED(SignalSemaphore)
/* clang-format on */
