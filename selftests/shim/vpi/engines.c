// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One VPI stream has a queue on each engine that it uses. This program is
 * linked to the shim ahead of the stand-in.
 */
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

VACCEL_TEST_MAIN("")
