// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finding the processes that use an accelerator behind the scheduler's back.
 */
#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "accelerators.h"
#include "proc.h"
#include "unscheduled.h"

static bool has_queue(const struct snapshot *snapshot, pid_t pid)
{
	for (size_t i = 0; snapshot && i < snapshot->nr_queues; i++) {
		if (snapshot->queues[i].info.pid == pid)
			return true;
	}
	return false;
}

static void examine(struct unscheduled_list *list, pid_t pid,
		    bool has_scheduler)
{
	struct unscheduled item = { .pid = pid, .file = accelerator_of(pid) };
	char *status;

	if (!item.file) {
		list->is_partial |= errno == EACCES;
		return;
	}
	status = proc_text(pid, "status");
	item.uid = (uid_t)status_number(status, "\nUid:", 1);
	free(status);
	item.command = proc_text(pid, "comm");
	item.cause = cause_of(pid, has_scheduler, NULL);
	if (!item.command || !*item.command ||
	    item.cause == &causes[CAUSE_ENDED]) {
		free(item.command);
		free(item.file);
		return;
	}

	/* It ends with a newline. */
	item.command[strlen(item.command) - 1] = '\0';
	list->items =
		must(reallocarray(list->items, list->count + 1, sizeof(item)));
	list->items[list->count++] = item;
}

/* What nobody can mend, such as a desktop's OpenGL, must not hide the rest. */
static long rank(const struct cause *cause)
{
	return cause == &causes[CAUSE_UNKNOWN_RUNTIME] ? CAUSE_NO_QUEUE + 1 :
							 cause - causes;
}

static int compare(const void *left, const void *right)
{
	const struct unscheduled *a = left, *b = right;

	return (int)(rank(a->cause) - rank(b->cause)) ?: a->pid - b->pid;
}

/* @snapshot is NULL if there is no scheduler to ask. */
void unscheduled_find(struct unscheduled_list *list,
		      const struct snapshot *snapshot)
{
	DIR *processes = opendir("/proc");
	struct dirent *entry;

	*list = (struct unscheduled_list){ .is_partial = !processes };
	if (!processes)
		return;
	while ((entry = readdir(processes))) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && !has_queue(snapshot, pid))
			examine(list, pid, snapshot);
	}
	closedir(processes);
	if (list->count)
		qsort(list->items, list->count, sizeof(*list->items), compare);
}

void unscheduled_free(struct unscheduled_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		free(list->items[i].command);
		free(list->items[i].file);
	}
	free(list->items);
	*list = (struct unscheduled_list){};
}

/* Scripts rely on these names: add to them, but change none. */
void unscheduled_put_json(struct json_object *object,
			  const struct unscheduled_list *list)
{
	struct json_object *array = json_put_array(object, "unscheduled");

	for (size_t i = 0; i < list->count; i++) {
		struct json_object *member = must(json_object_new_object());
		const struct unscheduled *item = &list->items[i];

		json_put_number(member, "pid", item->pid);
		json_put_number(member, "uid", item->uid);
		json_put_text(member, "command", item->command);
		json_put_text(member, "file", item->file);
		json_put_text(member, "cause", item->cause->word);
		json_put_text(member, "message", item->cause->why);
		json_put_text(member, "fix", item->cause->fix);
		json_append(array, member);
	}
}
