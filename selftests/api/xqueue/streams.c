// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What holds for the streams of every runtime, with and without its shim.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "xqueue.h"

#define CALLBACKS 20

struct request {
	struct lane *lane;
	pthread_t thread;
	atomic_bool done;
};

static void *serve(void *data)
{
	struct request *r = data;

	lane_launch(r->lane);
	runtime.sync(r->lane->stream);
	r->done = true;
	return NULL;
}

static void serve_now(struct lane *lane)
{
	serve(&(struct request){ .lane = lane });
}

/* Only a shim can hold the program's own calls back. */
static void serve_once_allowed(struct lane *lane, struct lane *other)
{
	struct request r = { .lane = lane };

	MUST(XHintPriority(lane->xq, PRIORITY_NO_EXECUTE));
	MUST(pthread_create(&r.thread, NULL, serve, &r));
	serve_now(other);
	if (shimmed) {
		raw_sleep(QUIET_NS);
		CHECK(!r.done);
		MUST(XHintPriority(lane->xq, 1));
	}
	MUST(pthread_join(r.thread, NULL));
}

/* The stream has had work before it is named, and is named a second time. */
static void priority_per_request(void)
{
	struct lane lane, other;

	lane_start(&lane);
	lane_start(&other);
	for (int round = 0; round < 2; round++) {
		serve_now(&lane);
		lane_name(&lane, 0);
		serve_once_allowed(&lane, &other);
		serve_once_allowed(&lane, &other);
		MUST(XHintPriority(lane.xq, PRIORITY_NO_EXECUTE));
		lane_unname(&lane);
	}
	serve_now(&lane);
	lane_end(&lane);
	lane_end(&other);
}

/* Whether a callback itself is a command, and not the calls that it makes. */
static bool callbacks_are_commands(void)
{
	return !runtime_is("cudla") && !(runtime_is("vpi") && shimmed);
}

static void callbacks_wait(void)
{
	struct lane lane;
	int64_t count;

	lane_start(&lane);
	lane_name(&lane, 0);
	MUST(XQueueSuspend(lane.xq, 0));
	for (int i = 0; i < CALLBACKS; i++)
		submit_launch(&lane);
	raw_sleep(QUIET_NS);
	MUST_EQ(lane.launches, 0);
	MUST_EQ(state_of(&lane), kQueueStateReady);

	MUST(XHintPriority(lane.xq, PRIORITY_NO_EXECUTE));
	MUST(XQueueResume(lane.xq, 0));
	raw_sleep(QUIET_NS);
	CHECK(!lane.launches || !callbacks_are_commands());

	MUST(XHintPriority(lane.xq, PRIORITY_DEFAULT));
	MUST(XQueueWaitAll(lane.xq));
	MUST_EQ(lane.launches, CALLBACKS);
	MUST_EQ(state_of(&lane), kQueueStateIdle);
	MUST(XQueueProfileHwCommandCount(lane.xq, &count));
	MUST_EQ(count,
		CALLBACKS * (shimmed && !callbacks_are_commands() ? 2 : 1));
	MUST(HwQueueSynchronize(lane.hwq));
	lane_end(&lane);
}

static void destroy_runs_the_rest(void)
{
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, 0);
	MUST(XQueueSuspend(lane.xq, 0));
	MUST(XHintPriority(lane.xq, PRIORITY_NO_EXECUTE));
	submit_launch(&lane);
	submit_launch(&lane);
	lane_unname(&lane);
	MUST_EQ(lane.launches, 2);
	lane_end(&lane);
}

/* llama.cpp and Triton destroy streams, and never their XQueues. */
static void stream_goes_first(void)
{
	struct lane old, next;

	/* For OpenCL there is a reference, and cuDLA's streams are CUDA's. */
	if (!shimmed || runtime_is("opencl") || runtime_is("cudla"))
		return;
	lane_start(&old);
	lane_name(&old, 0);
	MUST(XHintPriority(old.xq, PRIORITY_NO_EXECUTE));
	runtime.stream_destroy(old.stream);
	MUST_EQ(XHintPriority(old.xq, 1), kXSchedErrorNotFound);

	lane_start(&next);
	serve_now(&next);
	lane_end(&next);
	lane_unname(&old);
}

/* The call that destroys the context of device 0, if the stand-in has one. */
static const char *reset_call(void)
{
	if (runtime_is("cuda"))
		return "cuDevicePrimaryCtxReset_v2";
	if (runtime_is("corex"))
		return "cudaDeviceReset";
	if (runtime_is("hip"))
		return "hipDeviceReset";
	return runtime_is("ascend") ? "aclrtResetDeviceForce" : NULL;
}

