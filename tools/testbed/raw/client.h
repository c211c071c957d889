/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A client of /dev/xsched that shares no code with libxsched, so that tests
 * can drive and observe the module directly.
 *
 * Whatever returns an int or a long long fails with a negative errno.
 */
#ifndef TESTBED_CLIENT_H
#define TESTBED_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "uapi/xsched.h"

#define RAW_CLASS "/sys/class/xsched"
#define RAW_PARAMS "/sys/module/xsched/parameters"

#define RAW_MS 1000000ULL

/* Only a failing test waits this long. */
#define RAW_PATIENCE_NS (20000 * RAW_MS)

/* Poll until @cond holds. False if it never does. */
#define raw_eventually(cond)                                \
	({                                                  \
		__u64 end_ = raw_now() + RAW_PATIENCE_NS;   \
		bool ok_;                                   \
		while (!(ok_ = (cond)) && raw_now() < end_) \
			raw_sleep(RAW_MS);                  \
		ok_;                                        \
	})

struct raw_client {
	int fd;
	struct xsched_query abi;
	char *grants;
	char *progress;
	/* XSCHED_CREATE_* for the queues that it makes; at first none. */
	__u32 create_flags;
};

struct raw_queue {
	struct raw_client *client;
	const struct xsched_grant_slot *grant;
	struct xsched_progress_slot *progress;
	__u32 id;
	__u32 slot;
	__u64 submitted;
	__u64 completed;
};

/**
 * struct raw_backend - something that stands in for the module; see server.h
 * @open: replaces raw_open()
 * @ioctl: replaces raw_ioctl()
 * @read: replaces raw_file_read(), for files under RAW_CLASS
 * @write: replaces raw_file_write(), for files under RAW_CLASS
 * @device: replaces raw_device()
 */
struct raw_backend {
	int (*open)(struct raw_client *c);
	int (*ioctl)(const struct raw_client *c, unsigned long cmd, void *arg);
	int (*read)(const char *path, char *buf, size_t size);
	int (*write)(const char *path, const char *text);
	int (*device)(const char *key);
};

/* NULL for the module. */
extern const struct raw_backend *raw_backend;

/* CLOCK_MONOTONIC, in nanoseconds. */
__u64 raw_now(void);
void raw_sleep(__u64 ns);

int raw_ioctl(const struct raw_client *c, unsigned long cmd, void *arg);

/* Open the device and map both control pages. */
int raw_open(struct raw_client *c);
void raw_close(struct raw_client *c);

/* A set of just one hint. */
struct xsched_hints raw_hint(enum xsched_hint hint, __s64 value);

/* @hints may be NULL. */
int raw_create_hinted(struct raw_client *c, struct raw_queue *q,
		      const char *key, const struct xsched_hints *hints);
int raw_create(struct raw_client *c, struct raw_queue *q, const char *key,
	       int priority);
int raw_destroy(struct raw_queue *q);

int raw_announce(const struct raw_client *c, int priority);

/* These four return the queue's XSCHED_GRANT_* flags. */
int raw_flags(const struct raw_queue *q);
int raw_ring(struct raw_queue *q);
/* Add one unit of work, and ring. */
int raw_submit(struct raw_queue *q);
/* Take all work off the device, count it as finished, and ring. */
int raw_complete(struct raw_queue *q);

/* Raise inflight if the queue has a grant, and say whether it had. */
bool raw_launch(struct raw_queue *q);
/* Lower inflight and show progress, without ringing. */
void raw_land(struct raw_queue *q);

/* @deadline is a raw_now() time. 0 only reads the sequence number. */
int raw_wait(const struct raw_client *c, __u64 *seq, __u64 deadline);

int raw_set(const struct raw_client *c, __u32 flags, __u32 id,
	    enum xsched_hint hint, __s64 value);
int raw_info(const struct raw_client *c, __u32 id, struct xsched_info *info);
/* The &enum xsched_state of any visible queue. */
int raw_state(const struct raw_client *c, __u32 id);
bool raw_await_state(const struct raw_client *c, __u32 id,
		     enum xsched_state state);
/* Count the visible queues of @pid (0 for anyone), describing up to @max. */
int raw_queues_of(const struct raw_client *c, pid_t pid,
		  struct xsched_info *infos, int max);

/* Small text files. Reading drops the final newline and returns the length. */
int raw_file_read(const char *path, char *buf, size_t size);
int raw_file_write(const char *path, const char *text);

/* The N of the xpuN that has this key. */
int raw_device(const char *key);
int raw_attr_read(const char *key, const char *name, char *buf, size_t size);
int raw_attr_write(const char *key, const char *name, const char *text);
long long raw_attr_get(const char *key, const char *name);
/* Writing pins the device, until raw_unpin(). */
int raw_attr_set(const char *key, const char *name, long long value);
int raw_pin(const char *key);
int raw_unpin(const char *key);

int raw_param_get(const char *name, long long *value);
int raw_param_set(const char *name, long long value);

/* Become user and group @uid for good, with no capabilities. */
int raw_become(uid_t uid);

#endif /* TESTBED_CLIENT_H */
