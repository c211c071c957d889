// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One VPI stream has a queue on each engine that it uses. This program is
 * linked to the shim ahead of the stand-in.
 */
#include <pthread.h>

#include "lib/include/xsched/libxsched.h"
#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/runtime.h"
#include "selftests/module/vaccel/test.h"
#include "tools/testbed/standin/vpi/vpi.h"

TEST(a_queue_for_each_engine)
{
	static const uint64_t backends[] = {
		VPI_BACKEND_VIC, VPI_BACKEND_CUDA,
		VPI_BACKEND_PVA, VPI_BACKEND_PVA | VPI_BACKEND_VIC,
		VPI_BACKEND_VIC,
	};
	uint32_t cell = 0, expected = 0;
	struct xsched_info queues[3];
	struct raw_client observer;
	void *stream;

	OK(raw_open(&observer));
	OK(vpiStreamCreate(0, &stream));
	for (uint32_t i = 1; i <= ARRAY_SIZE(backends); i++) {
		OK(vpiSubmitKLTFeatureTracker(stream, backends[i - 1], &cell, 1,
					      2, 3, 4, 5, MS, i));
		expected = fold(expected, i);
	}
	OK(vpiStreamSync(stream));
	EXPECT_EQ(expected, cell);

	ASSERT_EQ(3, raw_queues_of(&observer, getpid(), queues, 3));
	EXPECT_STREQ("vpi:vic", queues[0].key);
	EXPECT_STREQ("vpi:pva", queues[1].key);
	EXPECT_STREQ("vpi:any", queues[2].key);
	vpiStreamDestroy(stream);
	EXPECT_TRUE(raw_eventually(!raw_queues_of(&observer, getpid(), NULL,
						  0)));
}

static uint32_t folded;

static int run_on(void *stream, uint64_t backend)
{
	int err = vpiSubmitKLTFeatureTracker(stream, backend, &folded, 1, 2, 3,
					     4, 5, MS, 1);

	return err ?: vpiStreamSync(stream);
}

static void *run_on_any(void *stream)
{
	return run_on(stream, VPI_BACKEND_PVA | VPI_BACKEND_VIC) ? stream :
								   NULL;
}

/* How many of this process's queues have that value for a hint. */
static int count_with(struct raw_client *observer, enum xsched_hint hint,
		      long value)
{
	struct xsched_info queues[3];
	int left = raw_queues_of(observer, getpid(), queues, 3), count = 0;

	while (left-- > 0)
		count += queues[left].hints.value[hint] == value;
	return count;
}

TEST(hints_reach_every_engine_and_end_with_the_stream)
{
	struct raw_client observer;
	void *stream, *failed;
	pthread_t thread;
	uint32_t before;

	OK(raw_open(&observer));
	OK(vpiStreamCreate(0, &stream));
	OK(run_on(stream, VPI_BACKEND_VIC));
	OK(run_on(stream, VPI_BACKEND_PVA));
	before = folded;
	OK(xsched_set_hint(stream, XSCHED_HINT_PRIORITY, -3));
	OK(xsched_suspend(stream));
	EXPECT_EQ(2, count_with(&observer, XSCHED_HINT_SUSPENDED, 1));

	/* This opens a third queue, which must start out with both hints. */
	OK(pthread_create(&thread, NULL, run_on_any, stream));
	EXPECT_TRUE(raw_eventually(count_with(&observer, XSCHED_HINT_SUSPENDED,
					      1) == 3));
	EXPECT_EQ(3, count_with(&observer, XSCHED_HINT_PRIORITY, -3));
	EXPECT_EQ(before, folded);

	OK(xsched_resume(stream));
	OK(pthread_join(thread, &failed));
	EXPECT_EQ(NULL, failed);
	EXPECT_EQ(fold(before, 1), folded);
	EXPECT_EQ(3, count_with(&observer, XSCHED_HINT_SUSPENDED, 0));

	vpiStreamDestroy(stream);
	EXPECT_EQ(-ENOENT, xsched_suspend(stream));
	ASSERT_TRUE(raw_eventually(!raw_queues_of(&observer, getpid(), NULL,
						  0)));
	OK(vpiStreamCreate(0, &stream));
	OK(run_on(stream, VPI_BACKEND_VIC));
	EXPECT_EQ(1, count_with(&observer, XSCHED_HINT_PRIORITY, 0));
}

VACCEL_TEST_MAIN("")
