// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "mock.h"
#include "tools/testbed/adapters/runtime.h"

#define STEP_US 200
#define LABEL_US 50000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const char *mock_extension;
VkPhysicalDeviceType mock_type;
int mock_query_awaited;
int mock_result;
/* The first GPU doubles as the instance, and the first queue as the device. */
void *mock_gpus[2] = { mock_gpus, mock_gpus };
struct mock_queue mock_queues[2] = { { .table = mock_queues },
				     { .table = mock_queues } };

static bool step(struct mock_queue *q)
{
	typeof(*q->steps) *s = &q->steps[q->head];

	if (q->head == q->tail || (s->waits && *s->object < s->value))
		return false;
	if (!s->waits)
		*s->object = s->value;
	q->head++;
	return true;
}

static void run_and_unlock(void)
{
	while (step(&mock_queues[0]) || step(&mock_queues[1]))
		;
	pthread_mutex_unlock(&lock);
}

static void add(struct mock_queue *q, void *object, uint64_t value, int waits)
{
	MUST(q->tail == MOCK_STEPS - 1);
	q->steps[q->tail++] = (typeof(*q->steps)){ object, value, waits };
}

static int submit(void *q, uint32_t count, const VkSubmitInfo *e, void *fence)
{
	if (mock_result)
		return __atomic_exchange_n(&mock_result, 0, __ATOMIC_RELAXED);

	pthread_mutex_lock(&lock);
	for (; count; count--, e++) {
		const VkTimelineSemaphoreSubmitInfo *v = e->pNext;

		for (uint32_t i = 0; i < e->waitSemaphoreCount; i++)
			add(q, e->pWaitSemaphores[i],
			    v->pWaitSemaphoreValues[i], true);
		for (uint32_t i = 0; i < e->signalSemaphoreCount; i++)
			add(q, e->pSignalSemaphores[i],
			    v->pSignalSemaphoreValues[i], false);
	}
	if (fence)
		add(q, fence, 1, false);
	run_and_unlock();
	return VK_SUCCESS;
}

static int signal_semaphore(void *device, const VkSemaphoreSignalInfo *signal)
{
	pthread_mutex_lock(&lock);
	MUST(*(uint64_t *)signal->semaphore >= signal->value);
	*(uint64_t *)signal->semaphore = signal->value;
	run_and_unlock();
	return VK_SUCCESS;
}

static int get_value(void *device, const uint64_t *object, uint64_t *value)
{
	pthread_mutex_lock(&lock);
	*value = *object;
	pthread_mutex_unlock(&lock);
	return VK_SUCCESS;
}

static int fence_status(void *device, const uint64_t *fence)
{
	uint64_t value;

	get_value(device, fence, &value);
	return value ? VK_SUCCESS : VK_NOT_READY;
}

static int await(const uint64_t *object, uint64_t value, uint64_t ns)
{
	for (uint64_t now, us = 0;; us += STEP_US) {
		get_value(NULL, object, &now);
		if (now >= value)
			return VK_SUCCESS;
		if (us >= ns / 1000)
			return VK_TIMEOUT;
		usleep(STEP_US);
	}
}

static int await_value(void *device, const VkSemaphoreWaitInfo *wait,
		       uint64_t ns)
{
	MUST_EQ(wait->semaphoreCount, 1);
	return await((void *)*wait->pSemaphores, *wait->pValues, ns);
}

static int await_fence(void *device, uint32_t count, void **fences,
		       uint32_t all, uint64_t ns)
{
	MUST_EQ(count, 1);
	return await(*fences, 1, ns);
}

/* A pool is a semaphore, and its one query is available once that is not 0. */
static int get_query(void *device, const uint64_t *pool, uint32_t first,
		     uint32_t count, size_t size, void *data, uint64_t stride,
		     uint32_t flags)
{
	if (flags & VK_QUERY_RESULT_WAIT_BIT) {
		__atomic_store_n(&mock_query_awaited, true, __ATOMIC_SEQ_CST);
		return await(pool, 1, UINT64_MAX);
	}
	return flags & VK_QUERY_RESULT_PARTIAL_BIT ? VK_SUCCESS :
						     fence_status(device, pool);
}

