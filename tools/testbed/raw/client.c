// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The ioctls, control pages and sysfs files of xsched.ko, for tests.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "client.h"

#define NS_PER_S (1000 * RAW_MS)

const struct raw_backend *raw_backend;

__u64 raw_now(void)
{
	struct timespec ts;

	clock_gettime(CLOCK_MONOTONIC, &ts);
	return ts.tv_sec * NS_PER_S + ts.tv_nsec;
}

void raw_sleep(__u64 ns)
{
	struct timespec ts = { ns / NS_PER_S, ns % NS_PER_S };

	while (nanosleep(&ts, &ts) && errno == EINTR)
		;
}

int raw_ioctl(const struct raw_client *c, unsigned long cmd, void *arg)
{
	int ret;

	if (raw_backend)
		return raw_backend->ioctl(c, cmd, arg);
	ret = ioctl(c->fd, cmd, arg);
	return ret < 0 ? -errno : ret;
}

static char *map_slots(struct raw_client *c, size_t stride, int prot,
		       __u64 offset)
{
	void *p = mmap64(NULL, c->abi.nr_slots * stride, prot, MAP_SHARED,
			 c->fd, offset);

	return p == MAP_FAILED ? NULL : p;
}

int raw_open(struct raw_client *c)
{
	int err;

	if (raw_backend)
		return raw_backend->open(c);
	*c = (struct raw_client){ .abi.size = sizeof(c->abi) };
	c->fd = open(XSCHED_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	if (c->fd < 0)
		return -errno;

	err = raw_ioctl(c, XSCHED_IOC_QUERY, &c->abi);
	if (!err) {
		c->grants = map_slots(c, c->abi.grant_stride, PROT_READ,
				      c->abi.grant_offset);
		c->progress = map_slots(c, c->abi.progress_stride,
					PROT_READ | PROT_WRITE,
					c->abi.progress_offset);
		if (!c->grants || !c->progress)
			err = -errno;
	}
	if (err)
		raw_close(c);
	return err;
}

void raw_close(struct raw_client *c)
{
	size_t slots = c->abi.nr_slots;

	if (c->grants)
		munmap(c->grants, slots * c->abi.grant_stride);
	if (c->progress)
		munmap(c->progress, slots * c->abi.progress_stride);
	if (c->fd >= 0)
		close(c->fd);
	*c = (struct raw_client){ .fd = -1 };
}

struct xsched_hints raw_hint(enum xsched_hint hint, __s64 value)
{
	struct xsched_hints hints = { .mask = XSCHED_HINT_BIT(hint) };

	hints.value[hint] = value;
	return hints;
}

int raw_create_hinted(struct raw_client *c, struct raw_queue *q,
		      const char *key, const struct xsched_hints *hints)
{
	struct xsched_create arg = { .size = sizeof(arg) };
	size_t slot;
	int err;

	arg.flags = c->create_flags;
	memcpy(arg.key, key, strnlen(key, sizeof(arg.key)));
	if (hints)
		arg.hints = *hints;
	err = raw_ioctl(c, XSCHED_IOC_CREATE, &arg);
	if (err)
		return err;

	slot = arg.slot;
	*q = (struct raw_queue){ .client = c, .id = arg.id, .slot = arg.slot };
	q->grant = (void *)(c->grants + slot * c->abi.grant_stride);
	q->progress = (void *)(c->progress + slot * c->abi.progress_stride);
	return 0;
}

int raw_create(struct raw_client *c, struct raw_queue *q, const char *key,
	       int priority)
{
	struct xsched_hints hints = raw_hint(XSCHED_HINT_PRIORITY, priority);

	return raw_create_hinted(c, q, key, &hints);
}

int raw_destroy(struct raw_queue *q)
{
	struct xsched_destroy arg = { .size = sizeof(arg), .id = q->id };

	return raw_ioctl(q->client, XSCHED_IOC_DESTROY, &arg);
}

int raw_announce(const struct raw_client *c, int priority)
{
	struct xsched_announce arg = { .size = sizeof(arg) };

	arg.priority = priority;
	return raw_ioctl(c, XSCHED_IOC_ANNOUNCE, &arg);
}

int raw_flags(const struct raw_queue *q)
{
	return __atomic_load_n(&q->grant->flags, __ATOMIC_SEQ_CST);
}

int raw_ring(struct raw_queue *q)
{
	struct xsched_doorbell arg = {
		.size = sizeof(arg),
		.id = q->id,
		.submitted = q->submitted,
		.completed = q->completed,
	};

	return raw_ioctl(q->client, XSCHED_IOC_DOORBELL, &arg);
}

int raw_submit(struct raw_queue *q)
{
	q->submitted++;
	return raw_ring(q);
}

int raw_complete(struct raw_queue *q)
{
	raw_land(q);
	q->completed = q->submitted;
	return raw_ring(q);
}

bool raw_launch(struct raw_queue *q)
{
	__atomic_add_fetch(&q->progress->inflight, 1, __ATOMIC_SEQ_CST);
	if (raw_flags(q) & XSCHED_GRANT_RUN)
		return true;

	/* The kernel may have seen the attempt, and be waiting for a drain. */
	if (!__atomic_sub_fetch(&q->progress->inflight, 1, __ATOMIC_SEQ_CST))
		raw_ring(q);
	return false;
}

void raw_land(struct raw_queue *q)
{
	__atomic_add_fetch(&q->progress->progress, 1, __ATOMIC_SEQ_CST);
	__atomic_store_n(&q->progress->inflight, 0, __ATOMIC_SEQ_CST);
}

int raw_wait(const struct raw_client *c, __u64 *seq, __u64 deadline)
{
	struct xsched_wait arg = {
		.size = sizeof(arg),
		.seq = *seq,
		.timeout_ns = deadline,
	};
	int err = raw_ioctl(c, XSCHED_IOC_WAIT, &arg);

	*seq = arg.seq;
	return err;
}

int raw_set(const struct raw_client *c, __u32 flags, __u32 id,
	    enum xsched_hint hint, __s64 value)
{
	struct xsched_set arg = {
		.size = sizeof(arg),
		.flags = flags,
		.id = id,
		.hints = raw_hint(hint, value),
	};

	return raw_ioctl(c, XSCHED_IOC_SET, &arg);
}

static int describe(const struct raw_client *c, __u32 flags, __u32 id,
		    struct xsched_info *info)
{
	memset(info, 0, sizeof(*info));
	info->size = sizeof(*info);
	info->flags = flags;
	info->id = id;
	return raw_ioctl(c, XSCHED_IOC_INFO, info);
}

int raw_info(const struct raw_client *c, __u32 id, struct xsched_info *info)
{
	return describe(c, 0, id, info);
}

int raw_state(const struct raw_client *c, __u32 id)
{
	struct xsched_info info;

	return raw_info(c, id, &info) ?: (int)info.state;
}

bool raw_await_state(const struct raw_client *c, __u32 id,
		     enum xsched_state state)
{
	return raw_eventually(raw_state(c, id) == (int)state);
}

int raw_queues_of(const struct raw_client *c, pid_t pid,
		  struct xsched_info *infos, int max)
{
	struct xsched_info info = {};
	int err, n = 0;

	while (!(err = describe(c, XSCHED_INFO_NEXT, info.id, &info))) {
		if (pid && info.pid != pid)
			continue;
		if (n < max)
			infos[n] = info;
		n++;
	}
	return err == -ENOENT ? n : err;
}

static bool is_backends(const char *path)
{
	return raw_backend && !strncmp(path, RAW_CLASS, strlen(RAW_CLASS));
}

int raw_file_read(const char *path, char *buf, size_t size)
{
	int fd, len;

	if (is_backends(path))
		return raw_backend->read(path, buf, size);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	len = read(fd, buf, size - 1);
	if (len < 0)
		len = -errno;
	close(fd);
	if (len > 0 && buf[len - 1] == '\n')
		len--;
	buf[len < 0 ? 0 : len] = '\0';
	return len;
}

int raw_file_write(const char *path, const char *text)
{
	int fd, err;

	if (is_backends(path))
		return raw_backend->write(path, text);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	err = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

int raw_device(const char *key)
{
	char text[XSCHED_KEY_SIZE + 1];
	int index = -ENOENT;
	glob_t keys;

	if (raw_backend)
		return raw_backend->device(key);
	if (glob(RAW_CLASS "/xpu*/key", GLOB_NOSORT, NULL, &keys))
		return -ENOENT;
	for (size_t i = 0; i < keys.gl_pathc && index < 0; i++) {
		const char *path = keys.gl_pathv[i];

		if (raw_file_read(path, text, sizeof(text)) > 0 &&
		    !strcmp(text, key))
			index = strtol(path + strlen(RAW_CLASS "/xpu"), NULL,
				       10);
	}
	globfree(&keys);
	return index;
}

static int attr_path(const char *key, const char *name, char *path)
{
	int index = raw_device(key);

	if (index < 0)
		return index;
	snprintf(path, PATH_MAX, RAW_CLASS "/xpu%d/%s", index, name);
	return 0;
}

int raw_attr_read(const char *key, const char *name, char *buf, size_t size)
{
	char path[PATH_MAX];

	return attr_path(key, name, path) ?: raw_file_read(path, buf, size);
}

int raw_attr_write(const char *key, const char *name, const char *text)
{
	char path[PATH_MAX];

	return attr_path(key, name, path) ?: raw_file_write(path, text);
}

static int read_number(const char *path, long long *value)
{
	char text[32], *end;
	int len = raw_file_read(path, text, sizeof(text));

	if (len < 0)
		return len;
	*value = strtoll(text, &end, 10);
	return len && !*end ? 0 : -EINVAL;
}

static int write_number(const char *path, long long value)
{
	char text[32];

	snprintf(text, sizeof(text), "%lld", value);
	return raw_file_write(path, text);
}

long long raw_attr_get(const char *key, const char *name)
{
	char path[PATH_MAX];
	long long value = 0;
	int err = attr_path(key, name, path) ?: read_number(path, &value);

	return err ?: value;
}

int raw_attr_set(const char *key, const char *name, long long value)
{
	char path[PATH_MAX];

	return attr_path(key, name, path) ?: write_number(path, value);
}

int raw_pin(const char *key)
{
	return raw_file_write(RAW_CLASS "/create", key);
}

int raw_unpin(const char *key)
{
	return raw_file_write(RAW_CLASS "/remove", key);
}

int raw_param_get(const char *name, long long *value)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), RAW_PARAMS "/%s", name);
	return read_number(path, value);
}

int raw_param_set(const char *name, long long value)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), RAW_PARAMS "/%s", name);
	return write_number(path, value);
}

int raw_become(uid_t uid)
{
	if (setgroups(0, NULL) || setresgid(uid, uid, uid) ||
	    setresuid(uid, uid, uid))
		return -errno;

	/* Like a process that the user started, it owns its /proc files. */
	return prctl(PR_SET_DUMPABLE, 1) ? -errno : 0;
}
