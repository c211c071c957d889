// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the virtual accelerator's record says about jobs. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"

#define ENOUGH_ROUNDS 1000

struct turns {
	long collectives[2]; /* of each job, counted on each device */
	long switches; /* from one job's collectives to the other's */
	long overlaps; /* launched while the other job had one outstanding */
};

bool history_read(struct history *h, uint64_t mark)
{
	free(h->records);
	h->count = vaccel_record_read(mark, &h->records);
	if (h->count < 0)
		warnx("cannot read the record: %s", strerror(-h->count));
	return h->count >= 0;
}

static bool belongs(const struct vaccel_record *r, const struct job *job)
{
	for (int i = 0; i < job->size; i++)
		if ((pid_t)r->pid == job->ranks[i].pid)
			return true;
	return false;
}

static int by_submission(const void *left, const void *right)
{
	const struct vaccel_record *a = left, *b = right;

	return (a->submit > b->submit) - (a->submit < b->submit);
}

/*
 * Any run that ends has its collectives in the same order on all devices, if
 * only by luck. So a collective counts from its launch: luck plays no part if
 * neither job launches one, on any device, until all the other's have ended.
 */
static struct turns count_turns(struct history *h, const struct job *jobs)
{
	uint64_t busy_until[2] = {};
	struct turns turns = {};
	int last = -1;

	qsort(h->records, h->count, sizeof(*h->records), by_submission);
	for (long i = 0; i < h->count; i++) {
		const struct vaccel_record *r = &h->records[i];
		int job = belongs(r, &jobs[1]);

		if (r->op != VACCEL_OP_COLLECTIVE || !belongs(r, &jobs[job]))
			continue;
		turns.collectives[job]++;
		turns.switches += last == !job;
		turns.overlaps += r->submit < busy_until[!job];
		if (r->end > busy_until[job])
			busy_until[job] = r->end;
		last = job;
	}
	return turns;
}

static bool contest(struct job *jobs, const char *what, unsigned int rounds,
		    long *switches)
{
	long long stalls = devices_count("stalls");
	uint64_t mark = vaccel_record_mark(), start = raw_now();
	long expected = 6L * DEVICES * rounds; /* either kind of round has 6 */
	struct history h = {};
	struct turns t = {};

	if (job_run(&jobs[0], what, rounds) &&
	    job_run(&jobs[1], what, rounds) && job_expect(&jobs[0], "@done") &&
	    job_expect(&jobs[1], "@done") && history_read(&h, mark))
		t = count_turns(&h, jobs);
	free(h.records);
	stalls = devices_count("stalls") - stalls;
	printf("# %ld and %ld of %ld launches, %ld switches, %ld overlaps, %lld stalls, %llu ms\n",
	       t.collectives[0], t.collectives[1], expected, t.switches,
	       t.overlaps, stalls, (raw_now() - start) / RAW_MS);

	*switches = t.switches;
	return t.collectives[0] == expected && t.collectives[1] == expected &&
	       !t.overlaps && !stalls;
}

/* Jobs that end within one turn show nothing, so a fast machine does more. */
bool judge_contest(struct job *jobs, const char *what, unsigned int rounds)
{
	long switches;

	while (contest(jobs, what, rounds, &switches)) {
		if (switches > 1 || rounds >= ENOUGH_ROUNDS)
			return switches > 1;
		rounds *= 2;
	}
	return false;
}

/* The stand-in tags a communicator's collectives with their numbers. */
static long launched_by(const struct history *h, const struct job *job,
			uint64_t time)
{
	long highest = 0;

	for (long i = 0; i < h->count; i++) {
		const struct vaccel_record *r = &h->records[i];

		if (r->op == VACCEL_OP_COLLECTIVE && belongs(r, job) &&
		    r->submit < time && (long)r->tag > highest)
			highest = (long)r->tag;
	}
	return highest;
}

long judge_advance(const struct history *h, const struct job *job,
		   uint64_t from, uint64_t to)
{
	return launched_by(h, job, to) - launched_by(h, job, from);
}

void judge_late_span(const struct history *h, pid_t pid, uint64_t *from,
		     uint64_t *to)
{
	uint64_t first = 0;

	*to = 0;
	for (long i = 0; i < h->count; i++) {
		if ((pid_t)h->records[i].pid != pid)
			continue;
		first = first ?: h->records[i].start;
		*to = h->records[i].end;
	}
	*from = first + (*to - first) / 2;
}
