// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The parts of the XQueue API that are the same for every runtime.
 */
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>

#include "xqueue.h"

#define INVALID(call) MUST_EQ(call, kXSchedErrorInvalidValue)
#define NOT_FOUND(call) MUST_EQ(call, kXSchedErrorNotFound)
#define NOT_ALLOWED(call) MUST_EQ(call, kXSchedErrorNotAllowed)

/* Well below the time after which the watchdog lets others past a holder. */
#define UNSTALLED_NS (200 * RAW_MS)
#define THREADS 4

static XResult give(HwQueueHandle hwq, void *result)
{
	return *(XResult *)result;
}

static XResult refusal = kXSchedErrorBadResponse;

static void bad_values(void)
{
	struct lane lane;
	XQueueHandle xq;

	lane_start(&lane);
	lane_name(&lane, 0);
	INVALID(hwqueue_create(NULL, lane.stream));
	INVALID(hwqueue_create(&xq, NULL));
	INVALID(XQueueCreate(NULL, lane.hwq, 1, 0));
	INVALID(XQueueCreate(&xq, lane.hwq, kPreemptLevelUnknown, 0));
	INVALID(XQueueCreate(&xq, lane.hwq, kPreemptLevelMax, 0));
	INVALID(XQueueGet(NULL, lane.hwq));
	INVALID(XQueueQuery(lane.xq, NULL));
	INVALID(XQueueProfileHwCommandCount(lane.xq, NULL));
	INVALID(XQueueSetPreemptLevel(lane.xq, kPreemptLevelMax));
	INVALID(XHintPriority(lane.xq, PRIORITY_MAX + 1));
	INVALID(XHintUtilization(lane.xq, -1));
	INVALID(XHintDeadline(lane.xq, -2));
	/* None of the three is kept, or the queue would never run. */
	INVALID(XHintLaxity(lane.xq, -2, 0, PRIORITY_NO_EXECUTE));
	INVALID(XHintTimeslice(TIMESLICE_MIN - 1));
	INVALID(XHintTimeslice(TIMESLICE_MAX + 1));
	INVALID(XHintKDeadline(0));
	INVALID(XHintSetScheduler(kSchedulerUnknown, kPolicyLaxity));
	INVALID(XHintSetScheduler(kSchedulerLocal, kPolicyUnknown));
	INVALID(XHintSetScheduler(kSchedulerLocal, kPolicyMax));
	INVALID(HwCommandCreateCallback(NULL, give, NULL));
	INVALID(HwCommandCreateCallback(&xq, NULL, NULL));
	MUST_EQ(XQueueResume(lane.xq, kQueueResumeFlagDropCommands),
		kXSchedErrorNotSupported);

	MUST(XQueueSetLaunchConfig(lane.xq, INT64_MAX, 1));
	MUST(XHintKDeadline(SIZE_MAX));
	MUST(XHintDeadline(lane.xq, INT64_MAX));
	MUST(XHintDeadline(lane.xq, NO_DEADLINE));
	MUST(XHintDeadline(lane.xq, 0));
	MUST(XHintTimeslice(TIMESLICE_UNLIMITED));
	MUST(XQueueWait(lane.xq, submit_launch(&lane)));
	MUST_EQ(lane.launches, 1);
	lane_end(&lane);
}

static void check_unknown(XQueueHandle xq, HwQueueHandle hwq)
{
	HwCommandHandle cmd;
	XQueueState state;
	int64_t count;

	MUST(HwCommandCreateCallback(&cmd, give, &refusal));
	NOT_FOUND(XQueueSubmit(xq, cmd));
	NOT_FOUND(XQueueWait(xq, cmd));
	NOT_FOUND(XQueueWaitAll(xq));
	NOT_FOUND(XQueueQuery(xq, &state));
	NOT_FOUND(XQueueProfileHwCommandCount(xq, &count));
	NOT_FOUND(XQueueSuspend(xq, 0));
	NOT_FOUND(XQueueResume(xq, 0));
	NOT_FOUND(XHintPriority(xq, 0));
	NOT_FOUND(XQueueDestroy(xq));
	NOT_FOUND(XQueueCreate(&xq, hwq, 1, 0));
	NOT_FOUND(XQueueGet(&xq, hwq));
	NOT_FOUND(HwQueueLaunch(hwq, cmd));
	NOT_FOUND(HwQueueSynchronize(hwq));
	NOT_FOUND(HwQueueDestroy(hwq));
	MUST(HwCommandDestroy(cmd));
	NOT_FOUND(HwCommandDestroy(cmd));
}

