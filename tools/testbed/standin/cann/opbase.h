/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The two phases of every operator, from libnnopbase.so. Not part of CANN. */
#ifndef STANDIN_CANN_OPBASE_H
#define STANDIN_CANN_OPBASE_H

#include "tools/testbed/standin/cann/aclnn.h"

#pragma GCC visibility push(default)

int cann_op_plan(const void *self, const void *other, const void *alpha,
		 void *out, uint64_t *size, void **executor);
int cann_op_run(void *executor, unsigned int kernels, void *stream);

#pragma GCC visibility pop

#endif /* STANDIN_CANN_OPBASE_H */
