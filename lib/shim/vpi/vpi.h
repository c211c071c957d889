/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The VPI shim. Handles are void pointers, and a status is an int.
 */
#ifndef XS_VPI_H
#define XS_VPI_H

#include "lib/shim/polled/polled.h"

#define VPI_ERROR_NOT_IMPLEMENTED 1
#define VPI_BACKEND_CUDA 2
#define VPI_BACKEND_MASK 0xff
#define VPI_EVENT_DISABLE_TIMESTAMP (1ULL << 63)
#define VPI_EVENT_STATE_SIGNALED 1

XS_EXPORT int vpiStreamSync(void *stream);
XS_EXPORT void vpiStreamDestroy(void *stream);
XS_EXPORT void vpiContextDestroy(void *context);

int vpiStreamFlush(void *stream);
int vpiEventCreate(u64 flags, void **event);
void vpiEventDestroy(void *event);
int vpiEventRecord(void *event, void *stream);
int vpiEventQuery(void *event, int *state);
int vpiContextGetCurrent(void **context);
int vpiContextPush(void *context);
int vpiContextPop(void **context);

/* clang-format off */
#define XS_VPI_WRAPPED(f) \
	f(vpiStreamSync) f(vpiStreamDestroy) f(vpiContextDestroy)
#define XS_VPI_USED(f) \
	f(vpiStreamFlush) f(vpiEventCreate) f(vpiEventDestroy) \
	f(vpiEventRecord) f(vpiEventQuery) f(vpiContextGetCurrent) \
	f(vpiContextPush) f(vpiContextPop)

#define XS_VPI_INDEX(name) XS_##name,
enum {
	XS_VPI_WRAPPED(XS_VPI_INDEX)
	XS_VPI_USED(XS_VPI_INDEX)
};

/* clang-format on */

extern struct xs_symbol xs_vpi_symbols[];

#define REAL(name) ((typeof(&(name)))xs_real(&xs_vpi_symbols[XS_##name]))
#define CALL(name, ...) REAL(name)(__VA_ARGS__)

extern const struct xs_polled_runtime xs_vpi_runtime;
struct xs_stream *xs_vpi_stream(void *stream, u64 backends);

#endif /* XS_VPI_H */
