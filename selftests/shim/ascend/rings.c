// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HCCL ties its streams together with notifies, and submits a wait before the
 * record that ends it. Under no policy may those streams keep each other back.
 */
#include "fixture.h"

#define STEPS 7
#define ROUNDS 2

static void *go, *done, *comm;
static struct attempt attempt;

/* The second ring is filled before the first lets it start. */
static int notify_rings(void *unused)
{
	MUST(aclrtSetCurrentContext(context));
	MUST(aclrtWaitAndResetNotify(go, other, 0));
	for (int i = 0; i < STEPS; i++)
		MUST(launch(other, 400 * US));
	MUST(aclrtRecordNotify(done, other));
	MUST(aclrtRecordNotify(go, stream));
	for (int i = 0; i < STEPS; i++)
		MUST(launch(stream, 400 * US));
	MUST(aclrtWaitAndResetNotify(done, stream, 0));
	return aclrtSynchronizeStream(stream);
}

static int all_reduce(void *unused)
{
	MUST(aclrtSetCurrentContext(context));
	MUST(HcclAllReduce(word, word, 1, HCCL_DATA_TYPE_INT32, HCCL_REDUCE_SUM,
			   comm, stream));
	return aclrtSynchronizeStream(stream);
}

static void run_rounds(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		attempt.returned = false;
		MUST(pthread_create(&attempt.thread, NULL, run_attempt,
				    &attempt));
		MUST(!soon(has_returned(&attempt)));
		MUST(pthread_join(attempt.thread, NULL));
		MUST(attempt.result);
	}
}

/* With the fixture's idle rival, and then alone. */
static void check_undisturbed(int (*call)(void *unused))
{
	attempt.call = call;
	undisturbed_under_each_policy("ascend:0", run_rounds);
	rival_end(&rival);
	undisturbed_under_each_policy("ascend:0", run_rounds);
}

TEST_F(npu, a_wait_may_come_before_its_notify)
{
	OK(aclrtCreateNotify(&go, 0));
	OK(aclrtCreateNotify(&done, 0));
	check_undisturbed(notify_rings);
	EXPECT_EQ(nr_recorded(), peek());
}

TEST_F(npu, hccl_may_submit_from_its_own_thread)
{
	struct hccl_root_info root;

	OK(setenv("STANDIN_HCCL_RINGS", "2", 1));
	OK(HcclGetRootInfo(&root));
	OK(HcclCommInitRootInfo(1, &root, 0, &comm));
	check_undisturbed(all_reduce);
}

ASCEND_TEST_MAIN
