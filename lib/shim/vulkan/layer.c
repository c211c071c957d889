// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The layer as the loader sees it: its entry points, and instances.
 */
#include <stdlib.h>

#include "vulkan.h"

#define INTERFACE_VERSION 2
#define PROPERTIES2 "VK_KHR_get_physical_device_properties2"

typedef int create_fn(const void *info, const void *allocator, void **handle);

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

const void *xvk_find(const void *chain, enum xvk_type type)
{
	const struct xvk_head *head = chain;

	while (head && head->type != type)
		head = head->next;
	return head;
}

/* Returns the way to the next layer, and leaves that layer its own. */
struct xvk_link *xvk_take_link(const void *chain, enum xvk_type type)
{
	struct xvk_loader_info *info = (void *)xvk_find(chain, type);
	struct xvk_link *link;

	while (info && info->function != XVK_LAYER_LINK_INFO)
		info = (void *)xvk_find(info->head.next, type);
	link = info ? info->link : NULL;
	if (link)
		info->link = link->next;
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
static int create_real(struct xvk_instance *instance,
		       struct xvk_instance_info info, const void *allocator,
		       void **handle)
{
	create_fn *create;
	const char **names = NULL;
	int ret;

	if (instance->api_version < XVK_API_VERSION_1_1 &&
	    !xvk_listed(info.extensions, info.nr_extensions, PROPERTIES2)) {
		names = xvk_list_plus(info.extensions, info.nr_extensions++,
				      PROPERTIES2);
		if (!names)
			return XVK_ERROR_OUT_OF_HOST_MEMORY;
		info.extensions = names;
	}
	create = (create_fn *)instance->look_up(NULL, "vkCreateInstance");
	ret = create(&info, allocator, handle);
	free(names);
	return ret;
}

static int xvk_CreateInstance(const struct xvk_instance_info *info,
			      const void *allocator, void **handle)
{
	struct xvk_link *link =
		xvk_take_link(info, XVK_LOADER_INSTANCE_CREATE_INFO);
	struct xvk_instance *instance;
	int ret;

	if (!link)
		return XVK_ERROR_INITIALIZATION_FAILED;
	instance = calloc(1, sizeof(*instance));
	if (!instance)
		return XVK_ERROR_OUT_OF_HOST_MEMORY;
	instance->look_up = link->instance_function;
	if (info->application)
		instance->api_version = info->application->api_version;
	ret = create_real(instance, *info, allocator, handle);
	if (ret)
		goto free;

	instance->handle = *handle;
#define LOAD(name, ...) \
	instance->real.name = (void *)instance->look_up(*handle, "vk" #name);
	XVK_INSTANCE_CALLS(LOAD)
	if (xvk_attach(*handle, instance))
		return XVK_SUCCESS;

	instance->real.DestroyInstance(*handle, allocator);
	ret = XVK_ERROR_OUT_OF_HOST_MEMORY;
free:
	free(instance);
	return ret;
}

static void xvk_DestroyInstance(void *handle, const void *allocator)
{
	struct xvk_instance *instance = xvk_object(handle);

	xvk_detach(handle);
	instance->real.DestroyInstance(handle, allocator);
	free(instance);
}

#define OFFER(hook, ...)               \
	if (!strcmp(name, "vk" #hook)) \
		return (xvk_function)xvk_##hook;

/* A function that the device lacks must stay missing. */
static xvk_function xvk_GetDeviceProcAddr(void *handle, const char *name)
{
	struct xvk_device *dev = xvk_object(handle);
	xvk_function real = dev->look_up(handle, name);

	OFFER(GetDeviceProcAddr)
	OFFER(DestroyDevice)
	if (!real || !*dev->key)
		return real;
	XVK_DEVICE_HOOKS(OFFER)
	return real;
}

static xvk_function xvk_GetInstanceProcAddr(void *handle, const char *name)
{
	struct xvk_instance *instance;
	xvk_function real;

	OFFER(GetInstanceProcAddr)
	OFFER(CreateInstance)
	OFFER(DestroyInstance)
	OFFER(CreateDevice)
	OFFER(GetDeviceProcAddr)
	if (!handle)
		return NULL;
	instance = xvk_object(handle);
	real = instance->look_up(handle, name);
	if (!real)
		return NULL;
	XVK_LABEL_CALLS(OFFER)
	return real;
}

int vkNegotiateLoaderLayerInterfaceVersion(struct xvk_negotiation *n)
{
	if (n->version < INTERFACE_VERSION)
		return XVK_ERROR_INITIALIZATION_FAILED;
	n->version = INTERFACE_VERSION;
	n->instance_function = xvk_GetInstanceProcAddr;
	n->device_function = xvk_GetDeviceProcAddr;
	n->physical_device_function = NULL;
	return XVK_SUCCESS;
}
