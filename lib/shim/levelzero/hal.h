/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_LEVELZERO_HAL_H
#define XS_LEVELZERO_HAL_H

#include "levelzero.h"
#include "lib/shim/hal.h"

/* hal.c */
void xs_ze_note_stream(const struct xs_ze_stream *st);
void xs_ze_unnote_stream(void *handle);

/* stream.c */
void xs_ze_device_key(void *device, char *key, size_t size);
struct xs_stream *xs_ze_open(struct xs_ze_stream *st);

#endif /* XS_LEVELZERO_HAL_H */
