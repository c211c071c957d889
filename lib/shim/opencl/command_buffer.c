// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which queue each command buffer was made for. PoCL 3 answers that question
 * wrongly, and there is no telling whom to ask when there are two platforms.
 */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "opencl.h"

struct origin {
	cl_command_buffer_khr buffer;
	cl_command_queue queue;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* An entry stays until its address is used for another buffer. */
static void *entries;

static int compare(const void *a, const void *b)
{
	uintptr_t x = (uintptr_t)((const struct origin *)a)->buffer;
	uintptr_t y = (uintptr_t)((const struct origin *)b)->buffer;

	return (x > y) - (x < y);
}

static void remember(cl_command_buffer_khr buffer, cl_command_queue queue)
{
	struct origin *entry = malloc(sizeof(*entry)), **at;

	if (!entry)
		return;
	entry->buffer = buffer;

	pthread_mutex_lock(&lock);
	at = tsearch(entry, &entries, compare);
	if (at)
		(*at)->queue = queue;
	if (!at || *at != entry)
		free(entry);
	pthread_mutex_unlock(&lock);
}

cl_command_queue xs_cl_queue_of(cl_command_buffer_khr buffer)
{
	const struct origin key = { .buffer = buffer };
	cl_command_queue queue;
	struct origin **at;

	pthread_mutex_lock(&lock);
	at = tfind(&key, &entries, compare);
	queue = at ? (*at)->queue : NULL;
	pthread_mutex_unlock(&lock);
	return queue;
}

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint count,
					       const cl_command_queue *queues,
					       const cl_ulong *properties,
					       cl_int *error)
{
	cl_command_queue queue = count && queues ? queues[0] : NULL;
	cl_command_buffer_khr buffer;

	/* Whoever has this wrapper had it in place of a real function. */
	buffer = REAL_FOR(clCreateCommandBufferKHR, queue,
			  NULL)(count, queues, properties, error);
	if (buffer)
		remember(buffer, queue);
	return buffer;
}
