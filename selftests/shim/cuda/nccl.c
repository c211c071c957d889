// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The ranks of an NCCL job are a gang, and count their collectives alike. */
#include <dlfcn.h>
#include <sys/mman.h>

#include "rig.h"
#include "selftests/module/vaccel/test.h"
#include "tools/testbed/raw/gang.h"

#define SEEN_MAX 8

static const struct nccl_id id = { "job" };
static unsigned int rank;
static void *comm, *stream;

/* Shared by the ranks. */
struct shared {
	uint64_t channels[2][SEEN_MAX];
	int counts[2];
	int step;
	uint64_t freed;
};

static struct shared *seen;
/* How long each stream's part of a call is held before the engine sees it. */
static uint64_t hold_ns;

__attribute__((visibility("default"))) bool
xs_enter_collective(void *s, void *call, const uint64_t *channels,
		    size_t count);

/* Sees what the shim tells the engine. */
bool xs_enter_collective(void *s, void *call, const uint64_t *channels,
			 size_t count)
{
	typeof(xs_enter_collective) *real = dlsym(RTLD_NEXT, __func__);

	for (size_t i = 0; i < count && seen->counts[rank] < SEEN_MAX; i++)
		seen->channels[rank][seen->counts[rank]++] = channels[i];
	if (hold_ns)
		raw_sleep(hold_ns);
	return real(s, call, channels, count);
}

