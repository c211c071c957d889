/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Cgroups for tests. Each test has a tree of its own, and all go at the end.
 */
#ifndef SELFTESTS_POLICY_CGROUP_H
#define SELFTESTS_POLICY_CGROUP_H

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>

#include "tenant.h"

#define CGROUP_ROOT "/sys/fs/cgroup"
#define CGROUP_TOP CGROUP_ROOT "/xsched-selftests"

/* How deep a cgroup is whose name has no slash. */
#define CGROUP_FIRST_DEPTH 3

struct cgroup {
	char dir[256];
	char procs[256 + sizeof("/cgroup.procs")];
	int fd;
};

/* Its parent, if the name has one, must have been made. */
static inline struct cgroup make_cgroup(struct __test_metadata *_metadata,
					const char *name)
{
	struct cgroup g;

	mkdir(CGROUP_TOP, 0755);
	snprintf(g.dir, sizeof(g.dir), CGROUP_TOP "/%s", _metadata->name);
	mkdir(g.dir, 0755);
	snprintf(g.dir, sizeof(g.dir), CGROUP_TOP "/%s/%s", _metadata->name,
		 name);
	ASSERT_EQ(0, mkdir(g.dir, 0755));
	snprintf(g.procs, sizeof(g.procs), "%s/cgroup.procs", g.dir);
	g.fd = open(g.dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	ASSERT_LE(0, g.fd);
	return g;
}

#define CGROUP(name) make_cgroup(_metadata, name)

static inline int group_call(const struct raw_client *c, int fd,
			     struct xsched_group *arg)
{
	arg->size = sizeof(*arg);
	arg->cgroup_fd = fd;
	return raw_ioctl(c, XSCHED_IOC_GROUP, arg);
}

static inline struct xsched_group settings_of(struct __test_metadata *_metadata,
					      const struct raw_client *c,
					      int fd)
{
	struct xsched_group arg = {};

	ASSERT_EQ(0, group_call(c, fd, &arg));
	return arg;
}

#define GROUP_CALL(c, fd, ...) \
	group_call(c, fd, &(struct xsched_group){ __VA_ARGS__ })
#define CHANGE(g, flag, ...)                           \
	ASSERT_EQ(0, GROUP_CALL(&self->client, (g).fd, \
				.flags = XSCHED_GROUP_##flag, __VA_ARGS__))
#define SETTINGS(g) settings_of(_metadata, &self->client, (g).fd)

/* The number after @name in a file such as cgroup.stat. */
static inline long long field_of(struct __test_metadata *_metadata,
				 const char *path, const char *name)
{
	char text[8192], *line;

	ASSERT_LT(0, raw_file_read(path, text, sizeof(text)));
	line = strstr(text, name);
	ASSERT_NE(NULL, line);
	return strtoll(line + strlen(name), NULL, 10);
}

/* Those that are removed, and that something still refers to. */
#define DYING_CGROUPS() \
	field_of(_metadata, CGROUP_TOP "/cgroup.stat", "nr_dying_descendants")

static int remove_cgroup(const char *path, const struct stat *st, int type,
			 struct FTW *ftw)
{
	/* Processes that were killed take a moment to leave. */
	return type == FTW_DP && !raw_eventually(!rmdir(path));
}

static __attribute__((destructor)) void remove_cgroups(void)
{
	nftw(CGROUP_TOP, remove_cgroup, 16, FTW_DEPTH | FTW_PHYS);
}

#endif /* SELFTESTS_POLICY_CGROUP_H */
