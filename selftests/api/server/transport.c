// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The library's side, driven as the engine drives it: what a process keeps when
 * its server goes, and what it leaves to its children.
 */
#include <pthread.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "lib/transport/announce.h"
#include "lib/transport/transport.h"
#include "selftests/api/server/fixture.h"

static const struct xs_settings settings = { .auto_queue = true,
					     .server = XS_SERVER_ON };
static const struct xsched_hints no_hints;
static const struct xs_transport *transport;

static void *follow_grants(void *unused)
{
	u64 seq = 0;

	while (!transport->wait(&seq))
		;
	return NULL;
}

static bool start_helper(void)
{
	pthread_t thread;

	return !pthread_create(&thread, NULL, follow_grants, NULL);
}

/* Connects, and makes a queue with work. */
static bool begin_without_helper(struct xs_link *link)
{
	transport = xs_global_transport(&settings);
	return transport->open(&settings, "") &&
	       !transport->create(link, KEY, 0, &no_hints) &&
	       transport->doorbell(link, 1, 0) >= 0;
}

static bool begin(struct xs_link *link)
{
	return begin_without_helper(link) && start_helper();
}

static bool may_run(const struct xs_link *link)
{
	return READ_ONCE(link->grant->flags) & XSCHED_GRANT_RUN;
}

static void end_server(FIXTURE_DATA(server) * self)
{
	kill(self->pid, SIGKILL);
	waitpid(self->pid, NULL, 0);
	raw_close(&self->client);
}

static int next_server(FIXTURE_DATA(server) * self)
{
	self->pid = raw_server_start();
	return raw_open(&self->client);
}

TEST_F(server, hints_and_settings_reach_the_successor)
{
	struct xsched_hints share = raw_hint(XSCHED_HINT_SHARE, 30);
	struct xsched_info infos[2];
	struct xs_link link, later;

	ASSERT_TRUE(begin(&link));
	OK(raw_attr_write(KEY, "policy", "fair"));
	OK(raw_set(&self->client, XSCHED_SET_PID, getpid(),
		   XSCHED_HINT_PRIORITY, XSCHED_PRIORITY_NEVER));
	EXPECT_FALSE(may_run(&link));

	end_server(self);
	EVENTUALLY(may_run(&link));
	OK(transport->set(&link, 0, &share));
	OK(transport->create(&later, KEY, 0, &share));
	EXPECT_TRUE(transport->doorbell(&later, 1, 0) & XSCHED_GRANT_RUN);

	OK(next_server(self));
	EVENTUALLY(!may_run(&link));
	ASSERT_EQ(2, raw_queues_of(&self->client, getpid(), infos, 2));
	EXPECT_EQ(XSCHED_STATE_WAITING, infos[0].state);
	EXPECT_EQ(30, infos[0].hints.value[XSCHED_HINT_SHARE]);
	EXPECT_EQ(XSCHED_STATE_GRANTED, infos[1].state);
	EXPECT_EQ(30, infos[1].hints.value[XSCHED_HINT_SHARE]);
	OK(raw_attr_read(KEY, "policy", infos->key, sizeof(infos->key)) < 0);
	EXPECT_STREQ("fair", infos->key);
}

/* One hint is reset while the first server runs, and one while none does. */
TEST_F(server, resets_reach_the_successor)
{
	struct xsched_hints share = raw_hint(XSCHED_HINT_SHARE, 30);
	struct xsched_hints level = raw_hint(XSCHED_HINT_LEVEL, 2);
	struct xsched_hints reset = { .mask = share.mask };
	struct xsched_info info;
	struct xs_link link;

	ASSERT_TRUE(begin(&link));
	OK(raw_set(&self->client, XSCHED_SET_PID, getpid(),
		   XSCHED_HINT_PRIORITY, XSCHED_PRIORITY_NEVER));
	OK(raw_set(&self->client, XSCHED_SET_PID, getpid(), XSCHED_HINT_SHARE,
		   50));
	OK(transport->set(&link, 0, &share));
	OK(transport->set(&link, 0, &level));
	OK(transport->set(&link, XSCHED_SET_RESET, &reset));
	ASSERT_EQ(1, raw_queues_of(&self->client, getpid(), &info, 1));
	EXPECT_EQ(50, info.hints.value[XSCHED_HINT_SHARE]);
	EXPECT_EQ(2, info.hints.value[XSCHED_HINT_LEVEL]);

	end_server(self);
	EVENTUALLY(may_run(&link));
	reset.mask = level.mask;
	OK(transport->set(&link, XSCHED_SET_RESET, &reset));
	OK(next_server(self));
	EVENTUALLY(!may_run(&link));
	ASSERT_EQ(1, raw_queues_of(&self->client, getpid(), &info, 1));
	EXPECT_EQ(50, info.hints.value[XSCHED_HINT_SHARE]);
	EXPECT_EQ(1, info.hints.value[XSCHED_HINT_LEVEL]);
}

