// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Compute pipelines, and their layouts and shaders. Part of a dispatch can run
 * only with a pipeline that allows a base workgroup, so the layer adds that
 * flag to the program's. A shader that reads NumWorkgroups needs a twin
 * pipeline instead, one for each size of dispatch; see patch.c.
 */
#include <stdlib.h>

#include "shadow.h"
#include "spirv.h"

#define MAX_TWINS 16
/* A smaller workgroup still takes up a whole subgroup's place on a GPU. */
#define LEAST_SUBGROUP 32

#define TYPE(name) VK_STRUCTURE_TYPE_PIPELINE_##name
#define SIZE_OF(member) sizeof(((union extension *)NULL)->member)

/* These say how to create a pipeline, and nothing about what it does. */
#define CREATION_FLAGS                                              \
	(VK_PIPELINE_CREATE_DERIVATIVE_BIT |                        \
	 VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT | \
	 VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)

/* The shadow of a shader module. It has the code only if twins need that. */
struct shader {
	struct xvk_shadow shadow;
	struct xvk_spirv facts;
	size_t size;
	u32 code[];
};

/* What the layer can copy from the chains of a pipeline and of its stage. */
union extension {
	VkBaseOutStructure head;
	VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup_size;
#ifdef VK_EXT_pipeline_robustness
	VkPipelineRobustnessCreateInfoEXT robustness;
#endif
};

#define MAX_EXTENSIONS 3

/**
 * struct recipe - how to make a pipeline's twins, and the twins so far
 * @info: the program's request, pointing to the copies here
 * @extensions: the structures of the request's chains
 * @nr_extensions: how many of @extensions are in use
 * @constants: the specialization constants
 * @layout: a reference to the pipeline's layout
 * @shader: a reference to the pipeline's shader
 * @lock: protects @nr_twins and @twins
 * @nr_twins: how many of @twins are in use
 * @twins: the twins
 * @twins.count: the size of dispatch that the twin is for
 * @twins.handle: the twin, or NULL if it could not be made
 */
struct recipe {
	VkComputePipelineCreateInfo info;
	union extension extensions[MAX_EXTENSIONS];
	u32 nr_extensions;
	VkSpecializationInfo constants;
	struct xvk_layout *layout;
	struct shader *shader;
	struct xs_mutex lock;
	u32 nr_twins;
	struct twin {
		u32 count[3];
		VkPipeline handle;
	} twins[MAX_TWINS];
};

/* The shadow of a pipeline whose dispatches can be cut. */
struct pipeline {
	struct xvk_shadow shadow;
	u64 invocations;
	struct recipe *recipe;
};

static void release_layout(void *shadow)
{
	struct xvk_layout *layout = shadow;
	struct xvk_device *dev = layout->shadow.device;

	dev->real.DestroyPipelineLayout(dev->handle, layout->copy, NULL);
}

VkResult xvk_CreatePipelineLayout(VkDevice device,
				  const VkPipelineLayoutCreateInfo *info,
				  const VkAllocationCallbacks *allocator,
				  VkPipelineLayout *handle)
{
	struct xvk_device *dev = xvk_object(device);
	PFN_vkCreatePipelineLayout create = dev->real.CreatePipelineLayout;
	VkResult ret = create(device, info, allocator, handle);
	struct xvk_layout *layout = ret ? NULL : calloc(1, sizeof(*layout));

	if (!layout || create(device, info, NULL, &layout->copy)) {
		free(layout);
		return ret;
	}
	layout->shadow.release = release_layout;
	xvk_shadow_add(&layout->shadow, dev, XVK_LAYOUT, *handle);
	return VK_SUCCESS;
}

VkResult xvk_CreateShaderModule(VkDevice device,
				const VkShaderModuleCreateInfo *info,
				const VkAllocationCallbacks *allocator,
				VkShaderModule *handle)
{
	struct xvk_device *dev = xvk_object(device);
	struct xvk_spirv facts;
	struct shader *shader;
	VkResult ret;
	size_t size;

	ret = dev->real.CreateShaderModule(device, info, allocator, handle);
	if (ret || !dev->cut.has_base || info->pNext ||
	    !xvk_spirv_read(info->pCode, info->codeSize, &facts))
		return ret;

	size = facts.reads_count ? info->codeSize : 0;
	shader = calloc(1, sizeof(*shader) + size);
	if (shader) {
		shader->facts = facts;
		shader->size = size;
		memcpy(shader->code, info->pCode, size);
		xvk_shadow_add(&shader->shadow, dev, XVK_SHADER, *handle);
	}
	return VK_SUCCESS;
}

