/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * In CUDA and HIP, a default stream and the blocking streams wait for each
 * other. The cost of that does not grow with the number of idle streams. The
 * caller does the locking.
 */
#ifndef STANDIN_ORDER_H
#define STANDIN_ORDER_H

#include "tools/testbed/vaccel/libvaccel.h"

/* A blocking stream. It is in a list if used since the default stream was. */
struct order {
	struct order *next;
	struct vaccel_stream *queue; /* NULL while it is in no list */
	uint64_t awaited; /* the default stream's count when last waited for */
};

/* Comes before each command of the default stream. */
static inline void order_default(struct order **list,
				 struct vaccel_stream *queue)
{
	for (; *list; *list = (*list)->next) {
		struct vaccel_event end = vaccel_event_record((*list)->queue);

		if (vaccel_event_sync(end, 0))
			vaccel_stream_wait(queue, end);
		(*list)->queue = NULL;
	}
}

/* Comes before each command of a blocking stream. @first may be NULL. */
static inline void order_blocking(struct order **list, struct order *order,
				  struct vaccel_stream *queue,
				  struct vaccel_stream *first)
{
	struct vaccel_event end;

	if (!order->queue) {
		order->queue = queue;
		order->next = *list;
		*list = order;
	}
	if (!first)
		return;
	end = vaccel_event_record(first);
	if (order->awaited != end.point.count && vaccel_event_sync(end, 0))
		vaccel_stream_wait(queue, end);
	order->awaited = end.point.count;
}

static inline void order_forget(struct order **list, const struct order *order)
{
	if (!order->queue)
		return;
	while (*list != order)
		list = &(*list)->next;
	*list = order->next;
}

#endif /* STANDIN_ORDER_H */
