// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The control pages: who can map and write them, and for how long.
 */
#include <fcntl.h>

#include "peer.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)

static int try_map(int fd, size_t size, int prot, int flags, __u64 offset)
{
	void *p = mmap64(NULL, size, prot, flags, fd, offset);

	return p == MAP_FAILED ? -errno : munmap(p, size);
}

#define MAP(...) try_map(self->client.fd, __VA_ARGS__)

TEST_F(xsched, grants_cannot_be_made_writable)
{
	__u64 offset = self->client.abi.grant_offset;

	EXPECT_EQ(0, MAP(1, PROT_READ, MAP_SHARED, offset));
	EXPECT_GT(0, MAP(1, READ_WRITE, MAP_SHARED, offset));
	EXPECT_EQ(-1, mprotect(self->client.grants, 1, READ_WRITE));
}

TEST_F_SIGNAL(xsched, writing_a_grant_faults, SIGSEGV)
{
	__atomic_store_n(self->client.grants, 1, __ATOMIC_SEQ_CST);
}

TEST_F(xsched, private_mappings)
{
	const struct xsched_query *abi = &self->client.abi;

	EXPECT_EQ(-EINVAL, MAP(1, PROT_READ, MAP_PRIVATE, abi->grant_offset));
	EXPECT_EQ(-EINVAL,
		  MAP(1, READ_WRITE, MAP_PRIVATE, abi->progress_offset));
}

TEST_F(xsched, bad_offsets_and_lengths)
{
	const struct xsched_query *abi = &self->client.abi;
	size_t grants = (size_t)abi->nr_slots * abi->grant_stride;
	size_t progress = (size_t)abi->nr_slots * abi->progress_stride;
	size_t page = getpagesize();

	EXPECT_EQ(-EINVAL, MAP(page, PROT_READ, MAP_SHARED, 1ULL << 43));
	EXPECT_EQ(-EINVAL,
		  MAP(grants + page, PROT_READ, MAP_SHARED, abi->grant_offset));
	EXPECT_EQ(-EINVAL, MAP(progress + page, READ_WRITE, MAP_SHARED,
			       abi->progress_offset));
	EXPECT_EQ(MAP_FAILED, mremap(self->client.progress, progress,
				     progress + page, MREMAP_MAYMOVE));
}

TEST_F(xsched, not_inherited)
{
	struct raw_client *c = &self->client;
	pid_t pid = fork_as(_metadata, USER(0));
	unsigned char resident;

	if (!pid) {
		EXPECT_EQ(-1, mincore(c->grants, 1, &resident));
		EXPECT_EQ(-1, mincore(c->progress, 1, &resident));
		EXPECT_EQ(-EACCES, MAP(1, READ_WRITE, MAP_SHARED,
				       c->abi.progress_offset));
		_exit(0);
	}
	reap(_metadata, pid, 0);
	EXPECT_EQ(0, mincore(c->grants, 1, &resident));
}

TEST_F(xsched, clients_share_nothing)
{
	struct raw_client c;

	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	ASSERT_EQ(0, raw_open(&c));
	for (size_t i = 0; i < (size_t)c.abi.nr_slots * c.abi.grant_stride; i++)
		ASSERT_EQ(0, c.grants[i]);
	for (size_t i = 0; i < (size_t)c.abi.nr_slots * c.abi.progress_stride;
	     i++)
		ASSERT_EQ(0, c.progress[i]);
}

TEST_F(xsched, slot_mirrors_hints_and_knobs)
{
	struct raw_queue *q = &self->high;

	EXPECT_EQ(10, q->grant->priority);
	ASSERT_EQ(0, SET(q, PRIORITY, -7));
	ASSERT_EQ(0, SET(q, XSCHED_HINT_THRESHOLD, 16));
	ASSERT_EQ(0, SET(q, XSCHED_HINT_BATCH_SIZE, 8));
	SUBMIT(q);
	EXPECT_EQ(-7, q->grant->priority);
	EXPECT_EQ(16, q->grant->threshold);
	EXPECT_EQ(8, q->grant->batch_size);
	EXPECT_EQ(500, q->grant->batch_us);

	ASSERT_EQ(0, raw_attr_set(KEY, "preempt_us", 1234));
	EXPECT_EQ(1234, q->grant->batch_us);
}

TEST_F(xsched, reused_slot_is_clean)
{
	struct raw_queue *old = &self->high, q;

	ASSERT_EQ(0, SET(old, XSCHED_HINT_THRESHOLD, 16));
	SUBMIT(old);
	raw_land(old);
	ASSERT_TRUE(raw_launch(old));
	ASSERT_EQ(0, raw_destroy(old));
	do {
		ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 0));
	} while (q.slot != old->slot);

	EXPECT_NE(old->id, q.id);
	EXPECT_FALSE(RUNS(&q));
	EXPECT_EQ(0, q.grant->priority);
	EXPECT_EQ(0, q.grant->threshold);
	EXPECT_EQ(0, q.progress->inflight);
	EXPECT_EQ(0, q.progress->progress);
}

TEST_F(xsched, mapping_outlives_close)
{
	struct raw_client c;
	struct raw_queue q;

	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
	SUBMIT(&q);
	ASSERT_EQ(0, close(c.fd));
	c.fd = -1;

	raw_land(&q);
	EXPECT_EQ(1, q.progress->progress);
	EXPECT_FALSE(raw_flags(&q) & XSCHED_GRANT_STALLED);
	raw_close(&c);
	EXPECT_EQ(-ENOENT, STATE(&q));
}

TEST_HARNESS_MAIN
