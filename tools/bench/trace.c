// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Statistics over the times that a workload recorded, in nanoseconds. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "bench.h"

static void *per_task(const struct trace *t, size_t size)
{
	void *array = calloc(t->count + 1, size);

	if (!array)
		err(1, "calloc");
	return array;
}

void trace_copy(struct trace *to, const struct trace *from)
{
	*to = *from;
	to->tasks = per_task(from, sizeof(*to->tasks));
	for (size_t i = 0; i < from->count; i++)
		to->tasks[i] = from->tasks[i];
}

static int compare(const void *a, const void *b)
{
	int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;

	return (x > y) - (x < y);
}

/* By nearest rank, so the result is always a sample. Frees @samples. */
static double take_rank(int64_t *samples, size_t count, int percentile)
{
	size_t rank = (count * percentile + 99) / 100;
	double value = NAN;

	qsort(samples, count, sizeof(*samples), compare);
	if (rank)
		value = samples[rank - 1];
	free(samples);
	return value;
}

/* From a task's first launch to the return of its clFinish. */
double trace_latency(const struct trace *t, int percentile)
{
	int64_t *samples = per_task(t, sizeof(*samples));

	for (size_t i = 0; i < t->count; i++)
		samples[i] = t->tasks[i].end - t->tasks[i].start;
	return take_rank(samples, t->count, percentile);
}

/* From the end of one task to the end of the next. */
double trace_interval(const struct trace *t, int percentile)
{
	int64_t *samples = per_task(t, sizeof(*samples));
	size_t count = 0;

	for (size_t i = 1; i < t->count && t->tasks[i - 1].end <= t->to; i++)
		samples[count++] = t->tasks[i].end - t->tasks[i - 1].end;
	return take_rank(samples, count, percentile);
}

double trace_mean_interval(const struct trace *t)
{
	size_t last = t->count - 1;

	if (t->count < 2)
		return NAN;
	return (double)(t->tasks[last].end - t->tasks[0].end) / last;
}

/* Wall time per task, with whatever happens between tasks. */
double trace_task_ns(const struct trace *t)
{
	return (t->to - t->from) / trace_tasks_within(t, t->from, t->to);
}

/* A task that straddles an edge counts in proportion. */
double trace_tasks_within(const struct trace *t, int64_t from, int64_t to)
{
	double count = 0;

	for (size_t i = 0; i < t->count; i++) {
		const struct task *task = &t->tasks[i];
		int64_t inside = MIN(task->end, to) - MAX(task->start, from);

		if (inside > 0)
			count += (double)inside / (task->end - task->start);
	}
	return count;
}
