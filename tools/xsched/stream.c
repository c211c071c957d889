// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Listening to the events: between its start and its end, each one is either
 * delivered or counted as lost.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "netlink.h"
#include "stream.h"

#define DATAGRAM_SIZE 32768
/* Datagrams to read at a time, so that a flood cannot keep a signal waiting. */
#define BURST 16

#define EVENT(name, member) FIELD(XSCHED_A_EVENT_##name, struct event, member)

/* A place in the stream: an event, and a time at which it was the last. */
struct mark {
	__u64 seq;
	__u64 time_ns;
};

static const struct field mark_fields[] = {
	FIELD(XSCHED_A_STREAM_SEQ, struct mark, seq),
	FIELD(XSCHED_A_STREAM_TIME_NS, struct mark, time_ns),
	{}
};

static const struct field event_fields[] = {
	EVENT(SEQ, seq),
	EVENT(TIME_NS, time_ns),
	EVENT(TYPE, type),
	EVENT(REASON, reason),
	EVENT(DEVICE, device),
	EVENT(QUEUE, queue.id),
	EVENT(PID, queue.pid),
	EVENT(STATE, state),
	EVENT(BY_QUEUE, by.id),
	EVENT(BY_PID, by.pid),
	EVENT(UID, uid),
	EVENT(DEVICE_NS, device_ns),
	EVENT(WAIT_NS, wait_ns),
	EVENT(FAULT, fault),
	EVENT(EFFECTIVE_PRIORITY, priority),
	EVENT(CGROUP_ID, cgroup_id),
	TEXT_FIELD(XSCHED_A_EVENT_COMM, struct event, queue.comm),
	TEXT_FIELD(XSCHED_A_EVENT_KEY, struct event, key),
	TEXT_FIELD(XSCHED_A_EVENT_POLICY, struct event, policy),
	{}
};

static struct nl_sock *sock;
static int signals;
static struct mark seen, end = { .seq = ~0ULL };
static __u64 nr_events, nr_lost, dumped_seq;
static bool needs_dump, has_enough, is_unloaded;

/* A newer module may have more events, and more reasons. */
const char *event_name(__u32 type)
{
	static const char *const names[] = {
		[XSCHED_EVENT_CREATED] = "created",
		[XSCHED_EVENT_READY] = "ready",
		[XSCHED_EVENT_GRANTED] = "granted",
		[XSCHED_EVENT_PREEMPTED] = "preempted",
		[XSCHED_EVENT_DRAINED] = "drained",
		[XSCHED_EVENT_IDLE] = "idle",
		[XSCHED_EVENT_STALLED] = "stalled",
		[XSCHED_EVENT_THROTTLED] = "throttled",
		[XSCHED_EVENT_DESTROYED] = "destroyed",
		[XSCHED_EVENT_POLICY] = "policy",
	};

	return type <= XSCHED_EVENT_POLICY ? names[type] : "unknown";
}

const char *reason_name(__u32 reason)
{
	static const char *const names[] = {
		[XSCHED_REASON_OPEN] = "open",
		[XSCHED_REASON_CLOSE] = "close",
		[XSCHED_REASON_SUBMIT] = "submit",
		[XSCHED_REASON_COMPLETE] = "complete",
		[XSCHED_REASON_HINT] = "hint",
		[XSCHED_REASON_TIMESLICE] = "timeslice",
		[XSCHED_REASON_RANK] = "rank",
		[XSCHED_REASON_GRACE] = "grace",
		[XSCHED_REASON_WATCHDOG] = "watchdog",
		[XSCHED_REASON_CAP] = "cap",
		[XSCHED_REASON_FLOOR] = "floor",
		[XSCHED_REASON_POLICY] = "policy",
		[XSCHED_REASON_GANG] = "gang",
		[XSCHED_REASON_EJECT] = "eject",
	};

	return reason <= XSCHED_REASON_EJECT ? names[reason] : "unknown";
}

void json_put_preemptor(struct json_object *object, const struct party *by)
{
	if (!by->id)
		return;
	json_put_number(object, "by_queue", by->id);
	json_put_number(object, "by_pid", by->pid);
	json_put_text(object, "by_command", by->comm);
}

static void read_mark(struct nlmsghdr *message, void *mark)
{
	netlink_decode(message, mark_fields, mark);
}

/*
 * Has the kernel send the events that it has recorded, and say which is last.
 */
static int get_mark(struct mark *mark)
{
	return netlink_request(XSCHED_CMD_STREAM_GET, 0, read_mark, mark);
}

/* Gives -EPERM if the caller may not listen. */
int stream_check(void)
{
	struct mark mark;

	return get_mark(&mark);
}

/* If this fails, queues go without names until the next try. */
static void dump(void)
{
	struct snapshot snapshot;

	needs_dump = snapshot_try(&snapshot);
	if (!needs_dump)
		dumped_seq = tracks_learn(&snapshot);
	snapshot_free(&snapshot);
}

