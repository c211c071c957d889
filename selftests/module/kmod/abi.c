// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The rules that all ioctls share: a malformed call gets its documented errno
 * and changes nothing.
 */
#include "peer.h"
#include "selftests/lib/ioctls.h"
#include "snapshot.h"

#define GROUP_FLAGS                                                      \
	(XSCHED_GROUP_WEIGHT | XSCHED_GROUP_CAP | XSCHED_GROUP_CEILING | \
	 XSCHED_GROUP_RESET | XSCHED_GROUP_PRIORITY | XSCHED_GROUP_FLAT)

/* Which queues an ioctl can name. */
enum reach {
	NO_QUEUE,
	ANY_QUEUE,
	OWN_QUEUE,
};

#define CALL(NAME, name) XSCHED_IOC_##NAME, sizeof(struct xsched_##name)

/* The sizes are spelled out, since they must not depend on the word size. */
static const struct call {
	unsigned long cmd;
	size_t compiled_size;
	__u32 size;
	__u32 known_flags;
	size_t reserved;
	bool has_output;
	enum reach reach;
	/* By how much the structure has grown since its first release. */
	__u32 growth;
} calls[] = {
	{ CALL(QUERY, query), 48, 0, 0, true, NO_QUEUE, 0 },
	{ CALL(CREATE, create), 344,
	  XSCHED_CREATE_TOGETHER | XSCHED_CREATE_TIMESLICED, 0, true, NO_QUEUE,
	  0 },
	{ CALL(DOORBELL, doorbell), 32, 0, 12, false, OWN_QUEUE, 0 },
	{ CALL(WAIT, wait), 24, 0, 0, true, NO_QUEUE, 0 },
	{ CALL(SET, set), 280,
	  XSCHED_SET_PID | XSCHED_SET_DESCENDANTS | XSCHED_SET_RESET, 12, false,
	  ANY_QUEUE, 0 },
	{ CALL(INFO, info), 400, XSCHED_INFO_NEXT, 0, true, ANY_QUEUE, 0 },
	{ CALL(FOCUS, focus), 16, 0, 12, false, NO_QUEUE, 0 },
	{ CALL(GROUP, group), 40, GROUP_FLAGS, 28, true, NO_QUEUE, 8 },
	{ CALL(BIND, bind), 32, 0, 28, true, OWN_QUEUE, 0 },
	{ CALL(COLLECTIVE, collective), 24, 0, 0, false, OWN_QUEUE, 0 },
	{ CALL(GANG, gang), 16, 0, 0, false, NO_QUEUE, 0 },
	{ CALL(ANNOUNCE, announce), 16, XSCHED_ANNOUNCE_ZERO, 12, false,
	  NO_QUEUE, 0 },
	{ CALL(DESTROY, destroy), 16, 0, 12, false, OWN_QUEUE, 0 },
};

_Static_assert(ARRAY_SIZE(calls) == RAW_NR_IOCTLS, "an ioctl has no row");

static const struct call *const end = calls + ARRAY_SIZE(calls);

/* A valid call, which has a visible effect if the ioctl can have one. */
static void fill(union raw_arg *arg, const struct call *call, __u32 id)
{
	memset(arg, 0, sizeof(*arg));
	arg->size = call->size;

	switch (call->cmd) {
	case XSCHED_IOC_CREATE:
		memcpy(arg->create.key, OTHER_KEY, sizeof(OTHER_KEY));
		break;
	case XSCHED_IOC_DESTROY:
		arg->destroy.id = id;
		break;
	case XSCHED_IOC_DOORBELL:
		arg->doorbell.id = id;
		arg->doorbell.submitted = 1;
		break;
	case XSCHED_IOC_WAIT:
		arg->wait.seq = ~0ULL;
		break;
	case XSCHED_IOC_SET:
		arg->set.id = id;
		arg->set.hints = raw_hint(PRIORITY, -5);
		break;
	case XSCHED_IOC_INFO:
		arg->info.id = id;
		break;
	case XSCHED_IOC_GROUP:
		arg->group.cgroup_fd = STDERR_FILENO;
		break;
	case XSCHED_IOC_BIND:
		arg->bind.id = id;
		arg->bind.fd = STDERR_FILENO;
		break;
	case XSCHED_IOC_COLLECTIVE:
		arg->collective.id = id;
		break;
	}
}

static bool accepted(const struct raw_client *c, const struct call *call,
		     union raw_arg *arg)
{
	int ret = raw_ioctl(c, call->cmd, arg);

	/* The file is of the wrong kind, which is the last thing checked. */
	if (call->cmd == XSCHED_IOC_GROUP)
		return ret == -EBADF;
	return call->cmd == XSCHED_IOC_BIND ? ret == -ENODEV : ret >= 0;
}

TEST(structures_have_their_sizes)
{
	for (const struct call *call = calls; call < end; call++)
		EXPECT_EQ(call->size, call->compiled_size);
}

/* Without this, the refusals below would prove nothing. */
TEST_F(xsched, valid_calls)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		fill(&arg, call, self->low.id);
		EXPECT_TRUE(accepted(&self->client, call, &arg));
	}
	EXPECT_LE(0, raw_device(OTHER_KEY));
	EXPECT_EQ(-ENOENT, STATE(&self->low));
}

TEST_F(xsched, unknown_ioctls)
{
	const unsigned long cmds[] = {
		_IO(XSCHED_IOC_TYPE, RAW_NR_IOCTLS),
		_IO(XSCHED_IOC_TYPE, 255),
		_IO(XSCHED_IOC_TYPE + 1, 0),
		_IOWR(XSCHED_IOC_TYPE, 0, struct xsched_query),
	};
	union raw_arg arg;

	fill(&arg, calls, 0);
	for (size_t i = 0; i < ARRAY_SIZE(cmds); i++)
		REFUSED(ENOTTY, cmds[i], &arg);
}

