// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched doctor: whether processes are scheduled and, if not, why.
 */
#include "doctor.h"
#include "module.h"
#include "proc.h"
#include "unscheduled.h"

static bool descends_from(pid_t pid, pid_t ancestor)
{
	while (pid > 0 && pid != ancestor)
		pid = parent_of(pid);
	return pid == ancestor;
}

static void bad_setting(const char *message)
{
	finding(VERDICT_NOTE, "settings", "%s", message);
	advise("correct it; until then the default applies");
}

static void report_queue(const struct xsched_info *q)
{
	const __s64 *hint = q->hints.value;
	bool paused = hint[XSCHED_HINT_PRIORITY] == XSCHED_PRIORITY_NEVER;
	bool stalled = q->state == XSCHED_STATE_STALLED;
	bool capped = hint[XSCHED_HINT_PRIORITY] > q->effective_priority;

	finding(paused || stalled || capped ? VERDICT_NOTE : VERDICT_OK,
		"queue", "%u on %s is %s, at priority %d (effective %d)", q->id,
		q->key, state_name(q->state), (int)hint[XSCHED_HINT_PRIORITY],
		q->effective_priority);
	if (paused)
		advise("that priority never runs; try 'xsched set --queue %u --priority 0'",
		       q->id);
	else if (stalled)
		advise("it shows no progress: it may be stopped, or have a command longer than the device's stall_ms");
	else if (capped)
		advise("to count in full against other users, have root set it or raise user_priority_max");
}

static const char *diagnose(pid_t pid, const struct snapshot *snapshot)
{
	const struct cause *cause = cause_of(pid, snapshot, bad_setting);
	bool scheduled = false;
	pid_t child = 0;

	for (size_t i = 0; snapshot && i < snapshot->nr_queues; i++) {
		const struct xsched_info *q = &snapshot->queues[i].info;

		if (q->pid != pid) {
			if (!child && descends_from(q->pid, pid))
				child = q->pid;
			continue;
		}
		if (!scheduled)
			finding(VERDICT_OK, "process", "%d (%s) is scheduled",
				pid, q->comm);
		scheduled = true;
		report_queue(q);
	}
	if (scheduled)
		return "scheduled";

	finding(VERDICT_PROBLEM, "process", "%d is not %s: %s", pid,
		cause == &causes[CAUSE_HIDDEN] ? "known to be scheduled" :
						 "scheduled",
		cause->why);
	advise("%s", cause->fix);
	if (child) {
		finding(VERDICT_NOTE, "process",
			"its descendant %d is scheduled", child);
		advise("if you meant that one, try 'xsched doctor %d'", child);
	}
	return cause->word;
}

const char *check_process(pid_t pid, const struct snapshot *snapshot)
{
	char *status = proc_text(pid, "status");

	if (!status) {
		finding(VERDICT_PROBLEM, "process", "%d does not exist", pid);
		advise("give its PID as your own PID namespace numbers it");
		return "no-process";
	}
	/* A thread stands for its process. */
	pid = (pid_t)status_number(status, "\nTgid:", 0);
	free(status);
	return diagnose(pid, snapshot);
}

/* These are notes, since a program may be left unscheduled on purpose. */
void check_processes(const struct snapshot *snapshot, struct json_object *top)
{
	struct unscheduled_list list;

	unscheduled_find(&list, snapshot);
	for (size_t i = 0; i < list.count; i++) {
		const struct unscheduled *item = &list.items[i];

		finding(VERDICT_NOTE, "process",
			"%d (%s) uses %s and is not scheduled: %s", item->pid,
			item->command, item->file, item->cause->why);
		advise("%s", item->cause->fix);
	}
	if (list.is_partial) {
		finding(VERDICT_NOTE, "processes",
			"other users' and privileged ones may use an accelerator unseen");
		advise("ask again as root, who may look into them");
	} else if (!list.count) {
		finding(VERDICT_OK, "processes",
			"none has an accelerator open and no queue");
	}
	if (top)
		unscheduled_put_json(top, &list);
	unscheduled_free(&list);
}
