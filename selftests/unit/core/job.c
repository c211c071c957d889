// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gangs, and jobs whose ranks all run one program. A command's number says
 * whether it is a collective, a transfer between two ranks, or neither.
 */
#include <stdlib.h>

#include "sim.h"

void sim_join(struct sim_queue *q, struct xs_gang *gang)
{
	struct xs_rank *rank = sim_zalloc(sizeof(*rank));

	if (!gang) {
		gang = sim_zalloc(sizeof(*gang));
		xs_gang_init(gang, &sim.sched);
	}
	rank->process = q->core.process;
	sim_call(xs_rank_add(rank, gang));
}

void sim_merge(struct xs_gang *into, struct xs_gang *from)
{
	sim_call(xs_gang_merge(into, from));
	free(from);
}

void sim_rank_remove(struct xs_rank *rank)
{
	struct xs_gang *gang = rank->gang;
	struct sim_queue *q;

	sim_for_each(q) {
		if (q->job && rank->nr_channels && sim_gang_of(q) == gang)
			q->job->failed = true;
	}
	sim_call(xs_rank_remove(rank));
	free(rank);
	if (xs_list_empty(&gang->ranks))
		free(gang);
}

int sim_tell(struct sim_queue *q, enum xsched_collective_op op, u64 channel)
{
	int err;

	sim_call(err = xs_rank_collective(q->core.process->rank, op, channel));
	return err;
}

/* A mask of the ranks that run command @number together. */
static u32 members_of(const struct sim_job *job, u64 number)
{
	u32 first = number / 4 % job->size;

	if (job->failed || number % 4 == 1)
		return 0;
	if (number % 4 == 2)
		return 1U << first | 1U << (first + 1) % job->size;
	return (1U << job->size) - 1;
}

static u64 channel_of(const struct sim_job *job, u32 members)
{
	return job->id << 32 | members;
}

/* Whether the next command of @q, or the one in flight, includes @peer. */
static bool meets(const struct sim_queue *q, const struct sim_queue *peer)
{
	u32 members = members_of(q->job, q->completed);

	return (members >> q->rank & 1) && (members >> peer->rank & 1);
}

static void tell_channels(struct sim_queue *q, enum xsched_collective_op op)
{
	for (u32 members = 1; members < 1U << q->job->size; members++) {
		if (members >> q->rank & 1)
			sim_assert(!sim_tell(q, op,
					     channel_of(q->job, members)));
	}
	q->connected = op == XSCHED_COLLECTIVE_OPEN;
}

/* Makes a gang of idle queues, each on a device of its own. */
void sim_job(struct sim_queue **ranks, u32 size)
{
	struct sim_job *job = sim_zalloc(sizeof(*job));
	struct xs_gang *gang = NULL;

	job->id = ++sim.jobs;
	job->size = size;
	job->users = size;
	for (u32 i = 0; i < size; i++) {
		struct xs_gang *own;

		sim_join(ranks[i], NULL);
		own = sim_gang_of(ranks[i]);
		ranks[i]->job = job;
		ranks[i]->rank = i;
		tell_channels(ranks[i], XSCHED_COLLECTIVE_OPEN);
		if (gang)
			sim_merge(own, gang);
		gang = own;
	}
}

/* A survivor gives up its communicator. */
void sim_job_follow(struct sim_queue *q)
{
	if (q->connected && q->job->failed)
		tell_channels(q, XSCHED_COLLECTIVE_CLOSE);
}

void sim_job_leave(struct sim_queue *q)
{
	if (!q->job)
		return;
	q->job->failed = true;
	/* With the last queue of its process, the rank is lost instead. */
	if (sim_group_of(q->core.process)->members > 1)
		sim_job_follow(q);
	if (!--q->job->users)
		free(q->job);
	q->job = NULL;
}

/* Asks to launch the next command, if it is one that needs asking. */
bool sim_job_launch(struct sim_queue *q)
{
	int err = 0;

	xs_sched_begin(&sim.sched, sim.now);
	if (q->job && meets(q, q))
		err = xs_rank_collective(q->core.process->rank,
					 XSCHED_COLLECTIVE_LAUNCH,
					 channel_of(q->job,
						    members_of(q->job,
							       q->completed)));
	q->launched += !err;
	sim_unlock();
	return !err;
}

/* Whether everyone that a running command waits for has started it too. */
bool sim_job_has_met(const struct sim_queue *q)
{
	struct sim_queue *peer;

	sim_for_each(peer) {
		if (q->job && peer->job == q->job && meets(q, peer) &&
		    (peer->launched != q->launched || !sim_is_running(peer)))
			return false;
	}
	return true;
}

/* Whether a peer has launched something that waits for this rank. */
bool sim_job_owes(const struct sim_queue *q)
{
	struct sim_queue *peer;

	sim_for_each(peer) {
		if (q->job && peer->job == q->job && peer->progress.inflight &&
		    peer->launched > peer->completed &&
		    peer->launched > q->launched && meets(peer, q))
			return true;
	}
	return false;
}
