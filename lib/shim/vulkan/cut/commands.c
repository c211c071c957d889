// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The hooks that commands.h describes. Each passes its command on, and logs it.
 */
#include <stdio.h>

#include "log.h"

#define KEY(a, b, c) xvk_mix(xvk_mix(a, b), c)
#define AREA(size) xs_magnitude((u64)(size).width *(size).height)

/* Each of these makes a pointer point to a copy in the log. */
#define BYTES(p, size) ((p) = xvk_keep(log, p, size))
#define ARRAY(p, count) BYTES(p, (count) * sizeof(typeof(*(p))))
#define STRUCTS(p, count) ((p) = xvk_keep_structs(log, p, count, sizeof(*(p))))
#define LAYOUT(handle) ((handle) = xvk_keep_layout(log, handle))
#define REGIONS(info)                                                   \
	do {                                                            \
		__auto_type copy = *(info);                             \
                                                                        \
		STRUCTS(copy.pRegions, copy.regionCount);               \
		(info) = xvk_keep_structs(log, &copy, 1, sizeof(copy)); \
	} while (0)

static const VkDependencyInfo *keep_dependency(struct xvk_log *log,
					       const VkDependencyInfo *info)
{
	VkDependencyInfo copy = *info;

	STRUCTS(copy.pMemoryBarriers, copy.memoryBarrierCount);
	STRUCTS(copy.pBufferMemoryBarriers, copy.bufferMemoryBarrierCount);
	STRUCTS(copy.pImageMemoryBarriers, copy.imageMemoryBarrierCount);
	return xvk_keep_structs(log, &copy, 1, sizeof(copy));
}

#define WORD(type, name) (uintptr_t)(name)

#define DEFINE_HOOK(name, its_role, its_key, copies, ...)              \
	DEFINE_TYPED(name, its_role, its_key, copies, VkCommandBuffer, \
		     ##__VA_ARGS__)
#define DEFINE_TYPED(name, its_role, its_key, copies, ...)             \
	static void xvk_Cmd##name(XS_PARAMS(__VA_ARGS__))              \
	{                                                              \
		struct xvk_device *dev = xvk_object(a1);               \
		struct xvk_log *log = xvk_log_of(dev, a1);             \
		u64 key = its_key;                                     \
                                                                       \
		XVK_REAL(dev, name)(XS_ARGS(__VA_ARGS__));             \
		if (!log || log->whole)                                \
			return;                                        \
		copies;                                                \
		xvk_log_add(log, XVK_##name, XVK_##its_role, key,      \
			    (xvk_args){ XS_EACH(WORD, __VA_ARGS__) }); \
	}
/* These have the compiler check each row's parameters. */
#define DECLARE_HOOK(name, ...) static XVK_PROTOTYPE(Cmd##name)

XVK_COMMANDS(DECLARE_HOOK)
XVK_COMMANDS(DEFINE_HOOK)

#define ROW(name, ...) { "vkCmd" #name, (PFN_vkVoidFunction)xvk_Cmd##name },

static const struct {
	const char *name;
	PFN_vkVoidFunction hook;
} table[XVK_NR_OPS] = { XVK_COMMANDS(ROW) XVK_SPECIAL_COMMANDS(ROW) };

/* The length of @name without any "KHR" at its end. */
static int stem(const char *name)
{
	int length = strlen(name), rest = length - strlen("KHR");

	return rest > 0 && !strcmp(name + rest, "KHR") ? rest : length;
}

/* Returns NULL for a command that the layer does not know. */
PFN_vkVoidFunction xvk_command_hook(const char *name)
{
	int length = stem(name);

	for (int op = 0; op < XVK_NR_OPS; op++) {
		if (!strncmp(table[op].name, name, length) &&
		    stem(table[op].name) == length)
			return table[op].hook;
	}
	return NULL;
}

static PFN_vkVoidFunction look_up(struct xvk_device *dev, const char *name,
				  const char *suffix)
{
	char full[VK_MAX_EXTENSION_NAME_SIZE];

	snprintf(full, sizeof(full), "%.*s%s", stem(name), name, suffix);
	return dev->look_up(dev->handle, full);
}

/*
 * An extension's name comes first, since it is there only if the program may
 * use it. A driver may offer core names beyond the program's version.
 */
void xvk_commands_load(struct xvk_device *dev, struct xvk_instance *instance)
{
	for (int op = 0; op < XVK_NR_OPS; op++)
		dev->cut.commands[op] =
			look_up(dev, table[op].name, "KHR") ?:
				look_up(dev, table[op].name, "");
#define LOAD_BY_INSTANCE(name, ...)     \
	dev->cut.commands[XVK_##name] = \
		instance->look_up(instance->handle, "vkCmd" #name);
	XVK_LABEL_COMMANDS(LOAD_BY_INSTANCE)
}
