// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a case works with: a context, queues, and a rival that suspends them.
 */
#include "case.h"

#define MAX_QUEUES 8

struct raw_client module;
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_program program;
struct queue q;
cl_mem buffer;
cl_uint word __attribute__((aligned(128)));

static struct queue queues[MAX_QUEUES];
static int nr_queues;
static struct raw_queue rival;
static pthread_t thread;
static bool returned;

cl_mem buffer_over(void *host, size_t size)
{
	cl_mem mem =
		clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, host, NULL);

	CHECK(mem);
	return mem;
}

cl_event user_event(void)
{
	cl_event event = clCreateUserEvent(context, NULL);

	CHECK(event);
	return event;
}

cl_int status_of(cl_event event)
{
	cl_int status;

	OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
			  sizeof(status), &status, NULL));
	return status;
}

/* PoCL works in host memory, so results show without any OpenCL call. */
cl_uint peek(const cl_uint *p)
{
	return __atomic_load_n(p, __ATOMIC_SEQ_CST);
}

void fold_on(struct queue queue, cl_mem mem, cl_uint v, cl_event after,
	     cl_event *event)
{
	static __thread cl_kernel kernel;
	size_t one = 1;

	if (!kernel)
		kernel = clCreateKernel(program, "fold", NULL);
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &mem));
	OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
	OK(clEnqueueNDRangeKernel(queue.cl, kernel, 1, NULL, &one, &one,
				  !!after, after ? &after : NULL, event));
}

void fold(cl_uint first, cl_uint last)
{
	for (cl_uint v = first; v <= last; v++)
		fold_on(q, buffer, v, NULL, NULL);
}

void fold_and_finish(void)
{
	fold(1, 10);
	OK(clFinish(q.cl));
}

void call_on(struct queue queue, void (*fn)(void *unused), cl_event *event)
{
	int unused = 0;

	OK(clEnqueueNativeKernel(queue.cl, fn, &unused, sizeof(unused), 0, NULL,
				 NULL, 0, NULL, event));
}

__u32 newest_queue(void)
{
	static struct xsched_info infos[1024];
	int n;

	if (mode == NATIVE)
		return 0;
	n = raw_queues_of(&module, 0, infos, 1024);
	CHECK_IN(n, 0, 1024);
	return n ? infos[n - 1].id : 0;
}

struct queue queue_unowned(cl_command_queue_properties properties)
{
	struct queue queue;

	queue.cl = clCreateCommandQueue(context, device, properties, NULL);
	CHECK(queue.cl);
	queue.id = newest_queue();
	return queue;
}

struct queue queue_new(cl_command_queue_properties properties)
{
	CHECK(nr_queues < MAX_QUEUES);
	queues[nr_queues] = queue_unowned(properties);
	return queues[nr_queues++];
}

void set_priority(struct queue queue, int priority)
{
	if (mode != NATIVE)
		OK(raw_set(&module, 0, queue.id, XSCHED_HINT_PRIORITY,
			   priority));
}

void await_state(struct queue queue, enum xsched_state state)
{
	if (mode != NATIVE && !raw_await_state(&module, queue.id, state))
		CHECK_EQ(raw_state(&module, queue.id), state);
}

long long counter(const char *name)
{
	long long value = raw_attr_get(KEY, name);

	CHECK(value >= 0);
	return value;
}

/* Until the first call there is no rival, and queues run unrivalled. */
void suspend(void)
{
	if (mode == NATIVE)
		return;
	if (!rival.id)
		OK(raw_create(&module, &rival, KEY, RIVAL_PRIORITY));
	CHECK_EQ(raw_submit(&rival) & XSCHED_GRANT_RUN, XSCHED_GRANT_RUN);
}

void resume(void)
{
	if (mode != NATIVE)
		CHECK(raw_complete(&rival) >= 0);
}

void check_held(struct queue queue)
{
	if (mode == NATIVE)
		return;
	await_state(queue, XSCHED_STATE_WAITING);
	/* Long enough for work that is not held to run. */
	raw_sleep(50 * RAW_MS);
	CHECK_EQ(raw_state(&module, queue.id), XSCHED_STATE_WAITING);
}

static void *call(void *fn)
{
	((void (*)(void))fn)();
	__atomic_store_n(&returned, true, __ATOMIC_SEQ_CST);
	return NULL;
}

void start(void (*fn)(void))
{
	returned = false;
	OK(pthread_create(&thread, NULL, call, fn));
}

bool has_returned(void)
{
	return __atomic_load_n(&returned, __ATOMIC_SEQ_CST);
}

void join(void)
{
	CHECK(raw_eventually(has_returned()));
	OK(pthread_join(thread, NULL));
}

void start_held(void (*fn)(void))
{
	cl_uint before = peek(&word);

	suspend();
	start(fn);
	check_held(q);
	if (mode != NATIVE)
		CHECK_EQ(peek(&word), before);
}

void let_go(void)
{
	resume();
	join();
	OK(clFinish(q.cl));
}

static void fold_once(void)
{
	fold(1, 1);
	OK(clFlush(q.cl));
}

void check_scheduled(void)
{
	start_held(fold_once);
	let_go();
	CHECK_EQ(word, 1);
}

static void set_up(void)
{
	if (mode != NATIVE) {
		OK(raw_attr_set(KEY, "stall_ms", 600000));
		OK(raw_attr_set(KEY, "preempt_us", 500));
		OK(raw_attr_set(KEY, "grace_us", 200));
	}
	word = 0;
	buffer = buffer_over(&word, sizeof(word));
	q = queue_new(0);
}

static void tear_down(void)
{
	if (rival.id)
		OK(raw_destroy(&rival));
	rival.id = 0;
	while (nr_queues) {
		struct queue queue = queues[--nr_queues];

		OK(clFinish(queue.cl));
		if (queue.id)
			await_state(queue, XSCHED_STATE_IDLE);
		OK(clReleaseCommandQueue(queue.cl));
	}
	OK(clReleaseMemObject(buffer));
	if (mode != NATIVE)
		CHECK(raw_eventually(!newest_queue()));
}

void rig_run(const struct test_case *test)
{
	set_up();
	test->run();
	tear_down();
}

/* PoCL compiles at the first launch, which no case should have to wait for. */
static void warm_up(void)
{
	fold(1, 1);
}

void rig_start(void)
{
	const char *source = FOLD_SOURCE;

	if (mode != NATIVE) {
		OK(raw_open(&module));
		OK(raw_pin(KEY));
	}
	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
	rig_run(&(struct test_case){ .run = warm_up });
}
