// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One rank of an HCCL job, set up by RANK_ID, RANK_SIZE and ASCEND_DEVICE_ID.
 * The ranks meet through RANK_TABLE_FILE, or else through files in JOB_DIR.
 * It says "@ready", and then obeys lines on standard input:
 *
 *   collectives ROUNDS
 *	Run six kinds of collective in each round.
 *   pipeline ROUNDS
 *	Pass data round a ring, and reduce it in pairs and then among all.
 *
 * It says "@launched" after the first call that needs a peer, "@going" now and
 * then, and "@done" at the end. Every result is checked. 0 rounds means for
 * ever, with no "@going".
 */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/testbed/workloads/client.h"
#include "tools/testbed/standin/cann/hccl.h"
#include "tools/testbed/workloads/host.h"

#define MAX_RANKS 4
#define PART 4 /* words for each peer; at least MAX_RANKS */
#define WORDS (MAX_RANKS * PART)
#define U32 HCCL_DATA_TYPE_UINT32
#define SUM HCCL_REDUCE_SUM
#define COMPUTE_NS 50000
/* A sign of life, by which a test tells a slow run from a stuck one. */
#define REPORT_ROUNDS 20

struct results {
	uint32_t all_reduce[WORDS], broadcast[WORDS], all_gather[WORDS];
	uint32_t reduce_scatter[WORDS], reduce[WORDS], all_to_all[WORDS];
	uint32_t ring[WORDS], batch[WORDS], pair[WORDS];
};

struct memory {
	uint32_t indexes[WORDS], input[WORDS];
	struct results out;
};

static struct memory *mem;
static unsigned int rank, ranks, step;
static void *stream, *world, *pair;
static bool announced;

static void say(const char *what)
{
	printf("@%s\n", what);
	fflush(stdout);
}

static void launched(void)
{
	if (!announced)
		say("launched");
	announced = true;
}

/* Word @i of rank @r's input in this round. */
static uint32_t word(unsigned int r, unsigned int i)
{
	return (step * MAX_RANKS + r + 1) * 2654435761U * (i + 1) + r;
}

static uint32_t sum(unsigned int first, unsigned int count, unsigned int i)
{
	uint32_t total = 0;

	while (count--)
		total += word(first++, i);
	return total;
}

/* A kernel makes the input, so a collective that overtook it would be wrong. */
static void compute(uint32_t *to)
{
	struct cann_kernel kernel = {
		.ns = COMPUTE_NS,
		.out = to,
		.in = mem->indexes,
		.count = WORDS,
		.scale = word(rank, 0) - rank,
		.add = rank,
	};

	CHECK(aclrtLaunchKernel(&kernel, 1, &kernel, sizeof(kernel), stream));
}

/* Whatever @want leaves at zero, the round must not have written. */
static void check(const struct results *want)
{
	static const struct results zeros;
	struct results got;

	CHECK(aclrtSynchronizeStream(stream));
	CHECK(aclrtMemcpy(&got, sizeof(got), &mem->out, sizeof(got),
			  ACL_MEMCPY_DEVICE_TO_HOST));
	if (memcmp(&got, want, sizeof(got)) != 0)
		errx(1, "%u: wrong result in round %u", rank, step);
	CHECK(aclrtMemcpy(&mem->out, sizeof(zeros), &zeros, sizeof(zeros),
			  ACL_MEMCPY_HOST_TO_DEVICE));
}

static uint64_t words_sent(unsigned int from, unsigned int to)
{
	return 1 + (2 * from + to + step) % PART;
}

static void all_to_all(struct results *want)
{
	uint64_t sends[MAX_RANKS], recvs[MAX_RANKS], offsets[MAX_RANKS];

	for (unsigned int peer = 0; peer < ranks; peer++) {
		sends[peer] = words_sent(rank, peer);
		recvs[peer] = words_sent(peer, rank);
		offsets[peer] = peer * PART;
		for (unsigned int i = 0; i < recvs[peer]; i++)
			want->all_to_all[peer * PART + i] =
				word(peer, rank * PART + i);
	}
	CHECK(HcclAlltoAllV(mem->input, sends, offsets, U32,
			    mem->out.all_to_all, recvs, offsets, U32, world,
			    stream));
}

static void collectives(void)
{
	struct results want = {}, *out = &mem->out;
	unsigned int root = step % ranks;
	uint32_t *in = mem->input;

	compute(in);
	CHECK(HcclAllReduce(in, out->all_reduce, WORDS, U32, SUM, world,
			    stream));
	launched();
	compute(out->broadcast);
	CHECK(HcclBroadcast(out->broadcast, WORDS, U32, root, world, stream));
	CHECK(HcclAllGather(in, out->all_gather, PART, U32, world, stream));
	CHECK(HcclReduceScatter(in, out->reduce_scatter, PART, U32, SUM, world,
				stream));
	CHECK(HcclReduce(in, out->reduce, WORDS, U32, SUM, root, world,
			 stream));
	all_to_all(&want);

	for (unsigned int i = 0; i < WORDS; i++) {
		want.all_reduce[i] = sum(0, ranks, i);
		want.broadcast[i] = word(root, i);
		if (i < ranks * PART)
			want.all_gather[i] = word(i / PART, i % PART);
		if (i < PART)
			want.reduce_scatter[i] = sum(0, ranks, rank * PART + i);
		if (rank == root)
			want.reduce[i] = sum(0, ranks, i);
	}
	check(&want);
}

