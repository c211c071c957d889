// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The ioctls and mappings of /dev/xsched.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "kmod/core/hints.h"
#include "tools/testbed/vaccel/uapi.h"

#define PAGE 4096UL
/* How far sizes and copies reach, unless they are mutated. */
#define REACH (2 * sizeof(struct xsched_info))

/* A call in the making, about @queue. @file is closed afterwards. */
struct request {
	struct worker *worker;
	struct raw_queue *queue;
	union raw_arg arg;
	int file;
};

static __s64 hint_value(int hint)
{
	const struct xs_hint_range *range = &xs_hint_ranges[hint];
	__s64 value = one_in(2) ? 1LL << below(16) : (__s64)below(7) - 3;

	if (one_in(8) || value < range->min)
		return range->min;
	return one_in(8) || value > range->max ? range->max : value;
}

static void fill_hints(struct xsched_hints *hints)
{
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (one_in(i == XSCHED_HINT_SUSPENDED ? 12 : 4))
			xs_hints_put(hints, i, hint_value(i));
	}
}

static __u32 any_id(const struct request *r)
{
	return one_in(3) ? one_of(board->ids) : r->queue->id;
}

static void fill_query(struct request *r)
{
}

static void fill_create(struct request *r)
{
	snprintf(r->arg.create.key, XSCHED_KEY_SIZE, "%s", one_of(keys));
	r->arg.create.flags = one_in(8) ? 0 : XSCHED_CREATE_TOGETHER;
	if (one_in(4))
		r->arg.create.flags |= XSCHED_CREATE_TIMESLICED;
	/* Only queues with equal hints go together. */
	if (one_in(2))
		fill_hints(&r->arg.create.hints);
}

static void fill_destroy(struct request *r)
{
	r->arg.destroy.id = any_id(r);
}

static void fill_doorbell(struct request *r)
{
	struct raw_queue *q = r->queue;

	q->submitted += below(3);
	q->completed += below(q->submitted - q->completed + 1);
	r->arg.doorbell.id = any_id(r);
	r->arg.doorbell.submitted = q->submitted;
	r->arg.doorbell.completed = q->completed;
}

static void fill_wait(struct request *r)
{
	if (one_in(2))
		raw_wait(r->queue->client, &r->arg.wait.seq, 0);
	r->arg.wait.timeout_ns = XSCHED_WAIT_FOREVER;
}

static void fill_set(struct request *r)
{
	bool by_pid = one_in(6);

	r->arg.set.flags = by_pid ? XSCHED_SET_PID : 0;
	if (by_pid && one_in(2))
		r->arg.set.flags |= XSCHED_SET_DESCENDANTS;
	r->arg.set.id = by_pid ? (__u32)one_of(board->pids) : any_id(r);
	fill_hints(&r->arg.set.hints);
	if (!by_pid && one_in(5)) {
		r->arg.set.flags |= XSCHED_SET_RESET;
		memset(r->arg.set.hints.value, 0,
		       sizeof(r->arg.set.hints.value));
	}
}

static void fill_info(struct request *r)
{
	r->arg.info.flags = one_in(2) ? XSCHED_INFO_NEXT : 0;
	r->arg.info.id = any_id(r);
}

static void fill_focus(struct request *r)
{
	r->arg.focus.pid = one_in(4) ? 0 : one_of(board->pids);
}

static void fill_group(struct request *r)
{
	struct xsched_group *group = &r->arg.group;

	r->file = open(one_of(cgroups), O_RDONLY | O_CLOEXEC);
	group->cgroup_fd = r->file;
	group->flags = one_in(4) ? 0 : below(2ULL * XSCHED_GROUP_FLAT);
	if (group->flags & XSCHED_GROUP_WEIGHT)
		group->weight = 1 + below(one_in(2) ? 3 : XSCHED_WEIGHT_MAX);
	if (group->flags & XSCHED_GROUP_CAP)
		group->cap = 1 + below(100);
	if (group->flags & XSCHED_GROUP_CEILING)
		group->ceiling = (int)below(7) - 3;
	if (group->flags & XSCHED_GROUP_PRIORITY)
		group->priority = (int)hint_value(XSCHED_HINT_PRIORITY);
	if (group->flags & XSCHED_GROUP_FLAT)
		group->flat = below(2);
}

