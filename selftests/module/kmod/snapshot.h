/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The check that a refused call changes nothing.
 */
#ifndef SELFTESTS_KMOD_SNAPSHOT_H
#define SELFTESTS_KMOD_SNAPSHOT_H

#include <dirent.h>

#include "fixture.h"

/* This is compared as bytes, so it must have no padding. */
struct snapshot {
	struct xsched_info queues[3];
	struct xsched_grant_slot grants[3];
	__s64 nr_queues;
	__u64 seq;
	__u64 nr_class_files;
};

static inline struct snapshot snapshot(struct __test_metadata *_metadata,
				       const struct raw_client *c)
{
	struct snapshot s = { .seq = sequence(_metadata, c) };
	DIR *dir = opendir(RAW_CLASS);

	ASSERT_NE(NULL, dir);
	while (readdir(dir))
		s.nr_class_files++;
	closedir(dir);

	s.nr_queues =
		raw_queues_of(c, getpid(), s.queues, ARRAY_SIZE(s.queues));
	ASSERT_LT(0, s.nr_queues);
	for (size_t i = 0; i < ARRAY_SIZE(s.queues); i++) {
		s.queues[i].device_ns = 0;
		s.queues[i].wait_ns = 0;
		memcpy(&s.grants[i], c->grants + i * c->abi.grant_stride,
		       sizeof(s.grants[i]));
	}
	return s;
}

static inline bool unchanged(struct __test_metadata *_metadata,
			     const struct raw_client *c,
			     const struct snapshot *before)
{
	struct snapshot after = snapshot(_metadata, c);

	return !memcmp(before, &after, sizeof(after));
}

static inline void refused(struct __test_metadata *_metadata,
			   const struct raw_client *c, int line, int error,
			   unsigned long cmd, void *arg)
{
	struct snapshot before = snapshot(_metadata, c);
	int ret = raw_ioctl(c, cmd, arg);

	EXPECT_EQ(-error, ret)
	{
		TH_LOG("ioctl %#lx, from line %d", cmd, line);
	}
	EXPECT_TRUE(unchanged(_metadata, c, &before))
	{
		TH_LOG("ioctl %#lx, from line %d", cmd, line);
	}
}

#define REFUSED(...) refused(_metadata, &self->client, __LINE__, __VA_ARGS__)

#endif /* SELFTESTS_KMOD_SNAPSHOT_H */
