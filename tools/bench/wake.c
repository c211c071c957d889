// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * From a doorbell that hands the device over until the next holder's wait
 * returns, beside a futex between the same two processes. The waiter has the
 * higher CPU priority, in place of a CPU of its own. Needs root.
 */
#include <err.h>
#include <linux/futex.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "tools/testbed/raw/client.h"

#define KEY "bench:wake"
#define SAMPLES 5001
/* Enough for the waiter to be asleep again. */
#define PAUSE_NS (200 * NSEC_PER_USEC)

const struct figure wake_figures[] = {
	{ "median", "us", .ratio = true, .max = 1.2 },
	{},
};

struct shared {
	_Atomic int64_t woken;
	uint32_t word;
};

static void await_for_ever(struct shared *shared, bool futex)
{
	struct sched_param param = { .sched_priority = 2 };
	struct raw_client client;
	struct raw_queue queue;
	__u64 seq = 0;

	sched_setscheduler(0, SCHED_RR, &param);
	if (!futex &&
	    (raw_open(&client) || raw_create(&client, &queue, KEY, 0) ||
	     raw_submit(&queue) < 0))
		_exit(1);
	for (;;) {
		shared->woken = now_ns();
		if (futex)
			syscall(SYS_futex, &shared->word, FUTEX_WAIT, 0, NULL);
		else
			raw_wait(&client, &seq, XSCHED_WAIT_FOREVER);
	}
}

/* With no @urgent queue, it is the futex that wakes. */
static bool sample(struct shared *shared, struct raw_queue *urgent,
		   struct task *task)
{
	if (urgent && raw_submit(urgent) < 0)
		return false;
	/* Uneven, so as not to keep in step with a tick or a profiler. */
	raw_sleep(PAUSE_NS + random() % (PAUSE_NS / 2));
	shared->woken = 0;

	task->start = now_ns();
	if (urgent)
		raw_complete(urgent);
	else
		syscall(SYS_futex, &shared->word, FUTEX_WAKE, 1);
	if (!raw_eventually(shared->woken))
		return false;
	task->end = shared->woken;
	return true;
}

static double median_us(const struct bench_case *c, const struct column *col,
			struct raw_queue *urgent)
{
	struct shared *shared = mmap(NULL, sizeof(*shared),
				     PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	static struct task tasks[SAMPLES];
	struct trace trace = { tasks, SAMPLES };
	pid_t waiter = shared == MAP_FAILED ? -1 : fork();
	bool ok;

	if (waiter < 0)
		err(1, "cannot start the waiter");
	if (!waiter)
		await_for_ever(shared, !urgent);

	ok = raw_eventually(shared->woken);
	for (int i = 0; i < SAMPLES && ok; i++)
		ok = sample(shared, urgent, &tasks[i]);
	kill(waiter, SIGKILL);
	waitpid(waiter, NULL, 0);
	munmap(shared, sizeof(*shared));
	if (!ok)
		return NAN;
	report_spans(c, col, &trace);
	return trace_latency(&trace, 50) / NSEC_PER_USEC;
}

bool wake_measure(const struct bench_case *c, const struct column *col,
		  double *values)
{
	struct raw_client client;
	struct raw_queue urgent;

	values[0] = col->kind == ALONE ? median_us(c, col, NULL) : NAN;
	if (col->kind != XSCHED)
		return true;

	if (!raw_open(&client)) {
		/* With grace, it would be a timer that hands over. */
		if (!raw_create(&client, &urgent, KEY, 1) &&
		    !raw_attr_set(KEY, "grace_us", 0))
			values[0] = median_us(c, col, &urgent);
		raw_close(&client);
		raw_unpin(KEY);
	}
	if (isnan(values[0]))
		warnx("the doorbell woke nobody");
	return !isnan(values[0]);
}
