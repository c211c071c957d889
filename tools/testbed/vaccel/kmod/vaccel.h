/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef VACCEL_H
#define VACCEL_H

#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/list.h>
#include <linux/wait.h>

#include "tools/testbed/vaccel/uapi.h"

#define VA_NEVER U64_MAX

/* Every field below that changes is under va_lock(). */

struct va_command {
	struct list_head link;
	struct vaccel_submit args;
	struct vaccel_record record;
	u64 ticket; /* its place in line */
	u64 left_ns;
	bool waiting; /* it spins, or is a collective that lacks a rank */
	struct page *page; /* pinned, if the command has a word */
	u64 look_at; /* 0 until the word has been found too low */
};

/* Lives as long as its client, and is reused when neither live nor bound. */
struct va_stream {
	struct va_client *client;
	u32 id;
	u32 device;
	u32 channel; /* the one that it is attached to, or 0 */
	bool live;
	bool begun; /* its first command has started, and is not interrupted */
	int failure; /* the errno of a fatal fault, which ends every command */
	u64 count;
	u64 awaited; /* the highest count that anything has waited for */
	struct list_head commands;
	struct list_head busy_link;
	wait_queue_head_t sleepers;
	u64 wake_at;

	struct xpusched_binding *binding;
	bool deactivated;
	bool stopping; /* xsched awaits xpusched_stopped() */
};

/* An open file. Bindings keep it beyond the release. */
struct va_client {
	struct kref ref;
	u64 id; /* from 1, in the order of opening, which is that of turns */
	pid_t pid;
	unsigned int nr_commands;
	struct vaccel_ring *ring;
	struct va_stream *streams[VACCEL_MAX_STREAMS];
};

/* A file's place in a group. */
struct va_member {
	struct list_head link;
	struct va_client *client;
	u64 group;
	bool broken;
};

enum va_phase {
	VA_IDLE,
	VA_SWITCHING, /* from one file to another, with no command */
	VA_RUNNING,
	VA_WAITING, /* for the word or the ranks of the command that has it */
	VA_INTERRUPTING,
};

struct va_device {
	struct va_stream *stream; /* whose first command has it, or NULL */
	enum va_phase phase;
	u64 since; /* when the command got it */
	u64 due; /* when the phase ends by itself */

	u64 owner; /* the id of the file whose turn it is, or was last */
	u64 turn_start; /* VA_NEVER while the owner has nothing to run */
	u64 turn_end; /* VA_NEVER while no other file could want it */

	bool watching; /* a stream waits for a word, so the timer must poll */
	u64 quiet_since; /* when a wait last began, or a command left */
};

static inline struct va_command *va_first(const struct va_stream *stream)
{
	return list_first_entry(&stream->commands, struct va_command, link);
}

enum va_channel_state {
	VA_CHANNEL_FREE,
	VA_CHANNEL_ENABLED,
	VA_CHANNEL_UNSCHEDULED, /* only a command that has begun goes on */
	VA_CHANNEL_DISABLED,
};

/* channel.c */
bool va_is_disabled(const struct va_stream *stream);
u32 va_channel_new(void);
void va_channel_set(u32 id, enum va_channel_state state);
void va_channel_discard(u32 id);
int va_channel_attach(struct va_stream *stream, u32 id);

/* collective.c */
bool va_gather(void);
void va_join(struct va_member *member);
bool va_leave(struct va_client *client, const u64 *group);

/* device.c */
extern struct va_device va_devices[VACCEL_MAX_DEVICES];
extern unsigned int va_nr_devices;

void va_devices_init(void);
bool va_fill_devices(void);
bool va_has_turn(const struct va_stream *stream);
void va_proceed(struct va_stream *stream);
void va_release_device(struct va_stream *stream);
void va_end_phase(struct va_device *device);
void va_interrupt(struct va_stream *stream);
void va_switch_out(struct va_device *device);

/* engine.c */
extern struct list_head va_busy_streams;
extern u64 va_now;

void va_engine_init(void);
void va_engine_exit(void);
void va_lock(void);
void va_unlock(void);
bool va_point_reached(const struct va_stream *stream);
void va_submit(struct va_stream *stream, struct va_command *command);
void va_retire(struct va_stream *stream, int error);
void va_count_to(struct va_stream *stream, u64 count);
void va_destroy(struct va_stream *stream);

/* file.c */
extern const struct file_operations va_fops;

struct va_stream *va_find(struct va_client *client, u64 id);
void va_client_put(struct va_client *client);

/* nvidia.c */
extern struct miscdevice va_nvidia;

/* preempt.c */
int va_preempt_init(void);
void va_preempt_exit(void);
void va_stopped(struct va_stream *stream);

/* record.c */
int va_record_init(void);
void va_record_exit(void);
void va_record_add(const struct vaccel_record *record);
u64 va_record_next(void);
int va_record_read(struct vaccel_read *args);

/* word.c */
int va_word_pin(struct va_command *command);
void va_word_unpin(struct va_command *command);
void va_word_write(const struct va_command *command);
void va_word_count(const struct va_command *command);
bool va_word_reached(struct va_command *command, struct va_device *device);
u64 va_next_poll(const struct va_device *device);

#endif /* VACCEL_H */
