// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The layer on the mock driver, with this program in the loader's place.
 */
#include <fnmatch.h>
#include <glob.h>
#include <xsched/libxsched.h>

#include "lib/shim/vulkan/cut/shadow.h"
#include "mock.h"
#include "tools/testbed/adapters/runtime.h"

#include "kselftest_harness.h"

#define TIMELINES "VK_KHR_timeline_semaphore"
#define QUIET_US 30000

/* The harness ends a test that hangs, and gives each a process of its own. */
static VkDevice device;
static VkQueue queues[2];
static VkSemaphore timeline;
static uint64_t fence;
static VkNegotiateLayerInterface layer = { .loaderLayerInterfaceVersion = 2 };

#define OFFERED(name) \
	((PFN_vk##name)layer.pfnGetDeviceProcAddr(device, "vk" #name))

static const char *open_gpu(int gpu, u32 nr_queues, const char *offered,
			    const char *enabled)
{
	void *look_up = mock_look_up;
	VkLayerInstanceLink instance_link = { NULL, look_up };
	VkLayerInstanceCreateInfo instance_chain = {
		.sType = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
		.u.pLayerInfo = &instance_link,
	};
	VkInstanceCreateInfo instance = { .pNext = &instance_chain };
	VkLayerDeviceLink link = { NULL, look_up, look_up };
	VkLayerDeviceCreateInfo chain = {
		.sType = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
		.u.pLayerInfo = &link,
	};
	VkDeviceQueueCreateInfo family = { .queueCount = nr_queues };
	VkDeviceCreateInfo info = {
		.pNext = &chain,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &family,
		.enabledExtensionCount = !!enabled,
		.ppEnabledExtensionNames = &enabled,
	};
	VkSemaphoreTypeCreateInfo type = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
		.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
	};
	VkSemaphoreCreateInfo semaphore = { .pNext = &type };
	PFN_vkCreateInstance create;
	VkInstance handle;

	MUST(setenv("XSCHED_SCHEDULER", "APP", 1) || unsetenv("XSCHED_METHOD"));
	mock_extension = offered;
	MUST(vkNegotiateLoaderLayerInterfaceVersion(&layer));
	create = (void *)layer.pfnGetInstanceProcAddr(NULL, "vkCreateInstance");
	MUST(create(&instance, NULL, &handle));

	MUST(xvk_CreateDevice((void *)&mock_gpus[gpu], &info, NULL, &device));
	for (u32 i = 0; i < nr_queues; i++)
		xvk_GetDeviceQueue(device, 0, i, &queues[i]);
	MUST(xvk_CreateSemaphore(device, &semaphore, NULL, &timeline));
	return ((struct xvk_device *)xvk_object(device))->key;
}

/* A value of 0 means no wait, or no signal. */
static int submit(int queue, uint64_t wait, uint64_t signal, void *with_fence)
{
	VkTimelineSemaphoreSubmitInfo values = {
		.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
		.waitSemaphoreValueCount = !!wait,
		.pWaitSemaphoreValues = &wait,
		.signalSemaphoreValueCount = !!signal,
		.pSignalSemaphoreValues = &signal,
	};
	VkSubmitInfo entry = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.pNext = &values,
		.waitSemaphoreCount = !!wait,
		.pWaitSemaphores = &timeline,
		.signalSemaphoreCount = !!signal,
		.pSignalSemaphores = &timeline,
	};

	return xvk_QueueSubmit(queues[queue], 1, &entry, with_fence);
}

static void await_fence(void)
{
	while (OFFERED(GetFenceStatus)(device, (void *)&fence))
		usleep(1000);
}

static bool resumed;

static void *resume_soon(void *unused)
{
	usleep(QUIET_US);
	MUST(READ_ONCE(mock_query_awaited));
	WRITE_ONCE(resumed, true);
	MUST(xsched_resume(queues[0]));
	return NULL;
}

/* Whether @call returns only once the first queue has been resumed. */
#define is_held(call)                                                    \
	({                                                               \
		pthread_t thread_;                                       \
		bool held_;                                              \
		resumed = false;                                         \
		MUST(xsched_suspend(queues[0]));                         \
		MUST(pthread_create(&thread_, NULL, resume_soon, NULL)); \
		MUST(call);                                              \
		held_ = READ_ONCE(resumed);                              \
		MUST(pthread_join(thread_, NULL));                       \
		held_;                                                   \
	})

static void submit_gated(uint64_t signal)
{
	MUST(xsched_suspend(queues[0]));
	MUST(submit(0, 0, signal, NULL));
	MUST(mock_queues[0].head == mock_queues[0].tail);
}

