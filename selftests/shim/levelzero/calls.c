// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What is peculiar to Level Zero: queues, kinds of list, and host signals. */
#include <dlfcn.h>
#include <level_zero/ze_ddi.h>

#include "tools/testbed/adapters/levelzero/program.h"
#include "selftests/lib/held.h"

#define ASYNCHRONOUS ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS
/* Many windows' worth: were each to wait until it stood still, 50 seconds. */
#define BACKLOG 400

static ze_kernel_handle_t kernel;

static void start(void)
{
	open_driver();
	kernel = new_kernel();
}

static uint32_t folded(int times)
{
	uint32_t cell = 0;

	while (times--)
		cell = fold(cell, 1);
	return cell;
}

/* One kernel, behind @wait unless that is NULL. */
static ze_command_list_handle_t closed_list(ze_event_handle_t wait)
{
	ze_command_list_handle_t list = new_list();

	MUST(zeCommandListAppendBarrier(list, NULL, !!wait, &wait));
	MUST(append_fold(list, kernel, 0, 1, MS, NULL));
	MUST(zeCommandListClose(list));
	return list;
}

static void finish(ze_command_list_handle_t list)
{
	ze_event_handle_t done = new_event();

	MUST(zeCommandListAppendBarrier(list, done, 0, NULL));
	MUST(zeEventHostSynchronize(done, PATIENCE));
}

TEST(regular_list_only_records)
{
	ze_fence_desc_t desc = { .stype = ZE_STRUCTURE_TYPE_FENCE_DESC };
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;
	ze_fence_handle_t fence;

	start();
	queue = new_queue(1);
	ASSERT_EQ(1, count_queues());
	EXPECT_STREQ("pci:0000:d1:00.0", own_queues[0].key);
	set_priority(XSCHED_PRIORITY_NEVER);
	list = closed_list(NULL);
	EXPECT_EQ(1, count_queues());

	OK(zeFenceCreate(queue, &desc, &fence));
	ASSERT_HELD(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
	ASSERT_HELD(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
	OK(zeFenceHostSynchronize(fence, PATIENCE));
	EXPECT_EQ(folded(2), cells[0]);
	OK(zeFenceDestroy(fence));
	OK(zeCommandQueueDestroy(queue));
	EXPECT_TRUE(raw_eventually(!count_queues()));
}

TEST(every_append_on_an_immediate_list_is_held)
{
	ze_pfnCommandListAppendMemoryCopy_t copy;
	ze_command_list_handle_t list;

	start();
	copy = dlsym(dlopen("libze_loader.so.1", RTLD_NOW),
		     "zeCommandListAppendMemoryCopy");
	list = new_immediate(0, ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
	ASSERT_HELD(append_fold(list, kernel, 0, 1, MS, NULL));
	ASSERT_HELD(zeCommandListAppendBarrier(list, NULL, 0, NULL));
	ASSERT_HELD(copy(list, &cells[1], cells, sizeof(*cells), NULL, 0,
			 NULL));
	EXPECT_EQ(1, cells[1]);
	EXPECT_EQ(NULL, dlsym(RTLD_DEFAULT,
			      "zeCommandListAppendWaitExternalSemaphoreExt"));
}

TEST(list_waits_for_a_later_host_signal)
{
	ze_command_list_handle_t list;
	ze_event_handle_t go;

	start();
	list = new_immediate(0, ASYNCHRONOUS);
	go = new_event();
	OK(zeCommandListAppendBarrier(list, NULL, 1, &go));
	for (int i = 0; i < BACKLOG; i++)
		OK(append_fold(list, kernel, 0, 1, MS, NULL));
	EXPECT_EQ(0, cells[0]);
	OK(zeEventHostSignal(go));
	finish(list);
	OK(zeEventDestroy(go));
	EXPECT_EQ(folded(BACKLOG), cells[0]);
	EXPECT_TRUE(raw_eventually(all_idle()));
	OK(zeCommandListDestroy(list));
}

TEST(queue_waits_for_a_later_host_signal)
{
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;
	ze_event_handle_t go;

	start();
	queue = new_queue(0);
	go = new_event();
	list = closed_list(go);
	OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
	list = closed_list(NULL);
	for (int i = 1; i < BACKLOG; i++)
		OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeCommandQueueSynchronize(queue, MS));
	EXPECT_TRUE(raw_eventually(all_idle()));
	OK(zeEventHostSignal(go));
	OK(zeCommandQueueSynchronize(queue, PATIENCE));
	EXPECT_EQ(folded(BACKLOG), cells[0]);
	EXPECT_TRUE(raw_eventually(all_idle()));
	OK(zeCommandQueueDestroy(queue));
}

TEST(list_waits_for_another_lists_later_signal)
{
	ze_command_list_handle_t waiter, signaller;
	ze_event_handle_t go;

	start();
	waiter = new_immediate(0, ASYNCHRONOUS);
	signaller = new_immediate(0, ASYNCHRONOUS);
	go = new_event();
	OK(zeCommandListAppendBarrier(waiter, NULL, 1, &go));
	OK(append_fold(waiter, kernel, 0, 2, MS, NULL));
	OK(append_fold(signaller, kernel, 0, 1, MS, NULL));
	OK(zeCommandListAppendBarrier(signaller, go, 0, NULL));
	finish(waiter);
	EXPECT_EQ(fold(1, 2), cells[0]);
}

int main(int argc, char **argv)
{
	char build[PATH_MAX];

	build_folder(build);
	use_standin(build);
	preload_shim("levelzero", argv);
	exit(vaccel_test("devices=2", argc, argv));
}
