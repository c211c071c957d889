// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The server's side: what each request does, and which are refused.
 */
#include <sys/resource.h>
#include <sys/socket.h>

#include "fixture.h"

static int create_with(struct raw_client *c, struct raw_queue *q,
		       enum xsched_hint hint, int value)
{
	struct xsched_hints hints = raw_hint(hint, value);

	return raw_create_hinted(c, q, KEY, &hints);
}

static bool is_restrained(const struct raw_queue *q)
{
	return __atomic_load_n(&q->grant->depth, __ATOMIC_SEQ_CST);
}

static long long device_ns(const struct raw_queue *q)
{
	struct xsched_info info;

	return raw_info(q->client, q->id, &info) ?: (long long)info.device_ns;
}

TEST_F(server, priority_preempts_and_drains)
{
	struct raw_queue low, high;

	OK(raw_create(&self->client, &low, KEY, 0));
	OK(raw_create(&self->client, &high, KEY, 1));
	ASSERT_TRUE(raw_submit(&low) & XSCHED_GRANT_RUN);
	ASSERT_TRUE(raw_launch(&low));
	ASSERT_TRUE(raw_submit(&high) & XSCHED_GRANT_RUN);
	EXPECT_EQ(XSCHED_STATE_DRAINING, raw_state(&self->client, low.id));
	raw_land(&low);
	EXPECT_EQ(0, raw_ring(&low));
	EXPECT_EQ(0, raw_complete(&high));
	EXPECT_TRUE(runs(&low));
}

TEST_F(server, earlier_deadline_goes_first)
{
	struct raw_queue late, early;

	OK(raw_attr_write(KEY, "policy", "kedf"));
	OK(create_with(&self->client, &late, XSCHED_HINT_DEADLINE, 2000000000));
	OK(create_with(&self->client, &early, XSCHED_HINT_DEADLINE, 600000000));
	ASSERT_TRUE(raw_submit(&late) & XSCHED_GRANT_RUN);
	ASSERT_TRUE(raw_submit(&early) & XSCHED_GRANT_RUN);
	EXPECT_FALSE(runs(&late));
}

/* With no request to answer, only the server's own timer can end a turn. */
TEST_F(server, shares_take_turns)
{
	struct raw_queue big, small;

	OK(raw_attr_write(KEY, "policy", "up"));
	OK(create_with(&self->client, &big, XSCHED_HINT_SHARE, 90));
	OK(create_with(&self->client, &small, XSCHED_HINT_SHARE, 10));
	raw_submit(&big);
	raw_submit(&small);
	EVENTUALLY(runs(&small));
	EVENTUALLY(runs(&big));
	EVENTUALLY(device_ns(&big) > 4 * device_ns(&small));
}

TEST_F(server, cap_outlives_its_queue)
{
	struct raw_queue q;

	OK(create_with(&self->client, &q, XSCHED_HINT_CAP, 1));
	raw_submit(&q);
	EVENTUALLY(raw_launch(&q));
	/* At 1%, this overrun takes 30 s to repay. */
	EVENTUALLY(device_ns(&q) > 300 * (long long)RAW_MS);
	EXPECT_FALSE(runs(&q));
	OK(raw_destroy(&q));
	OK(create_with(&self->client, &q, XSCHED_HINT_CAP, 1));
	EXPECT_EQ(0, raw_submit(&q));
}

TEST_F(server, gang_goes_together)
{
	struct xsched_gang gang = { .size = sizeof(gang), .name = 7 };
	struct raw_queue here, there, urgent;
	struct raw_client first, second;

	OK(raw_open(&first));
	OK(raw_open(&second));
	OK(raw_ioctl(&first, XSCHED_IOC_GANG, &gang));
	OK(raw_create(&first, &here, KEY, 0));
	OK(raw_create(&second, &there, "test:1", 0));
	OK(raw_ioctl(&second, XSCHED_IOC_GANG, &gang));
	OK(raw_create(&self->client, &urgent, KEY, 1));
	raw_submit(&here);
	raw_submit(&there);
	EVENTUALLY(runs(&here) && runs(&there));
	raw_submit(&urgent);
	EVENTUALLY(runs(&urgent) && !runs(&here) && !runs(&there));
	raw_complete(&urgent);
	EVENTUALLY(runs(&here) && runs(&there));
	raw_close(&first);
	raw_close(&second);
	EVENTUALLY(raw_queues_of(&self->client, 0, NULL, 0) == 1);
}

/* A child that makes one call, and has stopped when this returns. */
static pid_t fork_client(int (*call)(struct raw_client *c))
{
	struct raw_client client;
	pid_t pid = fork();

	if (pid)
		return waitpid(pid, NULL, WUNTRACED);
	if (!raw_open(&client) && call(&client) >= 0)
		raise(SIGSTOP);
	_exit(1);
}

