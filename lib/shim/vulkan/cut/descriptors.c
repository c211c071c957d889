// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Logging push descriptors. A push with a template is logged as the writes that
 * it stands for, so the log does not depend on the template.
 */
#include <stdlib.h>

#include "log.h"

struct push_template {
	struct xvk_shadow shadow;
	VkPipelineBindPoint point;
	u32 count;
	VkDescriptorUpdateTemplateEntry entries[];
};

/* Returns 0 for a type whose descriptors the layer cannot copy. */
static size_t descriptor_size(VkDescriptorType type)
{
	switch (type) {
	case VK_DESCRIPTOR_TYPE_SAMPLER:
	case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
	case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
	case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
		return sizeof(VkDescriptorImageInfo);
	case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
	case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
		return sizeof(VkBufferView);
	case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
	case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
		return sizeof(VkDescriptorBufferInfo);
	default:
		return 0;
	}
}

/* The one of a write's three arrays that its type uses. */
static const void *descriptors_of(const VkWriteDescriptorSet *write)
{
	if (write->descriptorType <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
		return write->pImageInfo;
	if (write->descriptorType <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
		return write->pTexelBufferView;
	return write->pBufferInfo;
}

/* Gives @write a copy of the descriptors that lie @stride apart at @from. */
static void keep_descriptors(struct xvk_log *log, VkWriteDescriptorSet *write,
			     const void *from, size_t stride)
{
	size_t size = descriptor_size(write->descriptorType);
	void *copy;

	if (!size) {
		xvk_log_refuse(log, XSCHED_WHOLE_FEATURE);
		return;
	}
	copy = xvk_log_alloc(log, write->descriptorCount * size);
	for (u32 i = 0; copy && i < write->descriptorCount; i++)
		memcpy(copy + i * size, from + i * stride, size);
	/* Vulkan ignores the other two. */
	write->pImageInfo = copy;
	write->pTexelBufferView = copy;
	write->pBufferInfo = copy;
}

VkWriteDescriptorSet *xvk_keep_writes(struct xvk_log *log,
				      const VkWriteDescriptorSet *writes,
				      u32 count)
{
	VkWriteDescriptorSet *copy =
		xvk_keep_structs(log, writes, count, sizeof(*writes));

	for (u32 i = 0; copy && i < count; i++)
		keep_descriptors(log, &copy[i], descriptors_of(&writes[i]),
				 descriptor_size(writes[i].descriptorType));
	return copy;
}

/* A push leaves the rest of its set as it is, so its key is what it writes. */
u64 xvk_writes_key(VkPipelineBindPoint point, u32 set,
		   const VkWriteDescriptorSet *writes, u32 count)
{
	u64 key = xvk_mix(point, set);

	for (u32 i = 0; i < count; i++) {
		key = xvk_mix(key, writes[i].dstBinding);
		key = xvk_mix(key, writes[i].dstArrayElement);
		key = xvk_mix(key, writes[i].descriptorCount);
	}
	return key;
}

static void log_template(struct xvk_log *log, const struct push_template *t,
			 VkPipelineLayout layout, u32 set, const void *data)
{
	VkWriteDescriptorSet *writes;

	writes = xvk_log_alloc(log, t->count * sizeof(*writes));
	if (!writes)
		return;
	for (u32 i = 0; i < t->count; i++) {
		const VkDescriptorUpdateTemplateEntry *e = &t->entries[i];

		writes[i] = (VkWriteDescriptorSet){
			.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
			.dstBinding = e->dstBinding,
			.dstArrayElement = e->dstArrayElement,
			.descriptorCount = e->descriptorCount,
			.descriptorType = e->descriptorType,
		};
		keep_descriptors(log, &writes[i], data + e->offset, e->stride);
	}
	layout = xvk_keep_layout(log, layout);
	xvk_log_add(log, XVK_PushDescriptorSetKHR, XVK_STATE,
		    xvk_writes_key(t->point, set, writes, t->count),
		    (xvk_args){ 0, t->point, (uintptr_t)layout, set, t->count,
				(uintptr_t)writes });
}

void xvk_CmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer buffer,
					     VkDescriptorUpdateTemplate handle,
					     VkPipelineLayout layout, u32 set,
					     const void *data)
{
	struct xvk_device *dev = xvk_object(buffer);
	__auto_type real = XVK_REAL(dev, PushDescriptorSetWithTemplateKHR);
	struct xvk_log *log = xvk_log_of(dev, buffer);
	const struct push_template *t;

	real(buffer, handle, layout, set, data);
	if (!log || log->whole)
		return;
	t = xvk_shadow_find(dev, XVK_TEMPLATE, handle);
	if (t)
		log_template(log, t, layout, set, data);
	else
		xvk_log_refuse(log, XSCHED_WHOLE_FAILED);
}

static void add_template(struct xvk_device *dev,
			 const VkDescriptorUpdateTemplateCreateInfo *info,
			 VkDescriptorUpdateTemplate handle)
{
	u32 count = info->descriptorUpdateEntryCount;
	size_t size = count * sizeof(*info->pDescriptorUpdateEntries);
	struct push_template *t;

	if (info->pNext ||
	    info->templateType ==
		    VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET)
		return;
	t = calloc(1, sizeof(*t) + size);
	if (!t)
		return;
	t->point = info->pipelineBindPoint;
	t->count = count;
	memcpy(t->entries, info->pDescriptorUpdateEntries, size);
	xvk_shadow_add(&t->shadow, dev, XVK_TEMPLATE, handle);
}

#define DEFINE_CREATE(name)                                                   \
	VkResult xvk_##name(VkDevice device,                                  \
			    const VkDescriptorUpdateTemplateCreateInfo *info, \
			    const VkAllocationCallbacks *allocator,           \
			    VkDescriptorUpdateTemplate *handle)               \
	{                                                                     \
		struct xvk_device *dev = xvk_object(device);                  \
		VkResult ret =                                                \
			dev->real.name(device, info, allocator, handle);      \
                                                                              \
		if (!ret)                                                     \
			add_template(dev, info, *handle);                     \
		return ret;                                                   \
	}

DEFINE_CREATE(CreateDescriptorUpdateTemplate)
DEFINE_CREATE(CreateDescriptorUpdateTemplateKHR)