TEST(key_is_the_pci_address)
{
	EXPECT_STREQ("pci:0001:3b:02.1",
		     open_gpu(0, 1, "VK_EXT_pci_bus_info", NULL));
}

TEST(key_tells_twins_apart)
{
	EXPECT_EQ(0, fnmatch("vulkan:10005:????????:1",
			     open_gpu(1, 1, NULL, NULL), 0));
}

TEST(key_of_a_system_on_a_chip_is_opencls_too)
{
	mock_type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
	EXPECT_STREQ("gpu", open_gpu(0, 1, NULL, NULL));
}

TEST(missing_functions_stay_missing)
{
	open_gpu(0, 1, TIMELINES, NULL);
	EXPECT_FALSE(layer.pfnGetDeviceProcAddr(device, "vkQueueSubmit2"));
	EXPECT_TRUE(layer.pfnGetDeviceProcAddr(device, "vkQueueSubmit") ==
		    (PFN_vkVoidFunction)xvk_QueueSubmit);
}

TEST(no_timelines_means_holds)
{
	open_gpu(0, 1, NULL, NULL);
	for (int i = 0; i < 4; i++)
		EXPECT_TRUE(is_held(submit(0, 0, 0, NULL)));
}

TEST(signal_for_another_queue_is_held)
{
	open_gpu(0, 2, TIMELINES, NULL);
	submit_gated(0);
	EXPECT_TRUE(is_held(submit(0, 0, 1, NULL)));
	EXPECT_EQ(0, submit(1, 1, 0, &fence));
	await_fence();
}

TEST(exportable_signal_is_held)
{
	open_gpu(0, 1, TIMELINES, "VK_KHR_external_semaphore_fd");
	EXPECT_TRUE(is_held(submit(0, 0, 1, NULL)));
}

TEST(exportable_fence_is_held)
{
	open_gpu(0, 1, TIMELINES, "VK_KHR_external_fence_fd");
	EXPECT_TRUE(is_held(submit(0, 0, 0, &fence)));
	submit_gated(1);
	EXPECT_TRUE(is_held(xvk_QueueSubmit(queues[0], 0, NULL,
					    (void *)&fence)));
}

TEST(present_and_binding_wait_for_gates)
{
	open_gpu(0, 1, TIMELINES, NULL);
	submit_gated(1);
	EXPECT_TRUE(is_held(xvk_QueuePresentKHR(queues[0], NULL)));
	EXPECT_EQ(1, *(uint64_t *)timeline);
	submit_gated(2);
	EXPECT_TRUE(is_held(xvk_QueueBindSparse(queues[0], 0, NULL, NULL)));
	EXPECT_EQ(2, *(uint64_t *)timeline);
}

static int await_query(void)
{
	return xvk_GetQueryPoolResults(device, (void *)timeline, 0, 1, 0, NULL,
				       0,
				       VK_QUERY_RESULT_WAIT_BIT |
					       VK_QUERY_RESULT_PARTIAL_BIT);
}

/* Intel's driver would declare the device lost. resume_soon() checks it. */
TEST(driver_waits_for_no_query_behind_a_gate)
{
	open_gpu(0, 1, TIMELINES, NULL);
	submit_gated(1);
	EXPECT_TRUE(is_held(await_query()));
}

TEST(finished_query_does_not_wait_for_a_gate)
{
	open_gpu(0, 1, TIMELINES, NULL);
	MUST(submit(0, 0, 1, &fence));
	await_fence();
	submit_gated(2);
	EXPECT_EQ(0, await_query());
}

TEST(waiter_pulls_a_suspended_queue)
{
	open_gpu(0, 2, TIMELINES, NULL);
	EXPECT_EQ(0, submit(0, 0, 1, NULL));
	EXPECT_EQ(0, xsched_suspend(queues[0]));
	EXPECT_EQ(0, submit(1, 2, 0, &fence));
	EXPECT_EQ(0, submit(0, 0, 2, NULL));
	await_fence();
}

TEST(error_leaves_the_gate_to_the_next_call)
{
	open_gpu(0, 1, TIMELINES, NULL);
	EXPECT_EQ(0, xsched_suspend(queues[0]));
	mock_result = MOCK_ERROR;
	EXPECT_EQ(MOCK_ERROR, submit(0, 0, 0, NULL));
	submit_gated(1);
	EXPECT_EQ(0, submit(0, 0, 0, &fence));
	EXPECT_EQ(0, xsched_resume(queues[0]));
	await_fence();
}

/* Leaves a batch open, which needs a mark once the timeline reaches @value. */
static void submit_behind(uint64_t value)
{
	for (int i = 0; i < 4; i++) {
		MUST(submit(0, 0, 0, &fence));
		await_fence();
		fence = 0;
	}
	MUST(xsched_set_hint(queues[0], XSCHED_HINT_PRIORITY, 1));
	MUST(submit(0, value, 0, NULL));
	for (int i = 0; i < 2; i++)
		MUST(submit(0, 0, 0, NULL));
}

