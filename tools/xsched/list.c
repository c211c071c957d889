// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched list: the queues that the caller may see.
 */
#include "module.h"
#include "snapshot.h"
#include "table.h"

static void add_row(struct table *table, const struct queue *q)
{
	const struct xsched_info *info = &q->info;

	table_add(table, "%u", info->id);
	table_add(table, "%s", info->key);
	table_add(table, "%d", info->pid);
	table_add(table, "%s", tenant_name(q));
	table_add(table, "%d", (int)info->hints.value[XSCHED_HINT_PRIORITY]);
	table_add(table, "%d", info->effective_priority);
	table_add(table, "%s", state_name(info->state));
	table_add_time(table, info->device_ns);
	table_add_time(table, info->wait_ns + q->delayed_ns);
	table_add_time(table, q->longest_us * NSEC_PER_USEC);
	table_add(table, "%s", info->comm);
}

static void list_table(const struct snapshot *snapshot)
{
	static const struct column columns[] = {
		{ "QUEUE", .is_number = true },
		{ "DEVICE", .may_shrink = true },
		{ "PID", .is_number = true },
		{ "TENANT", .may_shrink = true },
		{ "PRIO", .is_number = true },
		{ "EFF", .is_number = true },
		{ .title = "STATE" },
		{ "HELD", .is_number = true },
		{ "WAITED", .is_number = true },
		{ "LONGEST", .is_number = true },
		{ "COMMAND", .may_shrink = true },
		{}
	};
	struct table *table = table_new(columns);

	for (size_t i = 0; i < snapshot->nr_queues; i++)
		add_row(table, &snapshot->queues[i]);
	table_finish(table);
}

static void list_json(const struct snapshot *snapshot)
{
	struct json_object *top = must(json_object_new_object());
	struct json_object *queues = json_put_array(top, "queues");

	for (size_t i = 0; i < snapshot->nr_queues; i++)
		json_append(queues, describe_queue(&snapshot->queues[i]));
	json_finish(top);
}

static int list_main(int argc, char **argv)
{
	struct snapshot snapshot;
	bool json = false;

	while (next_option(argc, argv, NULL) == 'j')
		json = true;

	snapshot_take(&snapshot);
	if (json)
		list_json(&snapshot);
	else
		list_table(&snapshot);
	snapshot_free(&snapshot);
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
