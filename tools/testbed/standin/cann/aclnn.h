/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in CANN's two-phase operators.
 *
 * An operator takes 1 ns for each element of its output's view, and computes on
 * the 32-bit words of its output's storage. So a view of 113000 elements over a
 * storage of 4 takes 113 us and next to no CPU. Its tag is the output's data.
 */
#ifndef STANDIN_CANN_ACLNN_H
#define STANDIN_CANN_ACLNN_H

#include "tools/testbed/standin/cann/acl.h"

#pragma GCC visibility push(default)

/* libnnopbase.so */
void *aclCreateTensor(const int64_t *view, uint64_t nr_view, int type,
		      const int64_t *strides, int64_t offset, int format,
		      const int64_t *storage, uint64_t nr_storage, void *data);
int aclDestroyTensor(const void *tensor);
/* Of type ACL_INT32. */
void *aclCreateScalar(void *value, int type);
int aclDestroyScalar(const void *scalar);
int aclSetAclOpExecutorRepeatable(void *executor);
int aclDestroyAclOpExecutor(void *executor);

/*
 * libopapi.so: each name, with the number of kernels that share its time. All
 * have aclnnAdd's signature, and compute out = self + alpha * other. A NULL
 * @other counts as ones and a NULL @alpha as 1.
 */
#define ACLNN_OPERATORS(X)           \
	X(aclnnAdd, 1)               \
	X(aclnnInplaceAdd, 1)        \
	X(aclnnRelu, 1)              \
	X(aclnnBatchNorm, 1)         \
	X(aclnnConvolution, 2)       \
	X(aclnnMaxPool, 1)           \
	X(aclnnAdaptiveAvgPool2d, 1) \
	X(aclnnAddmm, 1)             \
	X(aclnnMatmul, 1)            \
	X(aclnnNotInventedYet, 1)    \
	X(aclStft, 3)                \
	X(aclRfft1D, 1)

int aclnnAddGetWorkspaceSize(const void *self, const void *other,
			     const void *alpha, void *out, uint64_t *size,
			     void **executor);
int aclnnAdd(void *workspace, uint64_t size, void *executor, void *stream);

#define ACLNN_FIRST_PHASE(name, ...) name##GetWorkspaceSize,
#define ACLNN_SECOND_PHASE(name, ...) name,

/* clang-format off */
/* NOLINTBEGIN(readability-redundant-declaration) */
typeof(aclnnAddGetWorkspaceSize)
	ACLNN_OPERATORS(ACLNN_FIRST_PHASE)
	aclnnAddGetWorkspaceSize;
typeof(aclnnAdd)
	ACLNN_OPERATORS(ACLNN_SECOND_PHASE)
	aclnnAdd;
/* NOLINTEND(readability-redundant-declaration) */
/* clang-format on */

/* Named like an operator, but not one: it has no first phase and no stream. */
int aclnnCalculateMatmulWeightSize(const void *shape, uint64_t *size);

#pragma GCC visibility pop

#endif /* STANDIN_CANN_ACLNN_H */
