// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An OpenCL program that does as it is told. Usage: peer UID
 */
#include <semaphore.h>
#include <stdatomic.h>

#include "tools/testbed/adapters/opencl/common.h"
#include "peer.h"
#include "tools/testbed/raw/client.h"

static cl_command_queue queue;
static sem_t vacate;

static void occupy(void *unused)
{
	while (sem_wait(&vacate))
		;
}

static void tick(void *unused)
{
	raw_sleep(2 * RAW_MS);
}

static void enqueue(void (*fn)(void *unused), cl_event *event)
{
	int unused = 0;

	OK(clEnqueueNativeKernel(queue, fn, &unused, sizeof(unused), 0, NULL,
				 NULL, 0, NULL, event));
}

static void answer(void)
{
	CHECK_EQ(write(STDIN_FILENO, "", 1), 1);
}

static atomic_uint announced;

static void tick_until_followed(void *unused)
{
	static unsigned int ran;

	tick(NULL);
	ran++;
	CHECK(raw_eventually(announced > ran));
}

/* It is counted first, since the call may be held until the last has ended. */
static void enqueue_tick(cl_event *event)
{
	announced++;
	enqueue(tick_until_followed, event);
}

/* However slow enqueueing is, it never goes idle. */
static void stream(void)
{
	cl_event last, next;

	enqueue_tick(&last);
	answer();
	for (;;) {
		for (int i = 0; i < 200; i++)
			enqueue_tick(NULL);
		enqueue_tick(&next);
		OK(clWaitForEvents(1, &last));
		OK(clReleaseEvent(last));
		last = next;
	}
}

static void become_echo(void)
{
	CHECK_EQ(dup2(STDIN_FILENO, STDOUT_FILENO), STDOUT_FILENO);
	OK(execlp("cat", "cat", NULL));
}

static void leave_child(void)
{
	pid_t parent = getpid();

	if (fork())
		return;
	while (getppid() == parent)
		raw_sleep(10 * RAW_MS);
}

static void obey(enum peer_order order)
{
	pid_t self = getpid();

	switch (order) {
	case PEER_PING:
		break;
	case PEER_RUN:
		enqueue(tick, NULL);
		OK(clFinish(queue));
		break;
	case PEER_OCCUPY:
		enqueue(occupy, NULL);
		break;
	case PEER_VACATE:
		OK(sem_post(&vacate));
		break;
	case PEER_STREAM:
		stream();
		break;
	case PEER_FORK:
		leave_child();
		break;
	case PEER_EXEC:
		become_echo();
		break;
	}
	if (getpid() == self)
		answer();
}

int main(int argc, char **argv)
{
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	char order;
	uid_t uid;

	CHECK_EQ(argc, 2);
	OK(sem_init(&vacate, 0, 0));
	/* PoCL opens its cache here, which only root may be able to do. */
	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	uid = strtoul(argv[1], NULL, 10);
	if (uid)
		OK(raw_become(uid));
	queue = clCreateCommandQueue(context, device, 0, NULL);
	CHECK(queue);

	answer();
	while (read(STDIN_FILENO, &order, 1) == 1)
		obey(order);
	_exit(0);
}
