/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For tests that treat all ioctls alike.
 */
#ifndef SELFTESTS_IOCTLS_H
#define SELFTESTS_IOCTLS_H

#include "uapi/xsched.h"

#define RAW_NR_IOCTLS (_IOC_NR(XSCHED_IOC_ANNOUNCE) + 1)
/* A structure that claims to be larger gets E2BIG. */
#define RAW_ARG_MAX 4096

/* The structure of any ioctl, with room for a tail that is too long. */
union raw_arg {
	struct {
		__u32 size;
		__u32 flags;
	};
	struct xsched_query query;
	struct xsched_create create;
	struct xsched_destroy destroy;
	struct xsched_doorbell doorbell;
	struct xsched_wait wait;
	struct xsched_set set;
	struct xsched_info info;
	struct xsched_focus focus;
	struct xsched_group group;
	struct xsched_bind bind;
	struct xsched_gang gang;
	struct xsched_collective collective;
	struct xsched_announce announce;
	char bytes[2 * RAW_ARG_MAX];
};

#endif /* SELFTESTS_IOCTLS_H */
