/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Objects kept for reuse. One thread makes them and another frees them, which
 * is the slow case for malloc(). Each begins with a struct xs_list.
 */
#ifndef XS_SPARES_H
#define XS_SPARES_H

#include <stdlib.h>

#include "kmod/core/list.h"

#define XS_SPARES_MAX 256

/* Empty when zeroed. */
struct xs_spares {
	struct xs_list *first;
	u32 count;
};

static inline void *xs_spare_get(struct xs_spares *spares, size_t size)
{
	struct xs_list *object = spares->first;

	if (!object)
		return malloc(size);
	spares->first = object->next;
	spares->count--;
	return object;
}

static inline void xs_spare_put(struct xs_spares *spares,
				struct xs_list *object)
{
	if (spares->count == XS_SPARES_MAX) {
		free(object);
		return;
	}
	object->next = spares->first;
	spares->first = object;
	spares->count++;
}

static inline void xs_spares_free(struct xs_spares *spares)
{
	while (spares->first)
		free(xs_spare_get(spares, 0));
}

#endif /* XS_SPARES_H */
