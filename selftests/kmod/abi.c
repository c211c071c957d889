// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The rules that all ioctls share: a malformed call gets its documented errno
 * and changes nothing.
 */
#include "peer.h"
#include "selftests/lib/ioctls.h"
#include "snapshot.h"

/* The sizes are spelled out, since they must not depend on the word size. */
static const struct call {
	unsigned long cmd;
	__u32 size;
	__u32 known_flags;
	size_t reserved;
	bool has_output;
} calls[] = {
	{ XSCHED_IOC_QUERY, 48, 0, 0, true },
	{ XSCHED_IOC_CREATE, 344, 0, 0, true },
	{ XSCHED_IOC_DOORBELL, 32, 0, 12, false },
	{ XSCHED_IOC_WAIT, 24, 0, 0, true },
	{ XSCHED_IOC_SET, 280, XSCHED_SET_PID, 12, false },
	{ XSCHED_IOC_INFO, 400, XSCHED_INFO_NEXT, 0, true },
	{ XSCHED_IOC_BIND, 32, 0, 28, true },
	{ XSCHED_IOC_COLLECTIVE, 24, 0, 0, false },
	{ XSCHED_IOC_GANG, 16, 0, 0, false },
	{ XSCHED_IOC_DESTROY, 16, 0, 12, false },
};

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

	/* No driver is loaded, which is the last thing that is checked. */
	return call->cmd == XSCHED_IOC_BIND ? ret == -ENODEV : ret >= 0;
}

TEST(structures_have_their_sizes)
{
	const size_t sizes[] = {
		sizeof(struct xsched_query),
		sizeof(struct xsched_create),
		sizeof(struct xsched_doorbell),
		sizeof(struct xsched_wait),
		sizeof(struct xsched_set),
		sizeof(struct xsched_info),
		sizeof(struct xsched_bind),
		sizeof(struct xsched_collective),
		sizeof(struct xsched_gang),
		sizeof(struct xsched_destroy),
	};

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++)
		EXPECT_EQ(calls[i].size, sizes[i]);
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
		XSCHED_IOC_COLLECTIVE + 1,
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
			0, 8, call->size - 1, RAW_ARG_MAX + 1, 1U << 31, ~0U,
		};

		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			fill(&arg, call, self->low.id);
			arg.size = sizes[i];
			REFUSED(sizes[i] > RAW_ARG_MAX ? E2BIG : EINVAL, call->cmd,
				&arg);
		}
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
		EXPECT_EQ(0, memcmp(arg.bytes + call->size, zeros, RAW_ARG_MAX));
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
		if (!call->reserved && call->cmd != XSCHED_IOC_INFO &&
		    call->cmd != XSCHED_IOC_COLLECTIVE)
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
		if (call->cmd == XSCHED_IOC_DOORBELL ||
		    call->cmd == XSCHED_IOC_DESTROY ||
		    call->cmd == XSCHED_IOC_BIND ||
		    call->cmd == XSCHED_IOC_COLLECTIVE)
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
