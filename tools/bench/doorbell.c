// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a doorbell costs under each policy with few and with many queues
 * waiting, what it costs per grant that it changes, what a BPF policy adds to
 * it, and memory per queue.
 * It goes through the ioctls, needs root, and uses a device of its own.
 */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "kmod/core/host.h"
#include "tools/testbed/raw/client.h"

#define KEY "bench:doorbell"
#define FEW 10
#define MANY 10000
#define SAMPLES 201

/* Who waits, who holds the device, and who rings. */
enum role {
	WAITERS,
	HOLDER,
	RINGER,
	NR_ROLES
};

enum doorbell {
	/* New work takes the device from the holder. */
	PREEMPTS,
	/* New work finds the device idle. */
	STARTS,
	/* New work runs beside the holder: no doorbell preempts just one. */
	JOINS,
	/* Finished work hands the device to the next of the waiters. */
	ROTATES,
	/* Finished work hands it to the holder: waiters have a share of 0. */
	YIELDS,
};

/* Each role is a process. Under chpf its value is minus its nice value too. */
static const struct scene {
	const char *policy;
	enum doorbell doorbell;
	enum xsched_hint hint;
	int value[NR_ROLES];
} scenes[] = {
	{ "hpf", PREEMPTS, XSCHED_HINT_PRIORITY, { 0, 1, 2 } },
	{ "hhpf", PREEMPTS, XSCHED_HINT_PRIORITY, { 0, 1, 2 } },
	{ "chpf", PREEMPTS, XSCHED_HINT_PRIORITY, { 0, 1, 2 } },
	{ "up", PREEMPTS, XSCHED_HINT_SHARE, { 0, 0, 100 } },
	{ "up", ROTATES, XSCHED_HINT_SHARE, { 100, 100, 100 } },
	{ "pup", YIELDS, XSCHED_HINT_SHARE, { 0, 100, 100 } },
	{ "spup", YIELDS, XSCHED_HINT_SHARE, { 0, 100, 100 } },
	{ "kedf", PREEMPTS, XSCHED_HINT_DEADLINE, { 0, 1000000000, 1 } },
	{ "lax", PREEMPTS, XSCHED_HINT_PRIORITY, { 0, 1, 2 } },
	{ "awf", JOINS, XSCHED_HINT_PRIORITY, { 0, 0, 0 } },
	{ "cfs", ROTATES, XSCHED_HINT_PRIORITY, { 0, 0, 0 } },
	{ "mlfq", ROTATES, XSCHED_HINT_PRIORITY, { 0, 0, 0 } },
	{ "fair", PREEMPTS, XSCHED_HINT_PRIORITY, { 0, 1, 2 } },
};

/* In the order of scenes[]. */
const struct figure doorbell_waiters_figures[ARRAY_SIZE(scenes) + 1] = {
	{ "hpf, preempts", "us", true, .max = 2 },
	{ "hhpf, preempts", "us", true, .max = 2 },
	{ "chpf, preempts", "us", true, .max = 2 },
	{ "up, preempts", "us", true, .max = 2 },
	{ "up, hands over", "us", true, .max = 2 },
	{ "pup, hands over", "us", true, .max = 2 },
	{ "spup, hands over", "us", true, .max = 2 },
	{ "kedf, preempts", "us", true, .max = 2 },
	{ "lax, preempts", "us", true, .max = 2 },
	{ "awf, joins", "us", true, .max = 2 },
	{ "cfs, hands over", "us", true, .max = 2 },
	{ "mlfq, hands over", "us", true, .max = 2 },
	{ "fair, preempts", "us", true, .max = 2 },
};

const struct figure doorbell_grants_figures[] = {
	{ "each of 1", "ns" },
	{ "each of 10", "ns" },
	{ "each of 100", "ns" },
	{ "each of 1000", "ns" },
	{},
};

const struct figure doorbell_bpf_figures[] = {
	{ "on an idle device", "us", true, .max = 1.25 },
	{ "preempts", "us", true, .max = 1.25 },
	{},
};

const struct figure doorbell_memory_figures[] = {
	{ "bytes of slab", "" },
	{ "of which the core's", "" },
	{ "bytes of control pages", "" },
	{},
};

/* All the waiters run until the ringer preempts them. */
static const struct scene crowd = {
	"hpf", PREEMPTS, XSCHED_HINT_PRIORITY, { 0, XSCHED_PRIORITY_NEVER, 1 }
};

static struct raw_client client;
static struct raw_queue queues[MANY + 1];

static void open_queues(const struct scene *s, enum role who, int count)
{
	struct xsched_hints hints = raw_hint(s->hint, s->value[who]);

	if (!strcmp(s->policy, "chpf") &&
	    setpriority(PRIO_PROCESS, 0, -s->value[who]))
		err(1, "setpriority");
	must(raw_open(&client), XSCHED_DEVICE_PATH);
	for (int i = 0; i < count; i++)
		must(raw_create_hinted(&client, &queues[i], KEY, &hints),
		     "create");
}

static void submit(int first, int end)
{
	for (int i = first; i < end; i++)
		must(raw_submit(&queues[i]), "doorbell");
}

/* Starts a process whose queues have work until the socket is shut down. */
static int spawn(const struct scene *s, enum role who, int count)
{
	char byte = 0;
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		err(1, "socketpair");
	pid = fork();
	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		close(ends[0]);
		open_queues(s, who, count);
		submit(0, count);
		_exit(write(ends[1], &byte, 1) < 0 || read(ends[1], &byte, 1));
	}
	close(ends[1]);
	if (read(ends[0], &byte, 1) != 1)
		errx(1, "%s: a rival did not start", s->policy);
	return ends[0];
}

