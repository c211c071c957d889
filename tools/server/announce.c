// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Announcements, which belong to a process and outlive its connection.
 */
#include <stdlib.h>

#include "server.h"

struct announcement {
	struct xs_list link;
	struct process process;
	u64 expires;
	s32 priority;
	struct xs_announcement core;
};

static struct xs_list announcements = XS_LIST_INIT(announcements);

static struct announcement *announcement_find(pid_t pid)
{
	struct announcement *a;

	xs_list_for_each(a, &announcements, link) {
		if (a->process.pid == pid)
			return a;
	}
	return NULL;
}

static void announcement_free(struct announcement *a)
{
	xs_announcement_end(&host.sched, &a->core);
	xs_list_del(&a->link);
	free(a);
}

/* Tells the core which priority a queue of the process would have now. */
static void announcement_refresh(struct announcement *a)
{
	struct xsched_hints set = lineage_hints(a->process.pid);
	s32 priority = a->priority;

	if (set.mask & XSCHED_HINT_BIT(XSCHED_HINT_PRIORITY))
		priority = (s32)set.value[XSCHED_HINT_PRIORITY];
	xs_announcement_set(&host.sched, &a->core, priority,
			    XSCHED_PRIORITY_MAX);
}

int announce(const struct process *process, s32 priority)
{
	struct announcement *a = announcement_find(process->pid);

	/*
	 * The server cannot see this process in /proc. It would notice neither
	 * its first queue nor its exit, and so could not end the announcement.
	 */
	if (!process->started)
		return -ESRCH;
	if (!a) {
		a = calloc(1, sizeof(*a));
		if (!a)
			return -ENOMEM;
		a->core.machine_owner = &host.owner;
		a->core.process_id = process->pid;
		xs_list_add_tail(&a->link, &announcements);
	}
	a->process = *process;
	a->expires = host.sched.clock.now +
		     XS_ANNOUNCEMENT_LIFETIME_MS * NSEC_PER_MSEC;
	a->priority = priority;
	announcement_refresh(a);
	return 0;
}

/*
 * The process has made a queue, which ends its announcement. Those of its
 * nearest ancestors end too, since a launcher such as a script is announced on
 * behalf of the program that it starts.
 */
void announcements_fulfil(pid_t pid)
{
	for (int i = 0; pid && i <= XS_ANNOUNCEMENT_GENERATIONS; i++) {
		struct announcement *a = announcement_find(pid);

		if (a)
			announcement_free(a);
		if (xs_list_empty(&announcements))
			return;
		pid = process_parent(pid);
	}
}

/*
 * Ends the announcements that have expired, or whose process has exited.
 * Returns when to call it again.
 */
u64 announcements_review(void)
{
	static u64 due;
	u64 now = host.sched.clock.now;
	struct announcement *a, *next;

	if (now >= due) {
		due = now + XS_ANNOUNCEMENT_REVIEW_MS * NSEC_PER_MSEC;
		xs_list_for_each_safe(a, next, &announcements, link) {
			if (now > a->expires || !process_is_alive(&a->process))
				announcement_free(a);
			else
				announcement_refresh(a);
		}
	}
	return xs_list_empty(&announcements) ? XS_NEVER : due;
}
