// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The core's events feed the wait histograms, the tracepoints and the netlink
 * event stream.
 */
#include "kmod/core/request.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/client.h"
#include "kmod/object/device.h"
#include "kmod/object/policies.h"
#include "kmod/object/queue.h"
#include "telemetry.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/*
 * Says who preempted @q. Several queues may be chosen at once, so prefer the
 * one whose doorbell caused this decision.
 */
static void name_successor(struct xs_event *event, struct xs_queue *q)
{
	struct xs_queue *by = xs_sched.ringing;

	if (!by || !by->node.on || by->rq->domain != q->rq->domain ||
	    xs_sched.reason != XSCHED_REASON_SUBMIT)
		by = xs_rq_leader(q->rq);
	if (!by || by == q)
		return;
	event->preempted.queue = xs_kqueue_of(by)->id;
	event->preempted.pid = pid_nr(xs_kqueue_of(by)->client->pid);
}

static void describe_queue(struct xs_event *event, struct xs_queue *q)
{
	struct xs_kqueue *kq = xs_kqueue_of(q);

	event->queue = kq->id;
	event->pid = pid_nr(kq->client->pid);
	event->effective = q->effective;
	if (event->type == XSCHED_EVENT_PREEMPTED) {
		name_successor(event, q);
	} else if (event->type == XSCHED_EVENT_CREATED) {
		event->created.cgroup_id = q->process->up->id;
		event->created.uid = from_kuid(&init_user_ns, kq->client->uid);
		memcpy(event->created.comm, kq->comm, XSCHED_COMM_SIZE);
		memcpy(event->created.key, kq->device->key, XSCHED_KEY_SIZE);
	} else if (event->type == XSCHED_EVENT_DESTROYED) {
		event->destroyed.device_ns = xs_queue_device_ns(q);
		event->destroyed.wait_ns = xs_queue_wait_ns(q);
	}
}

static bool traced(void)
{
	return trace_xsched_created_enabled() || trace_xsched_ready_enabled() ||
	       trace_xsched_granted_enabled() ||
	       trace_xsched_preempted_enabled() ||
	       trace_xsched_drained_enabled() || trace_xsched_idle_enabled() ||
	       trace_xsched_stalled_enabled() ||
	       trace_xsched_throttled_enabled() ||
	       trace_xsched_destroyed_enabled() ||
	       trace_xsched_policy_enabled();
}

static void trace(const struct xs_event *event)
{
	switch (event->type) {
	case XSCHED_EVENT_CREATED:
		trace_xsched_created(event);
		break;
	case XSCHED_EVENT_READY:
		trace_xsched_ready(event);
		break;
	case XSCHED_EVENT_GRANTED:
		trace_xsched_granted(event);
		break;
	case XSCHED_EVENT_PREEMPTED:
		trace_xsched_preempted(event);
		break;
	case XSCHED_EVENT_DRAINED:
		trace_xsched_drained(event);
		break;
	case XSCHED_EVENT_IDLE:
		trace_xsched_idle(event);
		break;
	case XSCHED_EVENT_STALLED:
		trace_xsched_stalled(event);
		break;
	case XSCHED_EVENT_THROTTLED:
		trace_xsched_throttled(event);
		break;
	case XSCHED_EVENT_DESTROYED:
		trace_xsched_destroyed(event);
		break;
	case XSCHED_EVENT_POLICY:
		trace_xsched_policy(event);
		break;
	}
}

static noinline void report(struct xs_rq *rq, struct xs_queue *q,
			    enum xsched_event type, enum xsched_state state)
{
	struct xs_device *device = xs_device_of(rq);
	struct xs_event event;

	memset(&event, 0, sizeof(event));
	event.time_ns = xs_sched.clock.now;
	event.type = type;
	event.reason = xs_sched.reason;
	event.state = state;
	event.device = device->index;
	if (q) {
		describe_queue(&event, q);
	} else {
		strscpy(event.policy.name, rq->policy->name,
			XS_POLICY_NAME_SIZE);
		memcpy(event.policy.key, device->key, XSCHED_KEY_SIZE);
		event.policy.fault = device->ejection.fault;
	}

	trace(&event);
	if (xs_event_stream_wanted())
		xs_event_stream_record(&event);
}

/* The module's &xs_host_ops.event. */
void xs_event_report(struct xs_rq *rq, struct xs_queue *q,
		     enum xsched_event type, enum xsched_state state)
{
	xs_assert_locked();

	if (q)
		xs_queue_count_wait(q, type, state, xs_kqueue_of(q)->waits);
	if (type == XSCHED_EVENT_DESTROYED)
		xs_tally_retire(xs_kqueue_of(q));
	if (traced() || xs_event_stream_wanted())
		report(rq, q, type, state);
}