/* Or the next stream at its address would be suspended. */
static void context_goes_first(void)
{
	int (*reset)(int device);
	struct lane lane;

	if (!shimmed || !reset_call())
		return;
	reset = dlsym(RTLD_DEFAULT, reset_call());
	lane_start(&lane);
	lane_name(&lane, 0);
	serve_now(&lane);
	MUST(XQueueSuspend(lane.xq, 0));
	MUST(reset(0));
	MUST_EQ(XHintPriority(lane.xq, 1), kXSchedErrorNotFound);
	lane_unname(&lane);
}

/* Counts the process's queues, and describes the most urgent. */
static int queues(struct raw_client *c, struct xsched_info *first)
{
	struct xsched_info all[4];
	int count = raw_queues_of(c, getpid(), all, 4);

	CHECK(count >= 0 && count <= 4);
	for (int i = 0; i < count; i++) {
		if (!i || all[i].hints.value[XSCHED_HINT_PRIORITY] >
				  first->hints.value[XSCHED_HINT_PRIORITY])
			*first = all[i];
	}
	return count;
}

#define HINT(info, name) ((info).hints.value[XSCHED_HINT_##name])

static void set_every_hint(XQueueHandle xq)
{
	MUST(XQueueSetPreemptLevel(xq, kPreemptLevelDeactivate));
	MUST(XQueueSetLaunchConfig(xq, 8, 2));
	MUST(XQueueSetLaunchConfig(xq, -1, 4));
	MUST(XHintUtilization(xq, 30));
	MUST(XHintDeadline(xq, 7000));
	MUST(XHintLaxity(xq, 900, -3, 5));
	MUST(XHintTimeslice(TIMESLICE_MAX));
	MUST(XHintKDeadline(3));
}

static void module_has_the_hints(void)
{
	/* Unnamed, cuDLA's tasks have the queue of their device handle. */
	int own = runtime_is("cudla") && automatic;
	struct xsched_info info = {};
	struct lane lane, other;
	struct raw_client c;

	if (getenv("XSCHED_POLICY") || (runtime_is("cudla") && !shimmed))
		return;
	MUST(raw_open(&c));
	lane_start(&lane);
	lane_start(&other);
	serve_now(&other);
	lane_name(&lane, 0);
	set_every_hint(lane.xq);
	submit_launch(&lane);
	MUST(XQueueWaitAll(lane.xq));

	CHECK(raw_eventually(queues(&c, &info) == 1 + automatic + own));
	CHECK(!strcmp(info.key,
		      runtime_is("vpi") && !shimmed ? "vpi:any" : runtime.key));
	MUST_EQ(HINT(info, LEVEL), 2);
	MUST_EQ(HINT(info, THRESHOLD), 8);
	MUST_EQ(HINT(info, BATCH_SIZE), 4);
	MUST_EQ(HINT(info, SHARE), 30);
	MUST_EQ(HINT(info, DEADLINE), 7000);
	MUST_EQ(HINT(info, LAXITY), 900);
	MUST_EQ(HINT(info, LAX_PRIORITY), -3);
	MUST_EQ(HINT(info, PRIORITY), 5);
	MUST_EQ(HINT(info, TIMESLICE), 1000000);
	MUST_EQ(HINT(info, KDEADLINE), 3);

	lane_unname(&lane);
	CHECK(raw_eventually(queues(&c, &info) == 2 * automatic + own));
	CHECK(!automatic || (!HINT(info, PRIORITY) && !HINT(info, DEADLINE)));
	lane_end(&lane);
	lane_end(&other);
	raw_close(&c);
}

/* With the CUDA shim, which alone sees the stream destroyed. */
static void dla_lane_ends_with_its_stream(void)
{
	int (*destroy)(void *stream);
	struct xsched_info info;
	struct raw_client c;
	struct lane lane;
	int before;

	if (!runtime_is("cudla") ||
	    !strstr(getenv("LD_PRELOAD") ?: "", "libshimcuda"))
		return;
	destroy = dlsym(RTLD_DEFAULT, "cuStreamDestroy_v2");
	MUST(raw_open(&c));
	lane_start(&lane);
	lane_name(&lane, 0);
	serve_now(&lane);
	before = queues(&c, &info);
	MUST(destroy((void *)lane.hwq));
	CHECK(raw_eventually(queues(&c, &info) == before - 1));
	lane_unname(&lane);
	raw_close(&c);
}

const struct test_case runtime_cases[] = {
	{ "priority_per_request", priority_per_request },
	{ "callbacks_wait", callbacks_wait },
	{ "destroy_runs_the_rest", destroy_runs_the_rest },
	{ "stream_goes_first", stream_goes_first },
	{ "module_has_the_hints", module_has_the_hints },
	{ "dla_lane_ends_with_its_stream", dla_lane_ends_with_its_stream },
	/* Last, since it leaves the adapter with no context. */
	{ "context_goes_first", context_goes_first },
	{}
};
