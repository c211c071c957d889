// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched list: the queues that the caller may see.
 */
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "json_out.h"
#include "module.h"
#include "table.h"

static void add_row(struct table *table, const struct xsched_info *info)
{
	const struct passwd *user = getpwuid(info->uid);

	table_add(table, "%u", info->id);
	table_add(table, "%s", info->key);
	table_add(table, "%d", info->pid);
	if (user)
		table_add(table, "%s", user->pw_name);
	else
		table_add(table, "%u", info->uid);
	table_add(table, "%d", (int)info->hints.value[XSCHED_HINT_PRIORITY]);
	table_add(table, "%d", info->effective_priority);
	table_add(table, "%s", state_name(info->state));
	table_add_time(table, info->device_ns);
	table_add_time(table, info->wait_ns);
	table_add(table, "%s", info->comm);
}

static void list_table(int fd)
{
	static const struct column columns[] = {
		{ "QUEUE", .is_number = true },
		{ "DEVICE", .may_shrink = true },
		{ "PID", .is_number = true },
		{ "USER", .may_shrink = true },
		{ "PRIO", .is_number = true },
		{ "EFF", .is_number = true },
		{ .title = "STATE" },
		{ "HELD", .is_number = true },
		{ "WAITED", .is_number = true },
		{ "COMMAND", .may_shrink = true },
		{}
	};
	struct table *table = table_new(columns);
	struct xsched_info info = {};

	while (module_next_queue(fd, &info))
		add_row(table, &info);
	table_finish(table);
}

/* A hint's field is its option, with "_" for "-" and with its unit. */
static void put_hint(struct json_object *queue,
		     const struct xs_hint_setting *row, __s64 value)
{
	char *name = format_text("%s%s", row->option,
				 row->unit == XS_UNIT_TIME ? "_us" : "");

	for (char *c = strchr(name, '-'); c; c = strchr(c, '-'))
		*c = '_';
	json_put_number(queue, name, value);
	free(name);
}

/* Scripts rely on these names: add to them, but change none. */
static struct json_object *describe(const struct xsched_info *info)
{
	struct json_object *queue = must(json_object_new_object());
	char *device = format_text("xpu%u", info->device);
	const struct xs_hint_setting *row;

	json_put_number(queue, "id", info->id);
	json_put_text(queue, "device", device);
	json_put_text(queue, "key", info->key);
	json_put_number(queue, "pid", info->pid);
	json_put_number(queue, "uid", info->uid);
	json_put_text(queue, "command", info->comm);
	json_put_text(queue, "state", state_name(info->state));
	json_put_number(queue, "effective_priority", info->effective_priority);
	json_put_number(queue, "device_ns", info->device_ns);
	json_put_number(queue, "wait_ns", info->wait_ns);
	json_put_number(queue, "preemptions", info->preemptions);
	for (row = xs_hint_settings; row->option; row++) {
		if (info->hints.mask & XSCHED_HINT_BIT(row->hint))
			put_hint(queue, row, info->hints.value[row->hint]);
	}
	free(device);
	return queue;
}

static void list_json(int fd)
{
	struct json_object *top = must(json_object_new_object());
	struct json_object *queues = json_object_new_array();
	struct xsched_info info = {};

	json_put(top, "queues", queues);
	while (module_next_queue(fd, &info))
		json_append(queues, describe(&info));
	json_finish(top);
}

static int list_main(int argc, char **argv)
{
	bool json = false;
	int fd;

	while (next_option(argc, argv, NULL) == 'j')
		json = true;

	fd = module_open();
	if (json)
		list_json(fd);
	else
		list_table(fd);
	close(fd);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "json", 'j', NULL, "print every field, as JSON" }, {}
};

const struct command list_command = {
	.name = "list",
	.summary = "Show your queues, or as root everyone's",
	.arguments = "[--json]",
	.options = options,
	.examples =
		"  xsched list\n"
		"  xsched list --json | jq '.queues[] | select(.state == \"waiting\") | .pid'\n",
	.main = list_main,
};
