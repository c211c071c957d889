// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Hints that are set for a process, or for it and all its descendants.
 */
#include <stdlib.h>

#include "server.h"

/* One call that has set hints for descendants, which may attach later. */
struct lineage {
	struct xs_list link;
	struct process ancestor;
	struct xsched_hints hints;
};

/* The oldest first, so that the latest call wins. */
static struct xs_list lineages = XS_LIST_INIT(lineages);

static bool descends_from(pid_t pid, pid_t ancestor)
{
	for (int i = 0; pid && pid != ancestor && i < XSCHED_GENERATIONS_MAX;
	     i++)
		pid = process_parent(pid);
	return pid == ancestor;
}

/* Also frees the calls whose process has gone, or that @hints overrides. */
static int record(pid_t pid, const struct xsched_hints *hints)
{
	struct lineage *new = malloc(sizeof(*new)), *old, *next;

	if (!new)
		return -ENOMEM;
	*new = (struct lineage){ .ancestor = process_of(pid), .hints = *hints };
	if (!new->ancestor.started) {
		free(new);
		return -ESRCH;
	}

	xs_list_for_each_safe(old, next, &lineages, link) {
		if (old->ancestor.pid == pid)
			old->hints.mask &= ~hints->mask;
		if (old->hints.mask && process_is_alive(&old->ancestor))
			continue;
		xs_list_del(&old->link);
		free(old);
	}
	xs_list_add_tail(&new->link, &lineages);
	return 0;
}

/* Gives a client that attaches what was set for its process or an ancestor. */
void lineage_inherit(struct client *client)
{
	struct lineage *lineage;

	xs_list_for_each(lineage, &lineages, link) {
		if (descends_from(client->process.pid, lineage->ancestor.pid) &&
		    process_is_alive(&lineage->ancestor))
			xs_hints_merge(&client->hints, &lineage->hints);
	}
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
