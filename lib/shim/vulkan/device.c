// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Logical devices, which are made with timeline semaphores where possible.
 */
#include <stdlib.h>

#include "vulkan.h"

#define TIMELINES VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME
#define TIMELINE_FEATURES \
	VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES
#define MAX_COPIES 8

/* The structures of a chain that the layer can copy. */
union copy {
	VkBaseOutStructure head;
	VkLayerDeviceCreateInfo loader;
	VkPhysicalDeviceFeatures2 v1_0;
	VkPhysicalDeviceVulkan11Features v1_1;
	VkPhysicalDeviceVulkan12Features v1_2;
	VkPhysicalDeviceVulkan13Features v1_3;
	VkPhysicalDeviceTimelineSemaphoreFeatures timeline;
};

/* The program's request, and what a changed one points to. */
struct request {
	VkDeviceCreateInfo info;
	union copy copies[MAX_COPIES];
	const char **extensions;
};

/* Returns 0 for a structure that the layer cannot copy. */
static size_t size_of(VkStructureType type)
{
	switch (type) {
	case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO:
		return sizeof(VkLayerDeviceCreateInfo);
	case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
		return sizeof(VkPhysicalDeviceFeatures2);
	case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES:
		return sizeof(VkPhysicalDeviceVulkan11Features);
	case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
		return sizeof(VkPhysicalDeviceVulkan12Features);
	case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
		return sizeof(VkPhysicalDeviceVulkan13Features);
	case TIMELINE_FEATURES:
		return sizeof(VkPhysicalDeviceTimelineSemaphoreFeatures);
	default:
		return 0;
	}
}

/*
 * Sets @flag, a member of @target. The program's chain may be read-only, so it
 * is copied as far as there.
 */
static bool set_feature(struct request *r, const void *target,
			const VkBool32 *flag)
{
	size_t index = flag - (const VkBool32 *)target;
	const VkBaseInStructure *from = r->info.pNext;

	if (*flag)
		return true;
	for (int i = 0; i < MAX_COPIES && size_of(from->sType); i++) {
		memcpy(&r->copies[i], from, size_of(from->sType));
		if (from == target) {
			((VkBool32 *)&r->copies[i])[index] = VK_TRUE;
			r->info.pNext = r->copies;
			return true;
		}
		r->copies[i].head.pNext = (void *)&r->copies[i + 1];
		from = from->pNext;
	}
	return false;
}

