// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The module's refusals in words. strerror() would blame a disk for a limit.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "advice.h"
#include "kmod/core/base/env.h"

#define NOT_LOADED "the module is not loaded (as root, 'modprobe xsched')"
#define NOT_HERE "its device is missing here (" XS_PASS_DEVICE ")"

/* What to say when a request meets a limit. */
struct limits {
	const char *user; /* EDQUOT */
	const char *fixed; /* ENOSPC, or NULL */
};

static const struct limits open_limits = {
	"too many of your processes have it open (end some, or have root raise /sys/module/xsched/parameters/user_max_clients)",
	NULL,
};

static const struct limits queue_limits = {
	"you have too many queues, or use too many devices (have root raise user_max_queues or user_max_devices in /sys/module/xsched/parameters)",
	"this process or its gang has too many queues, or the machine too many devices (destroy those that are unused)",
};

static const struct limits gang_limits = {
	"you have too many gangs (end some jobs, or have root raise /sys/module/xsched/parameters/user_max_gangs)",
	"it has too many ranks or queues (give each job its own XSCHED_GANG, or set that to off)",
};

static const char *advise_limit(const struct limits *limits, int error)
{
	if (error == EDQUOT)
		return limits->user;
	if (error == ENOSPC && limits->fixed)
		return limits->fixed;
	return strerror(error);
}

/* A sandbox may hide sysfs too, and then its silence proves nothing. */
static const char *advise_missing(void)
{
	if (!access("/sys/module/xsched", F_OK))
		return "the module is loaded, but " NOT_HERE;
	if (!access("/sys/module", F_OK))
		return NOT_LOADED;
	return NOT_LOADED ", or " NOT_HERE;
}

const char *xs_advise_open(int error)
{
	switch (error) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return advise_missing();
	case EPERM:
		return "this cgroup may not use it (" XS_PASS_DEVICE ")";
	case EACCES:
		return "permission denied (as root, 'chmod 666 /dev/xsched')";
	default:
		return advise_limit(&open_limits, error);
	}
}

const char *xs_advise_queue(int error)
{
	return advise_limit(&queue_limits, error);
}

const char *xs_advise_gang(int error)
{
	return advise_limit(&gang_limits, error);
}

/* clang-format off */
static const char *const server_advice[] = {
	[ECONNREFUSED] =
	"no server is running ('xsched run' starts one)",
	[ECONNRESET] =
	"the server has gone",
	[ETIMEDOUT] =
	"the server does not answer ('xsched run' replaces it)",
	[EPROTO] =
	"the server is from another release (end xsched-server, or let its programs finish)",
	[EACCES] =
	"the server's directory is not yours alone (set XSCHED_SERVER_DIR to one that only you can write to)",
	[EROFS] =
	"neither /tmp nor XDG_RUNTIME_DIR can have a directory that is yours alone (set XSCHED_SERVER_DIR)",
	[ENOTDIR] =
	"XSCHED_SERVER_DIR is not the absolute path of a directory",
	[ENAMETOOLONG] =
	"XSCHED_SERVER_DIR is too long for a socket (100 bytes at most)",
};

/* clang-format on */

const char *xs_advise_server(int error)
{
	bool listed = (size_t)error < ARRAY_SIZE(server_advice);

	return listed && server_advice[error] ? server_advice[error] :
						strerror(error);
}
