// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Telling the scheduler of a program that has no queue yet, so that others have
 * shortened their backlogs by its first request. Errors are ignored: they only
 * lose that head start, and connecting will report them.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "announce.h"
#include "lib/base/file.h"
#include "socket.h"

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

static void announce_to_module(int priority, __u32 flags)
{
	int fd = xs_open(XSCHED_DEVICE_PATH, O_RDWR, 0);

	if (fd >= 0) {
		announce(fd, priority, flags);
		close(fd);
	}
}

/* Nothing waits for the reply, so a server that is stopped costs no time. */
static void announce_to_server(int priority)
{
	struct xsched_announce arg = { .size = sizeof(arg),
				       .priority = priority };
	struct xs_socket sock;
	struct xs_place place;

	if (xs_place_find(&place) || xs_server_connect(&sock, &place))
		return;
	xs_server_send(&sock, XSCHED_IOC_ANNOUNCE, 0, &arg);
	xs_socket_close(&sock);
}

/* For a process that is not connected. The announcement outlasts the file. */
void xs_announce_with(const struct xs_settings *settings)
{
	int priority = (int)settings->hints.value[XSCHED_HINT_PRIORITY];
	bool given = settings->hints.mask &
		     XSCHED_HINT_BIT(XSCHED_HINT_PRIORITY);
	int saved = errno;

	if (settings->scheduler != XS_SCHEDULER_GLOBAL || !settings->auto_queue)
		return;
	if (xs_uses_server(settings))
		announce_to_server(priority);
	else
		announce_to_module(priority, given && !priority ?
						     XSCHED_ANNOUNCE_ZERO :
						     0);
	errno = saved;
}
