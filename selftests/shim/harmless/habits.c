// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A Vulkan program with one habit. Vulkan, since lavapipe ends its own threads.
 *
 * Usage: habits pthread_exit | reuses FILE
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define SUBMISSIONS 8
#define LONGER_THAN_A_WATCH_US 600000

static VkInstance instance;
static VkDevice device;

static void check(int failed)
{
	if (failed)
		abort();
}

static void open_device(void)
{
	const float priority = 1;
	const VkInstanceCreateInfo instance_info = {
		.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
	};
	const VkDeviceQueueCreateInfo queue_info = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
		.queueCount = 1,
		.pQueuePriorities = &priority,
	};
	const VkDeviceCreateInfo device_info = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue_info,
	};
	VkPhysicalDevice physical;
	uint32_t count = 1;

	check(vkCreateInstance(&instance_info, NULL, &instance));
	check(vkEnumeratePhysicalDevices(instance, &count, &physical) < 0);
	check(vkCreateDevice(physical, &device_info, NULL, &device));
}

static void work(void)
{
	const VkCommandPoolCreateInfo pool_info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
	};
	VkCommandBufferAllocateInfo buffer_info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandBufferCount = 1,
	};
	const VkCommandBufferBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
	};
	VkCommandBuffer buffer;
	const VkSubmitInfo submit = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &buffer,
	};
	VkQueue queue;

	open_device();
	vkGetDeviceQueue(device, 0, 0, &queue);
	check(vkCreateCommandPool(device, &pool_info, NULL,
				  &buffer_info.commandPool));
	check(vkAllocateCommandBuffers(device, &buffer_info, &buffer));
	check(vkBeginCommandBuffer(buffer, &begin));
	check(vkEndCommandBuffer(buffer));
	for (int i = 0; i < SUBMISSIONS; i++)
		check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
	check(vkQueueWaitIdle(queue));
	vkDestroyCommandPool(device, buffer_info.commandPool, NULL);
	vkDestroyDevice(device, NULL);
	vkDestroyInstance(instance, NULL);
}

/* Its line is lost if the process ends too soon, or without exit(). */
static void *outlive_main(void *unused)
{
	work();
	usleep(LONGER_THAN_A_WATCH_US);
	puts("done");
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	check(argc < 2);
	if (!strcmp(argv[1], "pthread_exit")) {
		check(pthread_create(&thread, NULL, outlive_main, NULL));
		pthread_exit(NULL);
	}
	check(argc < 3);
	close(STDERR_FILENO);
	check(open(argv[2], O_WRONLY | O_CREAT, 0600) != STDERR_FILENO);
	work();
	return dprintf(STDERR_FILENO, "data\n") < 0;
}
