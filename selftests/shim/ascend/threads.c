// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Work that HCCL's own threads submit during a call is part of that call. All
 * other work is scheduled.
 */
#include "fixture.h"
#include "hcomm.h"

static struct hccl_root_info root;
static struct attempt first_rank;

static int join_as(uint32_t rank)
{
	void *comm;

	MUST(aclrtSetDevice(rank));
	return HcclCommInitRootInfo(2, &root, rank, &comm);
}

static int join_first(void *unused)
{
	return join_as(0);
}

/* The stand-in maps a file, and waits there until the other rank comes. */
static bool first_rank_waits(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	bool found = false;
	char line[512];

	MUST(!maps);
	while (!found && fgets(line, sizeof(line), maps))
		found = strstr(line, "/shm/vaccel-");
	fclose(maps);
	return found;
}

/* Returns once another thread is inside a call to HCCL. */
static int begin_call(void)
{
	first_rank.call = join_first;
	return HcclGetRootInfo(&root) ||
	       pthread_create(&first_rank.thread, NULL, run_attempt,
			      &first_rank) ||
	       !raw_eventually(first_rank_waits());
}

static int end_call(void)
{
	return join_as(1) || pthread_join(first_rank.thread, NULL) ||
	       first_rank.result;
}

/* With the rival busy, the second launch returns only if it is not held. */
static int submit_outside_and_inside_a_call(void)
{
	int err = launch_on(stream) ?: aclrtSynchronizeStream(stream);

	if (err || queues_of(getpid(), NULL) != 1)
		return -1;
	rival_set_busy(&rival, true);
	return begin_call() ?: launch_on(other) ?: end_call();
}

TEST_F(npu, a_thread_stays_the_librarys_after_work_of_its_own)
{
	static struct hcomm_job job = {
		.run = submit_outside_and_inside_a_call
	};
	pthread_t thread;

	OK(pthread_create(&thread, NULL, hcomm_thread, &job));
	ASSERT_TRUE(raw_eventually(!pthread_tryjoin_np(thread, NULL)));
	OK(job.result);
	EXPECT_TRUE(raw_eventually(nr_recorded() == 2));
}

TEST_F(npu, a_thread_is_the_programs_though_it_starts_during_a_call)
{
	OK(begin_call());
	held(_metadata, launch_on, stream, 1);
	OK(end_call());
}

/* The runtime refuses this, so the device's record stays empty. */
static int submit_in_vain(void)
{
	return !aclrtStreamWaitEvent(other, NULL);
}

static int launch_after_library_code(void *on)
{
	struct hcomm_job job = { .run = submit_in_vain };

	hcomm_thread(&job);
	return job.result ?: launch_on(on);
}

/* The library has calls that are not wrapped, and they may submit work. */
TEST_F(npu, a_thread_is_the_programs_after_an_unwrapped_call)
{
	OK(begin_call());
	held(_metadata, launch_after_library_code, stream, 1);
	OK(end_call());
}

ASCEND_TEST_MAIN
