// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a stream's work is waiting for. Work that cannot run should not keep
 * others from the device. And work that waits for the host must not keep a
 * thread of the program waiting, since that thread may be the one to signal it.
 */
#include "launch.h"

/*
 * A kernel may also spin for the host, which no shim can see. A stream counts
 * as stuck if it makes no progress for this long while later work is kept back:
 * longer than any command that we promise to bound, or very briefly if the same
 * kind of command has been stuck before.
 */
#define STUCK_NS (10 * NSEC_PER_SEC)
#define STUCK_AGAIN_NS (10 * NSEC_PER_MSEC)
/* Only this many of a stream's oldest dependencies decide why it waits. */
#define REVIEW_MAX 64

static enum xs_wait wait_for(const struct xs_stream *s,
			     const struct xs_watch *dependency)
{
	const struct xs_stream *source = dependency->source;
	enum xs_wait wait;

	if (!source)
		return XS_WAIT_HOST;
	if (source == s)
		return XS_WAIT_NONE;
	wait = READ_ONCE(source->shown_wait);
	return wait  ?:
		       (source->device != s->device ? XS_WAIT_ELSEWHERE :
						      XS_WAIT_NONE);
}

/* In an unordered stream, a batch with no dependency of its own can run. */
static const struct xs_batch *first_free_batch(struct xs_stream *s)
{
	const struct xs_list *batch = &s->batches, *at = &s->dependencies;
	const struct xs_batch *b;

	if (s->waiting.batch) {
		batch = &s->waiting.batch->link;
		at = &s->waiting.dependency->link;
	}
	while ((b = xs_list_item(&s->batches, batch->next, struct xs_batch,
				 link))) {
		const struct xs_watch *dependency =
			xs_list_item(&s->dependencies, at->next,
				     struct xs_watch, link);

		if (!dependency || dependency->seq > b->seq)
			break;
		if (!dependency->only)
			return NULL;
		at = &dependency->link;
		if (dependency->seq == b->seq) {
			batch = &b->link;
			s->waiting = (struct xs_waiting){ b, dependency };
		}
	}
	return b;
}

/* Brings &xs_stream.wait and &xs_stream.dormant up to date. */
void xs_waits_review(struct xs_stream *s)
{
	const struct xs_batch *head = xs_head(s);
	const struct xs_watch *dependency;
	int left = REVIEW_MAX;

	s->wait = XS_WAIT_NONE;
	xs_list_for_each(dependency, &s->dependencies, link) {
		if (s->wait == XS_WAIT_HOST || !left-- ||
		    (head && dependency->seq > head->seq && !s->desc.unordered))
			break;
		s->wait = max(s->wait, wait_for(s, dependency));
	}
	s->dormant = s->wait && (!s->desc.unordered || !first_free_batch(s));
}

/*
 * A blocking call may wait for all of an unordered queue, as PoCL's do, and so
 * for batches that are not launched. Returns whether every launched batch
 * contains such a call.
 */
bool xs_launched_calls_block(const struct xs_stream *s)
{
	const struct xs_batch *b;

	if (!s->desc.unordered || !s->pending)
		return false;
	xs_list_for_each(b, &s->batches, link) {
		if (b == s->pending || !b->nr_blocking)
			break;
	}
	return b == s->pending;
}

/* Whether nothing that has been launched can run, though later batches may. */
bool xs_launched_work_waits(struct xs_stream *s)
{
	const struct xs_batch *b;

	if (xs_launched_calls_block(s))
		return true;
	if (s->dormant || !s->wait)
		return s->dormant;
	b = first_free_batch(s);
	return !b || b->run == XS_RUN_PENDING;
}

/*
 * Publishes this stream's wait. Its dependants read it when they next advance.
 */
void xs_waits_show(struct xs_stream *s)
{
	enum xs_wait wait = s->wait;

	if (!wait && xs_head(s) && !xs_has_grant(s))
		wait = XS_WAIT_ELSEWHERE;
	WRITE_ONCE(s->shown_wait, wait);
	xs_reprieve_follow(s);
}

/* Notices a stuck stream, so that no wait for room in the window is endless. */
void xs_waits_check_stuck(struct xs_stream *s, u64 now)
{
	const struct xs_batch *head = xs_head(s);
	u64 still = now - min(s->timing.latest, now);

	if (s->stuck || !s->pending || s->pending == head ||
	    s->wait == XS_WAIT_HOST ||
	    !(xs_holds_thread(s) || s->desc.unordered) ||
	    still < (xs_mix_is_suspect(&head->mix) ? STUCK_AGAIN_NS : STUCK_NS))
		return;
	s->stuck = true;
	if (!xs_head_dependency(s))
		xs_mix_suspect(&head->mix);
}

/* Whether some of the stream's work has yet to be launched. */
bool xs_stream_keeps_back(struct xs_stream *s)
{
	bool pending;

	xs_mutex_lock(&s->lock);
	pending = s->pending;
	xs_mutex_unlock(&s->lock);
	return pending;
}
