// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched policy: show or change how each device decides.
 */
#include <string.h>

#include "json_out.h"
#include "kmod/policy/names.h"
#include "sysfs.h"
#include "table.h"

#define FLOOR_MAX 50

/* The policies' names, separated by spaces: the module's if it is loaded. */
static char *policy_names(void)
{
	char *names = sysfs_read(NO_DEVICE, "policies");

	if (names)
		return names;
	for (unsigned int i = 0; xs_policy_name(i); i++) {
		char *head = names;

		names = format_text("%s%s%s", head ?: "", head ? " " : "",
				    xs_policy_name(i));
		free(head);
	}
	return names;
}

static void check_policy(const char *name)
{
	char *names = policy_names();
	char *copy = must(strdup(names)), *rest = copy;
	bool known = false;

	while (rest && !known)
		known = xs_is_word(name, strsep(&rest, " "));
	if (!known)
		usage_err("unknown policy '%s': expected one of %s",
			  xs_echo(name), names);
	free(copy);
	free(names);
}

/* Adds the device to @table, or else to @array. */
static void show_device(int device, struct table *table,
			struct json_object *array)
{
	char *name = format_text("xpu%d", device);
	char *key = sysfs_read(device, "key");
	char *policy = sysfs_read(device, "policy");
	char *floor = sysfs_read(device, "floor_percent");
	bool exists = key && policy && floor;

	if (exists && table) {
		table_add(table, "%s", name);
		table_add(table, "%s", policy);
		table_add(table, "%s%%", floor);
		table_add(table, "%s", key);
	} else if (exists) {
		struct json_object *object = must(json_object_new_object());

		json_put_text(object, "device", name);
		json_put_text(object, "key", key);
		json_put_text(object, "policy", policy);
		json_put_number(object, "floor_percent",
				strtol(floor, NULL, 10));
		json_append(array, object);
	}
	free(floor);
	free(policy);
	free(key);
	free(name);
}

static void show_table(const int *devices)
{
	static const struct column columns[] = { { .title = "DEVICE" },
						 { .title = "POLICY" },
						 { "FLOOR", .is_number = true },
						 { "KEY", .may_shrink = true },
						 {} };
	struct table *table = table_new(columns);

	for (const int *d = devices; *d != NO_DEVICE; d++)
		show_device(*d, table, NULL);
	table_finish(table);
}

static void show_json(const int *devices)
{
	struct json_object *top = must(json_object_new_object());
	struct json_object *array = json_put_array(top, "devices");

	for (const int *d = devices; *d != NO_DEVICE; d++)
		show_device(*d, NULL, array);
	json_finish(top);
}

static int policy_main(int argc, char **argv)
{
	const char *device = NULL;
	int key, changes, *devices;
	bool json = false, changing;
	char *floor = NULL;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'j') {
			json = true;
		} else if (key == 'f') {
			int percent = option_percent("--floor", 0, FLOOR_MAX);

			free(floor);
			floor = format_text("%d", percent);
		} else if (device) {
			usage_err("give only one --device");
		} else {
			device = option_device();
		}
	}
	if (subject)
		check_policy(subject);

	changing = subject || floor;
	devices = sysfs_choose(device, changing);
	changes = sysfs_change(devices, "policy", subject);
	changes += sysfs_change(devices, "floor_percent", floor);
	if (changing && !changes)
		cli_err("no device is in use; name one with --device KEY, or load the module with default_policy=NAME");
	sysfs_warn_if_absent(device);

	if (json)
		show_json(devices);
	else if (!changing)
		show_table(devices);
	free(devices);
	free(floor);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "device", 'd', "KEY|N", "only this device; a change creates a KEY" },
	{ "floor", 'f', "PERCENT", "what starving queues get (0 to 50)" },
	{ "json", 'j', NULL, "print the devices as JSON" },
	{}
};

const struct command policy_command = {
	.name = "policy",
	.summary = "Show or change each device's policy",
	.arguments = "[--device KEY|N] [NAME] [--floor PERCENT] [--json]",
	.options = options,
	.takes_subject = true,
	.examples =
		"  xsched policy\n"
		"  xsched policy fair                  # or see xsched(8) for all twelve\n"
		"  xsched policy --device pci:0000:3b:00.0 hpf --floor 5\n",
	.main = policy_main,
};
