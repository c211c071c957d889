// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The program's own synchronisation, on a queue that is suspended and resumed.
 * layer.sh sets the layer and the scheduler up, and watches for messages.
 */
#include <pthread.h>
#include <xsched/libxsched.h>

#include "kselftest_harness.h"
#include "tools/testbed/adapters/vulkan/rig.h"

#define QUIET_US 30000
#define PATIENCE_NS 20000000000ULL
#define ENTRIES 12
#define VALUE 7

/* Read-only, so the layer would crash if it changed them in place. */
static const VkPhysicalDeviceVulkan12Features off = {
	TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
};

static const VkPhysicalDeviceFeatures2 before_off = {
	TYPE(PHYSICAL_DEVICE_FEATURES_2),
	.pNext = (void *)&off,
};

static const VkPhysicalDevicePrivateDataFeatures unknown_before_off = {
	TYPE(PHYSICAL_DEVICE_PRIVATE_DATA_FEATURES),
	.pNext = (void *)&off,
};

static const VkPhysicalDeviceTimelineSemaphoreFeatures on = {
	TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES),
	.timelineSemaphore = true,
};

static const VkPhysicalDeviceSynchronization2Features sync2 = {
	TYPE(PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES),
	.pNext = (void *)&on,
	.synchronization2 = true,
};

/* One submission: @count entries that each run the kernel once. */
struct work {
	uint32_t count;
	VkSemaphore wait, signal;
	uint64_t wait_value, signal_value;
	VkFence fence;
	pthread_t thread;
	bool returned;
};

static struct rig rig;
static VkCommandPool pool;
static VkCommandBuffer kernel;
static VkSemaphore binary, timeline;
static VkFence fence;
static PFN_vkQueueSubmit2 queue_submit2;
static uint32_t expected;

static VkResult submit1(const struct work *w)
{
	const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	const VkTimelineSemaphoreSubmitInfo values = {
		TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO),
		.waitSemaphoreValueCount = !!w->wait,
		.pWaitSemaphoreValues = &w->wait_value,
		.signalSemaphoreValueCount = !!w->signal,
		.pSignalSemaphoreValues = &w->signal_value,
	};
	const VkSubmitInfo entry = {
		TYPE(SUBMIT_INFO),
		.pNext = w->wait_value || w->signal_value ? &values : NULL,
		.waitSemaphoreCount = !!w->wait,
		.pWaitSemaphores = &w->wait,
		.pWaitDstStageMask = &stages,
		.commandBufferCount = 1,
		.pCommandBuffers = &kernel,
		.signalSemaphoreCount = !!w->signal,
		.pSignalSemaphores = &w->signal,
	};
	VkSubmitInfo entries[ENTRIES];

	for (uint32_t i = 0; i < w->count; i++)
		entries[i] = entry;
	return vkQueueSubmit(rig.queue, w->count, entries, w->fence);
}

static VkSemaphoreSubmitInfo use_of(VkSemaphore semaphore, uint64_t value)
{
	return (VkSemaphoreSubmitInfo){
		TYPE(SEMAPHORE_SUBMIT_INFO),
		.semaphore = semaphore,
		.value = value,
		.stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
	};
}

static VkResult submit2(const struct work *w)
{
	const VkSemaphoreSubmitInfo uses[] = {
		use_of(w->wait, w->wait_value),
		use_of(w->signal, w->signal_value),
	};
	const VkCommandBufferSubmitInfo buffer = {
		TYPE(COMMAND_BUFFER_SUBMIT_INFO),
		.commandBuffer = kernel,
	};
	const VkSubmitInfo2 entry = {
		TYPE(SUBMIT_INFO_2),
		.waitSemaphoreInfoCount = !!w->wait,
		.pWaitSemaphoreInfos = &uses[0],
		.commandBufferInfoCount = 1,
		.pCommandBufferInfos = &buffer,
		.signalSemaphoreInfoCount = !!w->signal,
		.pSignalSemaphoreInfos = &uses[1],
	};
	VkSubmitInfo2 entries[ENTRIES];

	for (uint32_t i = 0; i < w->count; i++)
		entries[i] = entry;
	return queue_submit2(rig.queue, w->count, entries, w->fence);
}

static void *submit(void *work)
{
	struct work *w = work;

	MUST(queue_submit2 ? submit2(w) : submit1(w));
	for (uint32_t i = 0; i < w->count; i++)
		expected = fold(expected, VALUE);
	__atomic_store_n(&w->returned, true, __ATOMIC_RELEASE);
	return NULL;
}

static void must_stand_still(void)
{
	uint32_t before = __atomic_load_n(rig.cells, __ATOMIC_RELAXED);

	MUST_EQ(vkWaitForFences(rig.device, 1, &fence, true, QUIET_US * 1000L),
		VK_TIMEOUT);
	MUST_EQ(__atomic_load_n(rig.cells, __ATOMIC_RELAXED), before);
}

static void must_finish(void)
{
	MUST(vkWaitForFences(rig.device, 1, &fence, true, PATIENCE_NS));
	MUST_EQ(*rig.cells, expected);
	MUST(vkResetFences(rig.device, 1, &fence));
}

/* The queue is suspended. Resumes it, once @w has shown that it is held. */
static void must_be_held(struct work *w)
{
	MUST(pthread_create(&w->thread, NULL, submit, w));
	usleep(QUIET_US);
	MUST(__atomic_load_n(&w->returned, __ATOMIC_ACQUIRE));
	MUST(xsched_resume(rig.queue));
	MUST(pthread_join(w->thread, NULL));
}

