/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_HEAP_H
#define XS_CORE_HEAP_H

#include "env.h"

/**
 * struct xs_heap_node - a member of a heap
 * @child: its first child
 * @next: its next sibling
 * @prev: its previous sibling, or the parent of a first child
 */
struct xs_heap_node {
	struct xs_heap_node *child;
	struct xs_heap_node *next;
	struct xs_heap_node *prev;
};

/**
 * struct xs_heap - an intrusive pairing heap, empty when zeroed
 * @top: the member that no other comes before
 */
struct xs_heap {
	struct xs_heap_node *top;
};

typedef bool xs_heap_before_fn(const struct xs_heap_node *a,
			       const struct xs_heap_node *b);

void xs_heap_add(struct xs_heap *heap, struct xs_heap_node *node,
		 xs_heap_before_fn *before);
void xs_heap_del(struct xs_heap *heap, struct xs_heap_node *node,
		 xs_heap_before_fn *before);

static inline void *__xs_heap_top(const struct xs_heap *heap, size_t offset)
{
	return heap->top ? (char *)heap->top - offset : NULL;
}

#define xs_heap_top(heap, type, member) \
	((type *)__xs_heap_top(heap, offsetof(type, member)))

#endif /* XS_CORE_HEAP_H */
