// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A worker's life: who it is, what it does next, and how it ends.
 */
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz.h"

#define STEPS 400
#define FIRST_USER 1000

static struct worker worker = { .lock = PTHREAD_MUTEX_INITIALIZER };
static bool injects;

static void open_client(struct worker *w, unsigned int index)
{
	struct raw_client *c = &w->clients[index];
	int err = raw_open(c);

	if (err && err != -EDQUOT && err != -ENOMEM)
		finding("open: %s", strerror(-err));
	for (unsigned int i = index; i < NR_QUEUES; i += NR_CLIENTS)
		w->queues[i] = (struct raw_queue){ .client = c };
}

static void reopen(struct worker *w)
{
	unsigned int index = below(NR_CLIENTS);

	pthread_mutex_lock(&w->lock);
	raw_close(&w->clients[index]);
	open_client(w, index);
	pthread_mutex_unlock(&w->lock);
}

static void move(struct worker *w)
{
	guest_join_cgroup(one_of(cgroups));
}

/* Level 1 unregisters the driver, which unbinds everybody's queues. */
static void change_level(struct worker *w)
{
	static const char *const levels[] = { "1", "2", "3", "3" };

	raw_file_write(VACCEL_LEVEL, one_of(levels));
}

static void look(struct worker *w)
{
	struct pollfd file = { one_of(w->clients).fd, POLLIN, 0 };
	char path[64], text[4096];

	poll(&file, 1, (int)below(20));
	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", file.fd);
	raw_file_read(path, text, sizeof(text));
}

static void lend_to_child(struct worker *w)
{
	struct raw_client *c = &one_of(w->clients);
	pid_t child = c->fd < 0 ? -1 : fork();
	int status;

	if (!child)
		_exit(raw_ioctl(c, XSCHED_IOC_QUERY, &c->abi) != -EACCES);
	if (child > 0 && waitpid(child, &status, 0) == child && status)
		finding("a child used its parent's file");
}

static void starve(struct worker *w)
{
	if (!injects || fault_arm(1 + below(8), false))
		return;
	while (!one_in(8))
		fuzz_ioctl(w);
	fault_disarm();
}

static void step(struct worker *w)
{
	static const struct {
		void (*act)(struct worker *w);
		unsigned int per_mille;
	} actions[] = {
		{ lend_to_child, 2 }, { reopen, 4 },
		{ change_level, 4 },  { move, 10 },
		{ starve, 10 },	      { fuzz_mapping, 15 },
		{ look, 20 },	      { fuzz_netlink, 50 },
		{ fuzz_sysfs, 80 },   { act_as_client, 250 },
		{ fuzz_ioctl, 1000 },
	};
	unsigned int draw = below(1000), i = 0;

	while (draw >= actions[i].per_mille)
		draw -= actions[i++].per_mille;
	actions[i].act(w);
}

static void scribble_on(struct raw_client *c)
{
	size_t slot = below(one_in(100) ? c->abi.nr_slots : NR_QUEUES);
	char *at = c->progress + slot * c->abi.progress_stride;
	struct xsched_doorbell bell = {
		.size = sizeof(bell),
		.id = one_of(board->ids),
	};

	if (one_in(2))
		memset(at, 0, c->abi.progress_stride);
	else
		mutate(at, one_in(8) ? c->abi.progress_stride :
				       sizeof(struct xsched_progress_slot));
	/* This races with whatever the other thread does to the queue. */
	if (one_in(8))
		raw_ioctl(c, XSCHED_IOC_DOORBELL, &bell);
}

static void *scribble(void *seed)
{
	seed_thread(*(__u64 *)seed);
	for (;;) {
		struct raw_client *c = &one_of(worker.clients);

		pthread_mutex_lock(&worker.lock);
		while (c->progress && !one_in(8))
			scribble_on(c);
		pthread_mutex_unlock(&worker.lock);
		raw_sleep(below(20 * RAW_MS));
	}
	return NULL;
}

/* Leaves the caller as the parent of a process in new namespaces. */
static void enter_container(void)
{
	int status = 1;
	pid_t child;

	if (unshare(CLONE_NEWUSER | CLONE_NEWPID))
		finding("unshare: %m");
	child = fork();
	if (!child)
		return;
	waitpid(child, &status, 0);
	_exit(!!status);
}

/* The first is always root, and the next two can share a gang. */
static void choose_identity(struct worker *w)
{
	w->is_root = !w->index || one_in(4);
	w->joins_gangs = one_in(2);
	board->uids[w->index] = w->is_root ? 0 : FIRST_USER + w->index / 3;
	if (w->is_root)
		return;
	if (raw_become(board->uids[w->index]))
		finding("cannot become a user");
	if (one_in(4))
		enter_container();
}

void work(unsigned int index, __u64 seed, bool has_faults)
{
	struct worker *w = &worker;
	pthread_t scribbler;

	seed_thread(seed);
	injects = has_faults;
	w->index = index;
	w->vaccel = open("/dev/vaccel", O_RDWR | O_CLOEXEC);
	move(w);
	choose_identity(w);
	for (unsigned int i = 0; i < NR_CLIENTS; i++)
		open_client(w, i);

	seed = random_bits();
	if (pthread_create(&scribbler, NULL, scribble, &seed))
		finding("no second thread");
	for (int i = 0; i < STEPS; i++)
		step(w);

	if (one_in(4))
		execl("/bin/true", "true", NULL);
	if (one_in(3))
		raise(SIGKILL);
	_exit(0);
}
