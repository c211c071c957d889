// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * When pieces run, and when there are any at all.
 */
#include <xsched/libxsched.h>

#include "cases.h"

#define NR_TINY 4000

/* The program signals only once the call has returned. */
static void wait_for_the_host(struct __test_metadata *_metadata,
			      const char *method)
{
	const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	VkSemaphoreSignalInfo signal = { TYPE(SEMAPHORE_SIGNAL_INFO),
					 .value = 1 };
	const VkTimelineSemaphoreSubmitInfo values = {
		TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO),
		.waitSemaphoreValueCount = 1,
		.pWaitSemaphoreValues = &signal.value,
	};
	const VkSubmitInfo info = {
		.pNext = &values,
		.waitSemaphoreCount = 1,
		.pWaitSemaphores = &signal.semaphore,
		.pWaitDstStageMask = &all,
	};

	MUST(setenv("XSCHED_METHOD", method, 1));
	open_rig("force");
	signal.semaphore = rig_semaphore(&rig, VK_SEMAPHORE_TYPE_TIMELINE);
	for (int i = 0; i < 16; i++)
		dispatch(SHORT_NS);
	MUST(vkEndCommandBuffer(buffer));
	submit(info);
	EXPECT_LT(32, spy.pieces);
	usleep(30000);
	EXPECT_EQ(0, READ_ONCE(rig.cells[0]));
	MUST(vkSignalSemaphore(rig.device, &signal));
	EXPECT_TRUE(folded(16));
	vkDestroySemaphore(rig.device, signal.semaphore, NULL);
	close_rig();
}

TEST(gated_pieces_wait_for_the_host)
{
	wait_for_the_host(_metadata, "gate");
}

TEST(held_pieces_wait_for_the_host)
{
	wait_for_the_host(_metadata, "hold");
}

static struct rig rival = { .api_version = VK_API_VERSION_1_1 };

static void open_rival(void)
{
	rig_open(&rival);
	MUST(xsched_set_hint(rival.queue, XSCHED_HINT_PRIORITY, 1));
}

/* Records afresh, into a buffer with a new handle. */
static bool run_afresh(uint32_t count, uint32_t ns)
{
	buffer = rig_buffer(&rig, pool);
	rig_begin(buffer);
	for (uint32_t i = 0; i < count; i++)
		dispatch(ns);
	return run(count);
}

static bool long_work_stays_whole(void)
{
	for (int i = 0; i < 4; i++) {
		if (!run_afresh(1, LONG_NS) || spy.pieces)
			return false;
	}
	return true;
}

/* The harness ends a test that waits in vain. */
TEST(only_a_rival_gets_fresh_recordings_cut)
{
	open_rig(NULL);
	EXPECT_TRUE(long_work_stays_whole());
	open_rival();
	while (spy.fractions < 2)
		ASSERT_TRUE(run_afresh(1, LONG_NS));
	rig_close(&rival);
	while (spy.pieces)
		ASSERT_TRUE(run_afresh(1, LONG_NS));
	close_rig();
}

TEST(buffer_recorded_before_the_rival_came_is_cut)
{
	open_rig(NULL);
	dispatch(LONG_NS);
	EXPECT_TRUE(run(1));
	open_rival();
	while (spy.fractions < 2) {
		submit(plain);
		ASSERT_TRUE(folded(1));
	}
}

TEST(short_dispatches_are_packed)
{
	open_rig(NULL);
	open_rival();
	while (spy.pieces < 3 || spy.pieces > NR_TINY / 2)
		ASSERT_TRUE(run_afresh(NR_TINY, 0));
}

TEST(nothing_is_cut_or_followed_when_it_is_off)
{
	open_rig("off");
	open_rival();
	EXPECT_TRUE(long_work_stays_whole());
	EXPECT_TRUE(xs_list_empty(&spy.queue->device->cut.shadows));
}

TEST_HARNESS_MAIN