static void share(void)
{
	seen = mmap(NULL, sizeof(*seen), PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(seen == MAP_FAILED);
}

static void start_job(void)
{
	share();
	rank = fork_ranks(2);
	start((int)rank);
	stream = stream_new(CU_STREAM_NON_BLOCKING);
	MUST(ncclCommInitRank(&comm, 2, id, (int)rank));
}

static int all_reduce(void *on)
{
	return ncclAllReduce(cells, cells, 1, 0, 0, on, stream);
}

TEST(groups_splits_and_graphs)
{
	void *child, *graph;
	uint64_t *channels;

	start_job();
	channels = seen->channels[0];
	cells[0] = 1 + rank;
	OK(all_reduce(comm));

	OK(ncclGroupStart());
	OK(ncclCommSplit(comm, 0, 0, &child, NULL));
	OK(ncclGroupEnd());

	OK(ncclGroupStart());
	OK(ncclGroupStart());
	OK(all_reduce(child));
	OK(ncclGroupEnd());
	OK(all_reduce(comm));
	EXPECT_EQ(1, seen->counts[rank]);
	OK(ncclGroupEnd());

	OK(cuStreamBeginCapture_v2(stream, 0));
	OK(all_reduce(child));
	OK(cuStreamEndCapture(stream, &graph));
	OK(cuGraphInstantiateWithFlags(&graph, graph, 0));
	EXPECT_EQ(3, seen->counts[rank]);
	OK(cuGraphLaunch(graph, stream));
	OK(cuStreamSynchronize(stream));
	EXPECT_EQ(3 * 8, cells[0]);
	OK(ncclCommDestroy(child));
	OK(ncclCommDestroy(comm));
	join_ranks(_metadata, rank);

	EXPECT_EQ(4, seen->counts[0]);
	EXPECT_EQ(0,
		  memcmp(channels, seen->channels[1], sizeof(*seen->channels)));
	EXPECT_NE(channels[0], channels[1]);
	EXPECT_EQ(channels[0], channels[2]);
	EXPECT_EQ(channels[1], channels[3]);
}

/* Both ranks count a transfer on the channel of their pair, group or not. */
TEST(transfers)
{
	uint64_t *channels;

	start_job();
	channels = seen->channels[0];
	cells[0] = 10 + rank;
	OK(all_reduce(comm));
	cells[1] = 10 + rank;
	OK(rank ? ncclRecv(&cells[2], 1, 0, 0, comm, stream) :
		  ncclSend(&cells[1], 1, 0, 1, comm, stream));

	OK(ncclGroupStart());
	for (unsigned int sender = 0; sender < 2; sender++)
		OK(sender == rank ?
			   ncclSend(&cells[1], 1, 0, !rank, comm, stream) :
			   ncclRecv(&cells[3], 1, 0, !rank, comm, stream));
	EXPECT_EQ(2, seen->counts[rank]);
	OK(ncclGroupEnd());

	/* A transfer that NCCL refuses gives its error, and blocks nothing. */
	EXPECT_NE(0, ncclSend(&cells[1], 1, 0, 2, comm, stream));
	OK(all_reduce(comm));
	OK(cuStreamSynchronize(stream));
	EXPECT_EQ(42, cells[0]);
	EXPECT_EQ(rank ? 10 : 0, cells[2]);
	EXPECT_EQ(11 - rank, cells[3]);
	OK(ncclCommDestroy(comm));
	join_ranks(_metadata, rank);

	EXPECT_EQ(0,
		  memcmp(channels, seen->channels[1], 4 * sizeof(*channels)));
	EXPECT_NE(channels[0], channels[1]);
	EXPECT_EQ(channels[1], channels[2]);
	EXPECT_EQ(channels[1], channels[3]);
}

/* The stand-in's thread would wait for a queue that may never run. */
TEST(a_collective_owns_the_work_of_nccls_threads)
{
	struct xsched_info own;

	setenv("STANDIN_LAZY_CONNECT", "1", 1);
	share();
	start(0);
	stream = stream_new(CU_STREAM_NON_BLOCKING);
	OK(one_launch(stream));
	ASSERT_EQ(1, raw_queues_of(&observer, getpid(), &own, 1));
	OK(ncclCommInitRank(&comm, 1, id, 0));
	OK(raw_set(&observer, XSCHED_SET_PID, getpid(), XSCHED_HINT_SUSPENDED,
		   1));
	OK(raw_set(&observer, 0, own.id, XSCHED_HINT_SUSPENDED, 0));
	OK(all_reduce(comm));
	OK(cuStreamSynchronize(stream));
}

static void *comms[2], *streams[2];
static uint32_t *sums[2];

/* One thread drives both devices, so only a group can launch on them. */
static int all_reduce_on_both(void)
{
	MUST(ncclGroupStart());
	for (int i = 0; i < 2; i++)
		MUST(ncclAllReduce(sums[i], sums[i], 1, 0, 0, comms[i],
				   streams[i]));
	return ncclGroupEnd();
}

TEST(one_process_with_two_devices)
{
	struct vaccel_record *records;
	uint64_t mark, resumed;
	struct suspension suspension;

	share();
	for (int i = 0; i < 2; i++) {
		start(i);
		streams[i] = stream_new(CU_STREAM_NON_BLOCKING);
		sums[i] = cells;
		*cells = 1 + i;
	}
	OK(ncclCommInitAll(comms, 2, NULL));
	OK(all_reduce_on_both());
	for (int i = 0; i < 2; i++)
		OK(cuStreamSynchronize(streams[i]));

	mark = vaccel_record_mark();
	suspension_begin(&suspension);
	OK(all_reduce_on_both());
	resumed = suspension_end(&suspension);
	for (int i = 0; i < 2; i++)
		OK(cuStreamSynchronize(streams[i]));
	records = recorded(_metadata, mark, 2);
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(6, *sums[i]);
		EXPECT_LE(resumed, records[i].submit);
		OK(ncclCommDestroy(comms[i]));
	}
	EXPECT_LE(4, seen->counts[0]);
	for (int i = 1; i < 4; i++)
		EXPECT_EQ(seen->channels[0][0], seen->channels[0][i]);
}

/* The second rank never launches, so neither collective ends. */
TEST(a_group_keeps_all_its_streams_busy)
{
	struct xsched_info infos[4];
	int busy = 0;

	/* One stream is marked while the thread is held for the other. */
	hold_ns = 50 * MS;
	share();
	start(0);
	OK(ncclCommInitAll(comms, 2, NULL));
	for (int i = 0; i < 2; i++)
		streams[i] = stream_new(CU_STREAM_NON_BLOCKING);
	OK(ncclGroupStart());
	for (int i = 0; i < 2; i++)
		OK(ncclAllReduce(cells, cells, 1, 0, 0, comms[0], streams[i]));
	OK(ncclGroupEnd());

	raw_sleep(20 * MS);
	for (int i = raw_queues_of(&observer, getpid(), infos, 4); i > 0; i--)
		busy += infos[i - 1].state == XSCHED_STATE_GRANTED;
	EXPECT_EQ(2, busy);
}

static void go_to(int step)
{
	__atomic_store_n(&seen->step, step, __ATOMIC_RELEASE);
}