/* Returns 0 for a structure that the layer cannot copy. */
static size_t extension_size(VkStructureType type)
{
	switch (type) {
	case TYPE(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO):
		return SIZE_OF(subgroup_size);
#ifdef VK_EXT_pipeline_robustness
	case TYPE(ROBUSTNESS_CREATE_INFO_EXT):
		return SIZE_OF(robustness);
#endif
	default:
		return 0;
	}
}

/* An unknown structure may replace the flags, or the shader. */
static bool is_known(const VkBaseInStructure *chain)
{
	for (; chain; chain = chain->pNext) {
		if (!extension_size(chain->sType) &&
		    chain->sType != TYPE(CREATION_FEEDBACK_CREATE_INFO))
			return false;
	}
	return true;
}

/* Returns NULL if the pipeline's dispatches will have to run whole. */
static struct shader *shader_of(struct xvk_device *dev,
				const VkComputePipelineCreateInfo *info)
{
	if (!is_known(info->pNext) || !is_known(info->stage.pNext))
		return NULL;
	return xvk_shadow_find(dev, XVK_SHADER, info->stage.module);
}

static const void *copy_chain(struct recipe *r, const VkBaseInStructure *from)
{
	void *chain = NULL;

	for (; from && r->nr_extensions < MAX_EXTENSIONS; from = from->pNext) {
		union extension *copy = &r->extensions[r->nr_extensions];

		if (!extension_size(from->sType))
			continue;
		memcpy(copy, from, extension_size(from->sType));
		copy->head.pNext = chain;
		chain = copy;
		r->nr_extensions++;
	}
	return chain;
}

/* Copies @size bytes to *@room, and moves that on. */
static void *append(void **room, const void *data, size_t size)
{
	void *copy = *room;

	if (size)
		*room = mempcpy(copy, data, size);
	return copy;
}

static struct recipe *recipe_new(struct xvk_device *dev,
				 const VkComputePipelineCreateInfo *info)
{
	static const VkSpecializationInfo none;
	const VkSpecializationInfo *c = info->stage.pSpecializationInfo ?:
									  &none;
	size_t map_size = c->mapEntryCount * sizeof(*c->pMapEntries);
	size_t name_size = strlen(info->stage.pName) + 1;
	struct recipe *r;
	void *room;

	r = calloc(1, sizeof(*r) + map_size + c->dataSize + name_size);
	if (r)
		r->layout = xvk_shadow_get(dev, XVK_LAYOUT, info->layout);
	if (!r || !r->layout) {
		free(r);
		return NULL;
	}
	r->shader = xvk_shadow_get(dev, XVK_SHADER, info->stage.module);

	room = r + 1;
	r->constants = *c;
	r->constants.pMapEntries = append(&room, c->pMapEntries, map_size);
	r->constants.pData = append(&room, c->pData, c->dataSize);
	r->info = *info;
	r->info.pNext = copy_chain(r, info->pNext);
	r->info.flags &= ~CREATION_FLAGS;
	r->info.flags |= VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
	r->info.layout = r->layout->copy;
	r->info.basePipelineHandle = NULL;
	r->info.stage.pNext = copy_chain(r, info->stage.pNext);
	r->info.stage.pName = append(&room, info->stage.pName, name_size);
	r->info.stage.pSpecializationInfo = &r->constants;
	return r;
}

static void release_pipeline(void *shadow)
{
	struct pipeline *p = shadow;
	struct xvk_device *dev = p->shadow.device;
	struct recipe *r = p->recipe;

	if (!r)
		return;
	for (u32 i = 0; i < r->nr_twins; i++)
		dev->real.DestroyPipeline(dev->handle, r->twins[i].handle,
					  NULL);
	xvk_shadow_put(&r->shader->shadow);
	xvk_shadow_put(&r->layout->shadow);
	free(r);
}

