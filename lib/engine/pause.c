// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The sets of streams that are paused together, and their threads; see pause.h.
 */
#include <stdlib.h>

#include "kmod/core/base/list.h"
#include "lib/base/fork.h"
#include "lib/base/lock.h"
#include "pause.h"

/**
 * struct xs_pause_set - streams that one call of the runtime stops
 * @link: in the list of sets, until its thread ends
 * @backend: the runtime; constant
 * @id: the streams' &xs_stream_desc.pause_id; constant
 * @changed: has the streams vote again; constant
 * @voted: signalled when its thread has something to do
 * @nr_votes: how many streams give each &enum xs_vote
 * @state: its state
 * @since: when it entered @state
 * @paused: its paused time, up to @since
 */
struct xs_pause_set {
	struct xs_list link;
	const struct xs_backend *backend;
	u64 id;
	xs_pause_changed_fn *changed;
	struct xs_cond voted;
	u32 nr_votes[XS_NR_VOTES];
	enum xs_pause_state state;
	u64 since;
	struct xs_paused_time paused;
};

/* Protects the list and its sets. It is never held while the runtime runs. */
static struct xs_mutex lock;
static struct xs_list sets = XS_LIST_INIT(sets);

/*
 * Whether the program was started at level 3. A shim may ask before the process
 * is connected. Every queue must be scheduled, or it could not vote.
 */
bool xs_pauses_wanted(void)
{
	struct xs_settings settings;

	xs_settings_from_env(&settings, NULL);
	return settings.auto_queue &&
	       settings.hints.value[XSCHED_HINT_LEVEL] == XS_PAUSE_LEVEL;
}

static struct xs_paused_time paused_until(const struct xs_pause_set *set,
					  u64 now)
{
	struct xs_paused_time paused = set->paused;

	if (set->state == XS_PAUSE_PAUSED)
		paused.least += now - set->since;
	if (set->state != XS_PAUSE_RUNNING && set->state != XS_PAUSE_REFUSED)
		paused.most += now - set->since;
	return paused;
}

static void set_state(struct xs_pause_set *set, enum xs_pause_state to)
{
	u64 now = xs_clock_ns();

	xs_assert_locked(&lock);
	set->paused = paused_until(set, now);
	set->since = now;
	set->state = to;
}

/* Whether the votes are for another state than the set has. */
static bool is_outvoted(const struct xs_pause_set *set)
{
	bool pause = set->nr_votes[XS_VOTE_PAUSE] &&
		     !set->nr_votes[XS_VOTE_RUN];

	return set->state == (pause ? XS_PAUSE_RUNNING : XS_PAUSE_PAUSED);
}

static bool is_empty(const struct xs_pause_set *set)
{
	return !set->nr_votes[XS_VOTE_NONE] && !set->nr_votes[XS_VOTE_PAUSE] &&
	       !set->nr_votes[XS_VOTE_RUN];
}

/* Pauses a set that runs, or resumes one that is paused. Drops the lock. */
static void toggle(struct xs_pause_set *set)
{
	bool pause = set->state == XS_PAUSE_RUNNING;
	enum xs_pause_state to = XS_PAUSE_RUNNING;

	set_state(set, pause ? XS_PAUSE_PAUSING : XS_PAUSE_RESUMING);
	xs_mutex_unlock(&lock);
	if (!pause)
		set->backend->resume(set->id);
	else if (set->backend->pause(set->id))
		to = XS_PAUSE_PAUSED;
	else
		to = XS_PAUSE_REFUSED;
	xs_mutex_lock(&lock);
	set_state(set, to);

	xs_mutex_unlock(&lock);
	set->changed(set);
	xs_mutex_lock(&lock);
}

/* An empty set has no vote to pause, so it is resumed before this ends. */
static void *follow_votes(void *data)
{
	struct xs_pause_set *set = data;

	pthread_setname_np(pthread_self(), "xsched-pause");
	xs_mutex_lock(&lock);
	for (;;) {
		if (is_outvoted(set))
			toggle(set);
		else if (!is_empty(set))
			xs_cond_wait(&set->voted, &lock, U64_MAX);
		else
			break;
	}
	xs_list_del(&set->link);
	xs_mutex_unlock(&lock);
	free(set);
	return NULL;
}

static struct xs_pause_set *find_or_add(const struct xs_stream_desc *desc,
					xs_pause_changed_fn *changed)
{
	struct xs_pause_set *set;

	xs_assert_locked(&lock);
	xs_list_for_each(set, &sets, link) {
		if (set->backend == desc->backend && set->id == desc->pause_id)
			return set;
	}
	set = calloc(1, sizeof(*set));
	if (!set)
		return NULL;
	set->backend = desc->backend;
	set->id = desc->pause_id;
	set->changed = changed;
	if (xs_thread_start(follow_votes, set)) {
		free(set);
		return NULL;
	}
	xs_list_add_tail(&set->link, &sets);
	return set;
}

/* For a new stream. Without memory or a thread, it stays at level 1. */
void xs_pause_join(struct xs_voter *voter, const struct xs_stream_desc *desc,
		   xs_pause_changed_fn *changed)
{
	xs_mutex_lock(&lock);
	voter->set = find_or_add(desc, changed);
	if (voter->set)
		voter->set->nr_votes[XS_VOTE_NONE]++;
	xs_mutex_unlock(&lock);
}

void xs_pause_leave(struct xs_voter *voter)
{
	if (!voter->set)
		return;
	xs_mutex_lock(&lock);
	voter->set->nr_votes[voter->vote]--;
	xs_cond_broadcast(&voter->set->voted);
	xs_mutex_unlock(&lock);
}

/* Also brings &xs_voter.state up to date. */
void xs_pause_vote(struct xs_voter *voter, enum xs_vote vote)
{
	struct xs_pause_set *set = voter->set;
	bool outvoted;

	xs_mutex_lock(&lock);
	set->nr_votes[voter->vote]--;
	set->nr_votes[vote]++;
	voter->vote = vote;
	voter->state = set->state;
	outvoted = is_outvoted(set);
	xs_mutex_unlock(&lock);

	if (!outvoted)
		return;
	if (voter->state == XS_PAUSE_PAUSED)
		voter->state = XS_PAUSE_RESUMING;
	xs_cond_broadcast(&set->voted);
}

/* For how long the voter's set has been paused since this was last asked. */
struct xs_paused_time xs_pause_elapsed(struct xs_voter *voter)
{
	struct xs_paused_time before = voter->counted;

	xs_mutex_lock(&lock);
	voter->counted = paused_until(voter->set, xs_clock_ns());
	xs_mutex_unlock(&lock);
	return (struct xs_paused_time){
		.least = voter->counted.least - before.least,
		.most = voter->counted.most - before.most,
	};
}

static void forget_sets(void)
{
	lock = (struct xs_mutex){};
	xs_list_init(&sets);
}

XS_RESET_ON_FORK(forget_sets)
