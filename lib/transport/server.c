// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The transport to the user's server, which stands in for xsched.ko. Each call
 * is also noted in the session's record, for the server's successor.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "kmod/core/request.h"
#include "lib/config/advice.h"
#include "session.h"
#include "transport.h"

/*
 * How often a process that has work makes sure that its server still runs, and
 * how often one that has no server looks for the next.
 */
#define CHECK_MS 250

static struct xs_session session;

/* Under the session's lock. */
static unsigned int nr_queues;
/* Whether the waiting thread has been asked to make its checks. */
static bool checking;
/* Whether a doorbell has been answered since the last check. */
static bool answered;

/* What a call must leave as it found it in the program's thread. */
struct caller {
	int error;
	int cancel_state;
};

/* Calls on sockets are cancellation points, which the program cannot expect. */
static struct caller enter(void)
{
	struct caller caller = { .error = errno };

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller.cancel_state);
	xs_mutex_lock(&session.lock);
	return caller;
}

static void leave(struct caller caller)
{
	xs_mutex_unlock(&session.lock);
	pthread_setcancelstate(caller.cancel_state, NULL);
	errno = caller.error;
}

static int call(u32 op, void *arg)
{
	return xs_session_call(&session, op, 0, arg);
}

/* The slots are never inherited, and the parent may be using its sockets. */
static void server_forget(void)
{
	xs_socket_close(&session.requests);
	xs_socket_close(&session.wakeups);
	memset(&session, 0, sizeof(session));
	nr_queues = 0;
	checking = false;
}

/*
 * If there is no server, a program that was told to use one runs unscheduled
 * until one starts. A program that tried the server only because there is no
 * module gives up for good. So does a strict one, which may never run
 * unscheduled.
 */
static bool server_open(const struct xs_settings *settings,
			const char *otherwise)
{
	bool expected = settings->server == XS_SERVER_ON && !settings->strict;
	int state, err;

	session.strict = settings->strict;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	err = xs_session_init(&session) ?: xs_session_attach(&session);
	pthread_setcancelstate(state, NULL);
	if (!err)
		return true;

	if (expected && xs_server_is_lost(err)) {
		xs_warn("%s; running unscheduled until another is started",
			xs_advise_server(-err));
		session.warned = true;
		return true;
	}
	if (session.slots)
		munmap(session.slots, sizeof(*session.slots));
	session.slots = NULL;
	if (err == -ECONNREFUSED)
		xs_warn("the module is not loaded (as root, 'modprobe xsched'), and no server stands in for it (use 'xsched run'); %s",
			otherwise);
	else
		xs_warn("%s; %s", xs_advise_server(-err), otherwise);
	return false;
}

static int create_locked(struct xs_record *record,
			 const struct xsched_hints *hints)
{
	struct xsched_create create = record->create;
	int err;

	while (create.slot < XS_SERVER_SLOTS && session.records[create.slot])
		create.slot++;
	if (create.slot == XS_SERVER_SLOTS)
		return -ENOSPC;

	create.hints = *hints;
	err = call(XSCHED_IOC_CREATE, &create);
	if (err)
		return err;
	if (!xs_session_is_attached(&session))
		xs_slots_set_free(session.slots, create.slot, hints);

	record->create.slot = create.slot;
	record->create.id = create.id;
	record->bell.id = create.id;
	session.records[create.slot] = record;
	session.end = max(session.end, create.slot + 1);
	nr_queues++;
	return 0;
}

/* A queue's id changes with the server, so the engine is given its slot. */
static int server_create(struct xs_link *link, const char *key, u32 flags,
			 const struct xsched_hints *hints)
{
	struct xs_record *record = calloc(1, sizeof(*record));
	struct caller caller;
	int err;

	if (!record)
		return -ENOMEM;
	record->create.size = sizeof(record->create);
	record->create.flags = XSCHED_CREATE_TOGETHER | flags;
	snprintf(record->create.key, sizeof(record->create.key), "%s", key);
	record->bell.size = sizeof(record->bell);
	xs_list_init(&record->channels);

	caller = enter();
	/* Check here too: with no server, a bad request would be recorded. */
	err = xs_check_create(&record->create) ?: create_locked(record, hints);
	leave(caller);
	if (err) {
		free(record);
		return err;
	}

	link->id = record->create.slot;
	link->grant = &session.slots->grants[link->id].slot;
	link->progress = &session.slots->progress[link->id].slot;
	return 0;
}

static void server_destroy(const struct xs_link *link)
{
	struct caller caller = enter();
	struct xs_record *record = session.records[link->id];
	struct xsched_destroy destroy = { .size = sizeof(destroy),
					  .id = record->create.id };
	struct xsched_announce announce = {
		.size = sizeof(announce),
		.priority = READ_ONCE(link->grant->priority),
	};
	struct xs_open_channel *channel, *next;

	/*
	 * Announce the process when its last queue goes. A program that makes a
	 * queue for each task then remains a rival between its tasks.
	 */
	if (!--nr_queues)
		call(XSCHED_IOC_ANNOUNCE, &announce);
	call(XSCHED_IOC_DESTROY, &destroy);
	session.records[link->id] = NULL;
	leave(caller);

	xs_list_for_each_safe(channel, next, &record->channels, link)
		free(channel);
	free(record);
}

