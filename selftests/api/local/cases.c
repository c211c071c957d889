// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * cases NAME: steers its own OpenCL queues, under whichever scheduler the
 * environment chooses. It prints nothing unless a check fails.
 */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>

#include "lib/include/xsched/libxsched.h"
#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/opencl/common.h"

#define NR_QUEUES 3
#define SET(lane, hint, n) \
	OK(xsched_set_hint((lane)->cl, XSCHED_HINT_##hint, n))

/* A queue, the word that its kernels fold into, and its count of naps. */
static struct lane {
	cl_uint word __attribute__((aligned(128)));
	cl_command_queue cl;
	cl_kernel kernel;
	cl_mem buffer;
	atomic_int naps;
} lanes[NR_QUEUES];

static struct lane *const first = lanes, *const second = lanes + 1;
static cl_device_id device;
static cl_context context;
/* How many naps the first lane had taken when the second began, or -1. */
static atomic_int lead = -1;
static atomic_bool hurry;

static void fold_after(struct lane *lane, cl_uint v, cl_event after,
		       cl_event *event)
{
	size_t one = 1;

	OK(clSetKernelArg(lane->kernel, 1, sizeof(v), &v));
	OK(clEnqueueNDRangeKernel(lane->cl, lane->kernel, 1, NULL, &one, &one,
				  !!after, after ? &after : NULL, event));
}

static void fold(struct lane *lane, cl_uint from, cl_uint to)
{
	for (cl_uint v = from; v <= to; v++)
		fold_after(lane, v, NULL, NULL);
	OK(clFlush(lane->cl));
}

static void check_folded(struct lane *lane, cl_uint n)
{
	cl_uint word;

	OK(clEnqueueReadBuffer(lane->cl, lane->buffer, CL_TRUE, 0, sizeof(word),
			       &word, 0, NULL, NULL));
	CHECK_EQ(word, folded(n));
}

/* PoCL works in host memory, so work shows without any OpenCL call. */
static void check_untouched(struct lane *lane, int ms)
{
	raw_sleep(ms * RAW_MS);
	CHECK_EQ(__atomic_load_n(&lane->word, __ATOMIC_SEQ_CST), 0);
}

static void nap(void *arg)
{
	struct lane *lane = *(struct lane **)arg;

	if (lane == second && lead < 0)
		lead = first->naps;
	if (!hurry)
		raw_sleep(RAW_MS);
	lane->naps++;
}

static void enqueue_naps(struct lane *lane, int count)
{
	while (count--)
		OK(clEnqueueNativeKernel(lane->cl, nap, &lane, sizeof(void *),
					 0, NULL, NULL, 0, NULL, NULL));
	OK(clFlush(lane->cl));
}

/* Queues work on both lanes, and lets the first go a moment earlier. */
static void start_race(int first_naps, int second_naps)
{
	OK(xsched_suspend(first->cl));
	OK(xsched_suspend(second->cl));
	enqueue_naps(second, second_naps);
	enqueue_naps(first, first_naps);
	OK(xsched_resume(first->cl));
	OK(xsched_resume(second->cl));
}

static void end_race(void)
{
	hurry = true;
	OK(clFinish(first->cl));
	OK(clFinish(second->cl));
	hurry = false;
}

static void *work(void *arg)
{
	struct lane *lane = arg;

	for (cl_uint round = 0; round < 10; round++) {
		int turn = (int)(round + (lane - lanes)) % NR_QUEUES;

		SET(lane, PRIORITY, turn - 1);
		SET(lane, SHARE, 20 + 40 * turn);
		SET(lane, DEADLINE, 2000L * turn);
		SET(lane, LAXITY, 500L * turn - 1);
		SET(lane, LAX_PRIORITY, -turn);
		fold(lane, 20 * round + 1, 20 * round + 20);
		enqueue_naps(lane, 2);
		OK(xsched_suspend(lane->cl));
		OK(xsched_resume(lane->cl));
		if (!turn)
			OK(clFinish(lane->cl));
	}
	check_folded(lane, 200);
	CHECK_EQ(lane->naps, 20);
	return NULL;
}

static void results(void)
{
	pthread_t threads[NR_QUEUES];

	for (int i = 0; i < NR_QUEUES; i++)
		OK(pthread_create(&threads[i], NULL, work, &lanes[i]));
	for (int i = 0; i < NR_QUEUES; i++)
		OK(pthread_join(threads[i], NULL));
}

static void check_first_wins(void)
{
	start_race(100, 1);
	OK(clFinish(second->cl));
	CHECK_EQ(lead, 100);
}

static void priority_orders(void)
{
	SET(first, PRIORITY, 1);
	check_first_wins();
}

static void deadline_orders(void)
{
	SET(first, DEADLINE, 1000);
	SET(second, PRIORITY, 1);
	check_first_wins();
}

static void laxity_orders(void)
{
	SET(second, PRIORITY, 1);
	SET(second, LAX_PRIORITY, -1);
	SET(second, LAXITY, XSCHED_TIME_MAX_US);
	check_first_wins();
}

static void priority_is_ignored(void)
{
	SET(first, PRIORITY, 1);
	start_race(2000, 1);
	OK(clFinish(second->cl));
	CHECK_IN(lead, 0, 1999);
}

/* A share of 0 gets only what nobody else wants, however slow the machine. */
static void share_orders(void)
{
	SET(second, PRIORITY, 1);
	SET(second, SHARE, 0);
	check_first_wins();
}

/* At 10%, 50 ms of work take half a second. Noise only makes that longer. */
static void is_capped(void)
{
	__u64 began = raw_now();

	enqueue_naps(first, 50);
	OK(clFinish(first->cl));
	CHECK_IN((raw_now() - began) / RAW_MS, 400, RAW_PATIENCE_NS / RAW_MS);
}

/* A cap belongs to the process, so one lane's binds the other. */
static void cap_limits(void)
{
	SET(second, CAP, 10);
	is_capped();
}

/* For longer than the watchdog waits. */
static void suspension_holds(void)
{
	OK(xsched_suspend(first->cl));
	OK(xsched_suspend(first->cl));
	fold(first, 1, 20);
	fold(second, 1, 20);
	check_folded(second, 20);
	check_untouched(first, 700);
	OK(xsched_resume(first->cl));
	check_folded(first, 20);
	OK(xsched_resume(first->cl));
}

static void *fold_first(void *unused)
{
	fold(first, 1, 20);
	return NULL;
}

/* From a thread, which the hold method blocks. */
static void starts_suspended(void)
{
	pthread_t thread;

	OK(pthread_create(&thread, NULL, fold_first, NULL));
	check_untouched(first, 300);
	OK(xsched_resume(first->cl));
	OK(pthread_join(thread, NULL));
	check_folded(first, 20);
}

static void waiter_pulls_suspended(void)
{
	cl_event event;

	OK(xsched_suspend(first->cl));
	fold_after(first, 1, NULL, &event);
	OK(clFlush(first->cl));
	fold_after(second, 1, event, NULL);
	check_folded(second, 1);
	CHECK_EQ(first->word, 1);
	OK(clReleaseEvent(event));
}

static void *read_second(void *unused)
{
	check_folded(second, 0);
	return NULL;
}

/*
 * PoCL's blocking read waits for the whole queue. If it kept later commands
 * out, each round would take 10 s.
 */
static void blocking_read_lets_others_pass(void)
{
	first->cl = clCreateCommandQueue(context, device,
					 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
					 NULL);
	second->cl = first->cl;
	for (cl_uint round = 1; round <= 20; round++) {
		pthread_t thread;

		OK(xsched_suspend(first->cl));
		OK(pthread_create(&thread, NULL, read_second, NULL));
		raw_sleep(20 * RAW_MS);
		fold(first, round, round);
		OK(xsched_resume(first->cl));
		OK(pthread_join(thread, NULL));
		OK(clFinish(first->cl));
		check_folded(first, round);
	}
}

/* PoCL's threads do not survive a fork, so the children run no kernels. */
static void forks(void)
{
	OK(xsched_suspend(first->cl));
	fold(first, 1, 20);
	for (cl_uint i = 0; i < 10; i++) {
		int status;
		pid_t pid;

		fold(second, 20 * i + 1, 20 * i + 20);
		pid = fork();
		if (!pid)
			_exit(xsched_resume(first->cl) != -ENOENT);
		CHECK_EQ(waitpid(pid, &status, 0), pid);
		CHECK_EQ(status, 0);
	}
	check_folded(second, 200);
	check_untouched(first, 50);
	OK(xsched_resume(first->cl));
	check_folded(first, 20);
}

static void errors(void)
{
	cl_command_queue gone = clCreateCommandQueue(context, device, 0, NULL);
	void *q = first->cl;

	OK(xsched_resume(gone));
	OK(clReleaseCommandQueue(gone));
	CHECK_EQ(xsched_resume(gone), -ENOENT);
	CHECK_EQ(xsched_suspend(NULL), -ENOENT);
	CHECK_EQ(xsched_suspend(context), -ENOENT);

	CHECK_EQ(xsched_set_hint(q, XSCHED_HINT_PRIORITY, -257), -ERANGE);
	CHECK_EQ(xsched_set_hint(q, XSCHED_HINT_CAP, 0), -ERANGE);
	CHECK_EQ(xsched_set_hint(q, XSCHED_HINT_SUSPENDED, 2), -ERANGE);
	CHECK_EQ(xsched_set_hint(q, XSCHED_HINT_SHARE, 1LL << 32), -ERANGE);
	CHECK_EQ(xsched_set_hint(q, XSCHED_HINT_INHERITED, 0), -EOPNOTSUPP);
	CHECK_EQ(xsched_set_hint(q, XSCHED_NR_HINTS, 0), -EOPNOTSUPP);
	CHECK_EQ(xsched_set_hint(q, -1, 0), -EOPNOTSUPP);
	fold(first, 1, 20);
	check_folded(first, 20);
}

static void unscheduled(void)
{
	CHECK_EQ(xsched_suspend(first->cl), -ENOENT);
	fold(first, 1, 20);
	check_folded(first, 20);
}

/* Work that nobody could come back to must not be held back. */
static void no_threads(void)
{
	pthread_attr_t attr;

	pthread_attr_init(&attr);
	CHECK_EQ(pthread_attr_setstacksize(&attr, 1ULL << 60), 0);
	CHECK_EQ(pthread_setattr_default_np(&attr), 0);
	CHECK_EQ(xsched_suspend(first->cl), 0);
	fold(first, 1, 20);
	check_folded(first, 20);
}

static void set_up(void)
{
	const char *source = FOLD_SOURCE;
	cl_platform_id platform;
	cl_program program;

	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
	for (struct lane *l = lanes; l < lanes + NR_QUEUES; l++) {
		l->cl = clCreateCommandQueue(context, device, 0, NULL);
		l->kernel = clCreateKernel(program, "fold", NULL);
		l->buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR,
					   sizeof(l->word), &l->word, NULL);
		CHECK(l->cl && l->kernel && l->buffer);
		OK(clSetKernelArg(l->kernel, 0, sizeof(cl_mem), &l->buffer));
	}
}

static const struct {
	const char *name;
	void (*run)(void);
} cases[] = {
	{ "results", results },
	{ "priority_orders", priority_orders },
	{ "deadline_orders", deadline_orders },
	{ "laxity_orders", laxity_orders },
	{ "priority_is_ignored", priority_is_ignored },
	{ "share_orders", share_orders },
	{ "is_capped", is_capped },
	{ "cap_limits", cap_limits },
	{ "suspension_holds", suspension_holds },
	{ "starts_suspended", starts_suspended },
	{ "waiter_pulls_suspended", waiter_pulls_suspended },
	{ "blocking_read_lets_others_pass", blocking_read_lets_others_pass },
	{ "forks", forks },
	{ "errors", errors },
	{ "unscheduled", unscheduled },
	{ "no_threads", no_threads },
	{},
};

int main(int argc, char **argv)
{
	int i = 0;

	CHECK_EQ(argc, 2);
	while (strcmp(cases[i].name, argv[1]) != 0)
		CHECK(cases[++i].name);
	set_up();
	cases[i].run();
	end_race();
	return 0;
}
