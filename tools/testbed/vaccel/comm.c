// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Collectives. When a rank's stream gets to one, the stream's thread posts its
 * input in shared memory, and the kernel counts the rank as there from then on.
 * The effect reads all ranks' posts. A rank can be only one collective ahead of
 * a peer's effects, so two posts each, used in turn, are enough.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "internal.h"

#define MAX_RANKS VACCEL_MAX_DEVICES
#define POST_BYTES (16 << 20)

/* What a rank offers: each peer reads the span that has its number. */
struct post {
	enum vaccel_pattern pattern;
	bool valid;
	struct vaccel_span spans[MAX_RANKS];
	char data[POST_BYTES];
};

/* A sparse file. Its lock covers the header. */
struct shared {
	uint64_t group;
	bool complete;
	pid_t pids[MAX_RANKS];
	struct post posts[]; /* by sender, then channel, then turn */
};

/* Channel N is shared with rank N alone, and channel "ranks" with them all. */
struct vaccel_comm {
	struct shared *shared;
	size_t size;
	unsigned int ranks;
	unsigned int rank;
	pthread_mutex_t lock;
	uint64_t issued[MAX_RANKS + 1];
	struct vaccel_event last;
	struct vaccel_event last_posted;
};

/* A collective reduced to spans: what each peer gets, and where theirs goes. */
struct step {
	struct vaccel_comm *comm;
	struct vaccel_collective c;
	unsigned int channel;
	unsigned int turn;
	uint64_t extent; /* the elements of c.send that any span covers */
	bool reduces;
};

static struct post *post_of(const struct step *step, unsigned int sender)
{
	struct vaccel_comm *comm = step->comm;
	unsigned int channel = step->channel;

	if (channel != comm->ranks && sender != comm->rank)
		channel = comm->rank;
	return &comm->shared->posts[(sender * (comm->ranks + 1) + channel) * 2 +
				    step->turn];
}

static void post_input(void *arg)
{
	struct step *step = arg;
	struct post *post = post_of(step, step->comm->rank);
	size_t bytes = step->extent * vaccel_type_size(step->c.type);

	post->pattern = step->c.pattern;
	post->valid = !bytes || vaccel_kind(step->c.send, bytes);
	memcpy(post->spans, step->c.sends, sizeof(post->spans));
	if (bytes && post->valid)
		memcpy(post->data, step->c.send, bytes);
	free(step);
}

static int read_posts(void *arg)
{
	const struct step *step = arg;
	const struct vaccel_collective *c = &step->c;
	bool pair = step->channel != step->comm->ranks;
	size_t size = vaccel_type_size(c->type);
	enum vaccel_pattern expected = c->pattern;

	if (pair)
		expected = expected == VACCEL_SEND ? VACCEL_RECV : VACCEL_SEND;
	for (unsigned int peer = 0; peer < step->comm->ranks; peer++) {
		const struct post *post = post_of(step, peer);
		struct vaccel_span from, to = c->recvs[peer];
		char *into;

		if (pair && peer != step->channel)
			continue;
		from = post->spans[step->comm->rank];
		if (post->pattern != expected || from.count != to.count ||
		    (from.offset + from.count) * size > POST_BYTES)
			return -EPROTO;
		if (!to.count)
			continue;
		into = (char *)c->recv + to.offset * size;
		if (!post->valid || !vaccel_kind(into, to.count * size))
			return -EFAULT;
		if (step->reduces && peer)
			va_reduce(into, post->data + from.offset * size,
				  to.count, c->type, c->reduction);
		else
			memcpy(into, post->data + from.offset * size,
			       to.count * size);
	}
	return 0;
}

