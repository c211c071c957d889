// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded, makes xsched.ko seem to be of another release. The variables are:
 *
 *	SKEW_VERSION	added to its XSCHED_ABI_VERSION
 *	SKEW_HINTS	the mask of hints that it knows
 *	SKEW_SET	the mask of flags that it knows for XSCHED_IOC_SET
 *	SKEW_STRIDE	the size of its grant slots
 *	SKEW_IOCTL	the number of an ioctl that it refuses
 *	SKEW_ERRNO	with this
 */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "uapi/xsched.h"

static long setting(const char *name, long otherwise)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 0) : otherwise;
}

static int refusal(unsigned long request, const void *arg)
{
	__u64 mask = 0, flags = 0;

	if (_IOC_TYPE(request) != XSCHED_IOC_TYPE)
		return 0;
	if ((long)_IOC_NR(request) == setting("SKEW_IOCTL", -1))
		return -(int)setting("SKEW_ERRNO", ENOTTY);
	if (request == XSCHED_IOC_CREATE)
		mask = ((const struct xsched_create *)arg)->hints.mask;
	if (request == XSCHED_IOC_SET) {
		mask = ((const struct xsched_set *)arg)->hints.mask;
		flags = ((const struct xsched_set *)arg)->flags;
	}
	if (mask & ~setting("SKEW_HINTS", -1))
		return -EOPNOTSUPP;
	return flags & ~setting("SKEW_SET", -1) ? -EINVAL : 0;
}

static void describe(struct xsched_query *query)
{
	query->abi_version += setting("SKEW_VERSION", 0);
	query->known_hints = setting("SKEW_HINTS", (long)query->known_hints);
	query->grant_stride = setting("SKEW_STRIDE", query->grant_stride);
}

__attribute__((visibility("default"))) int ioctl(int fd, unsigned long request,
						 ...)
{
	va_list args;
	void *arg;
	int ret;

	va_start(args, request);
	arg = va_arg(args, void *);
	va_end(args);

	ret = refusal(request, arg);
	if (ret) {
		errno = -ret;
		return -1;
	}
	ret = (int)syscall(SYS_ioctl, fd, request, arg);
	if (!ret && request == XSCHED_IOC_QUERY)
		describe(arg);
	return ret;
}
