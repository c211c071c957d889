// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A pairing heap: constant time to add, and amortised logarithmic to delete.
 * Adding a new top and deleting it again is constant too, which is what a
 * preemption does.
 */
#include "heap.h"

static struct xs_heap_node *meld(struct xs_heap_node *a, struct xs_heap_node *b,
				 xs_heap_before_fn *before)
{
	struct xs_heap_node *top, *sub;

	if (!a || !b)
		return a ? a : b;

	top = before(b, a) ? b : a;
	sub = top == a ? b : a;
	sub->prev = top;
	sub->next = top->child;
	if (top->child)
		top->child->prev = sub;
	top->child = sub;
	return top;
}

/* Pair siblings from the left, then meld the pairs from the right. */
static struct xs_heap_node *meld_siblings(struct xs_heap_node *a,
					  xs_heap_before_fn *before)
{
	struct xs_heap_node *pairs = NULL, *top = NULL;

	while (a) {
		struct xs_heap_node *rest = a->next ? a->next->next : NULL;

		a = meld(a, a->next, before);
		a->next = pairs;
		pairs = a;
		a = rest;
	}
	while (pairs) {
		a = pairs;
		pairs = a->next;
		top = meld(top, a, before);
	}
	return top;
}

void xs_heap_add(struct xs_heap *heap, struct xs_heap_node *node,
		 xs_heap_before_fn *before)
{
	node->child = NULL;
	heap->top = meld(heap->top, node, before);
}

/* Never compares @node itself, so its key may have changed already. */
void xs_heap_del(struct xs_heap *heap, struct xs_heap_node *node,
		 xs_heap_before_fn *before)
{
	struct xs_heap_node *orphans = meld_siblings(node->child, before);

	if (heap->top == node) {
		heap->top = orphans;
		return;
	}

	if (node->prev->child == node)
		node->prev->child = node->next;
	else
		node->prev->next = node->next;
	if (node->next)
		node->next->prev = node->prev;
	heap->top = meld(heap->top, orphans, before);
}
