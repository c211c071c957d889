// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The tree of cgroups (v2), as it is mounted here. A cgroup's name is its path
 * below the mount, as in /proc/PID/cgroup.
 */
#include <fts.h>
#include <mntent.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cgroups.h"
#include "cli.h"
#include "tenant.h"

/* Where systemd runs a unit's helper commands, if the unit has children. */
#define CONTROL "/.control"

/**
 * struct known - a cgroup that the last walk found
 * @id: the inode number of its directory
 * @has_tenant: whether @tenant has been worked out
 * @tenant: what tenant_of_cgroup() returned for it
 * @room: holds @tenant
 * @name: its name
 */
struct known {
	__u64 id;
	bool has_tenant;
	const char *tenant;
	char room[TENANT_SIZE];
	char name[];
};

/* The directory of the root cgroup, or NULL if none is mounted. */
const char *cgroups_mount(void)
{
	const struct mntent *entry;
	static char *dir;
	FILE *mounts = dir ? NULL : setmntent("/proc/self/mounts", "re");

	if (!mounts)
		return dir;
	while (!dir && (entry = getmntent(mounts))) {
		if (!strcmp(entry->mnt_type, "cgroup2"))
			dir = must(strdup(entry->mnt_dir));
	}
	endmntent(mounts);
	return dir;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Leaves out the cgroups that go meanwhile, or are closed to the caller. */
void cgroups_walk(cgroup_visit_fn *visit, void *context)
{
	char *const roots[] = { (char *)cgroups_mount(), NULL };
	const FTSENT *entry;
	FTS *tree;

	if (!*roots)
		return;
	tree = must(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
			     by_name));
	while ((entry = fts_read(tree))) {
		if (entry->fts_info == FTS_D)
			visit(entry->fts_path, entry->fts_ino, context);
	}
	fts_close(tree);
}

/* A directory under another mount keeps its whole path. */
const char *cgroup_name(const char *dir)
{
	const char *mount = cgroups_mount();
	size_t len = strlen(mount);

	if (!strcmp(dir, mount))
		return "/";
	return !strncmp(dir, mount, len) && dir[len] == '/' ? dir + len : dir;
}

static int by_id(const void *a, const void *b)
{
	const struct known *x = a, *y = b;

	return (x->id > y->id) - (x->id < y->id);
}

static void remember(const char *dir, __u64 id, void *table)
{
	const char *name = cgroup_name(dir);
	size_t size = strlen(name) + 1;
	struct known *known = must(calloc(1, sizeof(*known) + size));

	known->id = id;
	memcpy(known->name, name, size);
	if (*(struct known **)must(tsearch(known, table, by_id)) != known)
		free(known);
}

/* NULL if it has gone or is out of sight. It lasts until the next call. */
static struct known *find(__u64 id)
{
	const struct known key = { .id = id };
	static __u64 newest;
	static void *table;
	struct known **found = tfind(&key, &table, by_id);

	/* Ids rise, so a lower one would have been found by the last walk. */
	if (!found && id > newest) {
		newest = id;
		tdestroy(table, free);
		table = NULL;
		cgroups_walk(remember, &table);
		found = tfind(&key, &table, by_id);
	}
	return found ? *found : NULL;
}

/* The name of a cgroup, or NULL. It lasts until the next look-up. */
const char *cgroup_by_id(__u64 id)
{
	const struct known *known = find(id);

	return known ? known->name : NULL;
}

/* The name of its tenant, or NULL. It lasts until the next look-up. */
const char *cgroup_tenant(__u64 id)
{
	struct known *known = find(id);

	if (!known)
		return NULL;
	if (!known->has_tenant)
		known->tenant = tenant_of_cgroup("", known->name, known->room);
	known->has_tenant = true;
	return known->tenant;
}

/* The name in a process's cgroup file, for the caller to free; or NULL. */
static char *name_in(const char *path)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *name = NULL;
	size_t size = 0;

	if (!file)
		return NULL;
	while (!name && getline(&line, &size, file) > 0) {
		if (!strncmp(line, "0::/", strlen("0::/")))
			name = must(strndup(line + 3, strcspn(line + 3, "\n")));
	}
	free(line);
	fclose(file);
	return name;
}

/* The id of a process's cgroup, or 0 if that is out of sight. */
__u64 cgroup_id_of(pid_t pid)
{
	char *path = format_text("/proc/%d/cgroup", pid), *dir = NULL;
	char *name = name_in(path);
	struct stat st = {};

	if (name && cgroups_mount()) {
		dir = format_text("%s%s", cgroups_mount(), name);
		stat(dir, &st);
	}
	free(dir);
	free(name);
	free(path);
	return st.st_ino;
}

/* The name of this process's cgroup, for the caller to free. */
char *cgroup_of_self(void)
{
	char *name = name_in("/proc/self/cgroup"), *last;

	if (!name)
		cli_err("/proc/self/cgroup names no cgroup v2");

	last = strrchr(name, '/');
	if (last && !strcmp(last, CONTROL))
		*last = '\0';
	return name;
}
