// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A layer for OPENCL_LAYERS that delivers each event's callback LATE_US late,
 * as NVIDIA's runtime is reported to. Queries and waits stay prompt.
 */
#include "tools/testbed/adapters/opencl/common.h"

#include <CL/cl_layer.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

#define NS_PER_SECOND 1000000000LL

struct callback {
	struct callback *next;
	void (*notify)(cl_event event, cl_int status, void *data);
	void *data;
	cl_event event;
	cl_int status;
	struct timespec due;
};

static const cl_icd_dispatch *below;
static long long late_ns;

/* All are equally late, so they fall due in the order of the list. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t added = PTHREAD_COND_INITIALIZER;
static struct callback *first, **last = &first;

static struct callback *take(void)
{
	struct callback *c;

	pthread_mutex_lock(&lock);
	while (!first)
		pthread_cond_wait(&added, &lock);
	c = first;
	first = c->next;
	if (!first)
		last = &first;
	pthread_mutex_unlock(&lock);
	return c;
}

static void *deliver(void *unused)
{
	struct callback *c;

	while ((c = take())) {
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &c->due, NULL);
		c->notify(c->event, c->status, c->data);
		below->clReleaseEvent(c->event);
		free(c);
	}
	return NULL;
}

static void start_thread(void)
{
	sigset_t all, old;
	pthread_t thread;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	OK(pthread_create(&thread, NULL, deliver, NULL));
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static void postpone(cl_event event, cl_int status, void *data)
{
	struct callback *c = data;
	long long ns;

	c->status = status;
	pthread_mutex_lock(&lock);
	clock_gettime(CLOCK_MONOTONIC, &c->due);
	ns = c->due.tv_nsec + late_ns;
	c->due.tv_sec += ns / NS_PER_SECOND;
	c->due.tv_nsec = ns % NS_PER_SECOND;
	*last = c;
	last = &c->next;
	pthread_cond_signal(&added);
	pthread_mutex_unlock(&lock);
}

static cl_int set_callback(cl_event event, cl_int type,
			   void (*notify)(cl_event, cl_int, void *), void *data)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	cl_int err = notify ? below->clRetainEvent(event) : CL_INVALID_VALUE;
	struct callback *c;

	if (err)
		return err;
	pthread_once(&once, start_thread);
	c = malloc(sizeof(*c));
	CHECK(c);
	*c = (struct callback){ .notify = notify,
				.data = data,
				.event = event };
	err = below->clSetEventCallback(event, type, postpone, c);
	if (err) {
		below->clReleaseEvent(event);
		free(c);
	}
	return err;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
			     void *param_value, size_t *param_value_size_ret)
{
	const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

	if (param_name != CL_LAYER_API_VERSION ||
	    (param_value && param_value_size < sizeof(version)))
		return CL_INVALID_VALUE;
	if (param_value)
		memcpy(param_value, &version, sizeof(version));
	if (param_value_size_ret)
		*param_value_size_ret = sizeof(version);
	return CL_SUCCESS;
}

/* The loader fills in the entries that are left empty. */
EXPORT cl_int clInitLayer(cl_uint num_entries,
			  const cl_icd_dispatch *target_dispatch,
			  cl_uint *num_entries_ret,
			  const cl_icd_dispatch **layer_dispatch_ret)
{
	static const cl_icd_dispatch own = { .clSetEventCallback =
						     set_callback };

	late_ns = 1000 * strtoll(getenv("LATE_US") ?: "0", NULL, 10);
	below = target_dispatch;
	*num_entries_ret = sizeof(own) / sizeof(void *);
	*layer_dispatch_ret = &own;
	return CL_SUCCESS;
}
