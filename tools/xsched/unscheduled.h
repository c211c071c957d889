/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_UNSCHEDULED_H
#define XS_TOOL_UNSCHEDULED_H

#include "causes.h"
#include "snapshot.h"

/**
 * struct unscheduled - a process that has an accelerator open and no queue
 * @pid: its number
 * @uid: its effective user
 * @command: its name, which may have any bytes
 * @file: a device file that it has open, or a driver that uses the CPU
 * @cause: why it has no queue
 */
struct unscheduled {
	pid_t pid;
	uid_t uid;
	char *command;
	char *file;
	const struct cause *cause;
};

/**
 * struct unscheduled_list - the result of looking through all processes
 * @items: those that are unscheduled, in the order of their causes
 * @count: how many
 * @is_partial: there are processes that the caller may not look into
 */
struct unscheduled_list {
	struct unscheduled *items;
	size_t count;
	bool is_partial;
};

void unscheduled_find(struct unscheduled_list *list,
		      const struct snapshot *snapshot);
void unscheduled_free(struct unscheduled_list *list);
void unscheduled_put_json(struct json_object *object,
			  const struct unscheduled_list *list);

#endif /* XS_TOOL_UNSCHEDULED_H */
