// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Functions that come from the driver, as SYCL gets them, and graph capture. */
#include <dlfcn.h>
#include <level_zero/loader/ze_loader.h>

#include "lib/engine/engine.h"
#undef ARRAY_SIZE
#include "tools/testbed/adapters/levelzero/program.h"
#include "selftests/lib/held.h"

#define ASYNCHRONOUS ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS
#define LAUNCHES 200

typedef unsigned int count_fn(void);

static ze_kernel_handle_t kernel;
static ze_command_list_handle_t list;

static int (*begin_capture)(void *list, void *next);
static int (*end_capture)(void *list, void **graph, void *next);
static int (*append_graph)(void *list, void *graph, void *next, void *signal,
			   uint32_t count, void *waits);
static int (*append_function)(void *list, void (*function)(void *), void *data,
			      void *next, void *signal, uint32_t count,
			      void *waits);

/* Whether the last list that was made gets a barrier after each command. */
static bool callers_only;

/* Sees what the shim tells the engine. */
void xs_stream_open(const struct xs_stream_desc *desc)
{
	typeof(xs_stream_open) *real = dlsym(RTLD_NEXT, __func__);

	callers_only = desc->callers_only;
	real(desc);
}

static void *look_up(const char *name)
{
	ze_driver_handle_t driver;
	uint32_t count = 1;
	void *found = NULL;

	MUST(zeDriverGet(&count, &driver));
	zeDriverGetExtensionFunctionAddress(driver, name, &found);
	return found;
}

static void *drivers(ze_command_list_handle_t handle)
{
	void *translated;

	MUST(zelLoaderTranslateHandle(ZEL_HANDLE_COMMAND_LIST, handle,
				      &translated));
	return translated;
}

static void start(void)
{
	open_driver();
	kernel = new_kernel();
	begin_capture = look_up("zeCommandListBeginGraphCaptureExp");
	end_capture = look_up("zeCommandListEndGraphCaptureExp");
	append_graph = look_up("zeCommandListAppendGraphExp");
	append_function = look_up("zeCommandListAppendHostFunction");
	list = new_immediate(0, ASYNCHRONOUS);
}

static void finish(void)
{
	ze_event_handle_t done = new_event();

	MUST(zeCommandListAppendBarrier(list, done, 0, NULL));
	MUST(zeEventHostSynchronize(done, PATIENCE));
}

/* How many barriers the driver gets with a stream of short kernels. */
static unsigned int barriers_for_launches(void)
{
	count_fn *count = look_up("zexStandinBarriers");
	unsigned int before = count();

	for (int i = 0; i < LAUNCHES; i++)
		MUST(append_fold(list, kernel, 0, 1, 1000, NULL));
	finish();
	return count() - before;
}

TEST(known_and_missing_extensions_cost_no_barriers)
{
	start();
	EXPECT_EQ(NULL, look_up("zexCommandListAppendMissing"));
	list = new_immediate(0, ASYNCHRONOUS);
	EXPECT_EQ(2, count_queues());
	EXPECT_FALSE(callers_only);
}

TEST(an_unknown_append_keeps_barriers_in_the_programs_thread)
{
	start();
	EXPECT_NE(NULL, look_up("zexCommandListAppendOfTheFuture"));
	list = new_immediate(0, ASYNCHRONOUS);
	EXPECT_TRUE(callers_only);
	EXPECT_LE(LAUNCHES, barriers_for_launches());
}

TEST(a_capture_is_not_held_and_its_graph_is)
{
	ze_command_list_handle_t child;
	ze_event_handle_t fork, join;
	void *graph;

	start();
	child = new_immediate(0, ASYNCHRONOUS);
	fork = new_event();
	join = new_event();
	ASSERT_EQ(2, count_queues());
	/* Both lists have work that has yet to get its barrier. */
	OK(append_fold(list, kernel, 1, 1, MS, NULL));
	OK(append_fold(child, kernel, 2, 1, MS, NULL));
	set_priority(XSCHED_PRIORITY_NEVER);

	OK(begin_capture(drivers(list), NULL));
	OK(append_fold(list, kernel, 0, 1, MS, fork));
	OK(zeCommandListAppendBarrier(child, NULL, 1, &fork));
	OK(append_fold(child, kernel, 0, 2, MS, join));
	OK(zeCommandListAppendBarrier(list, NULL, 1, &join));
	ASSERT_TRUE(raw_eventually(all_idle()));
	OK(end_capture(drivers(list), &graph, NULL));
	EXPECT_EQ(0, cells[0]);

	ASSERT_HELD(append_graph(drivers(list), graph, NULL, NULL, 0, NULL));
	finish();
	EXPECT_EQ(fold(1, 2), cells[0]);
	ASSERT_HELD(append_fold(child, kernel, 2, 1, MS, NULL));
}

static void await_flag(void *flag)
{
	while (!__atomic_load_n((bool *)flag, __ATOMIC_SEQ_CST))
		raw_sleep(RAW_MS);
}

TEST(a_host_function_does_not_hold_the_device)
{
	static bool flag;

	start();
	ASSERT_HELD(append_function(drivers(list), await_flag, &flag, NULL,
				    NULL, 0, NULL));
	for (int i = 0; i < LAUNCHES; i++)
		OK(append_fold(list, kernel, 0, 1, MS, NULL));
	EXPECT_TRUE(raw_eventually(all_idle()));
	EXPECT_EQ(0, cells[0]);
	__atomic_store_n(&flag, true, __ATOMIC_SEQ_CST);
	finish();
}

int main(int argc, char **argv)
{
	char build[PATH_MAX];

	build_folder(build);
	use_standin(build);
	preload_shim("levelzero", argv);
	exit(vaccel_test("devices=2", argc, argv));
}
