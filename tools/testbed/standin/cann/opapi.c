// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libopapi.so: the operators. */
#include "opbase.h"

#define DEFINE(name, kernels)                                                  \
	int name##GetWorkspaceSize(const void *self, const void *other,        \
				   const void *alpha, void *out,               \
				   uint64_t *size, void **executor)            \
	{                                                                      \
		return cann_op_plan(self, other, alpha, out, size, executor);  \
	}                                                                      \
	int name(void *workspace, uint64_t size, void *executor, void *stream) \
	{                                                                      \
		return cann_op_run(executor, kernels, stream);                 \
	}

ACLNN_OPERATORS(DEFINE)

/* One tile of 16 by 16, whatever the shape. */
int aclnnCalculateMatmulWeightSize(const void *shape, uint64_t *size)
{
	if (!size)
		return ACLNN_ERR_PARAM_NULLPTR;
	*size = 256;
	return 0;
}