static int announce_urgency(struct raw_client *c)
{
	return raw_announce(c, 5);
}

TEST_F(server, announcement_ends_with_its_process)
{
	struct raw_queue q;
	pid_t child;

	OK(raw_create(&self->client, &q, KEY, 0));
	raw_submit(&q);
	EXPECT_FALSE(is_restrained(&q));
	child = fork_client(announce_urgency);
	EXPECT_TRUE(is_restrained(&q));
	OK(kill(child, SIGKILL));
	EVENTUALLY(!is_restrained(&q));
}

static int make_equal_queue(struct raw_client *c)
{
	struct raw_queue q;

	return raw_create(c, &q, KEY, 0);
}

TEST_F(server, announcement_ends_with_a_descendants_queue)
{
	struct raw_queue q;
	pid_t child;

	OK(raw_create(&self->client, &q, KEY, 0));
	raw_submit(&q);
	OK(raw_announce(&self->client, 5));
	EXPECT_TRUE(is_restrained(&q));
	child = fork_client(make_equal_queue);
	EXPECT_FALSE(is_restrained(&q));
	kill(child, SIGKILL);
}

static int hold_device(struct raw_client *c)
{
	struct raw_queue q;

	return raw_create(c, &q, KEY, 1) ?: raw_submit(&q) + raw_launch(&q);
}

/* The first request after the holder's end finds the device free. */
TEST_F(server, killed_holder_frees_the_device)
{
	pid_t child = fork_client(hold_device);
	struct raw_queue q;

	OK(raw_create(&self->client, &q, KEY, 0));
	EXPECT_EQ(0, raw_submit(&q));
	OK(kill(child, SIGKILL));
	ASSERT_EQ(child, waitpid(child, NULL, 0));
	raw_ring(&q);
	EXPECT_TRUE(raw_ring(&q) & XSCHED_GRANT_RUN);
}

TEST_F(server, hints_reach_descendants)
{
	const __u32 flags = XSCHED_SET_PID | XSCHED_SET_DESCENDANTS;
	pid_t early = fork_client(make_equal_queue), late;
	struct xsched_info info;

	EXPECT_EQ(1, raw_set(&self->client, flags, getpid(),
			     XSCHED_HINT_PRIORITY, -3));
	EXPECT_EQ(1, raw_set(&self->client, flags, getpid(),
			     XSCHED_HINT_PRIORITY, -7));
	late = fork_client(make_equal_queue);
	ASSERT_EQ(1, raw_queues_of(&self->client, early, &info, 1));
	EXPECT_EQ(-7, info.effective_priority);
	ASSERT_EQ(1, raw_queues_of(&self->client, late, &info, 1));
	EXPECT_EQ(-7, info.effective_priority);
	kill(early, SIGKILL);
	kill(late, SIGKILL);
}

/* The harness runs each test in a child, so this has a parent to name. */
TEST_F(server, latest_call_for_any_ancestor_wins)
{
	const __u32 flags = XSCHED_SET_PID | XSCHED_SET_DESCENDANTS;
	const pid_t named[] = { getppid(), getpid(), getppid() };

	for (int i = 0; i < (int)ARRAY_SIZE(named); i++) {
		struct xsched_info info;
		pid_t child;

		ASSERT_LE(0, raw_set(&self->client, flags, named[i],
				     XSCHED_HINT_PRIORITY, i + 1));
		ASSERT_LE(0, raw_set(&self->client, flags, getpid(),
				     XSCHED_HINT_SHARE, 50));
		child = fork_client(make_equal_queue);
		ASSERT_EQ(1, raw_queues_of(&self->client, child, &info, 1));
		EXPECT_EQ(i + 1, info.effective_priority);
		kill(child, SIGKILL);
	}
}

TEST_F(server, hints_reach_an_announcement)
{
	const __u32 flags = XSCHED_SET_PID | XSCHED_SET_DESCENDANTS;
	struct raw_queue q;
	pid_t child;

	OK(raw_create(&self->client, &q, KEY, 10));
	raw_submit(&q);
	child = fork_client(announce_urgency);
	EXPECT_FALSE(is_restrained(&q));
	OK(raw_set(&self->client, flags, child, XSCHED_HINT_PRIORITY, 20));
	EXPECT_TRUE(raw_eventually(is_restrained(&q)));
	kill(child, SIGKILL);
}

