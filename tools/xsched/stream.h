/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_STREAM_H
#define XS_TOOL_STREAM_H

#include <stdio.h>

#include "snapshot.h"

/* In place of a state, after a loss. */
#define STATE_UNKNOWN (~0U)

/* A queue, as people name it. An id of 0 is none. */
struct party {
	__u32 id;
	__u32 pid;
	char comm[XSCHED_COMM_SIZE];
};

/**
 * struct spell - a stretch of time that a queue spends in one state
 * @state: &enum xsched_state, or STATE_UNKNOWN
 * @since_ns: when it began, or when we first knew of it
 * @is_whole: we saw it begin, and so know @reason
 * @reason: the &enum xsched_reason of its beginning
 * @priority: the queue's priority against other users, at @since_ns
 * @by: who preempted the queue, if it is draining or waiting since then
 */
struct spell {
	__u32 state;
	__u64 since_ns;
	bool is_whole;
	__u32 reason;
	__s32 priority;
	struct party by;
};

/**
 * struct track - a queue that the stream follows
 * @queue: the queue's id and process
 * @device: its device's index
 * @key: its device's key
 * @cgroup_id: where its process was when we learned of it, or 0
 * @spell: its present state, and since when
 * @seq: @spell holds from this event on; a dump may be ahead of the stream
 * @is_missing: neither the last dump nor an event since has shown it
 * @is_named: for the listener's use; false at first
 */
struct track {
	struct party queue;
	__u32 device;
	char key[XSCHED_KEY_SIZE];
	__u64 cgroup_id;
	struct spell spell;
	__u64 seq;
	bool is_missing;
	bool is_named;
};

/* The attributes of an event, with names filled in wherever they are known. */
struct event {
	__u64 seq;
	__u64 time_ns;
	__u32 type;
	__u32 reason;
	__u32 device;
	__u32 state;
	__u32 uid;
	__u32 fault;
	__s32 priority;
	__u64 cgroup_id;
	struct party queue;
	struct party by;
	char key[XSCHED_KEY_SIZE];
	char policy[POLICY_SIZE];
	__u64 device_ns;
	__u64 wait_ns;
	/* The spell that the event ends. */
	struct spell was;
};

/**
 * struct listener - what to do with the stream
 * @event: called for each event; returns whether to go on
 * @spell: called, unless NULL, when a queue's spell ends at @end_ns, or our
 *	knowledge of it does
 * @lost: @count events from number @seq on are lost; they came before @time_ns
 * @out: flushed whenever the socket has been read empty
 * @duration_us: how long to listen, or 0 until a signal
 */
struct listener {
	bool (*event)(const struct event *event);
	void (*spell)(struct track *track, __u64 end_ns);
	void (*lost)(__u64 seq, __u64 count, __u64 time_ns);
	FILE *out;
	__u64 duration_us;
};

/* stream.c */
int stream_check(void);
void stream_open(void);
int stream_run(const struct listener *listener);
const char *event_name(__u32 type);
const char *reason_name(__u32 reason);
void json_put_preemptor(struct json_object *object, const struct party *by);

/* tracks.c */
__u64 tracks_learn(const struct snapshot *snapshot);
void tracks_apply(struct event *event, const struct listener *listener);
void tracks_cut(__u64 seq, __u64 resume, __u64 time_ns,
		const struct listener *listener);

#endif /* XS_TOOL_STREAM_H */
