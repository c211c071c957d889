// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whether doorbells for different devices delay each other, since all devices
 * share one lock. A task here is a doorbell for new work, some spinning in
 * place of that work, and a doorbell for its end. Needs root and two CPUs.
 */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "bench.h"
#include "tools/testbed/raw/client.h"

#define MAX_RINGERS 2
#define ROUNDS 15
#define ROUND_NS (100 * NSEC_PER_MSEC)
#define CALIBRATION_SPINS 100000

/* Work is counted in pairs of doorbells, which holds on an emulated CPU too. */
static const struct pace {
	bool rings;
	unsigned int work;
} paces[] = { { true, 0 }, { true, 1 }, { true, 5 }, { false, 5 } };

/* In the order of paces[]. */
const struct figure contention_figures[ARRAY_SIZE(paces) + 1] = {
	{ "only doorbells", "us", true },
	{ "half doorbells", "us", true },
	{ "a sixth doorbells", "us", true },
	{ "no doorbells", "us", true },
};

static struct ringer {
	struct raw_client client;
	struct raw_queue queue;
	pthread_t thread;
	double task_ns;
} __attribute__((aligned(128))) ringers[MAX_RINGERS];

static pthread_barrier_t start;
static unsigned int spins, pair_spins;
static bool rings;

const char *contention_lacks(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus) || CPU_COUNT(&cpus) < 2)
		return "it needs two CPUs: make bench-contention";
	return NULL;
}

static void spin(unsigned int count)
{
	while (count--)
		__asm__ volatile("");
}

static void *run_tasks(void *data)
{
	struct ringer *r = data;
	unsigned int tasks = 0;
	int64_t began;

	pthread_barrier_wait(&start);
	began = now_ns();
	for (; tasks % 16 || now_ns() - began < ROUND_NS; tasks++) {
		if (rings)
			must(raw_submit(&r->queue), "doorbell");
		spin(spins);
		if (rings)
			must(raw_complete(&r->queue), "doorbell");
	}
	r->task_ns = (double)(now_ns() - began) / tasks;
	return NULL;
}

/* The median of some rounds, each by its slowest ringer. */
static double task_ns(int count)
{
	struct task rounds[ROUNDS] = {};

	pthread_barrier_init(&start, NULL, count);
	for (struct task *round = rounds; round < rounds + ROUNDS; round++) {
		for (struct ringer *r = ringers; r < ringers + count; r++)
			must(-pthread_create(&r->thread, NULL, run_tasks, r),
			     "pthread_create");
		for (struct ringer *r = ringers; r < ringers + count; r++) {
			pthread_join(r->thread, NULL);
			round->end = fmax(round->end, r->task_ns);
		}
	}
	pthread_barrier_destroy(&start);
	return trace_latency(&(struct trace){ rounds, ROUNDS }, 50);
}

static void open_ringers(void)
{
	for (int i = 0; i < MAX_RINGERS; i++) {
		char *key = format("bench:%d", i);

		must(raw_open(&ringers[i].client), XSCHED_DEVICE_PATH);
		must(raw_create(&ringers[i].client, &ringers[i].queue, key, 0),
		     "create");
		free(key);
	}
}

/* How many spins take as long as a pair of doorbells. */
static void calibrate(const struct column *col, double *values)
{
	open_ringers();
	spins = CALIBRATION_SPINS;
	values[0] = CALIBRATION_SPINS / task_ns(1);
	spins = 0;
	rings = true;
	values[0] *= task_ns(1);
}

static void measure(const struct column *col, double *values)
{
	open_ringers();
	for (size_t i = 0; i < ARRAY_SIZE(paces); i++) {
		rings = paces[i].rings;
		spins = paces[i].work * pair_spins;
		values[i] = task_ns(col->kind == ALONE ? 1 : MAX_RINGERS) /
			    NSEC_PER_USEC;
	}
}

bool contention_measure(const struct bench_case *c, const struct column *col,
			double *values)
{
	if (col->kind == ALONE) {
		if (!isolate(calibrate, col, values))
			return false;
		pair_spins = values[0];
	} else if (col->kind != XSCHED) {
		for (size_t i = 0; i < ARRAY_SIZE(paces); i++)
			values[i] = NAN;
		return true;
	}
	return isolate(measure, col, values);
}