static int server_doorbell(const struct xs_link *link, u64 submitted,
			   u64 completed)
{
	struct caller caller = enter();
	struct xsched_doorbell *bell = &session.records[link->id]->bell;
	int ret;

	bell->submitted = submitted;
	bell->completed = completed;
	/* The waiting thread sleeps with no time-out while there is no work. */
	ret = xs_session_call(&session, XSCHED_IOC_DOORBELL,
			      checking ? 0 : XS_HEAD_WAKE, bell);
	checking = true;
	answered = true;
	if (ret >= 0)
		ret = (int)READ_ONCE(link->grant->flags);
	leave(caller);
	return ret;
}

static int server_set(const struct xs_link *link, u32 flags,
		      const struct xsched_hints *hints)
{
	struct caller caller = enter();
	struct xsched_set set = {
		.size = sizeof(set),
		.flags = flags,
		.id = session.records[link->id]->create.id,
		.hints = *hints,
	};
	int err = xs_check_set(&set) ?: call(XSCHED_IOC_SET, &set);

	if (!err && !xs_session_is_attached(&session)) {
		if (flags & XSCHED_SET_RESET)
			xs_hints_drop(&session.slots->hints[link->id],
				      hints->mask);
		else
			xs_hints_merge(&session.slots->hints[link->id], hints);
	}
	leave(caller);
	return err;
}

static int server_join(u64 name)
{
	struct xsched_gang gang = { .size = sizeof(gang), .name = name };
	struct caller caller = enter();
	int err = call(XSCHED_IOC_GANG, &gang);

	if (!err)
		session.names[session.nr_names++ % XSCHED_GANG_NAMES_MAX] =
			name;
	leave(caller);
	return err;
}

/*
 * Records an open channel for the next server. If memory runs out, the only
 * harm is that the next server does not count its collectives.
 */
static void note_channel(struct xs_record *record, u64 name, bool open)
{
	struct xs_open_channel *channel;

	xs_list_for_each(channel, &record->channels, link) {
		if (channel->name == name)
			break;
	}
	if (channel && !open) {
		xs_list_del(&channel->link);
		free(channel);
	} else if (!channel && open) {
		channel = malloc(sizeof(*channel));
		if (!channel)
			return;
		channel->name = name;
		xs_list_add_tail(&channel->link, &record->channels);
	}
}

static int server_collective(const struct xs_link *link,
			     enum xsched_collective_op op, u64 channel)
{
	struct caller caller = enter();
	struct xs_record *record = session.records[link->id];
	struct xsched_collective collective = {
		.size = sizeof(collective),
		.id = record->create.id,
		.op = op,
		.channel = channel,
	};
	int err = call(XSCHED_IOC_COLLECTIVE, &collective);

	if (!err &&
	    (op == XSCHED_COLLECTIVE_OPEN || op == XSCHED_COLLECTIVE_CLOSE))
		note_channel(record, channel, op == XSCHED_COLLECTIVE_OPEN);
	leave(caller);
	return err;
}

static bool has_work(void)
{
	for (u32 i = 0; i < session.end; i++) {
		const struct xs_record *record = session.records[i];

		if (record && record->bell.submitted != record->bell.completed)
			return true;
	}
	return false;
}

/*
 * A server that is stopped closes no socket, and a queue that waits for its
 * grant makes no request that could time out. So this makes one.
 */
static void check_on_server(void)
{
	struct xs_hello hello = { .size = sizeof(hello) };

	if (answered)
		answered = false;
	else if (has_work())
		call(XS_OP_HELLO, &hello);
	else
		checking = false;
}

/* Drops the lock while it sleeps. Tells whether the server has woken it. */
static bool await_wakeup(void)
{
	const struct xs_socket wakeups = session.wakeups;
	bool timed = checking, timed_out;
	char bytes[64];
	ssize_t len = 0;

	xs_mutex_unlock(&session.lock);
	if (xs_socket_is_ours(&wakeups)) {
		xs_socket_set_timeout(&wakeups, SO_RCVTIMEO,
				      timed ? CHECK_MS : 0);
		len = recv(wakeups.fd, bytes, sizeof(bytes), 0);
	}
	timed_out = len < 0 && (errno == EAGAIN || errno == EINTR);
	xs_mutex_lock(&session.lock);

	if (timed_out)
		check_on_server();
	else if (len <= 0)
		xs_session_detach(&session, -ECONNRESET);
	return len > 0;
}

static void await_server(void)
{
	u32 never = 0;

	while (xs_session_attach(&session))
		xs_futex_wait(&never, 0,
			      xs_clock_ns() + CHECK_MS * NSEC_PER_MSEC);
}

/* Also returns after each change between the attached and detached states. */
static int server_wait(u64 *seq)
{
	bool had_server;
	int err;

	xs_mutex_lock(&session.lock);
	had_server = session.wakeups.inode;
	while (xs_session_is_attached(&session) && !await_wakeup())
		;
	if (!xs_session_is_attached(&session))
		xs_socket_close(&session.wakeups);
	err = session.error;
	xs_mutex_unlock(&session.lock);

	if (!had_server && !err)
		await_server();
	++*seq;
	return err;
}

static const struct xs_transport server_transport = {
	.open = server_open,
	.forget = server_forget,
	.create = server_create,
	.destroy = server_destroy,
	.doorbell = server_doorbell,
	.set = server_set,
	.wait = server_wait,
	.join = server_join,
	.collective = server_collective,
};

/* The way to the scheduler that sees other processes too. */
const struct xs_transport *
xs_global_transport(const struct xs_settings *settings)
{
	return xs_uses_server(settings) ? &server_transport :
					  &xs_kernel_transport;
}