TEST_F(xsched, bad_sizes)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		const __u32 sizes[] = {
			0,
			8,
			call->size - call->growth - 1,
			RAW_ARG_MAX + 1,
			1U << 31,
			~0U,
		};

		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			fill(&arg, call, self->low.id);
			arg.size = sizes[i];
			REFUSED(sizes[i] > RAW_ARG_MAX ? E2BIG : EINVAL,
				call->cmd, &arg);
		}
	}
}

TEST_F(xsched, first_sizes_still_work)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		fill(&arg, call, self->low.id);
		arg.size -= call->growth;
		arg.bytes[arg.size] = 'x';
		EXPECT_TRUE(accepted(&self->client, call, &arg));
	}
}

TEST_F(xsched, zero_tail_is_accepted)
{
	static const char zeros[RAW_ARG_MAX];
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		fill(&arg, call, self->low.id);
		arg.size = RAW_ARG_MAX;
		EXPECT_TRUE(accepted(&self->client, call, &arg));
		EXPECT_EQ(0,
			  memcmp(arg.bytes + call->size, zeros, RAW_ARG_MAX));
	}
}

TEST_F(xsched, bytes_past_the_size_are_left_alone)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		fill(&arg, call, self->low.id);
		arg.bytes[call->size] = 'x';
		EXPECT_TRUE(accepted(&self->client, call, &arg));
		EXPECT_EQ('x', arg.bytes[call->size]);
	}
}

TEST_F(xsched, dirty_tail)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		const __u32 sizes[] = { call->size + 1, RAW_ARG_MAX };

		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			fill(&arg, call, self->low.id);
			arg.size = sizes[i];
			arg.bytes[sizes[i] - 1] = 1;
			REFUSED(E2BIG, call->cmd, &arg);
		}
	}
}

TEST_F(xsched, unknown_flags)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		for (__u32 flag = 1; flag; flag <<= 1) {
			if (flag & call->known_flags)
				continue;
			fill(&arg, call, self->low.id);
			arg.flags = flag;
			REFUSED(EINVAL, call->cmd, &arg);
		}
	}
}

TEST_F(xsched, reserved_fields)
{
	union raw_arg arg;

	for (const struct call *call = calls; call < end; call++) {
		for (int i = 0; call->reserved && i < 4; i++) {
			fill(&arg, call, self->low.id);
			arg.bytes[call->reserved + i] = 1;
			REFUSED(EINVAL, call->cmd, &arg);
		}
	}
}

TEST_F(xsched, bad_pointers)
{
	size_t page = getpagesize();
	char *map = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *hole = map + page;
	union raw_arg arg;

	ASSERT_NE(MAP_FAILED, map);
	ASSERT_EQ(0, mprotect(hole, page, PROT_NONE));
	for (const struct call *call = calls; call < end; call++) {
		REFUSED(EFAULT, call->cmd, NULL);
		REFUSED(EFAULT, call->cmd, hole);

		/* The structure runs into the hole, and then only its tail. */
		fill(&arg, call, self->low.id);
		REFUSED(EFAULT, call->cmd, memcpy(hole - 8, &arg, 8));
		arg.size += 8;
		REFUSED(EFAULT, call->cmd,
			memcpy(hole - call->size, &arg, call->size));
	}
}

TEST_F(xsched, read_only_pointers)
{
	union raw_arg *arg = mmap(NULL, sizeof(*arg), PROT_NONE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ASSERT_NE(MAP_FAILED, arg);
	for (const struct call *call = calls; call < end; call++) {
		ASSERT_EQ(0, mprotect(arg, sizeof(*arg), PROT_WRITE));
		fill(arg, call, self->low.id);
		ASSERT_EQ(0, mprotect(arg, sizeof(*arg), PROT_READ));
		if (call->has_output)
			REFUSED(EFAULT, call->cmd, arg);
		else
			EXPECT_TRUE(accepted(&self->client, call, arg));
	}
}

TEST_F(xsched, unknown_queues)
{
	const __u32 ids[] = { 0, self->high.id, 1U << 31, ~0U };
	union raw_arg arg;

	ASSERT_EQ(0, raw_destroy(&self->high));
	for (const struct call *call = calls; call < end; call++) {
		if (call->reach == NO_QUEUE)
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
			fill(&arg, call, ids[i]);
			REFUSED(ENOENT, call->cmd, &arg);
		}
	}
}

TEST_F(xsched, queues_of_another_client)
{
	struct raw_client other;
	struct raw_queue q;
	union raw_arg arg;

	ASSERT_EQ(0, raw_open(&other));
	ASSERT_EQ(0, raw_create(&other, &q, KEY, 0));
	for (const struct call *call = calls; call < end; call++) {
		fill(&arg, call, q.id);
		if (call->reach == OWN_QUEUE)
			REFUSED(ENOENT, call->cmd, &arg);
	}
}

TEST_F(xsched, forked_child)
{
	struct snapshot before = snapshot(_metadata, &self->client);
	struct raw_client own;
	union raw_arg arg;

	if (acting_as(_metadata, USER(0), &own)) {
		for (const struct call *call = calls; call < end; call++) {
			fill(&arg, call, self->low.id);
			EXPECT_EQ(-EACCES,
				  raw_ioctl(&self->client, call->cmd, &arg));
		}
		_exit(0);
	}
	EXPECT_TRUE(unchanged(_metadata, &self->client, &before));
}

TEST_HARNESS_MAIN
