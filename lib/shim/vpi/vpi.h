/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The VPI shim. Handles are void pointers, and a status is an int.
 */
#ifndef XS_VPI_H
#define XS_VPI_H

#include "lib/shim/common/words.h"
#include "lib/shim/polled/polled.h"

#define VPI_ERROR_NOT_IMPLEMENTED 1
#define VPI_BACKEND_CUDA 2
#define VPI_BACKEND_MASK 0xff
#define VPI_EVENT_DISABLE_TIMESTAMP (1ULL << 63)
#define VPI_EVENT_STATE_SIGNALED 1

/*
 * For XS_WORDS(): the parameters of any algorithm. Both architectures place
 * integers and floating-point numbers independently of each other, so enough of
 * each pass any arguments on unchanged.
 */
#define XS_WORDSANY(m)                                                      \
	XS_WORDS12(m), m(double, f1), m(double, f2), m(double, f3),         \
		m(double, f4), m(double, f5), m(double, f6), m(double, f7), \
		m(double, f8)

#define XS_CALLS "lib/shim/vpi/calls.h"
#define XS_UNSUPPORTED VPI_ERROR_NOT_IMPLEMENTED
#include "lib/shim/interpose/functions.h"

/* backend.c */
extern const struct xs_polled_runtime xs_vpi_runtime;

/* stream.c */
XS_EXPORT void vpiStreamDestroy(void *stream);
XS_EXPORT void vpiContextDestroy(void *context);
struct xs_stream *xs_vpi_open(void *stream, void *name);
struct xs_stream *xs_vpi_stream(void *stream, u64 backends);
void xs_vpi_submit(struct xs_polled_call *c, void *stream, u64 backends,
		   u64 shape);
void xs_vpi_sync(struct xs_polled_call *c, void *stream);

#endif /* XS_VPI_H */
