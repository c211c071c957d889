/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The cuDLA shim, and what it uses of CUDA and NvSciSync. Handles are void
 * pointers, and a status is an int.
 */
#ifndef XS_CUDLA_H
#define XS_CUDLA_H

#include "lib/shim/cuda/types.h"
#include "lib/shim/interpose/interpose.h"
#include "types.h"

#define XS_CUDLA_EXPORT(name, ...) XS_EXPORT int name(__VA_ARGS__);
XS_CUDLA_CALLS(XS_CUDLA_EXPORT)
XS_EXPORT int NvSciSyncCpuWaitContextAlloc(void *module, void **context);

#define XS_CALLS "lib/shim/cudla/calls.h"
#define XS_UNSUPPORTED XS_CUDLA_UNSUPPORTED
#include "lib/shim/interpose/functions.h"

/* backend.c. Both calls return an event that ends with the tasks, or NULL. */
extern const struct xs_backend xs_cudla_hybrid, xs_cudla_standalone;

void *xs_cudla_event(void *stream);
void *xs_cudla_fence(const struct cudla_task *task);

/* hal.c */
void xs_cudla_note_device(void *device, u64 number);
void xs_cudla_unnote_device(void *device);
struct xs_stream *xs_cudla_named(void *device, void *stream);

#endif /* XS_CUDLA_H */
