// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The driver API, on the virtual accelerator and judged by its record. No case
 * depends on speed: a command that must be found running takes an hour, or is
 * a collective that the test completes.
 */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "peer.h"
#include "selftests/module/vaccel/test.h"
#include "tools/testbed/vaccel/uapi.h"
#include "snapshot.h"

#define LEVEL XSCHED_HINT_LEVEL
#define OFFER(level) \
	OK(raw_file_write("/sys/module/vaccel/parameters/level", #level))
#define AWAIT(q, state)                                     \
	ASSERT_TRUE(raw_await_state(&self->client, (q)->id, \
				    XSCHED_STATE_##state))
#define STREAM(device) open_stream(_metadata, device)
#define PUT(s, ...) put(_metadata, s, (struct vaccel_submit){ __VA_ARGS__ })
#define FINISH(s) finish(_metadata, s)

/* A stream in a file of its own. */
struct stream {
	int fd;
	struct vaccel_point end;
};

static struct stream open_stream(struct __test_metadata *_metadata, int device)
{
	struct stream s = { .fd = open("/dev/vaccel", O_RDWR | O_CLOEXEC) };
	struct vaccel_create create = { .device = device };
	__u64 group = 1;

	OK(ioctl(s.fd, VACCEL_IOC_CREATE, &create));
	OK(ioctl(s.fd, VACCEL_IOC_JOIN, &group));
	s.end.stream = create.stream;
	s.end.count = create.count;
	return s;
}

static void put(struct __test_metadata *_metadata, struct stream *s,
		struct vaccel_submit command)
{
	command.stream = s->end.stream;
	OK(ioctl(s->fd, VACCEL_IOC_SUBMIT, &command));
	s->end.count++;
}

static void finish(struct __test_metadata *_metadata, const struct stream *s)
{
	struct vaccel_wait wait = { s->end, raw_now() + RAW_PATIENCE_NS };

	OK(ioctl(s->fd, VACCEL_IOC_WAIT, &wait));
}

static __u64 mark_of(const struct stream *s)
{
	struct vaccel_info info = {};

	ioctl(s->fd, VACCEL_IOC_INFO, &info);
	return info.records;
}

/* Device 0 must have ended just these commands since @mark, in this order. */
static struct vaccel_record expect_tags(struct __test_metadata *_metadata,
					const struct stream *s, __u64 mark,
					const char *tags)
{
	struct vaccel_record records[16] = {}, longest = {};
	struct vaccel_read read = { mark, (uintptr_t)records, 15 };
	char got[16] = "";

	OK(ioctl(s->fd, VACCEL_IOC_READ, &read));
	for (size_t i = 0, n = 0; i < read.count; i++) {
		if (records[i].device)
			continue;
		EXPECT_EQ(0, records[i].error);
		got[n++] = records[i].tag;
		if (records[i].busy_ns > longest.busy_ns)
			longest = records[i];
	}
	EXPECT_STREQ(tags, got);
	return longest;
}

static struct xsched_bind binding(const struct raw_queue *q,
				  const struct stream *s)
{
	return (struct xsched_bind){ .size = sizeof(struct xsched_bind),
				     .id = q->id,
				     .fd = s->fd,
				     .cookie = s->end.stream };
}

/* Returns the level that the driver offers. */
static int bind_at(const struct raw_queue *q, const struct stream *s, int level)
{
	struct xsched_bind arg = binding(q, s);
	int err = raw_set(q->client, 0, q->id, LEVEL, level);

	return err						   ?:
		       raw_ioctl(q->client, XSCHED_IOC_BIND, &arg) ?:
		       (int)arg.level;
}

/* A stream on device 0 whose queue has a grant, and claims to be running. */
static struct stream launched(struct __test_metadata *_metadata,
			      struct raw_queue *q, int level)
{
	struct stream s = STREAM(0);

	OFFER(3);
	ASSERT_EQ(3, bind_at(q, &s, level));
	SUBMIT(q);
	ASSERT_TRUE(raw_launch(q));
	return s;
}

TEST_F(xsched, refused_bindings)
{
	struct stream s = STREAM(0), second = STREAM(0);
	struct xsched_bind arg = binding(&self->low, &s);

	OFFER(3);
	arg.fd = -1;
	REFUSED(EBADF, XSCHED_IOC_BIND, &arg);
	arg.fd = self->client.fd;
	REFUSED(ENODEV, XSCHED_IOC_BIND, &arg);
	arg.fd = open("/dev/null", O_RDONLY);
	REFUSED(ENODEV, XSCHED_IOC_BIND, &arg);
	arg.fd = s.fd;
	arg.cookie = s.end.stream + 1;
	REFUSED(ENXIO, XSCHED_IOC_BIND, &arg);
	arg.cookie = s.end.stream + (1ULL << 32);
	REFUSED(ENXIO, XSCHED_IOC_BIND, &arg);

	ASSERT_EQ(3, bind_at(&self->low, &s, 3));
	arg = binding(&self->low, &second);
	REFUSED(EBUSY, XSCHED_IOC_BIND, &arg);
	arg = binding(&self->high, &s);
	REFUSED(ENXIO, XSCHED_IOC_BIND, &arg);
	OK(raw_destroy(&self->low));
	EXPECT_EQ(3, bind_at(&self->high, &s, 3));
}

TEST_F(xsched, the_best_level_up_to_the_hint)
{
	struct xsched_gang gang = { .size = sizeof(gang) };
	struct stream two = STREAM(0), three = STREAM(0);

	OFFER(1);
	EXPECT_EQ(-ENODEV, bind_at(&self->low, &two, 3));
	EXPECT_EQ(1, self->low.grant->level);
	OFFER(2);
	EXPECT_EQ(2, bind_at(&self->low, &two, 3));
	EXPECT_EQ(2, self->low.grant->level);
	OFFER(3);
	EXPECT_EQ(3, bind_at(&self->high, &three, 1));
	for (__u32 level = 1; level <= 3; level++) {
		OK(SET(&self->high, LEVEL, level));
		EXPECT_EQ(level, self->high.grant->level);
	}
	OK(raw_ioctl(&self->client, XSCHED_IOC_GANG, &gang));
	EXPECT_EQ(1, self->high.grant->level);
}

/* The driver's thread works in order, and an unbinding waits for it. */
static void await_driver(struct __test_metadata *_metadata,
			 struct raw_client *c)
{
	struct raw_queue q;
	struct stream s;

	OK(raw_create(c, &q, OTHER_KEY, 0));
	s = STREAM(2);
	ASSERT_EQ(3, bind_at(&q, &s, 2));
	SUBMIT(&q);
	ASSERT_TRUE(raw_launch(&q));
	OK(raw_set(c, 0, q.id, XSCHED_HINT_SUSPENDED, 1));
	OK(raw_destroy(&q));
}

#define MEETING .op = VACCEL_OP_COLLECTIVE, .group = 1, .ranks = 2, .ns = US

TEST_F(xsched, level_2_lets_no_further_command_start)
{
	struct stream low = launched(_metadata, &self->low, 2);
	struct stream high = STREAM(0), peer = STREAM(1);
	__u64 mark = mark_of(&low);

	PUT(&low, MEETING, .tag = 'a');
	PUT(&low, .ns = US, .tag = 'b');
	PUT(&low, .ns = US, .tag = 'c');
	SUBMIT(&self->high);
	PUT(&high, .ns = US, .tag = 'H');
	await_driver(_metadata, &self->client);
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));

	PUT(&peer, MEETING);
	FINISH(&high);
	AWAIT(&self->low, WAITING);
	expect_tags(_metadata, &low, mark, "aH");
	COMPLETE(&self->high);
	FINISH(&low);
	expect_tags(_metadata, &low, mark, "aHbc");
}

TEST_F(xsched, level_3_interrupts_and_continues)
{
	struct stream low = launched(_metadata, &self->low, 3);
	struct stream high = STREAM(0);
	struct vaccel_record first = {};

	/* On a slow machine the command may be over before it is preempted. */
	for (__u64 ns = 200 * MS; first.interruptions < 2; ns *= 2) {
		__u64 mark = mark_of(&low), began = raw_now();
		bool in_time;

		ASSERT_LT(ns, RAW_PATIENCE_NS / 2);
		PUT(&low, .ns = ns, .tag = 'a');
		PUT(&low, .ns = US, .tag = 'b');
		for (int i = 0; i < 2; i++) {
			SUBMIT(&self->high);
			AWAIT(&self->low, WAITING);
			PUT(&high, .ns = US, .tag = 'H');
			FINISH(&high);
			COMPLETE(&self->high);
			await_driver(_metadata, &self->client);
		}
		in_time = raw_now() - began < ns;
		FINISH(&low);
		if (!in_time)
			continue;
		first = expect_tags(_metadata, &low, mark, "HHab");
		ASSERT_EQ(2, first.interruptions);
		/* Each interruption takes 10 us of the device. */
		EXPECT_EQ(ns + 20 * US, first.busy_ns);
	}
}

TEST_F(xsched, the_driver_leaves_while_a_queue_is_parked)
{
	struct stream low = launched(_metadata, &self->low, 3);
	struct stream idle = STREAM(1), high = STREAM(0);
	__u64 mark = mark_of(&low);

	ASSERT_EQ(3, bind_at(&self->high, &idle, 3));
	SUBMIT(&self->high);
	AWAIT(&self->low, WAITING);
	PUT(&low, .ns = US, .tag = 'a');
	PUT(&high, .ns = US, .tag = 'H');
	FINISH(&high);

	OFFER(1);
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));
	EXPECT_EQ(1, self->low.grant->level);
	EXPECT_EQ(1, self->high.grant->level);
	FINISH(&low);
	expect_tags(_metadata, &low, mark, "Ha");
	OFFER(3);
	EXPECT_EQ(3, bind_at(&self->low, &low, 3));
	AWAIT(&self->low, WAITING);
}

