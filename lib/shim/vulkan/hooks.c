// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The hooks that are made from calls.h, and the choice of a hook by its name.
 */
#include "cut/shadow.h"
#include "rows.h"

/* A device that is unscheduled has no queues, and may still come here. */
static struct xvk_queue *lock_queue(struct xvk_device *dev, VkQueue handle)
{
	struct xvk_queue *q = xvk_queue(dev, handle);

	if (q)
		xs_mutex_lock(&q->lock);
	return q;
}

static void unlock_queue(struct xvk_queue **q)
{
	if (*q)
		xs_mutex_unlock(&(*q)->lock);
}

/* For a call that needs its queue to itself, for a moment. */
#define locked(real_call)                                                \
	({                                                               \
		struct xvk_queue *q                                      \
			__attribute__((cleanup(unlock_queue), unused)) = \
				lock_queue(DEVICE, a1);                  \
                                                                         \
		real_call;                                               \
	})

#define waited(real_call) xvk_report_wait(DEVICE, real_call)

#define destroy(real_call, kind) \
	(xvk_shadow_drop(xvk_shadow_find(DEVICE, kind, a2)), real_call)

#define FIND(name) DEVICE->real.name
#define AROUND(symbol, when, real, real_call, handler, ...) \
	handler(real_call, ##__VA_ARGS__)
#include "lib/shim/interpose/wrappers.h"

static const struct {
	const char *name;
	void *hook;
	enum xvk_when when;
} hooks[] = {
#define ROW(name, symbol, when, ...) { symbol, wrap_##name, when },
#define OWN(name, when) { "vk" #name, xvk_##name, when },
#include "lib/shim/interpose/table.h"
};

/* Returns NULL unless @name has a hook, and @whens has the bit for that. */
PFN_vkVoidFunction xvk_hook(const char *name, unsigned int whens)
{
	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++) {
		if ((hooks[i].when & whens) && !strcmp(hooks[i].name, name))
			return hooks[i].hook;
	}
	return NULL;
}
