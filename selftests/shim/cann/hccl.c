// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The stand-in's collectives, with a process for each rank. */
#include "tools/testbed/standin/cann/hccl.h"
#include "selftests/module/vaccel/test.h"

#define RANKS 4
#define WORDS 16
#define I32 HCCL_DATA_TYPE_INT32
#define SUM HCCL_REDUCE_SUM

/* Device memory is the process's own, so it is read and written in place. */
struct rank {
	uint32_t id;
	void *comm;
	void *stream;
	uint32_t *in; /* in[i] is 100 * id + i */
	uint32_t *out;
};

static struct rank start(struct __test_metadata *_metadata, uint32_t ranks,
			 const char *table)
{
	struct hccl_root_info root;
	struct rank r;

	OK(HcclGetRootInfo(&root));
	r.id = fork_ranks(ranks);
	OK(aclrtSetDevice(r.id));
	OK(aclrtCreateStream(&r.stream));
	OK(aclrtMalloc((void **)&r.in, 4 * WORDS, 0));
	OK(aclrtMalloc((void **)&r.out, 4 * WORDS, 0));
	for (int i = 0; i < WORDS; i++)
		r.in[i] = 100 * r.id + i;
	OK(table ? HcclCommInitClusterInfo(table, r.id, &r.comm) :
		   HcclCommInitRootInfo(ranks, &root, r.id, &r.comm));
	return r;
}

static void expect(struct __test_metadata *_metadata, struct rank *r,
		   const uint32_t *words)
{
	OK(aclrtSynchronizeStream(r->stream));
	for (int i = 0; i < WORDS; i++)
		EXPECT_EQ(words[i], r->out[i]);
	memset(r->out, 0, 4 * WORDS);
}

#define OUT(...)                                          \
	do {                                              \
		uint32_t words_[WORDS] = { __VA_ARGS__ }; \
		expect(_metadata, &r, words_);            \
	} while (0)
#define ON r.comm, r.stream

TEST(results)
{
	const uint64_t ones[] = { 1, 1, 1, 1 }, back[] = { 3, 2, 1, 0 };
	uint64_t up[] = { 0, 1, 2, 3 }, mine[RANKS], apart[] = { 0, 4, 8, 12 };
	uint32_t me, words[WORDS] = {};
	uint64_t matrix[RANKS * RANKS];
	struct rank r;

	setenv("STANDIN_SOC", "Ascend910B1", 1);
	r = start(_metadata, RANKS, NULL);
	me = r.id;
	OK(HcclAllReduce(r.in, r.out, 2, I32, SUM, ON));
	OUT(600, 604);
	r.out[0] = me + 7;
	OK(HcclBroadcast(r.out, 1, I32, 2, ON));
	OUT(9);
	OK(HcclAllGather(r.in, r.out, 2, I32, ON));
	OUT(0, 1, 100, 101, 200, 201, 300, 301);
	OK(HcclReduceScatter(r.in, r.out, 2, I32, SUM, ON));
	OUT(600 + 8 * me, 604 + 8 * me);
	OK(HcclReduce(r.in, r.out, 1, I32, HCCL_REDUCE_MAX, 1, ON));
	OUT(me == 1 ? 300 : 0);
	OK(HcclScatter(r.in, r.out, 1, I32, 3, ON));
	OUT(300 + me);
	OK(HcclAlltoAll(r.in, 1, I32, r.out, 1, I32, ON));
	OUT(me, 100 + me, 200 + me, 300 + me);
	OK(HcclAllGatherV(r.in, 1, r.out, ones, back, I32, ON));
	OUT(300, 200, 100, 0);
	OK(HcclReduceScatterV(r.in, ones, back, r.out, 1, I32, SUM, ON));
	OUT(612 - 4 * me);

	/* Rank N gets N words from everyone. */
	for (uint32_t i = 0; i < RANKS * RANKS; i++) {
		matrix[i] = 1;
		mine[i / 4] = me;
		words[i] = i % 4 < me ? i / 4 * 100 + 4 * me + i % 4 : 0;
	}
	OK(HcclAlltoAllV(r.in, up, apart, I32, r.out, mine, apart, I32, ON));
	expect(_metadata, &r, words);
	OK(HcclAlltoAllVC(r.in, matrix, I32, r.out, I32, ON));
	OUT(me, 100 + me, 200 + me, 300 + me);
	OK(HcclBarrier(ON));
	OUT(0);
	OK(HcclCommDestroy(r.comm));
	join_ranks(_metadata, me);
}

