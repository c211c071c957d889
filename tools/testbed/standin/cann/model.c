// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_mdl.so: offline models. */
#include <stdlib.h>
#include <string.h>

#include "core.h"

#define MAX_MODELS 64

struct dataset {
	const struct cann_buffer *first;
};

/* An id is an index plus one. */
static struct model {
	struct cann_kernel *kernels;
	size_t nr_kernels;
} models[MAX_MODELS];

static struct model *find(uint32_t id)
{
	return id - 1 < MAX_MODELS && models[id - 1].kernels ? &models[id - 1] :
							       NULL;
}

int aclmdlLoadFromMem(const void *model, size_t size, uint32_t *id)
{
	struct cann_kernel *kernels = NULL;
	uint32_t unused = 1;

	if (!model || !size || size % sizeof(*kernels))
		return ACL_ERROR_INVALID_PARAM;
	pthread_mutex_lock(&cann_lock);
	while (find(unused))
		unused++;
	if (unused <= MAX_MODELS)
		kernels = malloc(size);
	if (kernels) {
		models[unused - 1].kernels = memcpy(kernels, model, size);
		models[unused - 1].nr_kernels = size / sizeof(*kernels);
		*id = unused;
	}
	pthread_mutex_unlock(&cann_lock);
	return kernels ? 0 : ACL_ERROR_RT_MEMORY_ALLOCATION;
}

int aclmdlUnload(uint32_t id)
{
	struct model *model = find(id);

	if (!model)
		return ACL_ERROR_INVALID_MODEL_ID;
	free(model->kernels);
	model->kernels = NULL;
	return 0;
}

void *aclmdlCreateDataset(void)
{
	return vaccel_alloc(sizeof(struct dataset), CANN_DATASET);
}

int aclmdlAddDatasetBuffer(void *dataset, void *buffer)
{
	struct dataset *set = dataset;

	if (!cann_is(set, CANN_DATASET) || !cann_is(buffer, CANN_BUFFER))
		return ACL_ERROR_INVALID_PARAM;
	set->first = set->first ?: buffer;
	return 0;
}

static void *data_of(const struct dataset *set)
{
	if (!cann_is(set, CANN_DATASET) || !cann_is(set->first, CANN_BUFFER))
		return NULL;
	return set->first->data;
}

int aclmdlExecuteAsync(uint32_t id, const void *in, void *out, void *stream)
{
	void *input = data_of(in), *output = data_of(out), *graph;
	const struct model *model = find(id);
	int err;

	if (!model)
		return ACL_ERROR_INVALID_MODEL_ID;
	if (!input || !output)
		return ACL_ERROR_INVALID_PARAM;
	err = aclmdlRIBuildBegin(&graph, 0);
	if (err)
		return err;
	for (size_t i = 0; !err && i < model->nr_kernels; i++) {
		struct cann_kernel kernel = model->kernels[i];
		struct cann_task task = cann_kernel_task(&kernel);

		kernel.in = kernel.in ?: input;
		kernel.out = kernel.out ?: output;
		err = cann_graph_add(graph, &task);
	}
	if (!err)
		err = aclmdlRIBuildEnd(graph, NULL);
	if (!err)
		err = aclmdlRIExecuteAsync(graph, stream);
	cann_graph_destroy(graph);
	return err;
}

int aclmdlExecuteAsyncV2(uint32_t id, const void *in, void *out, void *stream,
			 const void *config)
{
	return aclmdlExecuteAsync(id, in, out, stream);
}

int aclmdlExecuteV2(uint32_t id, const void *in, void *out, void *stream,
		    const void *config)
{
	return aclmdlExecuteAsync(id, in, out, stream) ?:
		       aclrtSynchronizeStream(stream);
}

int aclmdlExecute(uint32_t id, const void *in, void *out)
{
	return aclmdlExecuteV2(id, in, out, NULL, NULL);
}
