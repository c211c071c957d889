// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_rt.so: events. */
#include <stdlib.h>

#include "core.h"

struct event {
	struct vaccel_event at;
	struct cann_graph *graph; /* where it was last recorded, if in one */
	uint32_t device;
	bool recorded;
	bool ex;
};

static unsigned int nr_events[VACCEL_MAX_DEVICES];

static int create(void **event, bool ex)
{
	unsigned int limit = cann_soc_is("Ascend310P") ? 1023 : 65536;
	struct cann_context *context = cann_current();
	struct event *made = NULL;

	if (!event)
		return ACL_ERROR_INVALID_PARAM;
	if (!context)
		return ACL_ERROR_RT_CONTEXT_NULL;
	pthread_mutex_lock(&cann_lock);
	if (nr_events[context->physical] < limit)
		made = vaccel_alloc(sizeof(*made), CANN_EVENT);
	nr_events[context->physical] += !!made;
	pthread_mutex_unlock(&cann_lock);
	if (!made)
		return ACL_ERROR_RT_NO_EVENT_RESOURCE;
	made->device = context->physical;
	made->ex = ex;
	*event = made;
	return 0;
}

int aclrtCreateEvent(void **event)
{
	return create(event, false);
}

int aclrtCreateEventWithFlag(void **event, uint32_t flags)
{
	return create(event, false);
}

int aclrtCreateEventExWithFlag(void **event, uint32_t flags)
{
	return create(event, true);
}

static int snapshot(const void *event, struct event *copy)
{
	bool live;

	pthread_mutex_lock(&cann_lock);
	live = cann_is(event, CANN_EVENT);
	if (live)
		*copy = *(const struct event *)event;
	pthread_mutex_unlock(&cann_lock);
	return live ? 0 : ACL_ERROR_RT_PARAM_INVALID;
}

int aclrtDestroyEvent(void *event)
{
	struct event e;
	int err = snapshot(event, &e);

	if (err)
		return err;
	pthread_mutex_lock(&cann_lock);
	nr_events[e.device]--;
	err = cann_destroy(event, CANN_EVENT);
	pthread_mutex_unlock(&cann_lock);
	return err;
}

static int mark(struct event *event, void *stream, bool recorded)
{
	struct vaccel_event at = {};
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	if (!cann_is(event, CANN_EVENT) ||
	    event->device != s->context->physical || (event->ex && !recorded))
		return ACL_ERROR_RT_PARAM_INVALID;
	/* In CANN it has no queue on the device, and nothing checks that. */
	if (s->synchronous)
		abort();
	if (recorded && !s->graph)
		at = vaccel_event_record(s->queue);
	pthread_mutex_lock(&cann_lock);
	event->at = at;
	event->graph = s->graph;
	event->recorded = recorded;
	pthread_mutex_unlock(&cann_lock);
	return 0;
}

int aclrtRecordEvent(void *event, void *stream)
{
	return mark(event, stream, true);
}

/* Waits that were made before it keep the record that they saw. */
int aclrtResetEvent(void *event, void *stream)
{
	return mark(event, stream, false);
}

/* A graph runs its tasks in the order given, which satisfies its own waits. */
int aclrtStreamWaitEvent(void *stream, void *event)
{
	struct cann_stream *s;
	struct event e;
	int err = cann_stream(stream, &s) ?: snapshot(event, &e);

	if (err)
		return err;
	if (!s->graph && cann_is(e.graph, CANN_GRAPH) && e.graph->capture)
		s->graph = e.graph;
	if (!s->graph)
		return cann_error(vaccel_stream_wait(s->queue, e.at));
	if (e.recorded && e.graph != s->graph && cann_break_capture(s->graph))
		return ACL_ERROR_RT_STREAM_CAPTURED;
	return 0;
}

static int inspect(const void *event, struct event *copy)
{
	int err = snapshot(event, copy);

	if (!err && cann_break_capture(copy->graph))
		return ACL_ERROR_RT_EVENT_CAPTURED;
	return err;
}

int aclrtQueryEventStatus(void *event, int *status)
{
	struct event e;
	int err = inspect(event, &e);

	if (err)
		return err;
	if ((e.recorded || e.ex) && !vaccel_event_sync(e.at, 0))
		*status = ACL_EVENT_STATUS_COMPLETE;
	else
		*status = ACL_EVENT_STATUS_NOT_READY;
	return cann_check();
}

int aclrtSynchronizeEventWithTimeout(void *event, int32_t timeout)
{
	struct event e;
	int err = timeout < -1 ? ACL_ERROR_RT_PARAM_INVALID :
				 inspect(event, &e);

	if (!err && vaccel_event_sync(e.at, timeout * 1000000LL))
		return ACL_ERROR_RT_EVENT_SYNC_TIMEOUT;
	return err;
}

int aclrtSynchronizeEvent(void *event)
{
	return aclrtSynchronizeEventWithTimeout(event, -1);
}