/* Either of two structures may hold the feature, but a chain has only one. */
static bool enable_feature(struct request *r)
{
	const VkPhysicalDeviceTimelineSemaphoreFeatures *alone;
	const VkPhysicalDeviceVulkan12Features *all;

	all = xvk_find(&r->info,
		       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
	if (all)
		return set_feature(r, all, &all->timelineSemaphore);
	alone = xvk_find(&r->info, TIMELINE_FEATURES);
	if (alone)
		return set_feature(r, alone, &alone->timelineSemaphore);

	r->copies[0].timeline = (VkPhysicalDeviceTimelineSemaphoreFeatures){
		.sType = TIMELINE_FEATURES,
		.pNext = (void *)r->info.pNext,
		.timelineSemaphore = VK_TRUE,
	};
	r->info.pNext = r->copies;
	return true;
}

static bool asks_for(const VkDeviceCreateInfo *info, const char *extension)
{
	return xvk_listed(info->ppEnabledExtensionNames,
			  info->enabledExtensionCount, extension);
}

static bool enable_extension(struct request *r)
{
	if (asks_for(&r->info, TIMELINES))
		return enable_feature(r);

	r->extensions = xvk_list_plus(r->info.ppEnabledExtensionNames,
				      r->info.enabledExtensionCount, TIMELINES);
	if (!r->extensions || !enable_feature(r))
		return false;
	r->info.ppEnabledExtensionNames = r->extensions;
	r->info.enabledExtensionCount++;
	return true;
}

/* Returns whether timeline semaphores come by the extension. */
static bool prepare(struct xvk_device *dev, VkPhysicalDevice physical,
		    struct request *r)
{
	struct xvk_instance *instance = xvk_object(physical);
	const VkDeviceCreateInfo *info = &r->info;
	VkPhysicalDeviceProperties is;

	xvk_device_key(instance, physical, dev->key);
	dev->shares_fences = asks_for(info, "VK_KHR_external_fence_fd");
	dev->shares_semaphores = asks_for(info, "VK_KHR_external_semaphore_fd");
	if (info->queueCreateInfoCount)
		dev->shares_semaphores |= info->queueCreateInfoCount > 1 ||
					  info->pQueueCreateInfos->queueCount >
						  1;

	instance->real.GetPhysicalDeviceProperties(physical, &is);
	if (min(is.apiVersion, instance->api_version) >= VK_API_VERSION_1_2) {
		dev->timelines = enable_feature(r);
		return false;
	}
	dev->timelines = xvk_offers(instance, physical, TIMELINES) &&
			 enable_extension(r);
	return dev->timelines;
}

static void *find(struct xvk_device *dev, struct xvk_instance *instance,
		  const char *name, enum xvk_when when)
{
	if (when == XVK_BY_INSTANCE)
		return instance->look_up(instance->handle, name);
	return dev->look_up(dev->handle, name);
}

static void load_functions(struct xvk_device *dev,
			   struct xvk_instance *instance, bool by_extension)
{
#define ROW(name, symbol, when, ...) \
	dev->real.name = find(dev, instance, symbol, when);
#define OWN(name, when) ROW(name, "vk" #name, when)
#define USED(name) OWN(name, XVK_ALWAYS)
#include "lib/shim/interpose/table.h"

	dev->wait = by_extension ? dev->real.WaitSemaphoresKHR :
				   dev->real.WaitSemaphores;
	if (!by_extension)
		return;
	dev->real.GetSemaphoreCounterValue =
		(void *)dev->look_up(dev->handle,
				     "vkGetSemaphoreCounterValueKHR");
	dev->real.SignalSemaphore =
		(void *)dev->look_up(dev->handle, "vkSignalSemaphoreKHR");
}

/* Returns the way to the next layer, and leaves that layer its own. */
static VkLayerDeviceLink *take_link(const VkDeviceCreateInfo *request)
{
	const VkStructureType type =
		VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
	VkLayerDeviceCreateInfo *info = (void *)xvk_find(request, type);
	VkLayerDeviceLink *link;

	while (info && info->function != VK_LAYER_LINK_INFO)
		info = (void *)xvk_find(info->pNext, type);
	link = info ? info->u.pLayerInfo : NULL;
	if (link)
		info->u.pLayerInfo = link->pNext;
	return link;
}

VkResult xvk_CreateDevice(VkPhysicalDevice physical,
			  const VkDeviceCreateInfo *info,
			  const VkAllocationCallbacks *allocator,
			  VkDevice *handle)
{
	VkLayerDeviceLink *link = take_link(info);
	struct xvk_instance *instance = xvk_object(physical);
	struct request request = { .info = *info };
	PFN_vkCreateDevice create;
	struct xvk_device *dev;
	bool by_extension;
	VkResult ret;

	if (!link)
		return VK_ERROR_INITIALIZATION_FAILED;
	dev = calloc(1, sizeof(*dev));
	if (!dev)
		return VK_ERROR_OUT_OF_HOST_MEMORY;
	dev->look_up = link->pfnNextGetDeviceProcAddr;
	create = (void *)link->pfnNextGetInstanceProcAddr(instance->handle,
							  "vkCreateDevice");

	by_extension = xs_connect() && prepare(dev, physical, &request);
	ret = create(physical, &request.info, allocator, handle);
	free(request.extensions);
	if (ret)
		goto free;

	dev->handle = *handle;
	load_functions(dev, instance, by_extension);
	xvk_cut_device_init(dev, physical, info);
	if (xvk_attach(*handle, dev))
		return VK_SUCCESS;

	dev->real.DestroyDevice(*handle, allocator);
	ret = VK_ERROR_OUT_OF_HOST_MEMORY;
free:
	free(dev);
	return ret;
}

void xvk_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
	struct xvk_device *dev = xvk_object(handle);

	xvk_queues_destroy(dev);
	xvk_cut_device_destroy(dev);
	xvk_detach(handle);
	dev->real.DestroyDevice(handle, allocator);
	free(dev);
}