static void handles(void)
{
	struct lane lane, again;
	int status;

	lane_start(&lane);
	MUST(hwqueue_create(&lane.hwq, lane.stream));
	CHECK(lane.hwq == (uintptr_t)lane.stream);
	MUST_EQ(XQueueGet(&again.xq, lane.hwq),
		automatic ? kXSchedSuccess : kXSchedErrorNotFound);
	check_unknown(0, 0);

	lane_name(&lane, 0);
	again.stream = lane.stream;
	lane_name(&again, 0);
	CHECK(again.hwq == lane.hwq && again.xq == lane.xq);
	MUST(XQueueGet(&again.xq, lane.hwq));
	CHECK(again.xq == lane.xq);
	NOT_ALLOWED(HwQueueDestroy(lane.hwq));

	if (!fork()) {
		check_unknown(lane.xq, lane.hwq);
		_exit(0);
	}
	CHECK(wait(&status) > 0 && !status);

	lane_unname(&lane);
	check_unknown(again.xq, again.hwq);
	lane_name(&lane, 0);
	CHECK(lane.xq != again.xq);
	lane_end(&lane);
}

static XResult wait_for_self(HwQueueHandle hwq, void *data)
{
	const struct lane *lane = data;

	NOT_ALLOWED(XQueueDestroy(lane->xq));
	NOT_ALLOWED(XQueueSuspend(lane->xq, kQueueSuspendFlagSyncHwQueue));
	return XQueueWaitAll(lane->xq);
}

static void commands(void)
{
	HwCommandHandle cmd;
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, 0);
	MUST(HwCommandCreateCallback(&cmd, give, &refusal));
	NOT_FOUND(XQueueWait(lane.xq, cmd));
	MUST_EQ(HwQueueLaunch(lane.hwq, cmd), refusal);
	NOT_FOUND(XQueueSubmit(lane.xq, cmd));

	submit_callback(&lane, give, &refusal);
	submit_launch(&lane);
	MUST_EQ(XQueueWaitAll(lane.xq), refusal);
	MUST_EQ(lane.launches, 1);
	MUST(XQueueWaitAll(lane.xq));

	cmd = submit_callback(&lane, wait_for_self, &lane);
	NOT_ALLOWED(XQueueWait(lane.xq, cmd));
	NOT_FOUND(HwCommandDestroy(cmd));

	/* Later commands are not waited for. */
	cmd = submit_launch(&lane);
	MUST(XQueueSuspend(lane.xq, kQueueSuspendFlagWaitAll));
	submit_launch(&lane);
	MUST(XQueueWait(lane.xq, cmd));
	MUST_EQ(lane.launches, 2);
	lane_end(&lane);
}

static XResult launch_slowly(HwQueueHandle hwq, void *lane)
{
	raw_sleep(QUIET_NS);
	lane_launch(lane);
	return kXSchedSuccess;
}

static void blocking_submit(void)
{
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, kQueueCreateFlagBlockingSubmit);
	submit_callback(&lane, launch_slowly, &lane);
	MUST_EQ(lane.launches, 1);
	lane_end(&lane);
}

static sem_t entered, released;

static XResult launch_announced(HwQueueHandle hwq, void *lane)
{
	MUST(sem_post(&entered));
	return launch_slowly(hwq, lane);
}

static void suspend_flags(void)
{
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, 0);
	submit_callback(&lane, launch_slowly, &lane);
	MUST(XQueueSuspend(lane.xq, kQueueSuspendFlagWaitIdle));
	MUST_EQ(lane.launches, 1);
	MUST_EQ(state_of(&lane), kQueueStateIdle);

	/* Would wait for ever, if it did not see that it is suspended. */
	submit_callback(&lane, launch_announced, &lane);
	submit_launch(&lane);
	MUST(XQueueSuspend(lane.xq, kQueueSuspendFlagMaskAll));
	MUST_EQ(lane.launches, 1);

	MUST(XQueueResume(lane.xq, 0));
	MUST(sem_wait(&entered));
	MUST(XQueueSuspend(lane.xq, kQueueSuspendFlagSyncHwQueue));
	CHECK(lane.launches >= 2);
	lane_end(&lane);
}

