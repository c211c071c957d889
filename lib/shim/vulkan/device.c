// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Logical devices, which are made with timeline semaphores where possible.
 */
#include <stdlib.h>

#include "vulkan.h"

#define TIMELINES "VK_KHR_timeline_semaphore"
#define MAX_COPIES 8

/* The program's request, and what a changed one points to. */
struct request {
	struct xvk_device_info info;
	struct xvk_features copies[MAX_COPIES];
	const char **extensions;
};

/* Returns 0 for a structure that the layer cannot copy. */
static size_t size_of(u32 type)
{
	const size_t head = sizeof(struct xvk_head), flag = sizeof(u32);

	switch (type) {
	case XVK_LOADER_DEVICE_CREATE_INFO:
		return sizeof(struct xvk_loader_info);
	case XVK_FEATURES_2:
		return head + flag * XVK_NR_FEATURES;
	case XVK_VULKAN_1_1_FEATURES:
		return head + flag * XVK_NR_FEATURES_1_1;
	case XVK_VULKAN_1_2_FEATURES:
		return head + flag * XVK_NR_FEATURES_1_2;
	case XVK_VULKAN_1_3_FEATURES:
		return head + flag * XVK_NR_FEATURES_1_3;
	case XVK_TIMELINE_SEMAPHORE_FEATURES:
		return head + flag;
	default:
		return 0;
	}
}

/* The program's chain may be read-only, so it is copied as far as @target. */
static bool set_feature(struct request *r, const void *target, int index)
{
	const struct xvk_head *from = r->info.head.next;

	for (int i = 0; i < MAX_COPIES && size_of(from->type); i++) {
		memcpy(&r->copies[i], from, size_of(from->type));
		if (from == target) {
			r->copies[i].enabled[index] = true;
			r->info.head.next = r->copies;
			return true;
		}
		r->copies[i].head.next = &r->copies[i + 1];
		from = from->next;
	}
	return false;
}

/* Either of two structures may hold the feature, but a chain has only one. */
static bool enable_feature(struct request *r)
{
	const struct xvk_head *at = xvk_find(&r->info, XVK_VULKAN_1_2_FEATURES);
	int index = at ? XVK_TIMELINE_IN_1_2 : 0;

	at = at ?: xvk_find(&r->info, XVK_TIMELINE_SEMAPHORE_FEATURES);
	if (at)
		return ((const u32 *)(at + 1))[index] ||
		       set_feature(r, at, index);

	r->copies[0] = (struct xvk_features){
		.head = { XVK_TIMELINE_SEMAPHORE_FEATURES, r->info.head.next },
		.enabled = { true },
	};
	r->info.head.next = r->copies;
	return true;
}

static bool asks_for(const struct xvk_device_info *info, const char *extension)
{
	return xvk_listed(info->extensions, info->nr_extensions, extension);
}

static bool enable_extension(struct request *r)
{
	if (asks_for(&r->info, TIMELINES))
		return enable_feature(r);

	r->extensions = xvk_list_plus(r->info.extensions, r->info.nr_extensions,
				      TIMELINES);
	if (!r->extensions || !enable_feature(r))
		return false;
	r->info.extensions = r->extensions;
	r->info.nr_extensions++;
	return true;
}

/* Returns whether timeline semaphores come by the extension. */
static bool prepare(struct xvk_device *dev, void *physical, struct request *r)
{
	struct xvk_instance *instance = xvk_object(physical);
	const struct xvk_device_info *info = &r->info;
	struct xvk_properties is;

	xvk_device_key(instance, physical, dev->key);
	dev->shares_fences = asks_for(info, "VK_KHR_external_fence_fd");
	dev->shares_semaphores = asks_for(info, "VK_KHR_external_semaphore_fd");
	if (info->nr_families)
		dev->shares_semaphores |= info->nr_families > 1 ||
					  info->families->count > 1;

	instance->real.GetPhysicalDeviceProperties(physical, &is);
	if (min(is.api_version, instance->api_version) >= XVK_API_VERSION_1_2) {
		dev->timelines = enable_feature(r);
		return false;
	}
	dev->timelines = xvk_offers(instance, physical, TIMELINES) &&
			 enable_extension(r);
	return dev->timelines;
}

static void load_functions(struct xvk_device *dev,
			   struct xvk_instance *instance, bool by_extension)
{
#define LOAD_AS(name, as) \
	dev->real.name = (void *)dev->look_up(dev->handle, as);
#define LOAD(name, ...) LOAD_AS(name, "vk" #name)
#define LOAD_BY_INSTANCE(name, ...) \
	dev->real.name =            \
		(void *)instance->look_up(instance->handle, "vk" #name);
	XVK_DEVICE_CALLS(LOAD)
	XVK_LABEL_CALLS(LOAD_BY_INSTANCE)
	dev->wait = by_extension ? dev->real.WaitSemaphoresKHR :
				   dev->real.WaitSemaphores;
	if (!by_extension)
		return;
	LOAD_AS(GetSemaphoreCounterValue, "vkGetSemaphoreCounterValueKHR")
	LOAD_AS(SignalSemaphore, "vkSignalSemaphoreKHR")
}

int xvk_CreateDevice(void *physical, const struct xvk_device_info *info,
		     const void *allocator, void **handle)
{
	struct xvk_link *link =
		xvk_take_link(info, XVK_LOADER_DEVICE_CREATE_INFO);
	struct xvk_instance *instance = xvk_object(physical);
	struct request request = { .info = *info };
	typeof(xvk_CreateDevice) *create;
	struct xvk_device *dev;
	bool by_extension;
	int ret;

	if (!link)
		return XVK_ERROR_INITIALIZATION_FAILED;
	dev = calloc(1, sizeof(*dev));
	if (!dev)
		return XVK_ERROR_OUT_OF_HOST_MEMORY;
	dev->look_up = link->device_function;
	create = (void *)link->instance_function(instance->handle,
						 "vkCreateDevice");

	by_extension = xs_connect() && prepare(dev, physical, &request);
	ret = create(physical, &request.info, allocator, handle);
	free(request.extensions);
	if (ret)
		goto free;

	dev->handle = *handle;
	load_functions(dev, instance, by_extension);
	if (xvk_attach(*handle, dev))
		return XVK_SUCCESS;

	dev->real.DestroyDevice(*handle, allocator);
	ret = XVK_ERROR_OUT_OF_HOST_MEMORY;
free:
	free(dev);
	return ret;
}

void xvk_DestroyDevice(void *handle, const void *allocator)
{
	struct xvk_device *dev = xvk_object(handle);

	xvk_queues_destroy(dev);
	xvk_detach(handle);
	dev->real.DestroyDevice(handle, allocator);
	free(dev);
}
