// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Vulkan on the CPU, with one kernel in each submission. lavapipe has one
 * queue, so a stream is only a supply of command buffers.
 */
#include <pthread.h>
#include <stdlib.h>

#include "tools/testbed/adapters/vulkan/rig.h"

struct stream {
	struct stream *next;
	VkCommandPool pool;
	VkFence fence;
	VkCommandBuffer *buffers;
	size_t allocated, used;
	VkSemaphore timeline; /* for waits for the host */
	uint64_t waits, signals;
};

static const VkPhysicalDeviceTimelineSemaphoreFeatures timelines = {
	TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES),
	.timelineSemaphore = true,
};

static struct rig rig = { .api_version = VK_API_VERSION_1_2,
			  .features = &timelines };
/* For the queue, and for the streams that may still have work. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stream *destroyed;

static void environment(const char *build, bool scheduled)
{
	char *dirs;

	MUST(asprintf(&dirs, "/usr/share%s%s%s", scheduled ? ":" : "",
		      scheduled ? build : "",
		      scheduled ? "/lib/xsched" : "") < 0);
	MUST(setenv("XDG_DATA_DIRS", dirs, 1));
	/* Loading the other drivers takes seconds in a guest. */
	MUST(setenv("VK_LOADER_DRIVERS_SELECT", "lvp_*", 1));
	free(dirs);
}

static void open_device(void)
{
	rig_open(&rig);
}

static void *stream_create(void)
{
	struct stream *s;

	pthread_mutex_lock(&lock);
	s = destroyed;
	destroyed = s ? s->next : NULL;
	pthread_mutex_unlock(&lock);
	if (s)
		return s;

	s = calloc(1, sizeof(*s));
	MUST(!s);
	s->pool = rig_pool(&rig);
	s->fence = rig_fence(&rig);
	s->timeline = rig_semaphore(&rig, VK_SEMAPHORE_TYPE_TIMELINE);
	return s;
}

static void stream_destroy(void *stream)
{
	struct stream *s = stream;

	pthread_mutex_lock(&lock);
	s->next = destroyed;
	destroyed = s;
	pthread_mutex_unlock(&lock);
}

static VkCommandBuffer begin(struct stream *s)
{
	if (s->used == s->allocated) {
		s->buffers = reallocarray(s->buffers, ++s->allocated,
					  sizeof(VkCommandBuffer));
		MUST(!s->buffers);
		s->buffers[s->used] = rig_buffer(&rig, s->pool);
	}
	rig_begin(s->buffers[s->used]);
	return s->buffers[s->used++];
}

static void submit(VkCommandBuffer buffer, VkFence fence)
{
	const VkSubmitInfo info = {
		TYPE(SUBMIT_INFO),
		.commandBufferCount = 1,
		.pCommandBuffers = &buffer,
	};

	if (buffer)
		MUST(vkEndCommandBuffer(buffer));
	pthread_mutex_lock(&lock);
	MUST(vkQueueSubmit(rig.queue, !!buffer, &info, fence));
	pthread_mutex_unlock(&lock);
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	VkCommandBuffer buffer = begin(stream);

	rig_fold(&rig, buffer, cell, value, ns);
	submit(buffer, NULL);
}

static void launch_wide(void *stream, unsigned int parts, uint32_t ns)
{
	VkCommandBuffer buffer = begin(stream);

	for (unsigned int i = 0; i < parts; i++)
		rig_fold(&rig, buffer, 0, i, ns / parts);
	submit(buffer, NULL);
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	VkCommandBuffer buffer = begin(stream);

	rig_copy(&rig, buffer, to, from);
	submit(buffer, NULL);
}

static void event_sync(void *event)
{
	VkFence fence = event;

	MUST(vkWaitForFences(rig.device, 1, &fence, true, UINT64_MAX));
}

static void sync_stream(void *stream)
{
	struct stream *s = stream;

	submit(NULL, s->fence);
	event_sync(s->fence);
	MUST(vkResetFences(rig.device, 1, &s->fence));
	s->used = 0;
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	sync_stream(stream);
	return rig.cells[cell];
}

static void *record(void *stream)
{
	VkFence fence = rig_fence(&rig);

	submit(NULL, fence);
	return fence;
}

static void event_destroy(void *event)
{
	vkDestroyFence(rig.device, event, NULL);
}

/* A semaphore holds up only its own submission, but a barrier ends that. */
static void *host_wait(void *stream)
{
	const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	struct stream *s = stream;
	VkCommandBuffer buffer = begin(s);
	const uint64_t value = ++s->waits;
	const VkTimelineSemaphoreSubmitInfo values = {
		TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO),
		.waitSemaphoreValueCount = 1,
		.pWaitSemaphoreValues = &value,
	};
	const VkSubmitInfo info = {
		TYPE(SUBMIT_INFO),
		.pNext = &values,
		.waitSemaphoreCount = 1,
		.pWaitSemaphores = &s->timeline,
		.pWaitDstStageMask = &stages,
		.commandBufferCount = 1,
		.pCommandBuffers = &buffer,
	};

	vkCmdPipelineBarrier(buffer, stages, stages, 0, 0, NULL, 0, NULL, 0,
			     NULL);
	MUST(vkEndCommandBuffer(buffer));
	pthread_mutex_lock(&lock);
	MUST(vkQueueSubmit(rig.queue, 1, &info, NULL));
	pthread_mutex_unlock(&lock);
	return s;
}

static void host_signal(void *stream)
{
	struct stream *s = stream;
	const VkSemaphoreSignalInfo info = {
		TYPE(SEMAPHORE_SIGNAL_INFO),
		.semaphore = s->timeline,
		.value = ++s->signals,
	};

	MUST(vkSignalSemaphore(rig.device, &info));
}

const struct runtime runtime = {
	.name = "vulkan",
	.key = "cpu",
	.open = open_device,
	.stream_create = stream_create,
	.stream_destroy = stream_destroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.environment = environment,
	.copy = copy,
	.record = record,
	.event_sync = event_sync,
	.event_destroy = event_destroy,
	.host_wait = host_wait,
	.host_signal = host_signal,
	.launch_wide = launch_wide,
	.gates = true,
	.one_queue = true,
};
