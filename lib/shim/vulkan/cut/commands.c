// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The hooks made from calls.h. Each passes its command on, and logs it.
 */
#include <stdio.h>

#include "lib/shim/vulkan/rows.h"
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

#define record(real_call, role, op, its_key, copies, ...)                      \
	({                                                                     \
		struct xvk_log *log = xvk_log_of(DEVICE, a1);                  \
		u64 key = its_key;                                             \
                                                                               \
		real_call;                                                     \
		if (log && !log->whole) {                                      \
			copies;                                                \
			xvk_log_add(log, op, role, key,                        \
				    (xvk_args){ XS_EACH(WORD, __VA_ARGS__) }); \
		}                                                              \
	})

#define XS_TABLE XVK_COMMANDS
#define FIND(name) XVK_REAL(DEVICE, name)
#define AROUND(symbol, role, real, real_call, handler, ...) \
	handler(real_call, role, __VA_ARGS__)
#include "lib/shim/interpose/wrappers.h"

static const struct {
	const char *name;
	void *hook;
	enum xvk_role role;
} table[XVK_NR_OPS] = {
#define XS_TABLE XVK_COMMANDS
#define ROW(name, symbol, role, ...) { symbol, wrap_##name, role },
#define OWN(name, role) { "vkCmd" #name, xvk_Cmd##name, role },
#include "lib/shim/interpose/table.h"
};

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

/* The same, for only those commands that the loader asks an instance for. */
PFN_vkVoidFunction xvk_label_hook(const char *name)
{
	for (int op = 0; op < XVK_NR_OPS; op++) {
		if (table[op].role == XVK_LABEL &&
		    !strcmp(table[op].name, name))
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
	for (int op = 0; op < XVK_NR_OPS; op++) {
		const char *name = table[op].name;

		if (table[op].role == XVK_LABEL)
			dev->cut.commands[op] =
				instance->look_up(instance->handle, name);
		else
			dev->cut.commands[op] = look_up(dev, name, "KHR") ?:
							look_up(dev, name, "");
	}
}
