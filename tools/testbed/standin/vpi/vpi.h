/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in libnvvpi.so, with one context. Each engine of VPI is the first
 * device here. An output image is one 32-bit cell.
 */
#ifndef STANDIN_VPI_H
#define STANDIN_VPI_H

#include <stdint.h>

#define VPI_ERROR_INVALID_ARGUMENT 2
#define VPI_BACKEND_CUDA 2
#define VPI_BACKEND_PVA 4
#define VPI_BACKEND_VIC 8

#pragma GCC visibility push(default)

int vpiContextGetCurrent(void **context);
int vpiContextPush(void *context);
int vpiContextPop(void **context);

int vpiStreamCreate(uint64_t flags, void **stream);
void vpiStreamDestroy(void *stream);
int vpiStreamFlush(void *stream);
int vpiStreamSync(void *stream);
int vpiStreamWaitEvent(void *stream, void *event);

int vpiEventCreate(uint64_t flags, void **event);
void vpiEventDestroy(void *event);
int vpiEventRecord(void *event, void *stream);
int vpiEventSync(void *event);
int vpiEventQuery(void *event, int *state);

/*
 * Takes @ns, and folds @value into @out. Both come after enough arguments to be
 * on the stack, on x86-64 and on arm64. The rest must be 1, 2, 3...
 */
int vpiSubmitKLTFeatureTracker(void *stream, uint64_t backend, uint32_t *out,
			       long one, long two, long three, long four,
			       long five, uint32_t ns, uint32_t value);
/* The same work, in registers. The floats must be 0.5, 1.5, 2.5 and 3.5. */
int vpiSubmitCannyEdgeDetector(void *stream, uint64_t backend, uint32_t *out,
			       uint32_t ns, uint32_t value, float a, float b,
			       float c, float d, long one);

#pragma GCC visibility pop

#endif /* STANDIN_VPI_H */
