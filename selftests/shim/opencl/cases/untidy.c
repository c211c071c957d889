// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A legal but untidy program: threads share queues and each other's events, and
 * mix launches with blocking calls, markers and user events at random.
 */
#include <dlfcn.h>

#include "case.h"
#include "selftests/lib/contention.h"

#define THREADS 6
#define STEPS 40
#define QUEUES 2
#define SHARED_EVENTS 8

static cl_command_queue queues[QUEUES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cl_event shared[SHARED_EVENTS];
static unsigned int launched, ran, finished;

struct job {
	unsigned int rounds;
};

static void count_run(void *data)
{
	for (unsigned int i = ((struct job *)data)->rounds; i; i--)
		__asm__ volatile("");
	__atomic_add_fetch(&ran, 1, __ATOMIC_RELAXED);
}

static void launch(cl_command_queue queue, unsigned int *seed, cl_event after,
		   cl_event *event)
{
	struct job job = { rand_r(seed) % 4 ? 0 : 200000 };

	OK(clEnqueueNativeKernel(queue, count_run, &job, sizeof(job), 0, NULL,
				 NULL, !!after, after ? &after : NULL, event));
	__atomic_add_fetch(&launched, 1, __ATOMIC_RELAXED);
}

/* Returns a reference to a shared event, or NULL. */
static cl_event borrow(unsigned int *seed)
{
	cl_event event;

	pthread_mutex_lock(&lock);
	event = rand_r(seed) % 2 ? shared[rand_r(seed) % SHARED_EVENTS] : NULL;
	if (event)
		OK(clRetainEvent(event));
	pthread_mutex_unlock(&lock);
	return event;
}

static void share(unsigned int slot, cl_event event)
{
	cl_event old;

	pthread_mutex_lock(&lock);
	old = shared[slot];
	shared[slot] = event;
	pthread_mutex_unlock(&lock);
	if (old)
		OK(clReleaseEvent(old));
}

/* The thread signals only after more launches, so it must not be held. */
static void launch_behind_own_event(cl_command_queue queue, unsigned int *seed)
{
	cl_event event = clCreateUserEvent(context, NULL);

	launch(queue, seed, event, NULL);
	for (int i = 0; i < 5; i++)
		launch(queue, seed, NULL, NULL);
	OK(clSetUserEventStatus(event, CL_COMPLETE));
	OK(clReleaseEvent(event));
}

/* Returns an event to share, or NULL. */
static cl_event step(cl_command_queue queue, unsigned int *seed, cl_event after)
{
	const cl_event *list = after ? &after : NULL;
	cl_event event = NULL;
	cl_uint value;

	switch (rand_r(seed) % 10) {
	case 0:
		for (int i = rand_r(seed) % 20; i; i--)
			launch(queue, seed, NULL, NULL);
		break;
	case 1:
		OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(value),
				       &value, !!after, list, NULL));
		break;
	case 2:
		OK(clEnqueueMarkerWithWaitList(queue, !!after, list, &event));
		break;
	case 3:
		OK(clEnqueueBarrierWithWaitList(queue, !!after, list, NULL));
		break;
	case 4:
		OK(after ? clWaitForEvents(1, list) : clFinish(queue));
		break;
	case 5:
		launch_behind_own_event(queue, seed);
		break;
	default:
		launch(queue, seed, after, &event);
	}
	return event;
}

static void *take_steps(void *data)
{
	unsigned int seed = (uintptr_t)data;

	for (int i = 0; i < STEPS; i++) {
		cl_command_queue queue = queues[rand_r(&seed) % QUEUES];
		cl_event after = borrow(&seed), event;

		event = step(queue, &seed, after);
		OK(clFlush(queue));
		if (event)
			share(rand_r(&seed) % SHARED_EVENTS, event);
		if (after)
			OK(clReleaseEvent(after));
		__atomic_add_fetch(&finished, 1, __ATOMIC_RELAXED);
	}
	return NULL;
}

static void be_untidy(void)
{
	pthread_t threads[THREADS];
	unsigned int seen = 0;

	launched = 0;
	ran = 0;
	finished = 0;
	queues[0] = q.cl;
	queues[1] = queue_new(0).cl;
	for (uintptr_t i = 0; i < THREADS; i++)
		OK(pthread_create(&threads[i], NULL, take_steps, (void *)i));
	/* However slow the machine is, some thread always gets on. */
	for (; seen < THREADS * STEPS; seen = peek(&finished))
		CHECK(soon(peek(&finished) > seen));
	for (int i = 0; i < THREADS; i++)
		OK(pthread_join(threads[i], NULL));
	for (int i = 0; i < QUEUES; i++)
		OK(clFinish(queues[i]));
	for (int i = 0; i < SHARED_EVENTS; i++)
		share(i, NULL);
	CHECK_EQ(ran, launched);
}

CASE(untidy_threads, ALL)
{
	be_untidy();
}

CASE_WITH(untidy_threads_under_a_cap, SHIM, "XSCHED_AUTO_XQUEUE_CAP=50")
{
	be_untidy();
}

CASE(untidy_threads_under_shares, SHIM)
{
	struct rival rival = rival_start(KEY, 0);

	OK(raw_attr_write(KEY, "policy", "up"));
	be_untidy();
	OK(raw_attr_write(KEY, "policy", "hpf"));
	rival_end(&rival);
}

/* No callback comes within the test, so none may be what work waits for. */
CASE_WITH(untidy_threads_with_late_callbacks, SHIM,
	  "OPENCL_LAYERS=liblate.so LATE_US=3600000000")
{
	struct rival rival = rival_start(KEY, 10);

	CHECK(dlopen("liblate.so", RTLD_NOW | RTLD_NOLOAD));
	be_untidy();
	rival_end(&rival);
}
