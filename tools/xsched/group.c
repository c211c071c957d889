// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched group: show or change the settings of cgroups.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cgroups.h"
#include "json_out.h"
#include "module.h"
#include "table.h"

/* Rows go to the table if there is one, and otherwise to the JSON array. */
struct listing {
	int module;
	struct table *table;
	struct json_object *top;
	struct json_object *array;
};

/*
 * Tries @name below the mount first, even if it starts with a slash, since the
 * paths in /proc/PID/cgroup do.
 */
static char *find_cgroup(const char *name)
{
	const char *mount = cgroups_mount();
	char *below = format_text("%s/%s", mount, name);
	char *path = realpath(below, NULL);

	if (!path && *name == '/')
		path = realpath(name, NULL);
	if (!path)
		cli_err("cannot find the cgroup '%s' under %s: %m",
			xs_echo(name), xs_echo(mount));
	free(below);
	return path;
}

/* Sets errno on failure. */
static bool ask(int fd, const char *path, struct xsched_group *group)
{
	bool done;

	group->size = sizeof(*group);
	group->cgroup_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (group->cgroup_fd < 0)
		return false;
	done = !ioctl(fd, XSCHED_IOC_GROUP, group);
	close(group->cgroup_fd);
	return done;
}

static _Noreturn void explain(const char *name)
{
	if (errno == EPERM)
		cli_err("changing a cgroup needs root or CAP_SYS_NICE");
	if (errno == EBADF || errno == ENOTDIR)
		cli_err("'%s' cannot have settings; name a cgroup v2 directory 1 to %d levels below the root",
			xs_echo(name), XSCHED_CGROUP_DEPTH_MAX);
	if (errno == EINVAL || errno == E2BIG)
		cli_err("the module does not know one of these settings; load a newer one");
	cli_err("cannot use the cgroup '%s': %m", xs_echo(name));
}

static void listing_start(struct listing *listing, bool json)
{
	static const struct column columns[] = {
		{ "WEIGHT", .is_number = true },
		{ "CAP", .is_number = true },
		{ "PRIORITY", .is_number = true },
		{ "CEILING", .is_number = true },
		{ "CGROUP", .may_shrink = true },
		{}
	};

	if (!json) {
		listing->table = table_new(columns);
		return;
	}
	listing->top = must(json_object_new_object());
	listing->array = json_put_array(listing->top, "groups");
}

static void listing_add(struct listing *listing, const char *name,
			const struct xsched_group *group)
{
	const struct {
		const char *name;
		bool given;
		int value;
	} settings[] = { { "weight", group->given & XSCHED_GROUP_WEIGHT,
			   (int)group->weight },
			 { "cap", group->given & XSCHED_GROUP_CAP,
			   (int)group->cap },
			 { "priority", group->given & XSCHED_GROUP_PRIORITY,
			   group->priority },
			 { "ceiling", group->given & XSCHED_GROUP_CEILING,
			   group->ceiling },
			 {} };
	struct json_object *object, *given;

	if (listing->table) {
		/* A flat cgroup's weight has no effect. */
		if (group->flat)
			table_add(listing->table, "flat");
		for (int i = !!group->flat; settings[i].name; i++)
			table_add(listing->table,
				  settings[i].given ? "%d" : "(%d)",
				  settings[i].value);
		table_add(listing->table, "%s", name);
		return;
	}

	object = must(json_object_new_object());
	given = must(json_object_new_array());
	json_put_text(object, "path", name);
	for (int i = 0; settings[i].name; i++) {
		json_put_number(object, settings[i].name, settings[i].value);
		if (settings[i].given)
			json_append(given,
				    json_object_new_string(settings[i].name));
	}
	json_put(object, "flat", json_object_new_boolean(!!group->flat));
	if (group->flat)
		json_append(given, json_object_new_string("flat"));
	json_put(object, "given", given);
	json_append(listing->array, object);
}

