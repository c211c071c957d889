// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The server as the core's host: its clock, its timer, and when it leaves.
 */
#include <err.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "lib/base/os.h"
#include "server.h"

#define REVIEW_NS NSEC_PER_SEC
/* A script that runs one program after another keeps its server. */
#define IDLE_NS (10 * NSEC_PER_SEC)

/* A process that may yet need the server, although it has no connection. */
struct keeper {
	struct xs_list link;
	struct process process;
};

static struct xs_list keepers = XS_LIST_INIT(keepers);

/**
 * struct loop - what the server waits for
 * @epoll: has @listener, @timer and every client; an entry points at its owner
 * @listener: the socket that clients connect to
 * @timer: fires at @timer_expires
 * @timer_expires: when the timer fires, or XS_NEVER
 * @place: where @listener was bound
 * @socket: the file that binding it made
 * @leaves_when_idle: whether the server was started on demand
 * @needed_at: when it last had a client, a keeper or a lineage
 * @review_at: when to look for processes that have gone, and a reason to leave
 */
static struct loop {
	int epoll;
	int listener;
	int timer;
	u64 timer_expires;
	const struct xs_place *place;
	const struct stat *socket;
	bool leaves_when_idle;
	u64 needed_at;
	u64 review_at;
} loop;

/*
 * XS_HELLO_KEEP: keeps the server running while @pid lives. If /proc does not
 * show that process, the server stays only for IDLE_NS.
 */
int keep_for(pid_t pid)
{
	struct keeper *keeper;

	xs_list_for_each(keeper, &keepers, link) {
		if (keeper->process.pid == pid)
			break;
	}
	if (!keeper) {
		keeper = malloc(sizeof(*keeper));
		if (!keeper)
			return -ENOMEM;
		xs_list_add_tail(&keeper->link, &keepers);
	}
	keeper->process = process_of(pid);
	return 0;
}

static int watch(int operation, int fd, u32 events, void *owner)
{
	struct epoll_event event = { .events = events, .data.ptr = owner };

	return epoll_ctl(loop.epoll, operation, fd, &event);
}

static void accept_client(void)
{
	int fd = accept4(loop.listener, NULL, NULL, SOCK_CLOEXEC);
	struct client *client;

	/*
	 * With no descriptor free, the listener would stay readable and the
	 * loop would spin. So ignore it until the next review.
	 */
	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED)
		watch(EPOLL_CTL_MOD, loop.listener, 0, &loop.listener);
	client = fd < 0 ? NULL : client_new(fd);
	if (!client)
		return;
	loop.needed_at = host.sched.clock.now;
	if (watch(EPOLL_CTL_ADD, fd, EPOLLIN, client))
		client_free(client);
}

/* A child that was not made by fork() may have a dead client's socket open. */
static void forget_the_dead(void)
{
	struct client *client, *next_client;
	struct keeper *keeper, *next_keeper;

	xs_list_for_each_safe(client, next_client, &clients, link) {
		if (client->process.started &&
		    !process_is_alive(&client->process))
			client_free(client);
	}
	xs_list_for_each_safe(keeper, next_keeper, &keepers, link) {
		if (process_is_alive(&keeper->process))
			continue;
		xs_list_del(&keeper->link);
		free(keeper);
	}
}

/*
 * If another server has taken the socket's name, the clients should move there.
 * If the name has only been removed, nobody new can come.
 */
static bool should_leave(void)
{
	struct stat now;

	if (lstat(loop.place->address.sun_path, &now))
		return xs_list_empty(&clients);
	if (now.st_ino != loop.socket->st_ino ||
	    now.st_dev != loop.socket->st_dev)
		return true;
	return loop.leaves_when_idle &&
	       host.sched.clock.now - loop.needed_at >= IDLE_NS;
}

static void review(void)
{
	/*
	 * A lineage keeps the server running. Its hints are for queues that are
	 * yet to be made, and would be lost if the server left.
	 */
	bool has_lineages = lineages_review();

	if (has_lineages || !xs_list_empty(&clients) ||
	    !xs_list_empty(&keepers))
		loop.needed_at = host.sched.clock.now;
	forget_the_dead();
	/* Leave the socket's file, since it may by now be a new server's. */
	if (should_leave())
		exit(EXIT_SUCCESS);
	watch(EPOLL_CTL_MOD, loop.listener, EPOLLIN, &loop.listener);
}

/*
 * Only brings the timer forward. A needless wake-up is cheaper than a system
 * call each time the deadline moves back.
 */
static void set_timer(u64 deadline)
{
	const struct itimerspec when = {
		.it_value.tv_sec = (time_t)(deadline / NSEC_PER_SEC),
		.it_value.tv_nsec = (long)(deadline % NSEC_PER_SEC),
	};

	if (deadline >= loop.timer_expires)
		return;
	loop.timer_expires = deadline;
	timerfd_settime(loop.timer, TFD_TIMER_ABSTIME, &when, NULL);
}

static void handle(void *owner)
{
	if (owner == &loop.listener)
		accept_client();
	else if (owner == &loop.timer)
		loop.timer_expires = XS_NEVER; /* setting it again clears it */
	else if (!request_serve(owner))
		client_free(owner);
}

/* Takes one event at a time, since handling it may free any client. */
static void turn(void)
{
	struct epoll_event event;
	int count = epoll_wait(loop.epoll, &event, 1, -1);
	u64 now = xs_clock_ns(), deadline;

	xs_sched_begin(&host.sched, now);
	if (count > 0)
		handle(event.data.ptr);
	if (now >= loop.review_at) {
		review();
		loop.review_at = now + REVIEW_NS;
	}
	deadline = min(loop.review_at, announcements_review());
	deadline = min(deadline, xs_sched_end(&host.sched));
	clients_deliver_wakeups();
	set_timer(deadline);
}

/**
 * serve() - run the server until it is no longer needed
 * @listener: its socket, which must not block
 * @place: where that is bound
 * @socket: the file that binding it made
 * @leaves_when_idle: whether to leave when nobody has needed it for a while
 */
void serve(int listener, const struct xs_place *place,
	   const struct stat *socket, bool leaves_when_idle)
{
	loop = (struct loop){
		.epoll = epoll_create1(EPOLL_CLOEXEC),
		.listener = listener,
		.timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
		.timer_expires = XS_NEVER,
		.place = place,
		.socket = socket,
		.leaves_when_idle = leaves_when_idle,
		.needed_at = xs_clock_ns(),
	};
	if (loop.epoll < 0 || loop.timer < 0 ||
	    watch(EPOLL_CTL_ADD, listener, EPOLLIN, &loop.listener) ||
	    watch(EPOLL_CTL_ADD, loop.timer, EPOLLIN, &loop.timer))
		err(EXIT_FAILURE, "cannot wait for clients");

	loop.review_at = loop.needed_at + REVIEW_NS;
	set_timer(loop.review_at);
	for (;;)
		turn();
}
