/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef VACCEL_H
#define VACCEL_H

#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/list.h>
#include <linux/wait.h>

#include "tools/testbed/vaccel/uapi.h"

/* Every field below that changes is under va_lock(). */

struct va_command {
	struct list_head link;
	struct vaccel_submit args;
	struct vaccel_record record;
	u64 ticket; /* its place in line */
	u64 left_ns;
};

/* Lives as long as its client, and is reused when neither live nor bound. */
struct va_stream {
	struct va_client *client;
	u32 id;
	u32 device;
	bool live;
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

/* engine.c */
extern unsigned int va_nr_devices;

void va_engine_init(void);
void va_engine_exit(void);
void va_lock(void);
void va_unlock(void);
int va_submit(struct va_stream *stream, struct va_command *command);
void va_count_to(struct va_stream *stream, u64 count);
void va_destroy(struct va_stream *stream);
bool va_running(const struct va_stream *stream);
void va_interrupt(struct va_stream *stream);
void va_join(struct va_member *member);
bool va_leave(struct va_client *client, const u64 *group);

/* file.c */
extern const struct file_operations va_fops;

struct va_stream *va_find(struct va_client *client, u64 id);
void va_client_put(struct va_client *client);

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

#endif /* VACCEL_H */