static void plan_peer(struct step *step, unsigned int peer)
{
	struct vaccel_collective *c = &step->c;
	struct vaccel_span whole = { 0, c->count }, none = {};
	struct vaccel_span part = { peer * c->count, c->count };
	bool is_root = step->comm->rank == c->root, to_root = peer == c->root;
	const struct vaccel_span plans[][2] = {
		[VACCEL_ALLREDUCE] = { whole, whole },
		[VACCEL_BROADCAST] = { is_root ? whole : none,
				       to_root ? whole : none },
		[VACCEL_ALLGATHER] = { whole, part },
		[VACCEL_REDUCE_SCATTER] = { part, whole },
		[VACCEL_REDUCE] = { to_root ? whole : none,
				    is_root ? whole : none },
		[VACCEL_SCATTER] = { is_root ? part : none,
				     to_root ? whole : none },
		[VACCEL_ALLTOALLV] = { c->sends[peer], c->recvs[peer] },
		[VACCEL_REDUCE_SCATTERV] = { c->sends[peer], whole },
		[VACCEL_SEND] = { to_root ? whole : none, none },
		[VACCEL_RECV] = { none, to_root ? whole : none },
	};
	struct vaccel_span sent = plans[c->pattern][0];

	c->sends[peer] = sent.count ? sent : none;
	c->recvs[peer] = plans[c->pattern][1];
	if (sent.count && sent.offset + sent.count > step->extent)
		step->extent = sent.offset + sent.count;
}

static int plan(struct step *step)
{
	const struct vaccel_collective *c = &step->c;
	size_t size = vaccel_type_size(c->type);
	bool pair = c->pattern >= VACCEL_SEND;

	if (!size || c->pattern > VACCEL_RECV || c->reduction > VACCEL_MIN ||
	    c->root >= step->comm->ranks ||
	    (pair && c->root == step->comm->rank))
		return -EINVAL;
	for (unsigned int peer = 0; peer < step->comm->ranks; peer++)
		plan_peer(step, peer);
	step->channel = pair ? c->root : step->comm->ranks;
	step->reduces = c->pattern == VACCEL_ALLREDUCE ||
			c->pattern == VACCEL_REDUCE ||
			c->pattern == VACCEL_REDUCE_SCATTER ||
			c->pattern == VACCEL_REDUCE_SCATTERV;
	return step->extent > POST_BYTES / size ? -E2BIG : 0;
}

/* Each channel is a group, so a rank that leaves spares the other pairs. */
static uint64_t group_of(const struct vaccel_comm *comm, unsigned int channel)
{
	uint64_t pair = 1U << comm->rank | 1U << channel;

	return comm->shared->group ^ (channel == comm->ranks ? 0 : pair << 48);
}

static int for_all_groups(const struct vaccel_comm *comm, unsigned long cmd)
{
	int err = 0;

	for (unsigned int channel = 0; channel <= comm->ranks; channel++) {
		uint64_t group = group_of(comm, channel);

		err = va_ioctl(cmd, &group) ?: err;
	}
	return err;
}

static int issue_locked(struct step *step, struct vaccel_stream *stream)
{
	struct vaccel_comm *comm = step->comm;
	uint64_t number = comm->issued[step->channel];
	bool pair = step->channel != comm->ranks;
	struct vaccel_submit command = {
		.op = VACCEL_OP_COLLECTIVE,
		.ns = step->c.ns,
		.tag = step->c.tag,
		.group = group_of(comm, step->channel),
		.match = number,
		.timeout_ns = step->c.timeout_ns,
		.ranks = pair ? 2 : comm->ranks,
	};
	struct vaccel_work work = { .effect = read_posts,
				    .arg = step,
				    .size = sizeof(*step) };
	struct step *copy = malloc(sizeof(*copy));
	int err = 0;

	if (!copy)
		return -ENOMEM;
	step->turn = number % 2;
	*copy = *step;
	if (comm->last.point.stream != vaccel_event_record(stream).point.stream)
		err = vaccel_stream_wait(stream, comm->last);
	if (!err)
		err = va_call_later(stream, post_input, copy,
				    &comm->last_posted);
	if (err) {
		free(copy);
		return err;
	}
	command.after = comm->last_posted.point;
	err = va_issue(stream, &command, &work, &comm->last);
	comm->issued[step->channel] += !err;
	return err;
}

