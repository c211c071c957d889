// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Events, their pools, and fences, which are events too. */
#include <pthread.h>

#include "driver.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void open_gate(void *gate)
{
	vaccel_gate_signal(gate, 1);
}

/* With no @queue, the host signals. */
void event_signal(struct event *event, struct vaccel_stream *queue)
{
	pthread_mutex_lock(&lock);
	checked(event, KIND_EVENT);
	if (event->gate && queue)
		REQUIRE(!vaccel_host_call(queue, open_gate, event->gate));
	else if (event->gate)
		open_gate(event->gate);
	if (queue)
		event->point = vaccel_event_record(queue);
	event->set = true;
	pthread_mutex_unlock(&lock);
}

/* Returns false if it has no point yet, and is not to be given one. */
static bool point_of(struct event *event, bool wait, struct vaccel_event *point)
{
	bool known;

	pthread_mutex_lock(&lock);
	checked(event, KIND_EVENT);
	if (wait && !event->set && !event->gate) {
		REQUIRE(!vaccel_gate_create(&event->gate));
		event->point = vaccel_gate_event(event->gate, 1);
	}
	known = event->set || event->gate;
	*point = event->point;
	pthread_mutex_unlock(&lock);
	return known;
}

void event_wait(struct event *event, struct vaccel_stream *queue)
{
	struct vaccel_event point;

	point_of(event, true, &point);
	REQUIRE(!vaccel_stream_wait(queue, point));
}

ze_result_t await(struct vaccel_event point, uint64_t ns)
{
	int64_t timeout = ns > INT64_MAX ? VACCEL_FOREVER : (int64_t)ns;

	return vaccel_event_sync(point, timeout) ? ZE_RESULT_NOT_READY : 0;
}

static ze_result_t synchronize(void *event, uint64_t ns)
{
	struct vaccel_event point;

	return point_of(event, ns, &point) ? await(point, ns) :
					     ZE_RESULT_NOT_READY;
}

static ze_result_t query(void *event)
{
	return synchronize(event, 0);
}

static ze_result_t host_signal(ze_event_handle_t event)
{
	event_signal((void *)event, NULL);
	return 0;
}

static ze_result_t reset(void *handle)
{
	struct event *event = checked(handle, KIND_EVENT);

	pthread_mutex_lock(&lock);
	REQUIRE(!await(event->point, 0));
	if (event->gate)
		vaccel_gate_destroy(event->gate);
	*event = (struct event){};
	pthread_mutex_unlock(&lock);
	return 0;
}

static ze_result_t destroy(void *event)
{
	reset(event);
	return vaccel_free(event, KIND_EVENT);
}

static ze_result_t create_event(ze_event_pool_handle_t pool,
				const ze_event_desc_t *desc,
				ze_event_handle_t *event)
{
	const uint32_t *count = checked(pool, KIND_OTHER);

	REQUIRE(desc->stype == ZE_STRUCTURE_TYPE_EVENT_DESC);
	REQUIRE(desc->index < *count);
	*event = handle_new(sizeof(struct event), KIND_EVENT);
	return 0;
}

static ze_result_t create_fence(ze_command_queue_handle_t queue,
				const ze_fence_desc_t *desc,
				ze_fence_handle_t *fence)
{
	checked(queue, KIND_STREAM);
	REQUIRE(desc->stype == ZE_STRUCTURE_TYPE_FENCE_DESC);
	*fence = handle_new(sizeof(struct event), KIND_EVENT);
	return 0;
}

static ze_result_t create_pool(ze_context_handle_t context,
			       const ze_event_pool_desc_t *desc,
			       uint32_t nr_devices, ze_device_handle_t *devices,
			       ze_event_pool_handle_t *pool)
{
	checked(context, KIND_OTHER);
	REQUIRE(desc->stype == ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
	REQUIRE(desc->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE);
	*pool = handle_new(sizeof(desc->count), KIND_OTHER);
	*(uint32_t *)*pool = desc->count;
	return 0;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t pool)
{
	return vaccel_free(checked(pool, KIND_OTHER), KIND_OTHER);
}

DDI_TABLE(EventPool, event_pool, .pfnCreate = create_pool,
	  .pfnDestroy = destroy_pool);
DDI_TABLE(Event, event, .pfnCreate = create_event,
	  .pfnDestroy = (void *)destroy, .pfnHostSignal = host_signal,
	  .pfnHostSynchronize = (void *)synchronize,
	  .pfnQueryStatus = (void *)query, .pfnHostReset = (void *)reset);
DDI_TABLE(Fence, fence, .pfnCreate = create_fence,
	  .pfnDestroy = (void *)destroy,
	  .pfnHostSynchronize = (void *)synchronize,
	  .pfnQueryStatus = (void *)query, .pfnReset = (void *)reset);
