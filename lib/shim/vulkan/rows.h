/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the rows of the layer's two tables need, to become hooks.
 */
#ifndef XS_VULKAN_ROWS_H
#define XS_VULKAN_ROWS_H

#include "vulkan.h"

#define FIRST(first, ...) first
#define REST(first, ...) __VA_ARGS__

#define RESULT(types) FIRST types
#define PARAMETERS(types, f) XS_EACH(f, REST types)
#define XS_UNSUPPORTED VK_ERROR_EXTENSION_NOT_PRESENT

/* A hook's first parameter is a device, or its queue or command buffer. */
#define DEVICE ((struct xvk_device *)xvk_object(a1))

#endif /* XS_VULKAN_ROWS_H */