static void catch_signals(void)
{
	struct sigaction hangup;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	/* Catching an ignored SIGHUP would undo nohup(1). */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	signals = signalfd(-1, &set, SFD_CLOEXEC);
	if (signals < 0 || sigprocmask(SIG_BLOCK, &set, NULL))
		cli_err("cannot catch signals: %m");
}

/* Starts to collect events, or exits with advice. */
void stream_open(void)
{
	int error = stream_check();

	if (error == -EPERM)
		cli_err("the event stream needs root or CAP_NET_ADMIN, in the host's network namespace; 'xsched top' and 'xsched list' work without");
	if (error)
		netlink_err(error);
	sock = netlink_join();
	error = get_mark(&seen);
	if (error)
		netlink_err(error);
	dump();
}

/* The events after the last one seen, up to @seq, are not coming. */
static void lose(const struct listener *listener, __u64 seq, __u64 time_ns)
{
	if (seq <= seen.seq)
		return;
	tracks_cut(seen.seq, seq, seen.time_ns, listener);
	listener->lost(seen.seq + 1, seq - seen.seq, time_ns);
	nr_lost += seq - seen.seq;
	seen = (struct mark){ seq, time_ns };
	needs_dump = true;
}

static void deliver(const struct listener *listener, struct nlmsghdr *message)
{
	struct event event = { .was.state = STATE_UNKNOWN };

	netlink_decode(message, event_fields, &event);
	if (event.seq <= seen.seq || event.seq > end.seq)
		return;
	lose(listener, event.seq - 1, event.time_ns);
	/*
	 * Catch up with the last dump first, or a slow listener would only
	 * dump.
	 */
	if (needs_dump && seen.seq >= dumped_seq)
		dump();

	seen = (struct mark){ event.seq, event.time_ns };
	nr_events++;
	tracks_apply(&event, listener);
	has_enough = !listener->event(&event);
}

/* Handles one datagram, and returns false if there was none. */
static bool receive(const struct listener *listener)
{
	static struct nlmsghdr buf[DATAGRAM_SIZE / sizeof(struct nlmsghdr)];
	int left = (int)recv(nl_socket_get_fd(sock), buf, sizeof(buf),
			     MSG_DONTWAIT);

	if (left < 0 && errno == EAGAIN)
		return false;
	/* An overflow shows as a gap, which also says how much was lost. */
	if (left < 0 && errno != ENOBUFS && errno != EINTR)
		cli_err("cannot read the events: %m");

	for (struct nlmsghdr *m = buf; nlmsg_ok(m, left) && !has_enough;
	     m = nlmsg_next(m, &left)) {
		if (netlink_is_event(m))
			deliver(listener, m);
		else if (netlink_is_farewell(m))
			is_unloaded = true;
	}
	return !has_enough;
}

static int start_timer(__u64 us)
{
	const struct itimerspec when = {
		.it_value = { (time_t)(us / 1000000),
			      (long)(us % 1000000 * NSEC_PER_USEC) },
	};
	int fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);

	if (fd < 0 || timerfd_settime(fd, 0, &when, NULL))
		cli_err("cannot set a timer: %m");
	return fd;
}

static void follow(const struct listener *listener)
{
	struct pollfd fds[] = {
		{ .fd = nl_socket_get_fd(sock), .events = POLLIN },
		{ .fd = signals, .events = POLLIN },
		{ .fd = start_timer(listener->duration_us), .events = POLLIN },
	};

	while (!has_enough && !is_unloaded) {
		if (fflush(listener->out) || ferror(listener->out))
			cli_err("cannot write the output: %m");
		if (poll(fds, 3, -1) < 0 && errno != EINTR)
			cli_err("cannot wait for events: %m");
		if (fds[1].revents || fds[2].revents)
			break;
		for (int i = 0; i < BURST && receive(listener); i++)
			;
	}
	close(fds[2].fd);
}

/* Listens until a signal, a limit or the module's end; returns the status. */
int stream_run(const struct listener *listener)
{
	catch_signals();
	complain("listening; stop with Ctrl-C");
	follow(listener);

	if (!has_enough) {
		is_unloaded = is_unloaded || get_mark(&end);
		while (seen.seq < end.seq && receive(listener))
			;
	}
	if (!has_enough && !is_unloaded) {
		lose(listener, end.seq, end.time_ns);
		seen = end;
	}
	tracks_cut(seen.seq, ~0ULL, seen.time_ns, listener);
	nl_socket_free(sock);

	fflush(listener->out);
	fprintf(stderr, "xsched: %llu events received, %llu lost%s\n",
		(unsigned long long)nr_events, (unsigned long long)nr_lost,
		is_unloaded ? "; the module was unloaded" : "");
	return is_unloaded ? EXIT_FAILURE : EXIT_SUCCESS;
}