TEST_F(xsched, the_driver_is_unloaded_while_a_queue_is_parked)
{
	struct stream low = launched(_metadata, &self->low, 3);

	PUT(&low, .ns = HOUR);
	SUBMIT(&self->high);
	AWAIT(&self->low, WAITING);
	close(low.fd);
	OK(vaccel_load(""));
	EXPECT_EQ(1, self->low.grant->level);
	COMPLETE(&self->high);
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, a_process_is_killed_while_parked)
{
	struct stream high = STREAM(0), low;
	struct raw_client c;
	struct raw_queue q;
	struct peer peer;
	int fds[2];

	OK(pipe(fds));
	peer.pid = fork_as(_metadata, USER(0));
	if (!peer.pid) {
		OK(raw_open(&c));
		OK(raw_create(&c, &q, KEY, 0));
		low = launched(_metadata, &q, 3);
		PUT(&low, .ns = HOUR);
		PUT(&low, .ns = HOUR);
		ASSERT_LT(0, write(fds[1], &q.id, sizeof(q.id)));
		for (;;)
			pause();
	}
	close(fds[1]);
	ASSERT_LT(0, read(fds[0], &peer.id, sizeof(peer.id)));
	SUBMIT(&self->high);
	AWAIT(&peer, WAITING);
	stop(_metadata, &peer);
	EXPECT_EQ(-ENOENT, STATE(&peer));
	PUT(&high, .ns = US);
	FINISH(&high);
}

VACCEL_TEST_MAIN("")
