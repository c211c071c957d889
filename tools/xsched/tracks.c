// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Following each queue through the stream. Events carry only numbers, so names
 * and earlier states are kept here, for as long as the queue exists.
 */
#include <string.h>

#include "stream.h"

/* By rising id, which is also the order in which they mostly arrive. */
static struct track *tracks;
static size_t nr_tracks, room;

/* Where the track of @id is, or belongs. */
static size_t position(__u32 id)
{
	size_t low = 0, high = nr_tracks;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (tracks[middle].queue.id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct track *find(__u32 id)
{
	size_t i = position(id);

	return i < nr_tracks && tracks[i].queue.id == id ? &tracks[i] : NULL;
}

static struct track *find_or_add(__u32 id)
{
	struct track *track = find(id);

	if (track)
		return track;
	if (nr_tracks == room) {
		room = 2 * room ?: 64;
		tracks = must(reallocarray(tracks, room, sizeof(*tracks)));
	}
	track = &tracks[position(id)];
	memmove(track + 1, track,
		(tracks + nr_tracks++ - track) * sizeof(*track));
	*track = (struct track){ .queue.id = id, .spell.state = STATE_UNKNOWN };
	return track;
}

static void drop(struct track *track)
{
	memmove(track, track + 1,
		(tracks + --nr_tracks - track) * sizeof(*track));
}

/**
 * tracks_learn() - fill in from a dump what the stream has not told us
 * @snapshot: taken once the stream has caught up with the one before
 *
 * A queue that is missing from two dumps in a row has been destroyed, and the
 * event that said so was lost.
 *
 * Return: the number of the last event that @snapshot reflects.
 */
__u64 tracks_learn(const struct snapshot *snapshot)
{
	size_t kept = 0;
	__u64 seq = 0;

	for (size_t i = 0; i < nr_tracks; i++) {
		bool was_missing = tracks[i].is_missing;

		tracks[i].is_missing =
			!snapshot_queue(snapshot, tracks[i].queue.id);
		if (!was_missing || !tracks[i].is_missing)
			tracks[kept++] = tracks[i];
	}
	nr_tracks = kept;

	for (size_t i = 0; i < snapshot->nr_queues; i++) {
		const struct queue *q = &snapshot->queues[i];
		struct track *track = find_or_add(q->info.id);

		seq = q->seq;
		track->queue.pid = q->info.pid;
		track->device = q->info.device;
		track->cgroup_id = q->cgroup_id;
		memcpy(track->queue.comm, q->info.comm, sizeof(q->info.comm));
		memcpy(track->key, q->info.key, sizeof(track->key));
		if (track->spell.state != STATE_UNKNOWN)
			continue;
		track->seq = q->seq;
		track->spell = (struct spell){
			.state = q->info.state,
			.since_ns = q->time_ns,
			.priority = q->info.effective_priority,
		};
	}
	return seq;
}

/* Ends the spell of @track, if it had begun by event @seq, and returns it. */
static struct spell end_spell(struct track *track, __u64 seq, __u64 time_ns,
			      const struct listener *listener)
{
	struct spell was = track->spell;

	if (track->seq > seq || was.since_ns > time_ns)
		was = (struct spell){ .state = STATE_UNKNOWN };
	if (was.state != STATE_UNKNOWN && listener->spell)
		listener->spell(track, time_ns);
	track->spell.state = STATE_UNKNOWN;
	return was;
}

/* Fills in @event from its queue's track, and then updates the track. */
void tracks_apply(struct event *event, const struct listener *listener)
{
	struct track *track = find(event->by.id);

	if (!event->queue.id)
		return;
	if (track)
		memcpy(event->by.comm, track->queue.comm, XSCHED_COMM_SIZE);

	track = find_or_add(event->queue.id);
	if (event->type != XSCHED_EVENT_CREATED) {
		memcpy(event->queue.comm, track->queue.comm, XSCHED_COMM_SIZE);
		memcpy(event->key, track->key, sizeof(event->key));
	}
	memcpy(track->key, event->key, sizeof(track->key));
	track->queue = event->queue;
	track->device = event->device;
	track->cgroup_id = event->cgroup_id ?: track->cgroup_id;
	track->is_missing = false;

	event->was = end_spell(track, event->seq - 1, event->time_ns, listener);
	track->seq = event->seq;
	track->spell = (struct spell){
		.state = event->state,
		.since_ns = event->time_ns,
		.is_whole = true,
		.reason = event->reason,
		.priority = event->priority,
		.by = event->by,
	};
	if (event->was.state == XSCHED_STATE_DRAINING &&
	    event->state == XSCHED_STATE_WAITING)
		track->spell.by = event->was.by;
	if (event->type == XSCHED_EVENT_DESTROYED)
		drop(track);
}

/**
 * tracks_cut() - end every spell, because events are lost or we stop
 * @seq: the last event that was seen
 * @resume: the last event that will never be seen; what a dump said of later
 *	times still holds
 * @time_ns: the last moment at which the spells surely lasted
 * @listener: is told of each spell that ends
 */
void tracks_cut(__u64 seq, __u64 resume, __u64 time_ns,
		const struct listener *listener)
{
	for (size_t i = 0; i < nr_tracks; i++) {
		if (tracks[i].seq < resume)
			end_spell(&tracks[i], seq, time_ns, listener);
	}
}