static void await(int step)
{
	MUST(!raw_eventually(__atomic_load_n(&seen->step, __ATOMIC_ACQUIRE) >=
			     step));
}

static bool is_waiting(pid_t pid)
{
	struct xsched_info infos[2];
	int count = raw_queues_of(&observer, pid, infos, ARRAY_SIZE(infos));

	return count == 2 && (infos[0].state == XSCHED_STATE_WAITING ||
			      infos[1].state == XSCHED_STATE_WAITING);
}

/* A process of its own, since all the queues of a rank are the gang's. */
static void be_rival(void)
{
	struct raw_queue rival;

	MUST(raw_open(&observer));
	MUST(raw_create(&observer, &rival, KEY0, 1));
	MUST(raw_attr_set(KEY0, "stall_ms", 600000));
	MUST(raw_submit(&rival) < 0);
	go_to(2);
	MUST(!raw_eventually(is_waiting(getppid())));
	go_to(3);
	raw_sleep(100 * RAW_MS);
	seen->freed = vaccel_now();
	_exit(0);
}

/* The first rank's device has a rival. While it waits, so does its peer. */
TEST(a_rival_on_one_device_stops_both_ranks)
{
	struct vaccel_record *records;
	uint64_t mark;

	start_job();
	OK(all_reduce(comm));
	OK(cuStreamSynchronize(stream));
	if (rank)
		go_to(1);
	await(1);
	mark = vaccel_record_mark();
	if (!rank && !fork())
		be_rival();
	await(rank ? 3 : 2);
	OK(all_reduce(comm));
	OK(cuStreamSynchronize(stream));
	OK(ncclCommDestroy(comm));
	join_ranks(_metadata, rank);

	raw_unpin(KEY0);
	records = recorded(_metadata, mark, 2);
	EXPECT_LE(seen->freed, records[0].submit);
	EXPECT_LE(seen->freed, records[1].submit);
}

/* Another gang, which claims to have a command on the first device. */
static void be_squatter(void)
{
	struct raw_queue q;

	MUST(raw_open(&observer));
	MUST(raw_join(&observer, 1));
	MUST(raw_create(&observer, &q, KEY0, 0));
	MUST(raw_attr_set(KEY0, "stall_ms", 600000));
	MUST(raw_submit(&q) < 0);
	MUST(!raw_eventually(raw_launch(&q)));
	go_to(1);
	await(2);
	_exit(0);
}

TEST(the_device_time_slices_so_no_gang_waits_for_another_to_leave)
{
	start_job();
	if (!rank && !fork())
		be_squatter();
	await(1);
	OK(all_reduce(comm));
	OK(cuStreamSynchronize(stream));
	OK(ncclCommDestroy(comm));
	go_to(2);
	join_ranks(_metadata, rank);
	raw_unpin(KEY0);
}

static bool nothing_holds_the_device(void)
{
	struct xsched_info infos[SEEN_MAX];
	int count = raw_queues_of(&observer, getpid(), infos, SEEN_MAX);

	while (count > 0 && infos[count - 1].state == XSCHED_STATE_IDLE)
		count--;
	return !count;
}

/* NCCL makes the driver's calls only at the end of the group. */
TEST(signals_in_groups_are_held_and_waits_give_the_device_up)
{
	struct suspension suspension;
	uint64_t ended;
	void *waiter;

	share();
	start(0);
	stream = stream_new(CU_STREAM_NON_BLOCKING);
	waiter = stream_new(CU_STREAM_NON_BLOCKING);
	OK(ncclCommInitRank(&comm, 1, id, 0));
	OK(one_launch(stream));
	OK(cuStreamSynchronize(stream));

	OK(ncclGroupStart());
	OK(ncclWaitSignal(1, NULL, comm, waiter));
	OK(ncclGroupEnd());
	OK(one_launch(waiter));
	ASSERT_TRUE(raw_eventually(nothing_holds_the_device()));

	suspension_begin(&suspension);
	OK(ncclGroupStart());
	OK(ncclSignal(0, 0, 0, 0, comm, stream));
	OK(ncclGroupEnd());
	OK(cuStreamSynchronize(stream));
	ended = raw_now();
	EXPECT_LE(suspension_end(&suspension), ended);
	OK(cuStreamSynchronize(waiter));
	EXPECT_EQ(0, seen->counts[0]);
}

VACCEL_TEST_MAIN("devices=2")
