// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * XSCHED_SET_DESCENDANTS: whom it reaches, and who may use it.
 */
#include <sys/socket.h>

#include "peer.h"

#define FLAGS (XSCHED_SET_PID | XSCHED_SET_DESCENDANTS)
#define SET_ALL(c, pid, value) raw_set(c, FLAGS, pid, PRIORITY, value)
#define EFFECTIVE(peer) INFO(peer).effective_priority
#define ASKED(peer) INFO(peer).hints.value[PRIORITY]

/* What its workers ask for themselves. */
#define OWN (-1)

/* A process that forks a worker for each request, and has no client itself. */
struct server {
	pid_t pid;
	int socket;
};

struct request {
	struct identity who;
	/* How many processes to put between the server and the worker. */
	int between;
};

static void work(struct __test_metadata *_metadata, int socket,
		 struct request request)
{
	struct raw_client c;
	struct raw_queue q;
	struct peer peer;

	while (request.between-- && !fork_as(_metadata, USER(0)))
		;
	if (request.between == -1) {
		ASSERT_EQ(0, raw_open(&c));
		ASSERT_EQ(0, raw_create(&c, &q, KEY, OWN));
		peer = (struct peer){ getpid(), q.id };
		ASSERT_LT(0, write(socket, &peer, sizeof(peer)));
	}
	for (;;)
		pause();
}

/*
 * Its effective user is @uid, with no capabilities. It stays able to start
 * workers of any user, as if through sudo.
 */
static struct server serve(struct __test_metadata *_metadata, uid_t uid)
{
	struct request request;
	struct server server;
	int fds[2];
	char byte;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_SEQPACKET, 0, fds));
	server.socket = fds[0];
	server.pid = fork_as(_metadata, USER(0));
	if (server.pid) {
		close(fds[1]);
		ASSERT_EQ(1, read(server.socket, &byte, 1));
		return server;
	}

	close(fds[0]);
	ASSERT_EQ(0, seteuid(uid));
	ASSERT_EQ(1, write(fds[1], "", 1));
	while (read(fds[1], &request, sizeof(request)) > 0) {
		ASSERT_EQ(0, seteuid(0));
		if (!fork_as(_metadata, request.who))
			work(_metadata, fds[1], request);
		ASSERT_EQ(0, seteuid(uid));
		ASSERT_EQ(1, write(fds[1], "", 1));
	}
	/* Only root's death can signal workers of any user. */
	_exit(seteuid(0));
}

/* The worker's answer and the server's come in either order. */
static struct peer worker(struct __test_metadata *_metadata,
			  const struct server *server, struct request request)
{
	struct peer peer = {}, answer;

	ASSERT_LT(0, write(server->socket, &request, sizeof(request)));
	for (int i = 0; i < 2; i++) {
		if (read(server->socket, &answer, sizeof(answer)) > 1)
			peer = answer;
	}
	ASSERT_NE(0, peer.id);
	return peer;
}

#define WORKER(server, ...) \
	worker(_metadata, server, (struct request){ .who = __VA_ARGS__ })

/* What the ioctl returns to another user. */
static int set_as(struct __test_metadata *_metadata, struct identity who,
		  pid_t target, int priority)
{
	pid_t pid = fork_as(_metadata, who);
	struct raw_client c;
	int status;

	if (!pid)
		_exit(raw_open(&c) ?: SET_ALL(&c, target, priority));
	ASSERT_EQ(pid, waitpid(pid, &status, 0));
	return (signed char)WEXITSTATUS(status);
}

#define SET_AS(...) set_as(_metadata, __VA_ARGS__)

TEST_F(xsched, reaches_present_and_future_ones)
{
	struct server server = serve(_metadata, ALICE);
	struct peer child = WORKER(&server, USER(ALICE)), later;
	struct peer grandchild = WORKER(&server, USER(BOB), .between = 1);
	struct peer bystander = SPAWN(USER(ALICE), OWN);

	EXPECT_EQ(2, SET_ALL(&self->client, server.pid, 7));
	later = WORKER(&server, USER(ALICE), .between = 2);
	EXPECT_EQ(7, EFFECTIVE(&child));
	EXPECT_EQ(7, EFFECTIVE(&grandchild));
	EXPECT_EQ(7, EFFECTIVE(&later));
	EXPECT_EQ(OWN, EFFECTIVE(&bystander));
	EXPECT_EQ(0, EFFECTIVE(&self->low));
}

TEST_F(xsched, the_latest_call_wins_hint_by_hint)
{
	struct server server = serve(_metadata, ALICE);
	struct peer peer;

	EXPECT_EQ(0, raw_set(&self->client, FLAGS, server.pid,
			     XSCHED_HINT_SHARE, 30));
	EXPECT_EQ(0, SET_ALL(&self->client, server.pid, 7));
	EXPECT_EQ(1, SET_ALL(&self->client, getpid(), 8));
	peer = WORKER(&server, USER(ALICE));
	EXPECT_EQ(8, EFFECTIVE(&peer));
	EXPECT_EQ(30, INFO(&peer).hints.value[XSCHED_HINT_SHARE]);

	EXPECT_EQ(1, SET_AS(USER(ALICE), server.pid, 9));
	peer = WORKER(&server, USER(ALICE));
	EXPECT_EQ(9, ASKED(&peer));
	EXPECT_EQ(0, EFFECTIVE(&peer));

	/* Root's setting still holds for those that Alice cannot change. */
	peer = WORKER(&server, USER(BOB));
	EXPECT_EQ(8, EFFECTIVE(&peer));
}