TEST_F(server, gang_reaches_the_successor)
{
	struct xsched_gang gang = { .size = sizeof(gang), .name = 7 };
	struct raw_queue peer, urgent;
	struct raw_client rank;
	struct xs_link link;

	ASSERT_TRUE(begin(&link));
	OK(transport->join(gang.name));
	for (int i = 0; i < XSCHED_CHANNELS_MAX; i++)
		OK(transport->collective(&link, XSCHED_COLLECTIVE_OPEN, i));
	OK(transport->collective(&link, XSCHED_COLLECTIVE_CLOSE, 0));
	end_server(self);
	OK(next_server(self));
	EVENTUALLY(raw_queues_of(&self->client, getpid(), NULL, 0) == 1);

	/* Only the channel that was closed is free. */
	OK(transport->collective(&link, XSCHED_COLLECTIVE_OPEN, 1000));
	EXPECT_EQ(-ENOSPC,
		  transport->collective(&link, XSCHED_COLLECTIVE_OPEN, 1001));

	OK(raw_open(&rank));
	OK(raw_ioctl(&rank, XSCHED_IOC_GANG, &gang));
	OK(raw_create(&rank, &peer, "test:1", 0));
	OK(raw_create(&self->client, &urgent, "test:1", 1));
	raw_submit(&peer);
	EVENTUALLY(may_run(&link) && runs(&peer));
	raw_submit(&urgent);
	EVENTUALLY(!may_run(&link));
}

/* Signals keep cutting the wait short, and must not make it last for ever. */
static void interrupt(int signal)
{
}

TEST_F(server, stopped_server_is_given_up_and_found_again)
{
	const struct itimerval often = { { 0, 10000 }, { 0, 10000 } };
	struct raw_queue urgent;
	struct xs_link link;

	ASSERT_TRUE(begin(&link));
	OK(raw_create(&self->client, &urgent, KEY, 1));
	raw_submit(&urgent);
	EXPECT_FALSE(may_run(&link));

	OK(kill(self->pid, SIGSTOP));
	ASSERT_EQ(self->pid, waitpid(self->pid, NULL, WUNTRACED));
	signal(SIGALRM, interrupt);
	OK(setitimer(ITIMER_REAL, &often, NULL));
	errno = EDOM;
	EXPECT_TRUE(transport->doorbell(&link, 2, 1) & XSCHED_GRANT_RUN);
	EXPECT_EQ(EDOM, errno);
	OK(setitimer(ITIMER_REAL, &(struct itimerval){}, NULL));

	OK(kill(self->pid, SIGCONT));
	EVENTUALLY(!may_run(&link));
	EVENTUALLY(raw_queues_of(&self->client, getpid(), NULL, 0) == 2);
}

TEST_F(server, program_starts_before_its_server)
{
	struct xs_link link;

	end_server(self);
	ASSERT_TRUE(begin(&link));
	EXPECT_TRUE(may_run(&link));
	OK(next_server(self));
	EVENTUALLY(raw_queues_of(&self->client, getpid(), NULL, 0) == 1);
}

