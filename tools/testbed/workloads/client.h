/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the clients of the stand-in CANN share. They know of no scheduler. */
#ifndef HCCL_CLIENT_H
#define HCCL_CLIENT_H

#include <err.h>
#include <stdlib.h>

#include "tools/testbed/standin/cann/acl.h"

#define CHECK(call)                                     \
	do {                                            \
		int err_ = (call);                      \
		if (err_)                               \
			errx(1, "%s: %d", #call, err_); \
	} while (0)

static inline unsigned int env_number(const char *name, unsigned int otherwise)
{
	const char *text = getenv(name);

	return text ? strtoul(text, NULL, 10) : otherwise;
}

static inline void open_device(void)
{
	CHECK(aclInit(NULL));
	CHECK(aclrtSetDevice(env_number("ASCEND_DEVICE_ID", 0)));
}

/* The graph engine takes a reference to its device for each load and unload. */
static inline void guard_device(void)
{
	CHECK(aclrtSetDevice(env_number("ASCEND_DEVICE_ID", 0)));
}

static inline void unguard_device(void)
{
	CHECK(aclrtResetDevice(env_number("ASCEND_DEVICE_ID", 0)));
}

#endif
