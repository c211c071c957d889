// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched group: show or change the settings of cgroups.
 */
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "json_out.h"
#include "module.h"
#include "table.h"

/* Rows go to the table if there is one, and otherwise to the JSON array. */
struct listing {
	struct table *table;
	struct json_object *top;
	struct json_object *array;
};

static char *find_mount(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *entry;
	char *dir = NULL;

	if (!mounts)
		cli_err("cannot read /proc/self/mounts: %m");
	while (!dir && (entry = getmntent(mounts))) {
		if (!strcmp(entry->mnt_type, "cgroup2"))
			dir = must(strdup(entry->mnt_dir));
	}
	endmntent(mounts);
	if (!dir)
		cli_err("cgroup v2 is not mounted; mount it with 'mount -t cgroup2 none /sys/fs/cgroup'");
	return dir;
}

/*
 * Tries @name below the mount first, even if it starts with a slash, since the
 * paths in /proc/PID/cgroup do.
 */
static char *find_cgroup(const char *mount, const char *name)
{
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
	cli_err("cannot use the cgroup '%s': %m", xs_echo(name));
}

static void listing_start(struct listing *listing, bool json)
{
	static const struct column columns[] = {
		{ "WEIGHT", .is_number = true },
		{ "CAP", .is_number = true },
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
			 { "ceiling", group->given & XSCHED_GROUP_CEILING,
			   group->ceiling },
			 {} };
	struct json_object *object, *given;

	if (listing->table) {
		for (int i = 0; settings[i].name; i++)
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

/*
 * The path as /proc/PID/cgroup would show it, unless it is under another mount.
 */
static const char *name_of(const char *mount, const char *path)
{
	size_t len = strlen(mount);

	return !strncmp(path, mount, len) && path[len] == '/' ? path + len :
								path;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Leaves out the cgroups that go meanwhile, or are closed to the caller. */
static void list_all(int fd, char *mount, struct listing *listing)
{
	char *const roots[] = { mount, NULL };
	FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
			     by_name);
	const FTSENT *entry;

	if (!tree)
		cli_err("cannot read %s: %m", xs_echo(mount));
	while ((entry = fts_read(tree))) {
		struct xsched_group group = {};

		if (entry->fts_info == FTS_D &&
		    ask(fd, entry->fts_path, &group) && group.given)
			listing_add(listing, name_of(mount, entry->fts_path),
				    &group);
	}
	fts_close(tree);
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
	char *mount, *path = NULL;
	bool json = false;
	int key, fd;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'j')
			json = true;
		else
			read_setting(key, &group);
	}
	if (group.flags && !subject)
		usage_err("name the cgroup to change");

	fd = module_open();
	mount = find_mount();
	if (subject) {
		path = find_cgroup(mount, subject);
		if (!ask(fd, path, &group))
			explain(subject);
	}
	if (json || !group.flags) {
		listing_start(&listing, json);
		if (path)
			listing_add(&listing, name_of(mount, path), &group);
		else
			list_all(fd, mount, &listing);
		listing_finish(&listing);
	}
	free(path);
	free(mount);
	close(fd);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "weight", 'w', "N", "against its siblings, under fair (1 to 10000)" },
	{ "cap", 'c', "PERCENT", "most of each device (1 to 100)" },
	{ "ceiling", 'p', "N", "highest priority that counts (-255 to 255)" },
	{ "reset", 'r', NULL, "return every setting to its default first" },
	{ "json", 'j', NULL, "print the settings as JSON" },
	{}
};

const struct command group_command = {
	.name = "group",
	.summary = "Show or change a cgroup's weight, cap and priority ceiling",
	.arguments = "[CGROUP] [OPTION]...",
	.options = options,
	.takes_subject = true,
	.examples = "  xsched group\n"
		    "  xsched group batch.slice --weight 25 --cap 50\n"
		    "  xsched group system.slice/infer.service --ceiling 10\n",
	.main = group_main,
};
