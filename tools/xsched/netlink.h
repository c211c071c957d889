/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_NETLINK_H
#define XS_TOOL_NETLINK_H

#include <netlink/genl/genl.h>
#include <stddef.h>

#include "cli.h"
#include "uapi/xsched_netlink.h"

/**
 * struct field - where an attribute goes in a structure
 * @attribute: its XSCHED_A_* number, or 0 at the end of a table
 * @offset: the offset of the member in the structure
 * @size: the size of the member; a longer attribute is truncated
 */
struct field {
	int attribute;
	size_t offset;
	size_t size;
};

#define FIELD(attribute, type, member)                                         \
	{                                                                      \
		attribute, offsetof(type, member), sizeof(((type *)0)->member) \
	}
/* A text's last byte is never written, so it always ends in NUL. */
#define TEXT_FIELD(attribute, type, member)             \
	{                                               \
		attribute, offsetof(type, member),      \
			sizeof(((type *)0)->member) - 1 \
	}

typedef void reply_fn(struct nlmsghdr *message, void *context);

/* Fails with a negative errno, which netlink_err() explains. */
int netlink_request(enum xsched_cmd command, int flags, reply_fn *reply,
		    void *context);
_Noreturn void netlink_err(int error);
void netlink_decode(struct nlmsghdr *message, const struct field *fields,
		    void *to);

struct nl_sock *netlink_join(void);
bool netlink_is_event(struct nlmsghdr *message);
bool netlink_is_farewell(struct nlmsghdr *message);

#endif /* XS_TOOL_NETLINK_H */