TEST_F(server, focus_and_cpu_priority)
{
	pid_t child = fork_client(hold_device);
	struct xsched_focus focus = { .size = sizeof(focus), .pid = getpid() };
	struct raw_queue q;
	struct xsched_info its;

	OK(raw_create(&self->client, &q, KEY, 0));
	raw_submit(&q);
	OK(raw_attr_write(KEY, "policy", "awf"));
	OK(raw_ioctl(&self->client, XSCHED_IOC_FOCUS, &focus));
	ASSERT_EQ(1, raw_queues_of(&self->client, child, &its, 1));
	EXPECT_EQ(XSCHED_STATE_DRAINING, its.state);

	OK(raw_attr_write(KEY, "policy", "chpf"));
	EXPECT_EQ(XSCHED_STATE_GRANTED, raw_state(&self->client, its.id));
	OK(setpriority(PRIO_PROCESS, child, getpriority(PRIO_PROCESS, 0) + 1));
	EXPECT_TRUE(raw_await_state(&self->client, its.id,
				    XSCHED_STATE_DRAINING));
	kill(child, SIGKILL);
}

TEST_F(server, refuses_bad_requests)
{
	struct xsched_create create = { .size = sizeof(create), .key = KEY };
	struct xs_hello hello = { .size = sizeof(hello), .flags = 1U << 31 };
	struct raw_client *c = &self->client, other;
	struct raw_queue q, foreign;
	struct xs_socket sock;
	struct xs_place place;

	EXPECT_EQ(-EINVAL, raw_create(c, &q, "a b", 0));
	EXPECT_EQ(-ERANGE, raw_create(c, &q, KEY, 256));
	EXPECT_EQ(-ERANGE, raw_announce(c, 256));
	EXPECT_EQ(-ENOENT, raw_set(c, 0, 99, XSCHED_HINT_PRIORITY, 0));
	EXPECT_EQ(-ESRCH, raw_set(c, XSCHED_SET_PID, self->pid,
				  XSCHED_HINT_PRIORITY, 0));
	EXPECT_EQ(-ERANGE, raw_attr_set(KEY, "floor_percent", 51));
	EXPECT_EQ(-EINVAL, raw_attr_write(KEY, "policy", "fifo"));
	EXPECT_EQ(-EINVAL, raw_ioctl(c, XS_OP_HELLO, &hello));
	hello.flags = 0;
	EXPECT_EQ(-ENOTTY, raw_ioctl(c, XSCHED_IOC_BIND, &hello));
	EXPECT_EQ(-EPROTO, raw_ioctl(c, XSCHED_IOC_SET, &hello));
	EXPECT_EQ(-EBUSY, raw_ioctl(c, XS_OP_ATTACH, &hello));

	OK(raw_create(c, &q, KEY, 0));
	q.completed = 1;
	EXPECT_EQ(-EINVAL, raw_ring(&q));
	OK(raw_open(&other));
	foreign = (struct raw_queue){ .client = &other, .id = q.id };
	EXPECT_EQ(-ENOENT, raw_submit(&foreign));
	EXPECT_EQ(-ENOENT, raw_destroy(&foreign));

	/* A slot needs an attached client, and must exist and be free. */
	OK(xs_place_find(&place));
	EXPECT_EQ(-EINVAL, xs_server_ask(&place, XSCHED_IOC_CREATE, &create));
	OK(xs_socket_adopt(&sock, c->fd));
	create.slot = XS_SERVER_SLOTS;
	EXPECT_EQ(-EINVAL,
		  xs_server_call(&sock, XSCHED_IOC_CREATE, 0, &create));
	create.slot = q.slot;
	EXPECT_EQ(-EBUSY, xs_server_call(&sock, XSCHED_IOC_CREATE, 0, &create));
}

TEST_F(server, refuses_another_version)
{
	struct {
		struct xs_head head;
		struct xs_hello hello;
	} packet = { .head = { XS_SERVER_VERSION + 1, XS_OP_HELLO, 0, 0 } };
	int fd = self->client.fd;

	ASSERT_LT(0, send(fd, &packet, sizeof(packet), 0));
	EVENTUALLY(recv(fd, &packet, sizeof(packet), 0) > 0);
	EXPECT_EQ(XS_SERVER_VERSION, packet.head.version);
	EXPECT_EQ(-EPROTO, packet.head.result);
}

TEST_F(server, drops_a_client_that_never_reads)
{
	struct xs_hello hello = { .size = sizeof(hello) };
	struct xs_socket sock;
	struct xs_place place;
	int err;

	OK(xs_place_find(&place));
	OK(xs_server_connect(&sock, &place));
	do {
		err = xs_server_send(&sock, XS_OP_HELLO, 0, &hello);
	} while (!err);
	EXPECT_EQ(-ECONNRESET, err);
	OK(raw_ioctl(&self->client, XS_OP_HELLO, &hello));
}

TEST_HARNESS_MAIN