/* The stream is busy, so that parking it has something to stop. */
static void fill_bind(struct request *r)
{
	struct vaccel_submit command = { .ns = 1ULL << below(32) };
	struct vaccel_create stream = {};
	int vaccel = r->worker->vaccel;

	ioctl(vaccel, VACCEL_IOC_CREATE, &stream);
	command.stream = stream.stream;
	ioctl(vaccel, VACCEL_IOC_SUBMIT, &command);
	r->arg.bind.id = any_id(r);
	r->arg.bind.fd = one_in(8) ? r->queue->client->fd : vaccel;
	r->arg.bind.cookie = stream.stream - one_in(8);
}

static void fill_gang(struct request *r)
{
	r->arg.gang.name = below(3);
}

static void fill_collective(struct request *r)
{
	r->arg.collective.id = any_id(r);
	r->arg.collective.op = below(XSCHED_COLLECTIVE_UNDO + 1);
	r->arg.collective.channel = below(2);
}

static void fill_announce(struct request *r)
{
	r->arg.announce.priority = hint_value(XSCHED_HINT_PRIORITY);
	if (!r->arg.announce.priority && one_in(2))
		r->arg.announce.flags = XSCHED_ANNOUNCE_ZERO;
}

#define IOCTL(NAME, name, weight, ...)                                 \
	[_IOC_NR(XSCHED_IOC_##NAME)] = { fill_##name,                  \
					 sizeof(struct xsched_##name), \
					 weight,                       \
					 { __VA_ARGS__ } }

/* Each with how often it is drawn, and the errors that are its own. */
static const struct ioctl {
	void (*fill)(struct request *r);
	__u32 size;
	unsigned int weight;
	int errors[8];
} ioctls[NR_IOCTLS] = {
	IOCTL(QUERY, query, 1, 0),
	IOCTL(CREATE, create, 6, EOPNOTSUPP, ERANGE, EDQUOT, ENOSPC, ENOMEM),
	IOCTL(DESTROY, destroy, 2, ENOENT),
	IOCTL(DOORBELL, doorbell, 10, ENOENT),
	IOCTL(WAIT, wait, 2, ETIMEDOUT),
	IOCTL(SET, set, 10, EOPNOTSUPP, ERANGE, ENOENT, ESRCH, EPERM, EDQUOT,
	      ENOMEM),
	IOCTL(INFO, info, 2, ENOENT),
	IOCTL(FOCUS, focus, 2, ESRCH, EPERM, ENOMEM),
	IOCTL(GROUP, group, 2, ERANGE, EBADF, EPERM, ENOMEM),
	IOCTL(BIND, bind, 3, ENOENT, EBADF, ENODEV, ENXIO, EBUSY, ENOMEM),
	IOCTL(GANG, gang, 1, ENOSPC, EDQUOT, ENOMEM),
	IOCTL(COLLECTIVE, collective, 10, ENOENT, EAGAIN, ENOSPC),
	IOCTL(ANNOUNCE, announce, 2, ERANGE, EDQUOT, ENOMEM),
};

static unsigned int draw(const struct worker *w)
{
	unsigned int nr;

	do {
		nr = below(NR_IOCTLS);
	} while (below(10) >= ioctls[nr].weight ||
		 (nr == _IOC_NR(XSCHED_IOC_GANG) && !w->joins_gangs));
	return nr;
}

static bool is_allowed(unsigned int nr, int result, bool is_mangled)
{
	if (result == -EINVAL || result == -E2BIG || result == -EFAULT)
		return is_mangled;
	/* Only mangling makes an unknown hint, or a value out of range. */
	if (!is_mangled && (result == -EOPNOTSUPP || result == -ERANGE))
		return false;
	for (const int *error = ioctls[nr].errors; *error; error++) {
		if (result == -*error)
			return true;
	}
	return result >= 0;
}

/* Calls with a copy that is read-only, or runs into a hole. */
static int call_awkwardly(struct request *r, unsigned int cmd)
{
	size_t size = 1 + below(REACH);
	char *page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int result;

	if (page == MAP_FAILED)
		return -EFAULT;
	memcpy(page + PAGE - size, &r->arg, size);
	mprotect(page, PAGE, PROT_READ | (one_in(2) ? PROT_WRITE : 0));
	mprotect(page + PAGE, PAGE, PROT_NONE);
	result = raw_ioctl(r->queue->client, cmd, page + PAGE - size);
	memcpy(&r->arg, page + PAGE - size, size);
	munmap(page, 2 * PAGE);
	return result;
}

static void adopt(struct request *r)
{
	struct raw_queue *q = r->queue;
	struct raw_client *c = q->client;
	size_t slot = r->arg.create.slot;

	if (!r->arg.create.id || slot >= c->abi.nr_slots) {
		finding("queue %u in slot %zu", r->arg.create.id, slot);
		return;
	}
	/* Now and then one is left for the file's release. */
	if (!one_in(8))
		raw_destroy(q);
	*q = (struct raw_queue){
		.client = c,
		.id = r->arg.create.id,
		.grant = (void *)(c->grants + slot * c->abi.grant_stride),
		.progress =
			(void *)(c->progress + slot * c->abi.progress_stride),
	};
	board->ids[r->worker->index * NR_QUEUES + (q - r->worker->queues)] =
		q->id;
}

void fuzz_ioctl(struct worker *w)
{
	struct request r = { w, &one_of(w->queues), { .bytes = {} }, -1 };
	unsigned int nr = r.queue->id ? draw(w) : _IOC_NR(XSCHED_IOC_CREATE);
	unsigned int cmd = _IO(XSCHED_IOC_TYPE, nr);
	bool is_mangled = one_in(5);
	int result;

	if (r.queue->client->fd < 0)
		return;
	r.arg.size = ioctls[nr].size;
	ioctls[nr].fill(&r);
	if (is_mangled && one_in(4))
		r.arg.size = below(REACH);
	if (is_mangled)
		mutate(&r.arg, ioctls[nr].size + below(16));
	if (cmd == XSCHED_IOC_WAIT && r.arg.wait.timeout_ns > raw_now())
		r.arg.wait.timeout_ns = raw_now() + below(10 * RAW_MS);

	if (is_mangled && one_in(4))
		result = call_awkwardly(&r, cmd);
	else
		result = raw_ioctl(r.queue->client, cmd, &r.arg);
	count(nr, result);
	if (!is_allowed(nr, result, is_mangled))
		finding("ioctl %u: %s", nr, strerror(-result));
	if (result >= 0 && cmd == XSCHED_IOC_CREATE)
		adopt(&r);
	if (result >= 0)
		check_right(w, cmd, &r.arg);
	if (r.file >= 0)
		close(r.file);
}

/* Keeps the protocol, which random calls would hardly ever do for long. */
void act_as_client(struct worker *w)
{
	struct raw_queue *q = &one_of(w->queues);

	if (!q->id)
		return;
	if (q->submitted == q->completed)
		raw_submit(q);
	if (raw_launch(q) && one_in(2))
		raw_complete(q);
	else if (one_in(2))
		raw_land(q);
}

void fuzz_mapping(struct worker *w)
{
	static const int advice[] = { MADV_DONTNEED, MADV_DOFORK, MADV_WILLNEED,
				      MADV_REMOVE };
	const struct raw_client *c = &one_of(w->clients);
	bool is_grant = one_in(2);
	__u64 offset = is_grant ? c->abi.grant_offset : c->abi.progress_offset;
	size_t size = PAGE << below(10);
	char *map;

	offset += PAGE * (one_in(2) ? 0 : below(256));
	map = mmap(NULL, size, PROT_READ | (one_in(3) ? PROT_WRITE : 0),
		   one_in(8) ? MAP_PRIVATE : MAP_SHARED, c->fd, (off_t)offset);
	count(CALL_MMAP, map == MAP_FAILED ? -1 : 0);
	if (map == MAP_FAILED)
		return;

	(void)__atomic_load_n(&map[below(size)], __ATOMIC_RELAXED);
	madvise(map, size, one_of(advice));
	if (!mprotect(map, PAGE, PROT_READ | PROT_WRITE) && is_grant)
		finding("grants became writable");
	if (mremap(map, size, 2 * size, MREMAP_MAYMOVE) != MAP_FAILED)
		finding("a mapping grew");
	munmap(map, size);
}
