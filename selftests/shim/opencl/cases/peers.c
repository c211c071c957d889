// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Other OpenCL processes: holders that die, stop or forget their work, other
 * users, and other PID namespaces.
 */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "case.h"
#include "selftests/shim/opencl/peer.h"

#define ALICE 4001
#define BOB 4002

struct peer {
	pid_t pid;
	int channel;
	struct queue queue;
};

static void await_answer(struct peer *peer)
{
	char byte;

	CHECK_EQ(read(peer->channel, &byte, 1), 1);
}

static void tell(struct peer *peer, enum peer_order order)
{
	char byte = order;

	CHECK_EQ(write(peer->channel, &byte, 1), 1);
}

static void ask(struct peer *peer, enum peer_order order)
{
	tell(peer, order);
	await_answer(peer);
}

static struct peer spawn(const char *prefix, int priority, uid_t uid)
{
	char command[256];
	struct peer peer;
	int ends[2];

	snprintf(command, sizeof(command),
		 "XSCHED_AUTO_XQUEUE_PRIORITY=%d exec %s \"${O:-build}/selftests/shim/opencl/peer\" %d",
		 priority, prefix, uid);
	OK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
	peer.pid = fork();
	CHECK(peer.pid >= 0);
	if (!peer.pid) {
		OK(dup2(ends[1], STDIN_FILENO));
		OK(execl("/bin/sh", "sh", "-c", command, NULL));
	}
	close(ends[1]);
	peer.channel = ends[0];
	await_answer(&peer);
	peer.queue.id = newest_queue();
	CHECK(peer.queue.id > q.id);
	return peer;
}

static void dismiss(struct peer *peer)
{
	OK(kill(peer->pid, SIGKILL));
	CHECK_EQ(waitpid(peer->pid, NULL, 0), peer->pid);
	close(peer->channel);
}

static void wait_behind(struct peer *holder)
{
	await_state(holder->queue, XSCHED_STATE_GRANTED);
	word = 0;
	start(fold_and_finish);
	check_held(q);
	CHECK_EQ(peek(&word), 0);
}

static void check_runs_again(void)
{
	join();
	CHECK_EQ(word, folded(10));
}

CASE(killed_holder_with_living_child, SHIM)
{
	struct peer holder = spawn("", 10, 0);

	ask(&holder, PEER_OCCUPY);
	ask(&holder, PEER_FORK);
	wait_behind(&holder);
	OK(kill(holder.pid, SIGKILL));
	check_runs_again();
	/* Now it is the child that answers. */
	ask(&holder, PEER_PING);
	dismiss(&holder);
}

CASE(exec_frees_the_device, GATE)
{
	struct peer holder = spawn("", 10, 0);

	ask(&holder, PEER_OCCUPY);
	wait_behind(&holder);
	tell(&holder, PEER_EXEC);
	check_runs_again();
	CHECK_EQ(raw_state(&module, holder.queue.id), -ENOENT);
	ask(&holder, PEER_PING);
	dismiss(&holder);
}

CASE(stopped_holder, SHIM)
{
	struct peer holder = spawn("", 10, 0);
	long long stalls = counter("stalls");

	OK(raw_attr_set(KEY, "stall_ms", 1500));
	/* A slow guest leaves gaps in the holder's stream. */
	OK(raw_attr_set(KEY, "grace_us", 100000));
	ask(&holder, PEER_STREAM);
	wait_behind(&holder);
	/* While it makes progress, the watchdog leaves it alone. */
	raw_sleep(2000 * RAW_MS);
	CHECK_EQ(peek(&word), 0);

	OK(kill(holder.pid, SIGSTOP));
	check_runs_again();
	CHECK_EQ(counter("stalls"), stalls + 1);
	CHECK_EQ(raw_state(&module, holder.queue.id), XSCHED_STATE_STALLED);

	OK(kill(holder.pid, SIGCONT));
	wait_behind(&holder);
	dismiss(&holder);
	check_runs_again();
}

/* It makes no OpenCL call after enqueueing, not even a flush. */
CASE(holder_never_waits, SHIM)
{
	struct peer holder = spawn("", 10, 0);

	ask(&holder, PEER_OCCUPY);
	wait_behind(&holder);
	ask(&holder, PEER_VACATE);
	check_runs_again();
	await_state(holder.queue, XSCHED_STATE_IDLE);
	dismiss(&holder);
}

CASE(identity_across_pid_namespaces, GATE)
{
	struct peer holder = spawn("unshare --pid --kill-child", 10, 0);
	struct xsched_info ours, theirs;

	OK(raw_info(&module, q.id, &ours));
	OK(raw_info(&module, holder.queue.id, &theirs));
	CHECK_EQ(theirs.device, ours.device);
	CHECK(theirs.pid > 1 && theirs.pid != ours.pid);
	ask(&holder, PEER_OCCUPY);
	wait_behind(&holder);
	dismiss(&holder);
	check_runs_again();
}

CASE(permission_own_programs_only, GATE)
{
	struct peer urgent = spawn("", XSCHED_PRIORITY_MAX, ALICE);
	struct peer own = spawn("", 0, ALICE);
	struct peer foreign = spawn("", 0, BOB);

	ask(&urgent, PEER_OCCUPY);
	await_state(urgent.queue, XSCHED_STATE_GRANTED);
	tell(&own, PEER_RUN);
	check_held(own.queue);
	ask(&foreign, PEER_RUN);
	check_held(own.queue);
	ask(&urgent, PEER_VACATE);
	await_answer(&own);

	dismiss(&urgent);
	dismiss(&own);
	dismiss(&foreign);
}