/* The first member writes the root info to a file, for which the rest wait. */
static void *meet(const char *name, unsigned int first, unsigned int count)
{
	char path[PATH_MAX], draft[PATH_MAX + 1];
	struct hccl_root_info root;
	FILE *file;
	void *comm;

	snprintf(path, sizeof(path), "%s/%s-%u", getenv("JOB_DIR") ?: ".", name,
		 first);
	if (rank == first) {
		snprintf(draft, sizeof(draft), "%s~", path);
		CHECK(HcclGetRootInfo(&root));
		file = fopen(draft, "we");
		if (!file || fwrite(&root, sizeof(root), 1, file) != 1 ||
		    fclose(file) || rename(draft, path))
			err(1, "%s", draft);
	}
	while (!(file = fopen(path, "re")))
		usleep(10000);
	if (fread(&root, sizeof(root), 1, file) != 1)
		errx(1, "%s is short", path);
	fclose(file);
	CHECK(HcclCommInitRootInfo(count, &root, rank - first, &comm));
	return comm;
}

static void pipeline(void)
{
	unsigned int next = (rank + 1) % ranks;
	unsigned int prev = (rank + ranks - 1) % ranks;
	struct results want = {}, *out = &mem->out;
	uint32_t *in = mem->input;
	struct hccl_send_recv_item backwards[] = {
		{ HCCL_SEND, in, WORDS, U32, prev },
		{ HCCL_RECV, out->batch, WORDS, U32, next },
	};

	/* On first use, as torch.distributed makes a group's communicator. */
	pair = pair ?: meet("pair", rank & ~1U, 2);
	compute(in);
	for (unsigned int turn = 0; turn < 2; turn++) {
		if (turn == rank % 2)
			CHECK(HcclSend(in, WORDS, U32, next, world, stream));
		else
			CHECK(HcclRecv(out->ring, WORDS, U32, prev, world,
				       stream));
		launched();
	}
	CHECK(HcclAllReduce(in, out->pair, WORDS, U32, SUM, pair, stream));
	CHECK(HcclBatchSendRecv(backwards, 2, world, stream));
	CHECK(HcclAllReduce(out->pair, out->all_reduce, WORDS, U32, SUM, world,
			    stream));

	for (unsigned int i = 0; i < WORDS; i++) {
		want.ring[i] = word(prev, i);
		want.batch[i] = word(next, i);
		want.pair[i] = sum(rank & ~1U, 2, i);
		want.all_reduce[i] = 2 * sum(0, ranks, i);
	}
	check(&want);
}

static void set_up(void)
{
	const char *table = getenv("RANK_TABLE_FILE");
	struct memory initial = {};

	rank = env_number("RANK_ID", 0);
	ranks = env_number("RANK_SIZE", 0);
	if ((ranks != 2 && ranks != MAX_RANKS) || rank >= ranks)
		errx(2, "RANK_SIZE must be 2 or 4, and RANK_ID below it");

	open_device();
	if (table)
		CHECK(HcclCommInitClusterInfo(table, rank, &world));
	else
		world = meet("world", 0, ranks);
	CHECK(aclrtCreateStream(&stream));
	CHECK(aclrtMalloc((void **)&mem, sizeof(*mem), 0));
	for (unsigned int i = 0; i < WORDS; i++)
		initial.indexes[i] = i + 1;
	CHECK(aclrtMemcpy(mem, sizeof(*mem), &initial, sizeof(*mem),
			  ACL_MEMCPY_HOST_TO_DEVICE));
}

int main(void)
{
	int64_t rounds;
	char line[64];

	set_up();
	say("ready");
	while (fgets(line, sizeof(line), stdin)) {
		void (*run)(void) = collectives;

		if (scan_line(line, "pipeline", &rounds, 1))
			run = pipeline;
		else if (!scan_line(line, "collectives", &rounds, 1))
			errx(2, "expected collectives or pipeline: %s", line);
		announced = false;
		for (int64_t i = 0; !rounds || i < rounds; i++, step++) {
			run();
			if (rounds && !((i + 1) % REPORT_ROUNDS))
				say("going");
		}
		say("done");
	}
	if (pair)
		CHECK(HcclCommDestroy(pair));
	CHECK(HcclCommDestroy(world));
	CHECK(aclrtDestroyStream(stream));
	CHECK(aclFinalize());
	return 0;
}
