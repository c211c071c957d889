/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Numbers and roles for the commands in calls.h.
 */
#ifndef XS_VULKAN_COMMANDS_H
#define XS_VULKAN_COMMANDS_H

#include <vulkan/vk_layer.h>

#define XVK_COMMANDS "lib/shim/vulkan/cut/calls.h"

/**
 * enum xvk_role - what a command means for cutting
 * @XVK_PLAIN: nothing: it stays with the work that follows it
 * @XVK_STATE: later commands depend on it, so later pieces repeat it
 * @XVK_WORK: it takes time, and a cut may follow it
 * @XVK_OPEN: it begins a scope, inside which nothing may be cut
 * @XVK_CLOSE: it ends a scope
 * @XVK_LABEL: it is only for debuggers, and is not logged
 */
enum xvk_role {
	XVK_PLAIN,
	XVK_STATE,
	XVK_WORK,
	XVK_OPEN,
	XVK_CLOSE,
	XVK_LABEL,
};

enum xvk_op {
#define XS_TABLE XVK_COMMANDS
#define ROW(name, ...) XVK_##name,
#define OWN ROW
#include "lib/shim/interpose/table.h"
	XVK_NR_OPS
};

/* The next layer's function for a command. */
#define XVK_REAL(dev, name) ((PFN_vkCmd##name)(dev)->cut.commands[XVK_##name])

#endif /* XS_VULKAN_COMMANDS_H */
