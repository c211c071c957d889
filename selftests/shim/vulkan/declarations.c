// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Compiles only if the layer's declarations agree with Vulkan's headers.
 */
#include <stddef.h>
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan.h>

#include "lib/shim/interpose/args.h"
#include "lib/shim/vulkan/types.h"

#define COMPARE(a, b) _Static_assert((long long)(a) == (long long)(b), #a)
#define VALUE(name) COMPARE(XVK_##name, VK_##name)
#define TYPE(ours, theirs) COMPARE(XVK_##ours, VK_STRUCTURE_TYPE_##theirs)
#define NAMESAKE(name) COMPARE(XVK_##name, VK_STRUCTURE_TYPE_##name)
#define SIZE(ours, theirs) COMPARE(sizeof(struct xvk_##ours), sizeof(theirs))
#define PLACE(type, field) \
	(offsetof(type, field) << 16 | sizeof(typeof(((type *)0)->field)))
#define MEMBERS(ours, a, theirs, b) \
	COMPARE(PLACE(struct xvk_##ours, a), PLACE(theirs, b))
#define FLAG(theirs, b) \
	((offsetof(theirs, b) - sizeof(struct xvk_head)) / sizeof(VkBool32))

VALUE(SUCCESS);
VALUE(ERROR_OUT_OF_HOST_MEMORY);
VALUE(ERROR_INITIALIZATION_FAILED);
VALUE(API_VERSION_1_1);
VALUE(API_VERSION_1_2);
VALUE(PHYSICAL_DEVICE_TYPE_CPU);
VALUE(SEMAPHORE_TYPE_TIMELINE);
VALUE(PIPELINE_STAGE_ALL_COMMANDS_BIT);
VALUE(LAYER_LINK_INFO);

NAMESAKE(SUBMIT_INFO);
NAMESAKE(FENCE_CREATE_INFO);
NAMESAKE(SEMAPHORE_CREATE_INFO);
NAMESAKE(LOADER_INSTANCE_CREATE_INFO);
NAMESAKE(LOADER_DEVICE_CREATE_INFO);
NAMESAKE(SEMAPHORE_TYPE_CREATE_INFO);
NAMESAKE(TIMELINE_SEMAPHORE_SUBMIT_INFO);
NAMESAKE(SEMAPHORE_WAIT_INFO);
NAMESAKE(SEMAPHORE_SIGNAL_INFO);
NAMESAKE(SUBMIT_INFO_2);
NAMESAKE(SEMAPHORE_SUBMIT_INFO);
TYPE(VULKAN_1_1_FEATURES, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
TYPE(VULKAN_1_2_FEATURES, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
TYPE(VULKAN_1_3_FEATURES, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
TYPE(FEATURES_2, PHYSICAL_DEVICE_FEATURES_2);
TYPE(PROPERTIES_2, PHYSICAL_DEVICE_PROPERTIES_2);
TYPE(TIMELINE_SEMAPHORE_FEATURES, PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES);
TYPE(PCI_BUS_INFO_PROPERTIES_EXT, PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);

COMPARE(XVK_NR_FEATURES, sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32));
COMPARE(XVK_NR_FEATURES_1_1,
	FLAG(VkPhysicalDeviceVulkan11Features, shaderDrawParameters) + 1);
COMPARE(XVK_NR_FEATURES_1_2,
	FLAG(VkPhysicalDeviceVulkan12Features, subgroupBroadcastDynamicId) + 1);
COMPARE(XVK_NR_FEATURES_1_3,
	FLAG(VkPhysicalDeviceVulkan13Features, maintenance4) + 1);
COMPARE(XVK_TIMELINE_IN_1_2,
	FLAG(VkPhysicalDeviceVulkan12Features, timelineSemaphore));

SIZE(head, VkBaseInStructure);
MEMBERS(head, type, VkBaseInStructure, sType);
MEMBERS(head, next, VkBaseInStructure, pNext);

SIZE(features, VkPhysicalDeviceFeatures2);
MEMBERS(features, enabled, VkPhysicalDeviceFeatures2, features);

SIZE(negotiation, VkNegotiateLayerInterface);
MEMBERS(negotiation, version, VkNegotiateLayerInterface,
	loaderLayerInterfaceVersion);
MEMBERS(negotiation, instance_function, VkNegotiateLayerInterface,
	pfnGetInstanceProcAddr);
MEMBERS(negotiation, device_function, VkNegotiateLayerInterface,
	pfnGetDeviceProcAddr);
MEMBERS(negotiation, physical_device_function, VkNegotiateLayerInterface,
	pfnGetPhysicalDeviceProcAddr);

SIZE(link, VkLayerDeviceLink);
MEMBERS(link, instance_function, VkLayerDeviceLink, pfnNextGetInstanceProcAddr);
MEMBERS(link, device_function, VkLayerDeviceLink, pfnNextGetDeviceProcAddr);

SIZE(link, VkLayerInstanceLink);
MEMBERS(link, instance_function, VkLayerInstanceLink,
	pfnNextGetInstanceProcAddr);

SIZE(loader_info, VkLayerDeviceCreateInfo);
MEMBERS(loader_info, function, VkLayerDeviceCreateInfo, function);
MEMBERS(loader_info, link, VkLayerDeviceCreateInfo, u.pLayerInfo);

MEMBERS(loader_info, function, VkLayerInstanceCreateInfo, function);
MEMBERS(loader_info, link, VkLayerInstanceCreateInfo, u.pLayerInfo);

SIZE(application, VkApplicationInfo);
MEMBERS(application, api_version, VkApplicationInfo, apiVersion);

SIZE(instance_info, VkInstanceCreateInfo);
MEMBERS(instance_info, application, VkInstanceCreateInfo, pApplicationInfo);
MEMBERS(instance_info, nr_extensions, VkInstanceCreateInfo,
	enabledExtensionCount);
MEMBERS(instance_info, extensions, VkInstanceCreateInfo,
	ppEnabledExtensionNames);

SIZE(queue_info, VkDeviceQueueCreateInfo);
MEMBERS(queue_info, count, VkDeviceQueueCreateInfo, queueCount);

SIZE(device_info, VkDeviceCreateInfo);
MEMBERS(device_info, nr_families, VkDeviceCreateInfo, queueCreateInfoCount);
MEMBERS(device_info, families, VkDeviceCreateInfo, pQueueCreateInfos);
MEMBERS(device_info, nr_extensions, VkDeviceCreateInfo, enabledExtensionCount);
MEMBERS(device_info, extensions, VkDeviceCreateInfo, ppEnabledExtensionNames);

SIZE(extension, VkExtensionProperties);
MEMBERS(extension, name, VkExtensionProperties, extensionName);

SIZE(properties, VkPhysicalDeviceProperties);
MEMBERS(properties, api_version, VkPhysicalDeviceProperties, apiVersion);
MEMBERS(properties, vendor, VkPhysicalDeviceProperties, vendorID);
MEMBERS(properties, type, VkPhysicalDeviceProperties, deviceType);
MEMBERS(properties, name, VkPhysicalDeviceProperties, deviceName);

SIZE(properties2, VkPhysicalDeviceProperties2);
MEMBERS(properties2, properties, VkPhysicalDeviceProperties2, properties);

SIZE(pci, VkPhysicalDevicePCIBusInfoPropertiesEXT);
MEMBERS(pci, domain, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciDomain);
MEMBERS(pci, bus, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciBus);
MEMBERS(pci, device, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciDevice);
MEMBERS(pci, function, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciFunction);

SIZE(create_info, VkFenceCreateInfo);

SIZE(create_info, VkSemaphoreCreateInfo);

SIZE(semaphore_type, VkSemaphoreTypeCreateInfo);
MEMBERS(semaphore_type, type, VkSemaphoreTypeCreateInfo, semaphoreType);
MEMBERS(semaphore_type, value, VkSemaphoreTypeCreateInfo, initialValue);

SIZE(signal, VkSemaphoreSignalInfo);
MEMBERS(signal, semaphore, VkSemaphoreSignalInfo, semaphore);
MEMBERS(signal, value, VkSemaphoreSignalInfo, value);

SIZE(wait, VkSemaphoreWaitInfo);
MEMBERS(wait, count, VkSemaphoreWaitInfo, semaphoreCount);
MEMBERS(wait, semaphores, VkSemaphoreWaitInfo, pSemaphores);
MEMBERS(wait, values, VkSemaphoreWaitInfo, pValues);

SIZE(submit, VkSubmitInfo);
MEMBERS(submit, nr_waits, VkSubmitInfo, waitSemaphoreCount);
MEMBERS(submit, waits, VkSubmitInfo, pWaitSemaphores);
MEMBERS(submit, wait_stages, VkSubmitInfo, pWaitDstStageMask);
MEMBERS(submit, nr_buffers, VkSubmitInfo, commandBufferCount);
MEMBERS(submit, buffers, VkSubmitInfo, pCommandBuffers);
MEMBERS(submit, nr_signals, VkSubmitInfo, signalSemaphoreCount);
MEMBERS(submit, signals, VkSubmitInfo, pSignalSemaphores);

SIZE(submit_values, VkTimelineSemaphoreSubmitInfo);
MEMBERS(submit_values, nr_waits, VkTimelineSemaphoreSubmitInfo,
	waitSemaphoreValueCount);
MEMBERS(submit_values, waits, VkTimelineSemaphoreSubmitInfo,
	pWaitSemaphoreValues);
MEMBERS(submit_values, nr_signals, VkTimelineSemaphoreSubmitInfo,
	signalSemaphoreValueCount);
MEMBERS(submit_values, signals, VkTimelineSemaphoreSubmitInfo,
	pSignalSemaphoreValues);

SIZE(semaphore_use, VkSemaphoreSubmitInfo);
MEMBERS(semaphore_use, semaphore, VkSemaphoreSubmitInfo, semaphore);
MEMBERS(semaphore_use, value, VkSemaphoreSubmitInfo, value);
MEMBERS(semaphore_use, stages, VkSemaphoreSubmitInfo, stageMask);

SIZE(buffer_use, VkCommandBufferSubmitInfo);
MEMBERS(buffer_use, buffer, VkCommandBufferSubmitInfo, commandBuffer);

SIZE(submit2, VkSubmitInfo2);
MEMBERS(submit2, nr_waits, VkSubmitInfo2, waitSemaphoreInfoCount);
MEMBERS(submit2, waits, VkSubmitInfo2, pWaitSemaphoreInfos);
MEMBERS(submit2, nr_buffers, VkSubmitInfo2, commandBufferInfoCount);
MEMBERS(submit2, buffers, VkSubmitInfo2, pCommandBufferInfos);
MEMBERS(submit2, nr_signals, VkSubmitInfo2, signalSemaphoreInfoCount);
MEMBERS(submit2, signals, VkSubmitInfo2, pSignalSemaphoreInfos);

/* Each argument must pass as it is, apart from the type that it points to. */
#pragma GCC diagnostic error "-Wconversion"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"

#ifndef VK_NV_low_latency2
typedef void (*PFN_vkQueueNotifyOutOfBandNV)(VkQueue queue, const void *info);
#endif

#define CALL(name, result, ...)                                       \
	result call_##name(PFN_vk##name real, XS_PARAMS(__VA_ARGS__)) \
	{                                                             \
		return real(XS_ARGS(__VA_ARGS__));                    \
	}

XVK_INSTANCE_CALLS(CALL)
XVK_DEVICE_CALLS(CALL)
