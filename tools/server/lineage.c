// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Hints that are set for a process, or for it and all its descendants.
 */
#include <stdlib.h>

#include "kmod/core/lineage.h"
#include "server.h"

/* What was set for a process and its descendants, which may attach later. */
struct lineage {
	struct xs_list link;
	struct process ancestor;
	struct xs_dated_hints dated;
};

static struct xs_list lineages = XS_LIST_INIT(lineages);
static u64 nr_calls;

static bool descends_from(pid_t pid, pid_t ancestor)
{
	xs_for_each_ancestor(pid, process_parent) {
		if (pid == ancestor)
			return true;
	}
	return false;
}

/*
 * Skips a lineage whose ancestor has exited, since @pid may now be the number
 * of an unrelated process.
 */
static struct lineage *lineage_find(pid_t pid)
{
	struct lineage *lineage;

	xs_list_for_each(lineage, &lineages, link) {
		if (lineage->ancestor.pid == pid &&
		    process_is_alive(&lineage->ancestor))
			return lineage;
	}
	return NULL;
}

static int record(pid_t pid, const struct xsched_hints *hints)
{
	struct lineage *lineage = lineage_find(pid);
	struct process ancestor = process_of(pid);

	if (!ancestor.started)
		return -ESRCH;
	if (!lineage) {
		lineage = calloc(1, sizeof(*lineage));
		if (!lineage)
			return -ENOMEM;
		lineage->ancestor = ancestor;
		xs_list_add_tail(&lineage->link, &lineages);
	}
	xs_dated_hints_set(&lineage->dated, hints, ++nr_calls);
	return 0;
}

/* Frees the lineages whose ancestor has exited. Returns whether any is left. */
bool lineages_review(void)
{
	struct lineage *lineage, *next;

	xs_list_for_each_safe(lineage, next, &lineages, link) {
		if (process_is_alive(&lineage->ancestor))
			continue;
		xs_list_del(&lineage->link);
		free(lineage);
	}
	return !xs_list_empty(&lineages);
}

/* What was set for @pid or an ancestor, together with its descendants. */
struct xsched_hints lineage_hints(pid_t pid)
{
	struct xs_dated_hints latest = {};
	struct lineage *lineage;

	/* Each parent costs a read of /proc. */
	if (xs_list_empty(&lineages))
		return latest.hints;
	xs_for_each_ancestor(pid, process_parent) {
		lineage = lineage_find(pid);
		if (lineage)
			xs_dated_hints_inherit(&latest, &lineage->dated);
	}
	return latest.hints;
}

/* XSCHED_IOC_SET with XSCHED_SET_PID. */
int lineage_set(const struct xsched_set *set)
{
	bool descendants = set->flags & XSCHED_SET_DESCENDANTS;
	int found = 0, with_queues = 0;
	pid_t pid = (pid_t)set->id;
	struct client *client;
	int err = descendants ? record(pid, &set->hints) : 0;

	if (err || !pid)
		return err ?: -ESRCH;
	xs_list_for_each(client, &clients, link) {
		pid_t its = client->process.pid;

		if (!client->slots ||
		    (descendants ? !descends_from(its, pid) : its != pid))
			continue;
		queues_set(client, &set->hints);
		found++;
		with_queues += !xs_list_empty(&client->member.queues);
	}
	if (descendants)
		return with_queues;
	return found ? 0 : -ESRCH;
}