TEST(a_ring_of_sends)
{
	struct rank r = start(_metadata, RANKS, NULL);
	uint32_t left = (r.id + RANKS - 1) % RANKS;
	struct hccl_send_recv_item items[] = {
		{ HCCL_SEND, r.in, 2, I32, (r.id + 1) % RANKS },
		{ HCCL_RECV, r.out, 2, I32, left },
	};

	for (int round = 0; round < 3; round++) {
		OK(HcclBatchSendRecv(items, 2, ON));
		OUT(100 * left, 100 * left + 1);
	}
	join_ranks(_metadata, r.id);
}

TEST(each_round_feeds_the_next_without_the_host)
{
	/* An odd factor, so that no round is shifted out of the result. */
	struct rank r = start(_metadata, 3, NULL);
	struct cann_kernel k = {
		.ns = US,
		.out = r.out,
		.in = r.out,
		.count = 1,
		.scale = 3,
		.add = r.id,
	};
	uint32_t value = 0;

	for (int round = 0; round < 100; round++) {
		OK(aclrtLaunchKernel(NULL, 1, &k, sizeof(k), r.stream));
		OK(HcclAllReduce(r.out, r.out, 1, I32, SUM, ON));
		value = value * 9 + 3;
	}
	OUT(value);
	join_ranks(_metadata, r.id);
}

TEST(rank_tables_and_a_310ps_limits)
{
	static const char json[] =
		"{\"status\": \"completed\",\n"
		" \"server_list\": [{\"device\": [\n"
		"  {\"device_id\": \"0\", \"rank_id\": \"0\"},\n"
		"  {\"device_id\": \"1\", \"rank_id\": \"1\"}]}]}\n";
	int fd = memfd_create("table", 0);
	char table[32];
	struct rank r;
	void *comm;

	ASSERT_EQ(strlen(json), write(fd, json, strlen(json)));
	snprintf(table, sizeof(table), "/proc/self/fd/%d", fd);
	r = start(_metadata, 2, table);
	EXPECT_EQ(HCCL_E_PARA, HcclCommInitClusterInfo(table, !r.id, &comm));
	EXPECT_EQ(HCCL_E_NOT_SUPPORT, HcclBroadcast(r.out, 1, I32, 0, ON));
	EXPECT_EQ(HCCL_E_PARA, HcclAllReduce(table, r.out, 1, I32, SUM, ON));
	OK(HcclAllReduce(r.in, r.out, 2, I32, SUM, ON));
	OUT(100, 102);
	join_ranks(_metadata, r.id);
}

TEST(a_rank_that_is_held_back_times_the_others_out)
{
	struct rank r;
	pid_t peer;

	setenv("STANDIN_SOC", "Ascend910B1", 1);
	setenv("HCCL_EXEC_TIMEOUT", "1", 1);
	r = start(_metadata, 2, NULL);
	if (r.id)
		raise(SIGSTOP);
	peer = waitpid(-1, NULL, WUNTRACED);
	ASSERT_LT(0, peer);
	OK(HcclBarrier(ON));
	EXPECT_EQ(ACL_ERROR_RT_AICORE_TIMEOUT,
		  aclrtSynchronizeStream(r.stream));
	OK(kill(peer, SIGKILL));
}

TEST(a_second_ring_runs_on_a_stream_of_its_own)
{
	unsigned int second = 0;
	struct vaccel_record *records;
	uint64_t mark;
	struct rank r;

	setenv("STANDIN_HCCL_RINGS", "2", 1);
	r = start(_metadata, 1, NULL);
	mark = vaccel_record_mark();
	OK(HcclAllReduce(r.in, r.out, 2, I32, SUM, ON));
	OUT(0, 1);
	records = recorded(_metadata, mark, 2 * HCCL_RING_STEPS + 1);
	for (int i = 0; i < 2 * HCCL_RING_STEPS; i++) {
		EXPECT_EQ(HCCL_RING_TAG, records[i].tag);
		second += records[i].stream !=
			  records[2 * HCCL_RING_STEPS].stream;
	}
	EXPECT_EQ(HCCL_RING_STEPS, second);
	OK(HcclCommDestroy(r.comm));
}

VACCEL_TEST_MAIN("level=1")
