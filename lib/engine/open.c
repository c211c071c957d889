// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Giving a runtime's queue a stream, and taking it away.
 */
#include <stdlib.h>

#include "advance.h"
#include "lanes.h"
#include "lib/config/advice.h"
#include "names.h"

static void stream_init(struct xs_stream *s, const struct xs_stream_desc *desc,
			const struct xsched_hints *hints)
{
	s->desc = *desc;
	s->desc.key = NULL;
	s->device = xs_hash_string(desc->key);
	s->one_shot = desc->backend->gate_create && xs_gates_wanted() &&
		      !desc->no_callbacks &&
		      (!desc->no_gates ||
		       xs_process.settings.method == XS_METHOD_GATE);
	s->refs = 1;
	s->self_suspends = hints->value[XSCHED_HINT_SUSPENDED] ||
			   xs_process.settings.scheduler == XS_SCHEDULER_APP;
	s->barred = xs_hints_bar(hints);
	s->borrower.inherited = XSCHED_PRIORITY_NEVER;
	s->timing.poll_at = U64_MAX;
	s->window.restrained = true;
	xs_window_follow(&s->window, s->link.grant, true, xs_clock_ns());
	xs_cut_follow(s);
	xs_list_init(&s->batches);
	xs_list_init(&s->deferred);
	xs_list_init(&s->finished);
	xs_list_init(&s->spent);
	xs_list_init(&s->watches);
	xs_list_init(&s->dependencies);
	xs_list_init(&s->new_dependencies);
	xs_list_init(&s->ended);
}

/* If this fails, the queue keeps preemption level 1, which always works. */
static void bind_driver(const struct xs_stream *s)
{
	uint64_t cookie;
	int file;

	if (s->desc.bind && xs_process.transport->bind &&
	    !s->desc.bind(s->desc.handle, &file, &cookie))
		xs_process.transport->bind(&s->link, file, cookie);
}

static struct xs_stream *stream_new(const struct xs_stream_desc *desc,
				    const struct xsched_hints *hints)
{
	u32 flags = desc->timesliced ? XSCHED_CREATE_TIMESLICED : 0;
	struct xs_stream *s = calloc(1, sizeof(*s));
	static bool warned;
	int err = s ? xs_lane_add_locked(desc) : -ENOMEM;

	if (!err) {
		err = xs_process.transport->create(&s->link, desc->key, flags,
						   hints);
		if (!err)
			return s;
		xs_lane_del_locked(desc);
	}

	if (!__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED))
		xs_warn("a queue on %s runs unscheduled: %s", desc->key,
			xs_advise_queue(-err));
	xs_end_if_strict();
	free(s);
	return NULL;
}

/* Under the names' lock, so that no change of hints can miss the stream. */
static bool open_locked(const struct xs_stream_desc *desc)
{
	struct xsched_hints hints;
	struct xs_stream *s;

	xs_assert_locked(&xs_names_lock);
	/* Any thread that uses a named queue may try to open it. */
	if (xs_hints_of_locked(xs_handle_of(desc), &hints) &&
	    xs_stream_find(desc->backend, desc->handle))
		return false;
	s = stream_new(desc, &hints);
	if (!s)
		return false;
	stream_init(s, desc, &hints);
	bind_driver(s);
	if (desc->pause_id && xs_process.settings.auto_queue)
		xs_pause_join(&s->voter, desc, xs_advance_set);
	xs_table_add(s);
	return true;
}

/**
 * xs_stream_open() - schedule a queue that the program has just made
 * @desc: the queue
 *
 * If that fails, the queue runs unscheduled: no look-up will find it.
 */
void xs_stream_open(const struct xs_stream_desc *desc)
{
	bool opened = false;

	if (xs_wanted(xs_handle_of(desc))) {
		xs_mutex_lock(&xs_names_lock);
		opened = open_locked(desc);
		xs_mutex_unlock(&xs_names_lock);
	}
	if (!opened && desc->free_priv)
		desc->free_priv(desc->priv);
}

/* With no handle, the program could never let the stream's work run again. */
static void lift_own_stops(struct xs_stream *s)
{
	struct xsched_hints hints = {};

	if (READ_ONCE(s->self_suspends))
		xs_hints_put(&hints, XSCHED_HINT_SUSPENDED, 0);
	if (READ_ONCE(s->barred))
		xs_hints_put(&hints, XSCHED_HINT_PRIORITY,
			     XSCHED_PRIORITY_NEVER + 1);
	if (hints.mask)
		xs_stream_set_hints(s, 0, &hints);
}

/**
 * xs_stream_close() - the program is about to drop a reference to a queue
 * @backend: the runtime
 * @handle: the queue; after the last reference the engine never uses it again
 *
 * Work that the queue still has stays scheduled until it finishes.
 */
void xs_stream_close(const struct xs_backend *backend, void *handle)
{
	struct xs_stream *s = xs_table_remove(backend, handle);

	if (!s)
		return;
	xs_mutex_lock(&xs_names_lock);
	xs_lane_del_locked(&s->desc);
	xs_mutex_unlock(&xs_names_lock);
	lift_own_stops(s);
	xs_stream_seal(s);
	xs_mutex_lock(&s->lock);
	s->closed = true;
	xs_handle_wait(s);
	xs_advance(s);
	xs_stream_rest(s);
	xs_mutex_unlock(&s->lock);
	xs_stream_put(s);
}

static void close_lane(struct xs_stream *s, void *unused)
{
	if (s->desc.lane)
		xs_stream_close(s->desc.backend, s->desc.handle);
}

/*
 * Closes all lanes but the first of a queue that is being destroyed. They are
 * those of other shims, which do not see that call.
 */
void xs_lanes_close(void *handle)
{
	xs_lanes_visit(handle, close_lane, NULL);
}
