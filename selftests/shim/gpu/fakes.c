// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Libraries for standin.sh. This cuBLAS and cuDNN launch as any program does.
 * This cuFFT goes round every shim, which the check has to notice.
 */
#include "tools/testbed/standin/cuda/cuda.h"

#define EXPORT __attribute__((visibility("default")))

static int launch(typeof(cuLaunchKernel) *call, void *cell, uint32_t ns)
{
	uint32_t value = 1;

	return call(STANDIN_FOLD, 1, 1, 1, 1, 1, 1, 0, NULL,
		    (void *[]){ &cell, &value, &ns }, NULL);
}

EXPORT int cublasCreate_v2(void **handle)
{
	return 0;
}

EXPORT int cublasSgemm_v2(void *handle, int op_a, int op_b, int m, int n, int k,
			  const float *alpha, void *a, int a_stride, void *b,
			  int b_stride, const float *beta, void *c,
			  int c_stride)
{
	return launch(cuLaunchKernel, c, 1000 * n);
}

EXPORT int cudnnCreate(void **handle)
{
	return 0;
}

EXPORT int cudnnCreateTensorDescriptor(void **tensor)
{
	return 0;
}

EXPORT int cudnnSetTensor4dDescriptor(void *tensor, int format, int type, int n,
				      int c, int h, int w)
{
	return 0;
}

EXPORT int cudnnScaleTensor(void *handle, void *tensor, void *y,
			    const void *alpha)
{
	return launch(cuLaunchKernel, y, 1000);
}

EXPORT int cufftPlan1d(int *plan, int length, int type, int batch)
{
	return 0;
}

EXPORT int cufftExecC2C(int plan, void *in, void *out, int direction)
{
	return launch(standin_entry("cuLaunchKernel"), out, 1000);
}