static int create(void *device, void *info, void *allocator, void **object)
{
	*object = calloc(1, sizeof(uint64_t));
	return *object ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy(void *device, void *object, void *allocator)
{
	free(object);
}

static int create_instance(void *info, void *allocator, void **instance)
{
	*instance = mock_gpus;
	return VK_SUCCESS;
}

static int create_device(void *gpu, void *info, void *allocator, void **device)
{
	*device = mock_queues;
	return VK_SUCCESS;
}

static void get_queue(void *device, uint32_t family, uint32_t index, void **q)
{
	*q = &mock_queues[index];
}

static int list_gpus(void *instance, uint32_t *count, void **gpus)
{
	for (*count = 0; *count < 2; ++*count)
		gpus[*count] = &mock_gpus[*count];
	return VK_SUCCESS;
}

static int list_extensions(void *gpu, const char *layer, uint32_t *count,
			   VkExtensionProperties *all)
{
	*count = !!mock_extension;
	if (all && mock_extension)
		snprintf(all->extensionName, sizeof(all->extensionName), "%s",
			 mock_extension);
	return VK_SUCCESS;
}

static void describe(void *gpu, VkPhysicalDeviceProperties *is)
{
	*is = (VkPhysicalDeviceProperties){
		.apiVersion = VK_API_VERSION_1_1,
		.vendorID = VK_VENDOR_ID_MESA,
		.deviceType = mock_type,
		.deviceName = "mock",
	};
}

static void locate(void *gpu, VkPhysicalDeviceProperties2 *is)
{
	VkPhysicalDevicePCIBusInfoPropertiesEXT *pci = is->pNext;

	pci->pciDomain = 1;
	pci->pciBus = 0x3b;
	pci->pciDevice = 2;
	pci->pciFunction = 1;
}

/* Makes the signal that @info is, and sees that nobody submits for a while. */
static void label(struct mock_queue *q, const void *info)
{
	unsigned int before = __atomic_load_n(&q->tail, __ATOMIC_RELAXED);

	signal_semaphore(NULL, info);
	usleep(LABEL_US);
	MUST_EQ(__atomic_load_n(&q->tail, __ATOMIC_RELAXED), before);
}

static int nothing(void)
{
	return VK_SUCCESS;
}

PFN_vkVoidFunction mock_look_up(void *object, const char *name)
{
	static const struct {
		const char *name;
		void *function;
	} table[] = {
		{ "vkCreateInstance", create_instance },
		{ "vkEnumeratePhysicalDevices", list_gpus },
		{ "vkEnumerateDeviceExtensionProperties", list_extensions },
		{ "vkGetPhysicalDeviceProperties", describe },
		{ "vkGetPhysicalDeviceProperties2KHR", locate },
		{ "vkCreateDevice", create_device },
		{ "vkGetDeviceQueue", get_queue },
		{ "vkCreateSemaphore", create },
		{ "vkDestroySemaphore", destroy },
		{ "vkGetSemaphoreCounterValueKHR", get_value },
		{ "vkSignalSemaphoreKHR", signal_semaphore },
		{ "vkWaitSemaphoresKHR", await_value },
		{ "vkWaitForFences", await_fence },
		{ "vkCreateFence", create },
		{ "vkDestroyFence", destroy },
		{ "vkGetFenceStatus", fence_status },
		{ "vkGetQueryPoolResults", get_query },
		{ "vkQueueSubmit", submit },
		{ "vkQueueInsertDebugUtilsLabelEXT", label },
		{ "vkDeviceWaitIdle", nothing },
		{ "vkDestroyDevice", nothing },
		{ "vkQueueBindSparse", nothing },
		{ "vkQueuePresentKHR", nothing },
	};

	for (size_t i = 0; i < sizeof(table) / sizeof(*table); i++) {
		if (!strcmp(table[i].name, name))
			return (PFN_vkVoidFunction)table[i].function;
	}
	return NULL;
}
