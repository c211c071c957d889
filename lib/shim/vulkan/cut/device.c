// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Setting a device up for cutting, and choosing the hook for each function.
 */
#include <sched.h>

#include "log.h"

/*
 * Vulkan does not say how much a GPU holds at once. These lie above the largest
 * of each kind: 304 compute units of 2560 invocations, and 80 cores of 3072.
 */
#define DISCRETE_INVOCATIONS (1U << 20)
#define INTEGRATED_INVOCATIONS (1U << 18)

static u32 count_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? CPU_SETSIZE :
							   CPU_COUNT(&cpus);
}

static bool is_group(const VkDeviceCreateInfo *info)
{
	const VkDeviceGroupDeviceCreateInfo *group =
		xvk_find(info,
			 VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);

	return group && group->physicalDeviceCount > 1;
}

void xvk_cut_device_init(struct xvk_device *dev, VkPhysicalDevice physical,
			 const VkDeviceCreateInfo *info)
{
	struct xvk_instance *instance = xvk_object(physical);
	struct xvk_cut_device *cut = &dev->cut;
	VkPhysicalDeviceProperties is;

	xs_list_init(&cut->shadows);
	xvk_commands_load(dev, instance);
	/*
	 * Only a timeline shows when the layer's buffers can be freed, and it
	 * follows just one device of a group.
	 */
	cut->enabled = dev->timelines && !is_group(info) && !xs_cut_is_off();

	instance->real.GetPhysicalDeviceProperties(physical, &is);
	cut->has_base = min(is.apiVersion, instance->api_version) >=
			VK_API_VERSION_1_1;
	if (is.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
		cut->resident_groups = count_cpus();
	else if (is.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU)
		cut->resident_invocations = INTEGRATED_INVOCATIONS;
	else
		cut->resident_invocations = DISCRETE_INVOCATIONS;
}

/* Programs often leave objects for vkDestroyDevice() to clear away. */
void xvk_cut_device_destroy(struct xvk_device *dev)
{
	while (!xs_list_empty(&dev->cut.shadows))
		xvk_shadow_drop(xs_list_first(&dev->cut.shadows,
					      struct xvk_shadow, link));
}

PFN_vkVoidFunction xvk_stub_called(VkCommandBuffer buffer, unsigned int stub)
{
	struct xvk_device *dev = xvk_object(buffer);
	struct xvk_log *log = xvk_log_of(dev, buffer);

	if (log)
		xvk_log_refuse(log, dev->cut.unknown[stub].reason);
	return dev->cut.unknown[stub].real;
}

static PFN_vkVoidFunction stub_for(struct xvk_cut_device *cut, const char *name,
				   PFN_vkVoidFunction real)
{
	unsigned int stub = 0;

	xs_mutex_lock(&cut->lock);
	while (stub < XVK_NR_STUBS && cut->unknown[stub].real &&
	       cut->unknown[stub].real != real)
		stub++;
	if (stub == XVK_NR_STUBS) {
		WRITE_ONCE(cut->out_of_stubs, true);
	} else if (!cut->unknown[stub].real) {
		cut->unknown[stub].real = real;
		cut->unknown[stub].reason =
			strstr(name, "BeginRenderPass") ?
				XSCHED_WHOLE_RENDER_PASS :
				XSCHED_WHOLE_UNKNOWN_COMMAND;
	}
	xs_mutex_unlock(&cut->lock);
	return stub < XVK_NR_STUBS ? (PFN_vkVoidFunction)xvk_stubs[stub] : real;
}

/*
 * Returns what the program gets for the next layer's function @real. Commands
 * are told by their prefix, so that none is missed for being newer than the
 * layer's headers.
 */
PFN_vkVoidFunction xvk_cut_hook(struct xvk_device *dev, const char *name,
				PFN_vkVoidFunction real)
{
	if (!dev->cut.enabled)
		return real;
	if (strncmp(name, "vkCmd", strlen("vkCmd")) != 0)
		return xvk_hook(name, XVK_CUTTING) ?: real;
	return xvk_command_hook(name) ?: stub_for(&dev->cut, name, real);
}
