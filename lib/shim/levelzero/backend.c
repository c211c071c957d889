// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Marks. On an immediate list, one is a barrier that signals an event. A queue
 * runs only lists, so there it is a list of one barrier, with a fence.
 */
#include <stdlib.h>

#include "levelzero.h"

#define DESTROY_PATIENCE_NS ((u64)1000 * NSEC_PER_MSEC)

/* Has the first two or the second two. */
struct mark {
	void *pool, *event;
	void *list, *fence;
	bool pending;
};

static int wait_for(const struct mark *m, u64 ns)
{
	return m->event ? CALL(zeEventHostSynchronize, m->event, ns) :
			  CALL(zeFenceHostSynchronize, m->fence, ns);
}

/* What the device may yet write to is better leaked than freed. */
static void destroy(struct xs_polled *h, void *mark)
{
	struct mark *m = mark;

	if (!m->pending ||
	    wait_for(m, DESTROY_PATIENCE_NS) != ZE_RESULT_NOT_READY) {
		if (m->event)
			CALL(zeEventDestroy, m->event);
		if (m->pool)
			CALL(zeEventPoolDestroy, m->pool);
		if (m->fence)
			CALL(zeFenceDestroy, m->fence);
		if (m->list)
			CALL(zeCommandListDestroy, m->list);
	}
	free(m);
}

static bool make_event(struct xs_ze_stream *st, struct mark *m)
{
	ze_event_desc_t event = { .stype = ZE_STRUCTURE_TYPE_EVENT_DESC };
	ze_event_pool_desc_t pool = {
		.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
		.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
		.count = 1,
	};

	return !CALL(zeEventPoolCreate, st->polled.context, &pool, 1U,
		     &st->device, &m->pool) &&
	       !CALL(zeEventCreate, m->pool, &event, &m->event);
}

static bool make_fence(struct xs_ze_stream *st, struct mark *m)
{
	ze_fence_desc_t fence = { .stype = ZE_STRUCTURE_TYPE_FENCE_DESC };
	ze_command_list_desc_t list = {
		.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
		.commandQueueGroupOrdinal = st->ordinal,
	};

	return !CALL(zeCommandListCreate, st->polled.context, st->device, &list,
		     &m->list) &&
	       !CALL(zeCommandListAppendBarrier, m->list, NULL, 0U, NULL) &&
	       !CALL(zeCommandListClose, m->list) &&
	       !CALL(zeFenceCreate, st->polled.stream, &fence, &m->fence);
}

static void *create(struct xs_polled *h)
{
	struct xs_ze_stream *st = (void *)h;
	struct mark *m = calloc(1, sizeof(*m));

	if (!m || (st->immediate ? make_event(st, m) : make_fence(st, m)))
		return m;
	destroy(h, m);
	return NULL;
}

static bool record(struct xs_polled *h, void *mark)
{
	struct xs_ze_stream *st = (void *)h;
	struct mark *m = mark;

	pthread_mutex_lock(&st->submitting);
	if (st->immediate)
		m->pending = !CALL(zeEventHostReset, m->event) &&
			     !CALL(zeCommandListAppendBarrier, h->stream,
				   m->event, 0U, NULL);
	else
		m->pending = !CALL(zeFenceReset, m->fence) &&
			     !CALL(zeCommandQueueExecuteCommandLists, h->stream,
				   1U, &m->list, m->fence);
	pthread_mutex_unlock(&st->submitting);
	return m->pending;
}

static bool ended(struct xs_polled *h, void *mark)
{
	struct mark *m = mark;

	m->pending = wait_for(m, 0) == ZE_RESULT_NOT_READY;
	return !m->pending;
}

const struct xs_polled_runtime xs_ze_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.not_ready = ZE_RESULT_NOT_READY,
};