/* As after closefrom(), when the program's own sockets get those numbers. */
TEST_F(server, reused_descriptors_are_left_alone)
{
	int first, end, ends[2];
	struct xs_link link;
	char byte;

	OK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	first = dup(ends[0]);
	end = first + 1 + XS_NR_FILES;
	close(first);
	ASSERT_TRUE(begin_without_helper(&link));
	for (int fd = first; fd < end; fd++)
		ASSERT_EQ(fd, dup2(ends[0], fd));
	ASSERT_EQ(1, write(ends[1], "x", 1));
	ASSERT_TRUE(start_helper());

	EXPECT_TRUE(transport->doorbell(&link, 2, 1) & XSCHED_GRANT_RUN);
	OK(raw_set(&self->client, XSCHED_SET_PID | XSCHED_SET_DESCENDANTS,
		   getpid(), XSCHED_HINT_SUSPENDED, 1) < 0);
	EVENTUALLY(!may_run(&link));
	EXPECT_EQ(-1, recv(ends[1], &byte, 1, MSG_DONTWAIT));
	EXPECT_EQ(EAGAIN, errno);
	for (int fd = first; fd < end; fd++)
		EXPECT_EQ(1, recv(fd, &byte, 1, MSG_DONTWAIT | MSG_PEEK));
}

TEST_F(server, standard_descriptors_stay_free)
{
	struct xs_link link;

	close(STDIN_FILENO);
	ASSERT_TRUE(begin(&link));
	EXPECT_EQ(STDIN_FILENO, dup(STDOUT_FILENO));
}

TEST_F(server, child_has_its_own_queues)
{
	struct xs_link link;
	pid_t child;
	int status;

	ASSERT_TRUE(begin(&link));
	child = fork();
	if (!child) {
		transport->forget();
		if (begin(&link))
			raise(SIGSTOP);
		_exit(1);
	}
	ASSERT_EQ(child, waitpid(child, &status, WUNTRACED));
	ASSERT_TRUE(WIFSTOPPED(status));
	EXPECT_EQ(1, raw_queues_of(&self->client, child, NULL, 0));
	OK(kill(child, SIGKILL));
	EVENTUALLY(!raw_queues_of(&self->client, child, NULL, 0));
	EXPECT_EQ(1, raw_queues_of(&self->client, getpid(), NULL, 0));
	EXPECT_EQ(0, transport->doorbell(&link, 1, 1));
}

TEST_F(server, exec_ends_the_queues)
{
	struct xs_link link;
	pid_t child = fork();

	if (!child) {
		if (begin(&link) && !raise(SIGSTOP))
			execlp("sleep", "sleep", "600", NULL);
		_exit(1);
	}
	ASSERT_EQ(child, waitpid(child, NULL, WUNTRACED));
	EXPECT_EQ(1, raw_queues_of(&self->client, child, NULL, 0));
	OK(kill(child, SIGCONT));
	EXPECT_TRUE(raw_eventually(!raw_queues_of(&self->client, child, NULL,
						  0)));
	EXPECT_EQ(0, waitpid(child, NULL, WNOHANG));
	kill(child, SIGKILL);
}

TEST_F(server, announces_a_program_with_no_queue)
{
	struct xs_settings urgent = settings;
	struct raw_queue q;

	OK(raw_create(&self->client, &q, KEY, 0));
	ASSERT_TRUE(raw_submit(&q) & XSCHED_GRANT_UNRIVALLED);
	urgent.hints = raw_hint(XSCHED_HINT_PRIORITY, 1);
	xs_announce_with(&urgent);
	EVENTUALLY(!(raw_flags(&q) & XSCHED_GRANT_UNRIVALLED));
}

TEST_F(server, slots_run_out_and_are_reused)
{
	struct xs_link link, extra;

	ASSERT_TRUE(begin(&link));
	end_server(self);
	for (int i = 1; i < XS_SERVER_SLOTS; i++)
		OK(transport->create(&extra, KEY, 0, &no_hints));
	EXPECT_EQ(-ENOSPC, transport->create(&extra, KEY, 0, &no_hints));
	transport->destroy(&link);
	OK(transport->create(&extra, KEY, 0, &no_hints));
	EXPECT_EQ(link.grant, extra.grant);
}

TEST_HARNESS_MAIN