static void reap(int fd)
{
	shutdown(fd, SHUT_RDWR);
	close(fd);
	wait(NULL);
}

static struct raw_queue *await_turn(int count)
{
	__u64 end = raw_now() + RAW_PATIENCE_NS;

	for (; raw_now() < end; raw_sleep(RAW_MS)) {
		for (int i = 0; i < count; i++) {
			if (raw_flags(&queues[i]) & XSCHED_GRANT_RUN)
				return &queues[i];
		}
	}
	errx(1, "no turn came");
}

static __u64 sample(const struct scene *s, int count)
{
	bool finishes = s->doorbell >= ROTATES;
	struct raw_queue *q = finishes ? await_turn(count) : queues;
	__u64 start = raw_now();
	int flags = finishes ? raw_complete(q) : raw_submit(q);
	__u64 ns = raw_now() - start;

	if (finishes == (must(flags, "doorbell") & XSCHED_GRANT_RUN))
		errx(1, "%s: the doorbell changed nothing", s->policy);
	must(finishes ? raw_submit(q) : raw_complete(q), "doorbell");
	return ns;
}

static int by_value(const void *a, const void *b)
{
	__u64 x = *(const __u64 *)a, y = *(const __u64 *)b;

	return (x > y) - (x < y);
}

static void set_up_device(const struct scene *s)
{
	quiet_device(KEY, s->policy);
	/* Only to yield must the ringer wait for a turn to end. */
	must(raw_attr_set(KEY, "timeslice_us",
			  s->doorbell == YIELDS ? 1000 : 1000000),
	     "timeslice_us");
}

static double median_ns(const struct scene *s, int waiters)
{
	bool own = s->doorbell == ROTATES, joins = s->doorbell == JOINS;
	struct xsched_focus focus = { .size = sizeof(focus), .pid = getpid() };
	int count = own ? waiters + 1 : 1 + joins;
	int holder, others, middle = SAMPLES / 2;
	long long changes;
	__u64 ns[SAMPLES];

	set_up_device(s);
	holder = spawn(s, HOLDER, !own && !joins && s->doorbell != STARTS);
	others = spawn(s, WAITERS, own ? 0 : waiters);
	open_queues(s, RINGER, count);
	if (joins)
		must(raw_ioctl(&client, XSCHED_IOC_FOCUS, &focus), "focus");
	submit(s->doorbell < ROTATES, count);

	changes = raw_attr_get(KEY, s->doorbell ? "grants" : "preemptions");
	for (int i = 0; i < SAMPLES; i++)
		ns[i] = sample(s, count);
	if (raw_attr_get(KEY, s->doorbell ? "grants" : "preemptions") <
	    changes + SAMPLES)
		errx(1, "%s: too few grants changed", s->policy);

	reap(others);
	reap(holder);
	raw_close(&client);
	must(raw_unpin(KEY), "remove the device");
	qsort(ns, SAMPLES, sizeof(*ns), by_value);
	return (double)ns[middle];
}

static void measure_memory(const struct column *col, double *values)
{
	long long before = slab_bytes();

	open_queues(scenes, WAITERS, MANY);
	values[0] = (double)(slab_bytes() - before) / MANY;
	values[1] = sizeof(struct xs_queue);
	values[2] = client.abi.grant_stride + client.abi.progress_stride;
}

static void measure_waiters(const struct column *col, double *values)
{
	for (size_t i = 0; i < ARRAY_SIZE(scenes); i++)
		values[i] =
			median_ns(&scenes[i], col->kind == ALONE ? FEW : MANY) /
			NSEC_PER_USEC;
}

static void measure_grants(const struct column *col, double *values)
{
	for (int i = 0, n = 1; doorbell_grants_figures[i].name; i++, n *= 10)
		values[i] = median_ns(&crowd, n) / n;
}

/* It is a good part of a doorbell that finds no rival. */
static double clock_ns(void)
{
	__u64 start = raw_now();

	for (int i = 1; i < SAMPLES; i++)
		raw_now();
	return (double)(raw_now() - start) / SAMPLES;
}

static void measure_bpf(const struct column *col, double *values)
{
	struct scene s = scenes[0];
	double clock = clock_ns();

	if (col->kind != ALONE)
		s.policy = "bpf:priority";
	values[1] = (median_ns(&s, FEW) - clock) / NSEC_PER_USEC;
	s.doorbell = STARTS;
	values[0] = (median_ns(&s, 0) - clock) / NSEC_PER_USEC;
}

static bool isolate_with_bpf(const struct column *col, double *values)
{
	bool ok;

	if (!bpf_load("priority"))
		return false;
	ok = isolate(measure_bpf, col, values);
	return bpf_unload("priority") && ok;
}

bool doorbell_measure(const struct bench_case *c, const struct column *col,
		      double *values)
{
	bool waiters = c->figures == doorbell_waiters_figures;
	bool grants = c->figures == doorbell_grants_figures;
	bool bpf = c->figures == doorbell_bpf_figures;
	struct process listener;
	bool ok;

	if (col->kind != XSCHED && !((waiters || bpf) && col->kind == ALONE)) {
		for (int i = 0; i < MAX_FIGURES; i++)
			values[i] = NAN;
		return true;
	}
	if (col->companion && !companion_start(&listener, col->companion))
		return false;
	if (waiters)
		ok = isolate(measure_waiters, col, values);
	else if (bpf)
		ok = isolate_with_bpf(col, values);
	else
		ok = isolate(grants ? measure_grants : measure_memory, col,
			     values);
	return (!col->companion || companion_stop(&listener)) && ok;
}
