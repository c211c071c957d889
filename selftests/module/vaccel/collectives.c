// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* How collectives hold the virtual accelerator's devices, and how they fail. */
#include "test.h"

static struct vaccel_comm *join(struct __test_metadata *_metadata,
				const char *name, unsigned int rank)
{
	struct vaccel_comm *comm;

	ASSERT_LT(0, vaccel_open());
	OK(vaccel_comm_join(name, strlen(name), 2, rank, PATIENCE, &comm));
	return comm;
}

static int barrier(struct vaccel_comm *comm, struct vaccel_stream *stream,
		   uint64_t timeout_ns)
{
	struct vaccel_collective c = { .ns = US, .timeout_ns = timeout_ns };

	return vaccel_collective(comm, stream, &c);
}

static int outcome(struct vaccel_stream *stream)
{
	return vaccel_stream_sync(stream, PATIENCE) ?:
		       vaccel_stream_error(stream, true);
}

TEST(crossed_jobs_deadlock_until_the_timeout)
{
	unsigned int rank = fork_ranks(2);
	struct vaccel_comm *jobs[] = { join(_metadata, "a", rank),
				       join(_metadata, "b", rank) };
	struct vaccel_stream *first = new_stream(_metadata, rank);
	struct vaccel_stream *second = new_stream(_metadata, rank);

	/* Only job a on device 0 gives up, which lets job b through. */
	OK(barrier(jobs[rank], first, rank ? 0 : 100 * MS));
	OK(barrier(jobs[!rank], second, rank ? MS : 0));
	EXPECT_EQ(rank ? 0 : -ETIMEDOUT, outcome(first));
	EXPECT_EQ(rank ? -ETIMEDOUT : 0, outcome(second));
	/* Stay, since leaving would end the peer's wait in another way. */
	OK(barrier(jobs[1], first, 0));
	OK(outcome(first));
	join_ranks(_metadata, rank);
}

TEST(crossed_jobs_finish_where_files_take_turns)
{
	unsigned int rank = fork_ranks(2);
	struct vaccel_comm *jobs[] = { join(_metadata, "c", rank),
				       join(_metadata, "d", rank) };
	struct vaccel_stream *first = new_stream(_metadata, 0);
	struct vaccel_stream *second = new_stream(_metadata, 0);

	OK(vaccel_set_slice(2000));
	OK(barrier(jobs[rank], first, 0));
	OK(barrier(jobs[!rank], second, 0));
	EXPECT_EQ(0, outcome(first));
	EXPECT_EQ(0, outcome(second));
	join_ranks(_metadata, rank);
	OK(vaccel_set_slice(0));
}

TEST(a_dead_rank_frees_its_peers_device)
{
	unsigned int rank = fork_ranks(2);
	struct vaccel_comm *comm = join(_metadata, "dies", rank);
	struct vaccel_stream *a = new_stream(_metadata, rank);
	struct vaccel_stream *other = new_stream(_metadata, rank);
	pid_t peer;

	if (rank)
		raise(SIGSTOP);
	peer = waitpid(-1, NULL, WUNTRACED);
	ASSERT_LT(0, peer);
	OK(barrier(comm, a, 0));
	OK(occupy(other, US, 0));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(other, 20 * MS));
	OK(kill(peer, SIGKILL));
	EXPECT_EQ(-ECONNRESET, outcome(a));
	OK(outcome(other));
	OK(barrier(comm, a, 0));
	EXPECT_EQ(-ECONNRESET, outcome(a));
}

TEST(ranks_must_agree)
{
	unsigned int rank = fork_ranks(2);
	struct vaccel_comm *comm = join(_metadata, "agree", rank);
	struct vaccel_stream *a = new_stream(_metadata, rank);
	void *data = vaccel_alloc(8, VACCEL_DEVICE);
	struct vaccel_collective c = { .send = data,
				       .recv = data,
				       .count = 1 + rank };

	OK(vaccel_collective(comm, a, &c));
	EXPECT_EQ(-EPROTO, outcome(a));
	join_ranks(_metadata, rank);
}

TEST(reductions)
{
	/* Two ranks' bits, then their sum, product, maximum and minimum. */
	static const struct {
		enum vaccel_type type;
		uint64_t in[2], out[4];
	} cases[] = {
		{ VACCEL_I8, { 0xfe, 3 }, { 1, 0xfa, 3, 0xfe } },
		{ VACCEL_U16, { 0xfffe, 3 }, { 1, 0xfffa, 0xfffe, 3 } },
		{ VACCEL_F16,
		  { 0xc000, 0x4200 },
		  { 0x3c00, 0xc600, 0x4200, 0xc000 } },
		{ VACCEL_BF16,
		  { 0xc000, 0x4040 },
		  { 0x3f80, 0xc0c0, 0x4040, 0xc000 } },
		{ VACCEL_F32,
		  { 0xc0000000, 0x40400000 },
		  { 0x3f800000, 0xc0c00000, 0x40400000, 0xc0000000 } },
	};
	unsigned int rank = fork_ranks(2);
	struct vaccel_comm *comm = join(_metadata, "reduce", rank);
	struct vaccel_stream *a = new_stream(_metadata, rank);
	uint64_t *data = vaccel_alloc(8, VACCEL_DEVICE);
	struct vaccel_collective c = { .send = data, .recv = data, .count = 1 };

	for (size_t i = 0; i < ARRAY_SIZE(cases) * 4; i++) {
		c.type = cases[i / 4].type;
		c.reduction = i % 4;
		*data = cases[i / 4].in[rank];
		OK(vaccel_collective(comm, a, &c));
		OK(outcome(a));
		EXPECT_EQ(cases[i / 4].out[i % 4], *data);
	}
	vaccel_comm_leave(comm);
	join_ranks(_metadata, rank);
}

TEST(setting_up_alone_times_out)
{
	struct vaccel_comm *comm;

	ASSERT_LT(0, vaccel_open());
	EXPECT_EQ(-ETIMEDOUT, vaccel_comm_join("alone", 5, 2, 0, MS, &comm));
}

VACCEL_TEST_MAIN("level=1")
