// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The probe's calls to libraries, which launch on the default stream. They are
 * loaded by name, so that a missing one spoils only its own check. Their
 * results are never read: a copy would be kept back even if a kernel were not.
 */
#include <dlfcn.h>
#include <err.h>

#include "probe.h"

#define NEWEST_VERSION 16
#define CUFFT_C2C 0x29
#define CUFFT_FORWARD (-1)

/* Calls a function of the library, which has parameters of these types. */
#define CALL(name, types, ...) \
	MUST(((int(*) types)function(#name))(__VA_ARGS__))

static const float one = 1, half = 0.5F;
static void *library, *handle, *in, *out;

/* Without its development files, a library has only its versioned name. */
static void load(const char *stem)
{
	char name[64];

	snprintf(name, sizeof(name), "%s.so", stem);
	library = dlopen(name, RTLD_NOW);
	for (int version = NEWEST_VERSION; version && !library; version--) {
		snprintf(name, sizeof(name), "%s.so.%d", stem, version);
		library = dlopen(name, RTLD_NOW);
	}
	if (library)
		return;
	snprintf(name, sizeof(name), "%s.so", stem);
	dlopen(name, RTLD_NOW);
	errx(ABSENT, "%s", dlerror());
}

static void *function(const char *name)
{
	void *found = dlsym(library, name);

	if (!found)
		errx(1, "%s", dlerror());
	return found;
}

static void prepare_runtime(void)
{
	load("libcheck-runtime");
	out = device_memory(sizeof(uint32_t));
}

static void submit_runtime(void)
{
	CALL(launch_by_runtime, (void *), out);
}

/* SIZE is the side of a matrix. */
static void prepare_cublas(void)
{
	load("libcublas");
	CALL(cublasCreate_v2, (void **), &handle);
	in = device_memory(call_size * call_size * sizeof(float));
	out = device_memory(call_size * call_size * sizeof(float));
}

static void submit_cublas(void)
{
	int n = call_size;

	for (long i = 0; i < nr_calls; i++)
		CALL(cublasSgemm_v2,
		     (void *, int, int, int, int, int, const float *, void *,
		      int, void *, int, const float *, void *, int),
		     handle, 0, 0, n, n, n, &one, in, n, in, n, &half, out, n);
}

static void *tensor;

/* SIZE is the side of an image of floats. */
static void prepare_cudnn(void)
{
	load("libcudnn");
	CALL(cudnnCreate, (void **), &handle);
	CALL(cudnnCreateTensorDescriptor, (void **), &tensor);
	CALL(cudnnSetTensor4dDescriptor, (void *, int, int, int, int, int, int),
	     tensor, 0, 0, 1, 1, call_size, call_size);
	out = device_memory(call_size * call_size * sizeof(float));
}

static void submit_cudnn(void)
{
	CALL(cudnnScaleTensor, (void *, void *, void *, const float *), handle,
	     tensor, out, &half);
}

static int plan;

/* SIZE is the length of a complex signal. */
static void prepare_cufft(void)
{
	load("libcufft");
	CALL(cufftPlan1d, (int *, int, int, int), &plan, call_size, CUFFT_C2C,
	     1);
	out = device_memory(call_size * 2 * sizeof(float));
}

static void submit_cufft(void)
{
	CALL(cufftExecC2C, (int, void *, void *, int), plan, out, out,
	     CUFFT_FORWARD);
}

const struct work library_works[] = {
	{ "runtime", prepare_runtime, submit_runtime, NULL, NULL },
	{ "cublas", prepare_cublas, submit_cublas, NULL, NULL },
	{ "cudnn", prepare_cudnn, submit_cudnn, NULL, NULL },
	{ "cufft", prepare_cufft, submit_cufft, NULL, NULL },
	{},
};