static void listing_finish(struct listing *listing)
{
	if (listing->table)
		table_finish(listing->table);
	else
		json_finish(listing->top);
}

static void list_if_set(const char *dir, __u64 id, void *context)
{
	struct listing *listing = context;
	struct xsched_group group = {};

	if (ask(listing->module, dir, &group) && group.given)
		listing_add(listing, cgroup_name(dir), &group);
}

static bool option_switch(const char *name)
{
	bool on;

	if (!xs_parse_bool(optarg, &on))
		usage_err("bad value '%s' for %s: expected on or off",
			  xs_echo(optarg), name);
	return on;
}

static void read_setting(int key, struct xsched_group *group)
{
	if (key == 'w') {
		group->flags |= XSCHED_GROUP_WEIGHT;
		group->weight = option_number("--weight", 1, XSCHED_WEIGHT_MAX);
	} else if (key == 'c') {
		group->flags |= XSCHED_GROUP_CAP;
		group->cap = option_percent("--cap", 1, 100);
	} else if (key == 'p') {
		group->flags |= XSCHED_GROUP_PRIORITY;
		group->priority = (__s32)option_number("--priority",
						       XSCHED_PRIORITY_NEVER,
						       XSCHED_PRIORITY_MAX);
	} else if (key == 'f') {
		group->flags |= XSCHED_GROUP_FLAT;
		group->flat = option_switch("--flat");
	} else if (key == 'l') {
		group->flags |= XSCHED_GROUP_CEILING;
		group->ceiling = (__s32)option_number("--ceiling",
						      XSCHED_PRIORITY_NEVER + 1,
						      XSCHED_PRIORITY_MAX);
	} else {
		group->flags |= XSCHED_GROUP_RESET;
	}
}

static int group_main(int argc, char **argv)
{
	struct xsched_group group = {};
	struct listing listing = {};
	bool json = false, self = false;
	char *own = NULL, *path = NULL;
	int key;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'j')
			json = true;
		else if (key == 's')
			self = true;
		else
			read_setting(key, &group);
	}
	if (self && subject)
		usage_err("give a cgroup or --self, not both");
	if (group.flags && !subject && !self)
		usage_err("name the cgroup to change, or give --self");

	listing.module = module_open();
	if (!cgroups_mount())
		cli_err("cgroup v2 is not mounted; mount it with 'mount -t cgroup2 none /sys/fs/cgroup'");
	if (self)
		own = cgroup_of_self();
	if (own || subject) {
		path = find_cgroup(own ?: subject);
		if (!ask(listing.module, path, &group))
			explain(own ?: subject);
	}
	if (json || !group.flags) {
		listing_start(&listing, json);
		if (path)
			listing_add(&listing, cgroup_name(path), &group);
		else
			cgroups_walk(list_if_set, &listing);
		listing_finish(&listing);
	}
	free(path);
	free(own);
	close(listing.module);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "self", 's', NULL, "the command's own cgroup, as in a systemd unit" },
	{ "priority", 'p', "N", "of programs that bring none (-256 to 255)" },
	{ "ceiling", 'l', "N", "of programs that bring one (-255 to 255)" },
	{ "weight", 'w', "N", "against its siblings, under fair (1 to 10000)" },
	{ "flat", 'f', "on|off", "its children compete as its parent's" },
	{ "cap", 'c', "PERCENT", "most of each device (1 to 100)" },
	{ "reset", 'r', NULL, "return every setting to its default first" },
	{ "json", 'j', NULL, "print the settings as JSON" },
	{}
};

const struct command group_command = {
	.name = "group",
	.summary = "Show or change a cgroup's priority, weight and cap",
	.arguments = "[CGROUP | --self] [OPTION]...",
	.options = options,
	.takes_subject = true,
	.examples = "  xsched group\n"
		    "  xsched group batch.slice --weight 25 --cap 50\n"
		    "  xsched group system.slice/infer.service --priority 10\n",
	.main = group_main,
};
