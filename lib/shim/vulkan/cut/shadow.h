/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Shadows: what the layer keeps about the program's objects in order to cut.
 * A shadow can outlive its object, which the program may destroy as soon as it
 * has recorded a command or made a pipeline with it. An object that has no
 * shadow, for want of memory or because it is too new, is not cut.
 */
#ifndef XS_VULKAN_SHADOW_H
#define XS_VULKAN_SHADOW_H

#include "lib/shim/vulkan/vulkan.h"

/**
 * struct xvk_shadow - the first member of every shadow, which is from malloc()
 * @device: the object's device
 * @kind: the kind of object
 * @handle: the object
 * @link: in the device's list, until the object is destroyed
 * @nr_objects: how many have @handle, since a driver may give identical objects
 *	the same; under the device's lock
 * @refs: atomic: one for all the objects, and one for each user of the shadow
 * @release: optional: frees what the shadow owns
 */
struct xvk_shadow {
	struct xvk_device *device;
	enum xvk_kind kind;
	void *handle;
	struct xs_list link;
	u32 nr_objects;
	u32 refs;
	void (*release)(void *shadow);
};

/**
 * struct xvk_layout - the shadow of a pipeline layout
 * @shadow: the common part
 * @copy: an identical layout of the layer's, which can stand in for it
 */
struct xvk_layout {
	struct xvk_shadow shadow;
	VkPipelineLayout copy;
};

/* shadow.c */
bool xvk_shadow_add(struct xvk_shadow *shadow, struct xvk_device *dev,
		    enum xvk_kind kind, void *handle);
void *xvk_shadow_find(struct xvk_device *dev, enum xvk_kind kind, void *handle);
void *xvk_shadow_get(struct xvk_device *dev, enum xvk_kind kind, void *handle);
void xvk_shadow_put(struct xvk_shadow *shadow);
void xvk_shadow_drop(struct xvk_shadow *shadow);

/* pipeline.c */
enum xsched_whole xvk_pipeline_least(struct xvk_device *dev, VkPipeline handle,
				     u64 *groups);
enum xsched_whole xvk_pipeline_twin(struct xvk_device *dev, VkPipeline handle,
				    const u32 count[3], VkPipeline *twin);

#endif /* XS_VULKAN_SHADOW_H */