static void counts_direct_calls(void)
{
	struct lane lane;
	int64_t count;

	lane_start(&lane);
	lane_name(&lane, 0);
	for (int i = 1; i <= 300; i++) {
		lane_launch(&lane);
		MUST(XQueueProfileHwCommandCount(lane.xq, &count));
		MUST_EQ(count, shimmed ? i : 0);
	}
	lane_end(&lane);
}

static XResult hold_device(HwQueueHandle hwq, void *unused)
{
	MUST(sem_post(&entered));
	MUST(sem_wait(&released));
	return kXSchedSuccess;
}

/* Whether @low gets to run while @high has work, or else is seen to wait. */
static bool overtakes(struct lane *low, struct lane *high, bool patient)
{
	bool ran, in_time;

	MUST(XHintPriority(low->xq, 0));
	MUST(XHintPriority(high->xq, 1));
	do {
		uint32_t before = low->launches;
		__u64 began = raw_now();

		submit_callback(high, hold_device, NULL);
		MUST(sem_wait(&entered));
		submit_launch(low);
		raw_sleep(QUIET_NS);
		ran = patient ? raw_eventually(low->launches != before) :
				low->launches != before;
		in_time = raw_now() - began < UNSTALLED_NS;
		MUST(sem_post(&released));
		MUST(XQueueWaitAll(high->xq));
		MUST(XQueueWaitAll(low->xq));
	} while (ran && !in_time);
	return ran;
}

/* The policy changes under queues that exist, and the priorities change too. */
static void set_scheduler(void)
{
	struct lane a, b;

	MUST(XHintSetScheduler(kSchedulerAppManaged, kPolicyUnknown));
	lane_start(&a);
	lane_start(&b);
	lane_name(&a, 0);
	lane_name(&b, 0);
	CHECK(overtakes(&a, &b, true));

	MUST(XHintSetScheduler(kSchedulerLocal, kPolicyHighestPriorityFirst));
	CHECK(!overtakes(&a, &b, false));
	CHECK(!overtakes(&b, &a, false));
	lane_end(&a);
	lane_end(&b);
}

static void set_scheduler_late(void)
{
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, 0);
	NOT_ALLOWED(XHintSetScheduler(kSchedulerGlobal, kPolicyUnknown));
	submit_launch(&lane);
	lane_end(&lane);
}

static void *churn(void *data)
{
	struct lane *lane = data;

	for (int round = 0; round < 30; round++) {
		lane_name(lane, 0);
		for (int i = 0; i < 5; i++) {
			MUST(XHintPriority(lane->xq, (round + i) % 3));
			submit_launch(lane);
			MUST(XQueueSuspend(lane->xq, round % 8));
			MUST(XQueueResume(lane->xq, 0));
		}
		lane_unname(lane);
	}
	return NULL;
}

static void threads(void)
{
	struct lane lanes[THREADS];
	pthread_t ids[THREADS];

	for (int i = 0; i < THREADS; i++) {
		lane_start(&lanes[i]);
		MUST(pthread_create(&ids[i], NULL, churn, &lanes[i]));
	}
	for (int i = 0; i < THREADS; i++) {
		MUST(pthread_join(ids[i], NULL));
		MUST_EQ(lanes[i].launches, 150);
		lane_end(&lanes[i]);
	}
}

static __attribute__((constructor)) void make_semaphores(void)
{
	MUST(sem_init(&entered, 0, 0));
	MUST(sem_init(&released, 0, 0));
}

const struct test_case api_cases[] = {
	{ "bad_values", bad_values },
	{ "handles", handles },
	{ "commands", commands },
	{ "blocking_submit", blocking_submit },
	{ "suspend_flags", suspend_flags },
	{ "counts_direct_calls", counts_direct_calls },
	{ "set_scheduler", set_scheduler },
	{ "set_scheduler_late", set_scheduler_late },
	{ "threads", threads },
	{}
};