int vaccel_collective(struct vaccel_comm *comm, struct vaccel_stream *stream,
		      const struct vaccel_collective *collective)
{
	struct step step = { .comm = comm, .c = *collective };
	int err = plan(&step);

	if (err)
		return err;
	pthread_mutex_lock(&comm->lock);
	err = issue_locked(&step, stream);
	pthread_mutex_unlock(&comm->lock);
	return err;
}

static bool alive(pid_t pid)
{
	return pid && !kill(pid, 0);
}

/* The last rank to come removes the name, so another job may use it. */
static int enrol_locked(struct vaccel_comm *comm, const char *path)
{
	struct shared *shared = comm->shared;
	unsigned int present = 0;
	int err;

	if (alive(shared->pids[comm->rank]))
		return -EEXIST;
	if (!shared->group)
		shared->group = vaccel_now() << 22 ^ getpid();
	err = for_all_groups(comm, VACCEL_IOC_JOIN);
	if (err)
		return err;
	shared->pids[comm->rank] = getpid();
	while (present < comm->ranks && alive(shared->pids[present]))
		present++;
	if (present == comm->ranks) {
		shm_unlink(path);
		shared->complete = true;
	}
	return 0;
}

static int meet(struct vaccel_comm *comm, int fd, const char *path,
		int64_t timeout_ns)
{
	uint64_t end = timeout_ns < 0 ? UINT64_MAX : vaccel_now() + timeout_ns;
	int err;

	flock(fd, LOCK_EX);
	err = enrol_locked(comm, path);
	while (!err && !comm->shared->complete) {
		if (vaccel_now() > end) {
			comm->shared->pids[comm->rank] = 0;
			for_all_groups(comm, VACCEL_IOC_LEAVE);
			err = -ETIMEDOUT;
			break;
		}
		flock(fd, LOCK_UN);
		usleep(5000);
		flock(fd, LOCK_EX);
	}
	flock(fd, LOCK_UN);
	return err;
}

static int attach(struct vaccel_comm *comm, const char *path,
		  int64_t timeout_ns)
{
	int fd = shm_open(path, O_RDWR | O_CREAT, 0600);
	void *map = MAP_FAILED;
	int err;

	if (fd < 0)
		return -errno;
	if (!ftruncate(fd, comm->size))
		map = mmap(NULL, comm->size, PROT_READ | PROT_WRITE, MAP_SHARED,
			   fd, 0);
	comm->shared = map;
	err = map == MAP_FAILED ? -ENOMEM : meet(comm, fd, path, timeout_ns);
	if (err && map != MAP_FAILED)
		munmap(map, comm->size);
	close(fd);
	return err;
}

int vaccel_comm_join(const void *name, size_t size, unsigned int ranks,
		     unsigned int rank, int64_t timeout_ns,
		     struct vaccel_comm **comm)
{
	unsigned long long hash = 0xcbf29ce484222325; /* FNV-1a */
	struct vaccel_comm *made;
	char path[64];
	int err;

	if (ranks > MAX_RANKS || rank >= ranks)
		return -EINVAL;
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)name)[i]) *
		       0x100000001b3;
	snprintf(path, sizeof(path), "/vaccel-%u-%u-%llx", getuid(), ranks,
		 hash);
	made = calloc(1, sizeof(*made));
	if (!made)
		return -ENOMEM;
	made->ranks = ranks;
	made->rank = rank;
	made->size = sizeof(struct shared) +
		     sizeof(struct post) * ranks * (ranks + 1) * 2;
	pthread_mutex_init(&made->lock, NULL);
	err = attach(made, path, timeout_ns);
	if (err)
		free(made);
	else
		*comm = made;
	return err;
}

void vaccel_comm_leave(struct vaccel_comm *comm)
{
	for_all_groups(comm, VACCEL_IOC_LEAVE);
	vaccel_event_sync(comm->last, VACCEL_FOREVER);
	vaccel_event_sync(comm->last_posted, VACCEL_FOREVER);
	munmap(comm->shared, comm->size);
	free(comm);
}