/* Likewise, once @w has returned and shown that it does not run. */
static void must_be_gated(struct work *w)
{
	submit(w);
	must_stand_still();
	MUST(*rig.cells == expected);
	MUST(xsched_resume(rig.queue));
}

static void *device_function(const char *name, bool khr)
{
	char full[64];

	snprintf(full, sizeof(full), "%s%s", name, khr ? "KHR" : "");
	return vkGetDeviceProcAddr(rig.device, full);
}

static void waits_for_its_turn(bool gates)
{
	struct work w = { .count = ENTRIES, .fence = fence };

	MUST(xsched_suspend(rig.queue));
	(gates ? must_be_gated : must_be_held)(&w);
	must_finish();
}

static void binary_semaphores_hold(bool gates)
{
	MUST(xsched_suspend(rig.queue));
	if (gates)
		submit(&(struct work){ .count = 1 });
	must_be_held(&(struct work){ .count = 1, .signal = binary });
	MUST(xsched_suspend(rig.queue));
	must_be_held(&(struct work){ 1, .wait = binary, .fence = fence });
	must_finish();
}

static void order_survives(void)
{
	for (int i = 0; i < 200; i++) {
		submit(&(struct work){ .count = 1 + i % 3 });
		if (i % 50 == 24)
			MUST(vkQueueWaitIdle(rig.queue));
		else if (i % 50 == 49)
			MUST(vkDeviceWaitIdle(rig.device));
		if (i % 25 == 24)
			MUST_EQ(*rig.cells, expected);
	}
}

static void timelines_work(bool gates, bool khr)
{
	PFN_vkSignalSemaphore set = device_function("vkSignalSemaphore", khr);
	PFN_vkWaitSemaphores await = device_function("vkWaitSemaphores", khr);
	struct work w = { 1, .signal = timeline, .signal_value = 1 };
	const VkSemaphoreWaitInfo signalled = {
		TYPE(SEMAPHORE_WAIT_INFO),
		.semaphoreCount = 1,
		.pSemaphores = &timeline,
		.pValues = &w.signal_value,
	};
	const VkSemaphoreSignalInfo two = {
		TYPE(SEMAPHORE_SIGNAL_INFO),
		.semaphore = timeline,
		.value = 2,
	};

	MUST(xsched_suspend(rig.queue));
	(gates ? must_be_gated : must_be_held)(&w);
	MUST(await(rig.device, &signalled, PATIENCE_NS));
	MUST_EQ(*rig.cells, expected);

	/* A wait before its signal, with more behind it than may start. */
	submit(&(struct work){ 1, .wait = timeline, .wait_value = 2 });
	for (int i = 0; i < 8; i++)
		submit(&(struct work){ .count = 1 });
	submit(&(struct work){ .fence = fence });
	must_stand_still();
	MUST(set(rig.device, &two));
	must_finish();
}

FIXTURE(device)
{
	char unused;
};

FIXTURE_VARIANT(device)
{
	uint32_t minor;
	const void *features;
	const char *extension;
	bool has_timelines;
	bool no_gates;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(device, vulkan_1_0) { 0 };
FIXTURE_VARIANT_ADD(device, vulkan_1_2) { 2 };
FIXTURE_VARIANT_ADD(device, feature_off) { 2, &before_off };
FIXTURE_VARIANT_ADD(device, fences_only) {
	3, &unknown_before_off, .no_gates = true
};

FIXTURE_VARIANT_ADD(device, timelines_khr) {
	1, &on, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME, true
};

FIXTURE_VARIANT_ADD(device, submit2) { 3, &sync2, NULL, true };
FIXTURE_VARIANT_ADD(device, submit2_khr) {
	2, &sync2, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME, true
};

/* clang-format on */

FIXTURE_SETUP(device)
{
	rig.api_version = VK_MAKE_API_VERSION(0, 1, variant->minor, 0);
	rig.features = variant->features;
	rig.extension = variant->extension;
	rig_open(&rig);
	if (rig.features == &sync2) {
		queue_submit2 =
			device_function("vkQueueSubmit2", rig.extension);
		MUST(!queue_submit2);
	}
	pool = rig_pool(&rig);
	kernel = rig_buffer(&rig, pool);
	rig_begin(kernel);
	rig_fold(&rig, kernel, 0, VALUE, 50000);
	MUST(vkEndCommandBuffer(kernel));
	fence = rig_fence(&rig);
	binary = rig_semaphore(&rig, VK_SEMAPHORE_TYPE_BINARY);
	if (variant->has_timelines)
		timeline = rig_semaphore(&rig, VK_SEMAPHORE_TYPE_TIMELINE);
}

/* The validation layer names whatever of ours is left, or still in use. */
FIXTURE_TEARDOWN(device)
{
	vkDestroySemaphore(rig.device, timeline, NULL);
	vkDestroySemaphore(rig.device, binary, NULL);
	vkDestroyFence(rig.device, fence, NULL);
	vkDestroyCommandPool(rig.device, pool, NULL);
	rig_close(&rig);
	MUST_EQ(xsched_resume(rig.queue), -ENOENT);
	fflush(stdout);
}

/* One test for each device, as making that takes most of the time. */
TEST_F(device, synchronisation)
{
	const char *method = getenv("XSCHED_METHOD") ?: "gate";
	bool gates = !variant->no_gates && !strcmp(method, "gate");

	waits_for_its_turn(gates);
	binary_semaphores_hold(gates);
	if (variant->has_timelines)
		timelines_work(gates, variant->minor < 2);
	order_survives();
	waits_for_its_turn(gates);
}

TEST_HARNESS_MAIN