TEST(marks_keep_out_of_the_programs_calls)
{
	VkSemaphoreSignalInfo one = { .value = 1 };
	unsigned int steps;

	open_gpu(0, 1, TIMELINES, NULL);
	submit_behind(1);
	/* First, as a slow machine may give the last command its own signal. */
	steps = READ_ONCE(mock_queues[0].tail);
	MUST(submit(0, 0, 0, NULL));
	one.semaphore = timeline;
	OFFERED(QueueInsertDebugUtilsLabelEXT)(queues[0], (void *)&one);
	while (READ_ONCE(mock_queues[0].tail) == steps)
		usleep(1000);
}

static double future_sum;

/* It has arguments in both kinds of register, and on the stack. */
static void future(void *buffer, long a, float b, long c, long d, long e,
		   long f, long g, long h, float i, long j, long k)
{
	const double all[] = { a, b, c, d, e, f, g, h, i, j, k };

	for (size_t n = 0; n < ARRAY_SIZE(all); n++)
		future_sum = 10 * future_sum + all[n];
}

TEST(unknown_command_gets_its_arguments)
{
	typeof(future) *hook;

	open_gpu(0, 1, TIMELINES, NULL);
	hook = (void *)xvk_cut_hook(xvk_object(device), "vkCmdOfTheFuture",
				    (PFN_vkVoidFunction)future);
	ASSERT_TRUE(hook != future);
	hook(device, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2);
	EXPECT_EQ(12345678912, (long)future_sum);
}

TEST(command_without_a_stub_ends_cutting)
{
	static char functions[XVK_NR_STUBS];
	struct xvk_device *dev;

	open_gpu(0, 1, TIMELINES, NULL);
	dev = xvk_object(device);
	for (int i = 0; i < XVK_NR_STUBS; i++)
		xvk_cut_hook(dev, "vkCmdOfTheFuture", (void *)&functions[i]);
	EXPECT_FALSE(dev->cut.out_of_stubs);
	EXPECT_TRUE(xvk_cut_hook(dev, "vkCmdOneMore", abort) == abort);
	EXPECT_TRUE(dev->cut.out_of_stubs);
}

TEST(shadow_lasts_until_each_object_with_its_handle_is_destroyed)
{
	struct xvk_device *dev;

	open_gpu(0, 1, TIMELINES, NULL);
	dev = xvk_object(device);
	for (int i = 0; i < 2; i++)
		xvk_shadow_add(calloc(1, sizeof(struct xvk_shadow)), dev,
			       XVK_SHADER, &fence);
	xvk_shadow_drop(xvk_shadow_find(dev, XVK_SHADER, &fence));
	EXPECT_TRUE(xvk_shadow_find(dev, XVK_SHADER, &fence));
	xvk_shadow_drop(xvk_shadow_find(dev, XVK_SHADER, &fence));
	EXPECT_FALSE(xvk_shadow_find(dev, XVK_SHADER, &fence));
}

TEST(group_of_devices_is_not_cut)
{
	VkDeviceGroupDeviceCreateInfo group = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
		.physicalDeviceCount = 2,
	};
	const VkDeviceCreateInfo info = { .pNext = &group };
	struct xvk_device *dev;

	open_gpu(0, 1, TIMELINES, NULL);
	dev = xvk_object(device);
	EXPECT_TRUE(dev->cut.enabled);
	xvk_cut_device_init(dev, (void *)&mock_gpus[0], &info);
	EXPECT_FALSE(dev->cut.enabled);
}

static size_t count_waiters(void)
{
	glob_t names = {};
	size_t count = 0;

	glob("/proc/self/task/*/comm", 0, NULL, &names);
	for (size_t i = 0; i < names.gl_pathc; i++) {
		FILE *file = fopen(names.gl_pathv[i], "re");
		char name[32];

		if (!file)
			continue;
		count += fgets(name, sizeof(name), file) &&
			 !strcmp(name, "xsched-vulkan\n");
		fclose(file);
	}
	globfree(&names);
	return count;
}

TEST(only_used_queues_have_a_thread_until_the_device_goes)
{
	open_gpu(0, 2, TIMELINES, NULL);
	MUST(submit(0, 0, 0, NULL));
	while (!count_waiters())
		usleep(1000);
	usleep(QUIET_US);
	EXPECT_EQ(1, count_waiters());
	xvk_DestroyDevice(device, NULL);
	while (count_waiters())
		usleep(1000);
}

TEST_HARNESS_MAIN
