// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libnnopbase.so: tensors, scalars and executors. */
#include "core.h"
#include "opbase.h"

struct tensor {
	uint32_t *data;
	uint64_t viewed;
	uint64_t stored;
};

/* It only refers to its arguments, which must live until the second phase. */
struct executor {
	const struct tensor *self;
	const struct tensor *other;
	const uint32_t *alpha;
	const struct tensor *out;
	bool repeatable;
};

void *aclCreateTensor(const int64_t *view, uint64_t nr_view, int type,
		      const int64_t *strides, int64_t offset, int format,
		      const int64_t *storage, uint64_t nr_storage, void *data)
{
	struct tensor *tensor = vaccel_alloc(sizeof(*tensor), CANN_TENSOR);

	if (tensor)
		*tensor = (struct tensor){ data, cann_elements(view, nr_view),
					   cann_elements(storage, nr_storage) };
	return tensor;
}

int aclDestroyTensor(const void *tensor)
{
	return tensor ? cann_destroy(tensor, CANN_TENSOR) : 0;
}

void *aclCreateScalar(void *value, int type)
{
	uint32_t *scalar = NULL;

	if (value && type == ACL_INT32)
		scalar = vaccel_alloc(sizeof(*scalar), CANN_SCALAR);
	if (scalar)
		*scalar = *(uint32_t *)value;
	return scalar;
}

int aclDestroyScalar(const void *scalar)
{
	return scalar ? cann_destroy(scalar, CANN_SCALAR) : 0;
}

int aclSetAclOpExecutorRepeatable(void *executor)
{
	if (!cann_is(executor, CANN_EXECUTOR))
		return ACLNN_ERR_PARAM_INVALID;
	((struct executor *)executor)->repeatable = true;
	return 0;
}

int aclDestroyAclOpExecutor(void *executor)
{
	return cann_destroy(executor, CANN_EXECUTOR);
}

static bool arguments_live(const struct executor *e)
{
	return cann_is(e->self, CANN_TENSOR) && cann_is(e->out, CANN_TENSOR) &&
	       (!e->other || cann_is(e->other, CANN_TENSOR)) &&
	       (!e->alpha || cann_is(e->alpha, CANN_SCALAR));
}

int cann_op_plan(const void *self, const void *other, const void *alpha,
		 void *out, uint64_t *size, void **executor)
{
	struct executor plan = { self, other, alpha, out, false };

	if (!self || !out || !size || !executor)
		return ACLNN_ERR_PARAM_NULLPTR;
	if (!arguments_live(&plan))
		return ACLNN_ERR_PARAM_INVALID;
	*executor = vaccel_alloc(sizeof(plan), CANN_EXECUTOR);
	if (!*executor)
		return ACLNN_ERR_RUNTIME_ERROR;
	*(struct executor *)*executor = plan;
	*size = 0;
	return 0;
}

/* The last kernel does the arithmetic. */
static int launch(const struct executor *e, unsigned int kernels, void *stream)
{
	uint32_t alpha = e->alpha ? *e->alpha : 1;
	struct cann_kernel kernel = {
		.ns = e->out->viewed / kernels,
		.out = e->out->data,
		.in = e->other ? e->other->data : NULL,
		.scale = alpha,
		.other = e->self->data,
		.add = e->other ? 0 : alpha,
	};

	for (unsigned int i = 1; i <= kernels; i++) {
		if (i == kernels) {
			kernel.ns += e->out->viewed % kernels;
			kernel.count = e->out->stored;
		}
		if (aclrtLaunchKernelWithHostArgs(&kernel, 1, stream, NULL,
						  &kernel, sizeof(kernel), NULL,
						  0))
			return ACLNN_ERR_RUNTIME_ERROR;
	}
	return 0;
}

int cann_op_run(void *executor, unsigned int kernels, void *stream)
{
	const struct executor *e = executor;
	int err = ACLNN_ERR_PARAM_INVALID;

	if (!e)
		return ACLNN_ERR_PARAM_NULLPTR;
	if (!cann_is(e, CANN_EXECUTOR))
		return err;
	if (arguments_live(e))
		err = launch(e, kernels, stream);
	if (!e->repeatable)
		cann_destroy(e, CANN_EXECUTOR);
	return err;
}
