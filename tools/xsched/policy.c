// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched policy: show or change how each device decides.
 */
#include <stdio.h>
#include <string.h>

#include "json_out.h"
#include "kmod/policy/names.h"
#include "sysfs.h"
#include "table.h"

#define FLOOR_MAX 50

/* The policies' names, separated by spaces: the scheduler's if it is there. */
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

static void list_policies(void)
{
	char *names = policy_names(), *rest = names;

	while (rest)
		puts(strsep(&rest, " "));
	free(names);
}

/* The knobs as they are shown, after the policy. */
static const struct knob {
	const char *file;
	/* The nanoseconds in the file's unit, or 0 for a percentage. */
	__u64 unit_ns;
} knobs[] = { { "floor_percent", 0 },  { "timeslice_us", 1000 },
	      { "preempt_us", 1000 },  { "grace_us", 1000 },
	      { "stall_ms", 1000000 }, {} };

/* PARAMETERS stands for a device that appears later. */
static char *read_setting(int device, const char *file)
{
	char *name = format_text("%s%s", device == PARAMETERS ? "default_" : "",
				 file);
	char *text = sysfs_read(device, name);

	free(name);
	return text;
}

/* Adds the knobs to a row of @table, or else to @object. */
static void show_knobs(int device, struct table *table,
		       struct json_object *object)
{
	for (const struct knob *knob = knobs; knob->file; knob++) {
		char *text = read_setting(device, knob->file);
		long value = text ? strtol(text, NULL, 10) : 0;

		if (!table && text)
			json_put_number(object, knob->file, value);
		else if (table && !text)
			table_add(table, "-");
		else if (table && !knob->unit_ns)
			table_add(table, "%ld%%", value);
		else if (table)
			table_add_time(table, value * knob->unit_ns);
		free(text);
	}
}

/* Adds the device to @table, or else returns it. It may have gone. */
static struct json_object *show_device(int device, struct table *table)
{
	char *name = format_text("xpu%d", device);
	char *key = device == PARAMETERS ? NULL : sysfs_read(device, "key");
	char *policy = read_setting(device, "policy");
	bool exists = policy && (key || device == PARAMETERS);
	struct json_object *object = NULL;

	if (exists && table) {
		table_add(table, "%s", key ? name : "later");
		table_add(table, "%s", policy);
		show_knobs(device, table, NULL);
		table_add(table, "%s", key ?: "-");
	} else if (exists) {
		object = must(json_object_new_object());
		if (key) {
			json_put_text(object, "device", name);
			json_put_text(object, "key", key);
		}
		json_put_text(object, "policy", policy);
		show_knobs(device, NULL, object);
	}
	free(policy);
	free(key);
	free(name);
	return object;
}

static void show_table(const int *devices, bool later)
{
	static const struct column columns[] = { { .title = "DEVICE" },
						 { .title = "POLICY" },
						 { "FLOOR", .is_number = true },
						 { "SLICE", .is_number = true },
						 { "PREEMPT",
						   .is_number = true },
						 { "GRACE", .is_number = true },
						 { "STALL", .is_number = true },
						 { "KEY", .may_shrink = true },
						 {} };
	struct table *table = table_new(columns);

	for (const int *d = devices; *d != NO_DEVICE; d++)
		show_device(*d, table);
	if (later)
		show_device(PARAMETERS, table);
	table_finish(table);
}

static void show_json(const int *devices, bool later)
{
	struct json_object *top = must(json_object_new_object()), *object;
	struct json_object *array = json_put_array(top, "devices");

	for (const int *d = devices; *d != NO_DEVICE; d++) {
		object = show_device(*d, NULL);
		if (object)
			json_append(array, object);
	}
	object = later ? show_device(PARAMETERS, NULL) : NULL;
	if (object)
		json_put(top, "default", object);
	json_finish(top);
}

static void change(const int *devices, bool later, const char *floor)
{
	int changes;

	if (later) {
		if (floor)
			sysfs_change_default("floor_percent", floor);
		if (subject)
			sysfs_change_default("policy", subject);
		return;
	}
	changes = sysfs_change(devices, "policy", subject);
	changes += sysfs_change(devices, "floor_percent", floor);
	if (!changes)
		cli_err("no device is in use; name one with --device KEY, or set default_policy with --default");
}

static int policy_main(int argc, char **argv)
{
	bool json = false, later = false, changing;
	const char *device = NULL;
	char *floor = NULL;
	int key, *devices;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'l') {
			list_policies();
			finish(EXIT_SUCCESS);
		} else if (key == 'j') {
			json = true;
		} else if (key == 'D') {
			later = true;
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

	later = sysfs_means_default(device, later);
	changing = subject || floor;
	devices = sysfs_choose(device, changing);
	if (changing)
		change(devices, later, floor);
	sysfs_warn_if_absent(device);

	if (json)
		show_json(devices, later);
	else if (!changing)
		show_table(devices, later);
	free(devices);
	free(floor);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "device", 'd', "KEY|N", "only this device; a change creates a KEY" },
	{ "default", 'D', NULL, "also the devices that appear later" },
	{ "floor", 'f', "PERCENT", "what starving queues get (0 to 50)" },
	{ "json", 'j', NULL, "print the devices as JSON" },
	{ "list", 'l', NULL, "only name the policies" },
	{}
};

const struct command policy_command = {
	.name = "policy",
	.summary = "Show or change each device's policy",
	.arguments = "[OPTION]... [NAME]",
	.options = options,
	.takes_subject = true,
	.examples =
		"  xsched policy\n"
		"  xsched policy fair                  # or see xsched(8) for all twelve\n"
		"  xsched policy --device pci:0000:3b:00.0 hpf --floor 5\n",
	.main = policy_main,
};
