// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What libcuda calls in place of ioctl(); no other library's calls come here.
 * In a program that has asked for level 3, this shows channels.c the objects
 * that the driver allocates and frees. In any other it only passes calls on.
 */
#include "rm.h"

/* Atomic: whether the calls are looked at. */
static bool watched;

int xs_rm_ioctl(int fd, unsigned long request, void *arg)
{
	const struct xs_rm_alloc_with_rights *with_rights = arg;
	const struct xs_rm_alloc *alloc = arg;
	int ret, saved;

	if (!xs_rm_is_watched())
		return ioctl(fd, request, arg);
	/* The kernel takes only 32 bits, and callers differ in the rest. */
	if ((u32)request == XS_RM_FREE && arg)
		xs_rm_freeing(arg);
	ret = ioctl(fd, request, arg);
	saved = errno;
	if (!ret &&
	    (((u32)request == XS_RM_ALLOC && !alloc->status) ||
	     ((u32)request == XS_RM_ALLOC_WITH_RIGHTS && !with_rights->status)))
		xs_rm_allocated(fd, arg);
	errno = saved;
	return ret;
}

/* To be called before the driver starts. */
void xs_rm_watch(void)
{
	WRITE_ONCE(watched, true);
}

bool xs_rm_is_watched(void)
{
	return READ_ONCE(watched);
}
