// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The layer as the loader sees it: its entry points, and instances.
 */
#include <stdlib.h>

#include "vulkan.h"

#define INTERFACE_VERSION 2
#define PROPERTIES2 VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME

/* Slots are reused and never freed, so look-ups need no lock. */
struct slot {
	struct slot *next;
	void *table;
	void *object;
};

static struct slot *slots;

/*
 * A handle starts with the address of the loader's dispatch table. An instance
 * shares that with its physical devices, and a device with its queues.
 */
static struct slot *slot_with(void *table)
{
	struct slot *slot = __atomic_load_n(&slots, __ATOMIC_ACQUIRE);

	while (slot && READ_ONCE(slot->table) != table)
		slot = slot->next;
	return slot;
}

bool xvk_attach(void *handle, void *object)
{
	void *table = *(void **)handle;
	struct slot *slot;

	while ((slot = slot_with(NULL))) {
		if (__sync_bool_compare_and_swap(&slot->table, NULL, table)) {
			slot->object = object;
			return true;
		}
	}

	slot = malloc(sizeof(*slot));
	if (!slot)
		return false;
	*slot = (struct slot){ .table = table, .object = object };
	do
		slot->next = READ_ONCE(slots);
	while (!__sync_bool_compare_and_swap(&slots, slot->next, slot));
	return true;
}

void xvk_detach(void *handle)
{
	__atomic_store_n(&slot_with(*(void **)handle)->table, NULL,
			 __ATOMIC_RELEASE);
}

void *xvk_object(void *handle)
{
	return slot_with(*(void **)handle)->object;
}

const void *xvk_find(const void *chain, VkStructureType type)
{
	const VkBaseInStructure *head = chain;

	while (head && head->sType != type)
		head = head->pNext;
	return head;
}

/* Returns the way to the next layer, and leaves that layer its own. */
static VkLayerInstanceLink *take_link(const VkInstanceCreateInfo *request)
{
	const VkStructureType type =
		VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO;
	VkLayerInstanceCreateInfo *info = (void *)xvk_find(request, type);
	VkLayerInstanceLink *link;

	while (info && info->function != VK_LAYER_LINK_INFO)
		info = (void *)xvk_find(info->pNext, type);
	link = info ? info->u.pLayerInfo : NULL;
	if (link)
		info->u.pLayerInfo = link->pNext;
	return link;
}

bool xvk_listed(const char *const *names, u32 count, const char *name)
{
	while (count--) {
		if (!strcmp(names[count], name))
			return true;
	}
	return false;
}

/* Returns a copy of a list with one more name, or NULL. */
const char **xvk_list_plus(const char *const *names, u32 count,
			   const char *name)
{
	const char **list = calloc(count + 1, sizeof(*list));

	for (u32 i = 0; list && i <= count; i++)
		list[i] = i < count ? names[i] : name;
	return list;
}

/* Vulkan 1.0 needs an extension for timeline semaphores and PCI addresses. */
static VkResult create_real(struct xvk_instance *instance,
			    VkInstanceCreateInfo info,
			    const VkAllocationCallbacks *allocator,
			    VkInstance *handle)
{
	PFN_vkCreateInstance create;
	const char **names = NULL;
	VkResult ret;

	if (instance->api_version < VK_API_VERSION_1_1 &&
	    !xvk_listed(info.ppEnabledExtensionNames,
			info.enabledExtensionCount, PROPERTIES2)) {
		names = xvk_list_plus(info.ppEnabledExtensionNames,
				      info.enabledExtensionCount++,
				      PROPERTIES2);
		if (!names)
			return VK_ERROR_OUT_OF_HOST_MEMORY;
		info.ppEnabledExtensionNames = names;
	}
	create = (void *)instance->look_up(NULL, "vkCreateInstance");
	ret = create(&info, allocator, handle);
	free(names);
	return ret;
}

