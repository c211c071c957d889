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
#define ROUNDS 75
#define ROUND_NS (20 * NSEC_PER_MSEC)
#define CALIBRATION_SPINS 10000

/* Work is counted in pairs of doorbells, which holds on an emulated CPU too. */
static const struct pace {
	bool rings;
	unsigned int work;
} paces[] = { { true, 0 }, { true, 1 }, { true, 5 }, { false, 5 } };

/* In the order of paces[]. */
const struct figure contention_figures[ARRAY_SIZE(paces) + 1] = {
	{ "only doorbells", "x" },
	{ "half doorbells", "x" },
	{ "a sixth doorbells", "x" },
	{ "no doorbells", "x" },
};

static struct ringer {
	struct raw_client client;
	struct raw_queue queue;
	pthread_t thread;
	double task_ns;
} __attribute__((aligned(128))) ringers[MAX_RINGERS];

static pthread_barrier_t start;
static unsigned int spins;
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

/* A task's time in one round, by its slowest ringer. */
static double task_ns(int count)
{
	double ns = 0;

	pthread_barrier_init(&start, NULL, count);
	for (struct ringer *r = ringers; r < ringers + count; r++)
		must(-pthread_create(&r->thread, NULL, run_tasks, r),
		     "pthread_create");
	for (struct ringer *r = ringers; r < ringers + count; r++) {
		pthread_join(r->thread, NULL);
		ns = fmax(ns, r->task_ns);
	}
	pthread_barrier_destroy(&start);
	return ns;
}

/* A machine's speed drifts, so each ratio is of two rounds in a row. */
static double median_ratio(double (*ratio)(void))
{
	const double scale = 1e6;
	struct task rounds[ROUNDS] = {};

	for (int i = 0; i < ROUNDS; i++)
		rounds[i].end = scale * ratio();
	return trace_latency(&(struct trace){ rounds, ROUNDS }, 50) / scale;
}

static double two_over_one(void)
{
	double one = task_ns(1);

	return task_ns(MAX_RINGERS) / one;
}

/* How many spins take as long as a pair of doorbells. */
static double spins_per_pair(void)
{
	double spin_ns;

	rings = false;
	spins = CALIBRATION_SPINS;
	spin_ns = task_ns(1) / CALIBRATION_SPINS;
	rings = true;
	spins = 0;
	return task_ns(1) / spin_ns;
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

static void measure(const struct column *col, double *values)
{
	double pair_spins;

	open_ringers();
	pair_spins = median_ratio(spins_per_pair);
	for (size_t i = 0; i < ARRAY_SIZE(paces); i++) {
		rings = paces[i].rings;
		spins = paces[i].work * pair_spins;
		values[i] = median_ratio(two_over_one);
	}
}

bool contention_measure(const struct bench_case *c, const struct column *col,
			double *values)
{
	if (col->kind == XSCHED)
		return isolate(measure, col, values);
	for (size_t i = 0; i < ARRAY_SIZE(paces); i++)
		values[i] = NAN;
	return true;
}
