// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whether time and memory grow in proportion: the cost of each queue and each
 * process under fair, among some and among ten times as many. It goes through
 * the ioctls, needs root, and uses a device of its own.
 */
#include <err.h>
#include <math.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "tools/testbed/raw/gang.h"

#define KEY "bench:scale"
#define QUEUES 10000
#define PROCESSES 300
/* A gang has at most 2048 queues. */
#define GANG_PART 5
#define DOORBELLS 100

const struct figure scale_queues_figures[] = {
	{ "create", "us", true, .max = 1.5 },
	{ "first doorbell", "us", true, .max = 1.5 },
	{ "describe", "us", true, .max = 1.5 },
	{ "change a hint", "us", true, .max = 1.5 },
	{ "change the policy", "us", true, .max = 1.5 },
	{ "close", "us", true, .max = 1.5 },
	{ "slab", "kB", true, .max = 1.5 },
	{ "a gang's doorbell", "ns", true, .max = 1.5 },
	{},
};

const struct figure scale_processes_figures[] = {
	{ "start, and run once", "us", true, .max = 1.5 },
	{ "exit", "us", true, .max = 1.5 },
	{ "slab", "kB", true, .max = 1.5 },
	{ "doorbell, per gang", "ns", true, .max = 1.5 },
	{ "exit, per gang", "ns", true, .max = 1.5 },
	{},
};

static struct raw_client client;
static struct raw_queue queues[QUEUES];
static __u64 lap_began;

/* Microseconds for each of @count since the last call. */
static double lap(int count)
{
	__u64 began = lap_began;

	lap_began = raw_now();
	return (double)(lap_began - began) / count / NSEC_PER_USEC;
}

static void create(int count)
{
	for (int i = 0; i < count; i++)
		must(raw_create(&client, &queues[i], KEY, 0), "create");
}

static void submit(int count)
{
	for (int i = 0; i < count; i++)
		must(raw_submit(&queues[i]), "doorbell");
}

/* Of a busy gang with @size queues, in nanoseconds for each of @count. */
static double gang_doorbell(int size, int count)
{
	double us;

	must(raw_open(&client), XSCHED_DEVICE_PATH);
	must(raw_join(&client, getpid()), "join");
	create(size);
	submit(size);
	lap(1);
	for (int i = 0; i < DOORBELLS; i++)
		submit(1);
	us = lap(DOORBELLS * count);
	raw_close(&client);
	return us * NSEC_PER_USEC;
}

static void measure_queues(const struct column *col, double *values)
{
	int count = col->kind == ALONE ? QUEUES / 10 : QUEUES;
	long long slab;

	quiet_device(KEY, "fair");
	must(raw_open(&client), XSCHED_DEVICE_PATH);
	slab = slab_bytes();
	lap(1);
	create(count);
	*values++ = lap(count);
	submit(count);
	*values++ = lap(count);
	must(raw_queues_of(&client, 0, NULL, 0), "describe");
	*values++ = lap(count);
	must(raw_set(&client, XSCHED_SET_PID, getpid(), XSCHED_HINT_PRIORITY,
		     1),
	     "hint");
	*values++ = lap(count);
	must(raw_attr_write(KEY, "policy", "up"), "policy");
	must(raw_attr_write(KEY, "policy", "fair"), "policy");
	*values++ = lap(2 * count);
	slab = slab_bytes() - slab;
	lap(1);
	raw_close(&client);
	*values++ = lap(count);
	*values++ = (double)slab / count / 1024;
	*values = gang_doorbell(count / GANG_PART, count / GANG_PART);
	must(raw_unpin(KEY), "remove the device");
}

/* The parent closes each gate in turn, and counts the bytes on @done. */
enum gate {
	START,
	EXIT,
	NR_GATES
};

static int gates[NR_GATES][2], done[2];

static void pass(enum gate gate)
{
	char byte = 0;

	if (write(done[1], &byte, 1) != 1 || read(gates[gate][0], &byte, 1))
		err(1, "pipe");
}

static void be_process(bool gang)
{
	__u64 seq = 0;

	for (int i = 0; i < NR_GATES; i++)
		close(gates[i][1]);
	pass(START);
	must(raw_open(&client), XSCHED_DEVICE_PATH);
	create(1);
	submit(1);
	while (!raw_launch(queues))
		must(raw_wait(&client, &seq, XSCHED_WAIT_FOREVER), "wait");
	/* Others start meanwhile, and have to wait. */
	sched_yield();
	must(raw_complete(queues), "doorbell");
	if (gang)
		must(raw_join(&client, getpid()), "join");
	submit(1);
	pass(EXIT);
	_exit(0);
}

static void await_all(int count)
{
	char byte;

	while (count--) {
		if (read(done[0], &byte, 1) != 1)
			errx(1, "a process has failed");
	}
}

/* They are at the first gate when this returns. */
static void fork_all(int count, bool gangs)
{
	if (pipe(done) || pipe(gates[START]) || pipe(gates[EXIT]))
		err(1, "pipe");
	for (int i = 0; i < count; i++) {
		if (!must(fork(), "fork"))
			be_process(gangs);
	}
	close(done[1]);
	await_all(count);
}

/* These two return microseconds for each process. */
static double start_all(int count)
{
	lap(1);
	close(gates[START][1]);
	await_all(count);
	return lap(count);
}

static double end_all(int count)
{
	lap(1);
	close(gates[EXIT][1]);
	while (wait(NULL) > 0)
		;
	return lap(count);
}

static void measure_processes(const struct column *col, double *values)
{
	int count = col->kind == ALONE ? PROCESSES / 10 : PROCESSES;
	long long slab;

	quiet_device(KEY, "fair");
	fork_all(count, false);
	slab = slab_bytes();
	values[0] = start_all(count);
	values[2] = (double)(slab_bytes() - slab) / count / 1024;
	values[1] = end_all(count);

	/* Each decision about a gang looks at all the others. */
	fork_all(count, true);
	start_all(count);
	/* It costs more once a turn has ended, and few would finish before. */
	raw_sleep(100 * RAW_MS);
	values[3] = gang_doorbell(1, count);
	values[4] = (end_all(count) - values[1]) * NSEC_PER_USEC / count;
	must(raw_unpin(KEY), "remove the device");
}

bool scale_measure(const struct bench_case *c, const struct column *col,
		   double *values)
{
	if (col->kind == ALONE || (col->kind == XSCHED && !col->companion))
		return isolate(c->figures == scale_queues_figures ?
				       measure_queues :
				       measure_processes,
			       col, values);
	for (int i = 0; i < MAX_FIGURES; i++)
		values[i] = NAN;
	return true;
}