static void add_pipeline(struct xvk_device *dev,
			 const VkComputePipelineCreateInfo *info,
			 VkPipeline handle)
{
	const struct shader *shader = handle ? shader_of(dev, info) : NULL;
	struct pipeline *p = shader ? calloc(1, sizeof(*p)) : NULL;

	if (!p)
		return;
	if (shader->facts.reads_count) {
		p->recipe = recipe_new(dev, info);
		if (!p->recipe) {
			free(p);
			return;
		}
	}
	p->invocations = xvk_spirv_invocations(&shader->facts,
					       info->stage.pSpecializationInfo);
	p->shadow.release = release_pipeline;
	xvk_shadow_add(&p->shadow, dev, XVK_PIPELINE, handle);
}

VkResult xvk_CreateComputePipelines(VkDevice device, VkPipelineCache cache,
				    u32 count,
				    const VkComputePipelineCreateInfo *infos,
				    const VkAllocationCallbacks *allocator,
				    VkPipeline *handles)
{
	VkComputePipelineCreateInfo *flagged = calloc(count, sizeof(*flagged));
	struct xvk_device *dev = xvk_object(device);
	VkResult ret;

	for (u32 i = 0; flagged && i < count; i++) {
		const struct shader *shader = shader_of(dev, &infos[i]);

		flagged[i] = infos[i];
		if (shader && !shader->facts.reads_count)
			flagged[i].flags |=
				VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
	}
	ret = dev->real.CreateComputePipelines(device, cache, count,
					       flagged ?: infos, allocator,
					       handles);
	for (u32 i = 0; flagged && ret >= VK_SUCCESS && i < count; i++)
		add_pipeline(dev, &infos[i], handles[i]);
	free(flagged);
	return ret;
}

/* Finds how many of a pipeline's workgroups the device may hold at once. */
enum xsched_whole xvk_pipeline_least(struct xvk_device *dev, VkPipeline handle,
				     u64 *groups)
{
	const struct pipeline *p = xvk_shadow_find(dev, XVK_PIPELINE, handle);

	if (!p)
		return dev->cut.has_base ? XSCHED_WHOLE_FEATURE :
					   XSCHED_WHOLE_RUNTIME;
	*groups = dev->cut.resident_groups ?:
					     dev->cut.resident_invocations /
				  max_t(u64, p->invocations, LEAST_SUBGROUP);
	return XSCHED_WHOLE_NONE;
}

static VkPipeline make_twin(struct xvk_device *dev, const struct recipe *r,
			    const u32 count[3])
{
	VkShaderModuleCreateInfo module = {
		.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		.codeSize = r->shader->size,
	};
	u32 *code = xvk_spirv_patch(r->shader->code, &module.codeSize, count);
	VkComputePipelineCreateInfo info = r->info;
	VkPipeline twin = NULL;

	module.pCode = code;
	if (code && !dev->real.CreateShaderModule(dev->handle, &module, NULL,
						  &info.stage.module)) {
		if (dev->real.CreateComputePipelines(dev->handle, NULL, 1,
						     &info, NULL, &twin))
			twin = NULL;
		dev->real.DestroyShaderModule(dev->handle, info.stage.module,
					      NULL);
	}
	free(code);
	return twin;
}

/*
 * Finds the pipeline for the pieces of a dispatch of @count workgroups, which
 * is NULL if the program's own will do. xvk_pipeline_least() must have
 * succeeded. Compiling delays this one submission, of a program that is being
 * restrained anyway.
 */
enum xsched_whole xvk_pipeline_twin(struct xvk_device *dev, VkPipeline handle,
				    const u32 count[3], VkPipeline *twin)
{
	const struct pipeline *p = xvk_shadow_find(dev, XVK_PIPELINE, handle);
	struct recipe *r = p->recipe;
	const size_t size = sizeof(r->twins->count);
	u32 i = 0;

	*twin = NULL;
	if (!r)
		return XSCHED_WHOLE_NONE;

	xs_mutex_lock(&r->lock);
	while (i < r->nr_twins && memcmp(r->twins[i].count, count, size) != 0)
		i++;
	if (i == r->nr_twins && i < MAX_TWINS) {
		memcpy(r->twins[i].count, count, size);
		r->twins[i].handle = make_twin(dev, r, count);
		r->nr_twins++;
	}
	if (i < MAX_TWINS)
		*twin = r->twins[i].handle;
	xs_mutex_unlock(&r->lock);
	return *twin ? XSCHED_WHOLE_NONE : XSCHED_WHOLE_FEATURE;
}
