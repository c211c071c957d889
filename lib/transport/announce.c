// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Telling the module of a program that has no queue yet, so that others have
 * shortened their backlogs by its first request. Errors are ignored: they only
 * lose that head start, and connecting will report them.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "announce.h"
#include "lib/base/file.h"

static void announce(int fd, int priority, __u32 flags)
{
	struct xsched_announce arg = { .size = sizeof(arg),
				       .flags = flags,
				       .priority = priority };
	int saved = errno;

	ioctl(fd, XSCHED_IOC_ANNOUNCE, &arg);
	errno = saved;
}

void xs_announce_on(int fd, int priority)
{
	announce(fd, priority, 0);
}

/* For a process that is not connected. The announcement outlasts the file. */
void xs_announce_with(const struct xs_settings *settings)
{
	int priority = (int)settings->hints.value[XSCHED_HINT_PRIORITY];
	bool given = settings->hints.mask &
		     XSCHED_HINT_BIT(XSCHED_HINT_PRIORITY);
	int saved = errno, fd;

	if (settings->scheduler != XS_SCHEDULER_GLOBAL || !settings->auto_queue)
		return;
	fd = xs_open(XSCHED_DEVICE_PATH, O_RDWR, 0);
	if (fd >= 0) {
		announce(fd, priority,
			 given && !priority ? XSCHED_ANNOUNCE_ZERO : 0);
		close(fd);
	}
	errno = saved;
}