TEST_F(xsched, leaves_out_those_that_the_caller_may_not_change)
{
	const struct identity others[] = {
		USER(BOB),
		NICE_USER(ALICE),
		USER(ALICE, .namespaces = CLONE_NEWPID),
	};
	struct server server = serve(_metadata, ALICE);

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		struct peer present = WORKER(&server, others[i]), later;

		EXPECT_EQ(0, SET_AS(USER(ALICE), server.pid, -9));
		later = WORKER(&server, others[i]);
		EXPECT_EQ(OWN, ASKED(&present));
		EXPECT_EQ(OWN, ASKED(&later));
	}
}

TEST_F(xsched, who_may_name_a_process_with_no_client)
{
	struct server server = serve(_metadata, ALICE);
	const struct identity owners[] = {
		NICE_USER(ALICE),
		USER(ALICE, .namespaces = CLONE_NEWPID),
	};
	struct peer peer;

	EXPECT_EQ(-EPERM, SET_AS(USER(BOB), server.pid, 5));
	peer = WORKER(&server, USER(BOB));
	EXPECT_EQ(OWN, ASKED(&peer));
	EXPECT_EQ(1, SET_AS(NICE_USER(BOB), server.pid, 5));

	for (size_t i = 0; i < ARRAY_SIZE(owners); i++) {
		int fds[2];
		char byte;

		ASSERT_EQ(0, pipe(fds));
		peer.pid = fork_as(_metadata, owners[i]);
		close(fds[1]);
		if (!peer.pid)
			_exit(pause());
		ASSERT_EQ(0, read(fds[0], &byte, 1));
		EXPECT_EQ(-EPERM, SET_AS(USER(ALICE), peer.pid, 5));
	}
}

TEST_F(xsched, refusals)
{
	struct peer gone = SPAWN(USER(0), 0);

	stop(_metadata, &gone);
	EXPECT_EQ(-ESRCH, SET_ALL(&self->client, gone.pid, 1));
	EXPECT_EQ(-ESRCH, SET_ALL(&self->client, 0, 1));
	EXPECT_EQ(-EINVAL, raw_set(&self->client, XSCHED_SET_DESCENDANTS,
				   self->low.id, PRIORITY, 1));
}

TEST_F(xsched, ends_after_so_many_generations)
{
	struct server server = serve(_metadata, ALICE);
	struct peer last, beyond;

	EXPECT_EQ(0, SET_ALL(&self->client, server.pid, 7));
	last = WORKER(&server, USER(0), .between = XSCHED_GENERATIONS_MAX - 1);
	beyond = WORKER(&server, USER(0), .between = XSCHED_GENERATIONS_MAX);
	EXPECT_EQ(7, ASKED(&last));
	EXPECT_EQ(1, SET_ALL(&self->client, server.pid, 8));
	EXPECT_EQ(OWN, ASKED(&beyond));
}

TEST_F(xsched, counts_for_announcements)
{
	const __u32 *depth = &self->low.grant->depth;
	struct raw_client c;
	pid_t child;

	ASSERT_EQ(0, raw_destroy(&self->high));
	SUBMIT(&self->low);
	child = fork_as(_metadata, USER(ALICE));
	if (!child)
		_exit(raw_open(&c) || raw_announce(&c, OWN) || raise(SIGSTOP));
	ASSERT_EQ(child, waitpid(child, NULL, WUNTRACED));
	ASSERT_TRUE(raw_eventually(!__atomic_load_n(depth, __ATOMIC_RELAXED)));
	EXPECT_EQ(0, SET_ALL(&self->client, child, 1));
	EXPECT_TRUE(raw_eventually(__atomic_load_n(depth, __ATOMIC_RELAXED)));
}

TEST_F(xsched, counts_as_an_open_file_until_the_process_exits)
{
	const struct identity carol = USER(BOB + 1);
	struct server first = serve(_metadata, carol.uid);
	struct server second = serve(_metadata, carol.uid);

	ASSERT_EQ(0, raw_param_set("user_max_clients", 2));
	EXPECT_EQ(0, SET_AS(carol, first.pid, 1));
	EXPECT_EQ(0, SET_AS(carol, first.pid, 2));
	EXPECT_EQ(-EDQUOT, SET_AS(carol, second.pid, 1));
	ASSERT_EQ(0, kill(first.pid, SIGKILL));
	EXPECT_TRUE(raw_eventually(!SET_AS(carol, second.pid, 1)));
}

TEST_HARNESS_MAIN