static void load_functions(struct xvk_instance *instance)
{
#define LOAD(name)             \
	(instance->real.name = \
		 (void *)instance->look_up(instance->handle, "vk" #name))

	LOAD(DestroyInstance);
	LOAD(EnumeratePhysicalDevices);
	LOAD(EnumerateDeviceExtensionProperties);
	LOAD(GetPhysicalDeviceProperties);
	LOAD(GetPhysicalDeviceProperties2);
	LOAD(GetPhysicalDeviceProperties2KHR);
}

static VkResult xvk_CreateInstance(const VkInstanceCreateInfo *info,
				   const VkAllocationCallbacks *allocator,
				   VkInstance *handle)
{
	VkLayerInstanceLink *link = take_link(info);
	struct xvk_instance *instance;
	VkResult ret;

	if (!link)
		return VK_ERROR_INITIALIZATION_FAILED;
	instance = calloc(1, sizeof(*instance));
	if (!instance)
		return VK_ERROR_OUT_OF_HOST_MEMORY;
	instance->look_up = link->pfnNextGetInstanceProcAddr;
	if (info->pApplicationInfo)
		instance->api_version = info->pApplicationInfo->apiVersion;
	ret = create_real(instance, *info, allocator, handle);
	if (ret)
		goto free;

	instance->handle = *handle;
	load_functions(instance);
	if (xvk_attach(*handle, instance))
		return VK_SUCCESS;

	instance->real.DestroyInstance(*handle, allocator);
	ret = VK_ERROR_OUT_OF_HOST_MEMORY;
free:
	free(instance);
	return ret;
}

static void xvk_DestroyInstance(VkInstance handle,
				const VkAllocationCallbacks *allocator)
{
	struct xvk_instance *instance = xvk_object(handle);

	xvk_detach(handle);
	instance->real.DestroyInstance(handle, allocator);
	free(instance);
}

/* A function that the device lacks must stay missing. */
static PFN_vkVoidFunction xvk_GetDeviceProcAddr(VkDevice handle,
						const char *name)
{
	struct xvk_device *dev = xvk_object(handle);
	PFN_vkVoidFunction real = dev->look_up(handle, name);

	if (!strcmp(name, "vkGetDeviceProcAddr"))
		return (PFN_vkVoidFunction)xvk_GetDeviceProcAddr;
	if (!real || !*dev->key)
		return xvk_hook(name, XVK_ALWAYS) ?: real;
	return xvk_hook(name, XVK_ALWAYS | XVK_SCHEDULED | XVK_BY_INSTANCE) ?:
		       xvk_cut_hook(dev, name, real);
}

static PFN_vkVoidFunction xvk_GetInstanceProcAddr(VkInstance handle,
						  const char *name)
{
	static const struct {
		const char *name;
		void *hook;
	} entry_points[] = {
		{ "vkGetInstanceProcAddr", xvk_GetInstanceProcAddr },
		{ "vkCreateInstance", xvk_CreateInstance },
		{ "vkDestroyInstance", xvk_DestroyInstance },
		{ "vkCreateDevice", xvk_CreateDevice },
		{ "vkGetDeviceProcAddr", xvk_GetDeviceProcAddr },
	};
	struct xvk_instance *instance;
	PFN_vkVoidFunction real;

	for (size_t i = 0; i < ARRAY_SIZE(entry_points); i++) {
		if (!strcmp(name, entry_points[i].name))
			return entry_points[i].hook;
	}
	if (!handle)
		return NULL;
	instance = xvk_object(handle);
	real = instance->look_up(handle, name);
	if (!real)
		return NULL;
	return xvk_hook(name, XVK_BY_INSTANCE) ?: xvk_label_hook(name) ?: real;
}

XS_EXPORT VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersion)
{
	if (pVersion->loaderLayerInterfaceVersion < INTERFACE_VERSION)
		return VK_ERROR_INITIALIZATION_FAILED;
	pVersion->loaderLayerInterfaceVersion = INTERFACE_VERSION;
	pVersion->pfnGetInstanceProcAddr = xvk_GetInstanceProcAddr;
	pVersion->pfnGetDeviceProcAddr = xvk_GetDeviceProcAddr;
	pVersion->pfnGetPhysicalDeviceProcAddr = NULL;
	return VK_SUCCESS;
}
