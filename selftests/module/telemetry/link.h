/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A client of the netlink family that shares no code with the xsched command.
 * Whatever returns an int fails with a negative errno.
 */
#ifndef SELFTESTS_TELEMETRY_LINK_H
#define SELFTESTS_TELEMETRY_LINK_H

#include <netlink/genl/genl.h>

#include "uapi/xsched.h"
#include "uapi/xsched_netlink.h"

#define LINK_ATTRS 32

/* One message. Numbers are zero, and the rest NULL, where it lacks them. */
struct record {
	__u64 num[LINK_ATTRS];
	const void *data[LINK_ATTRS];
	int len[LINK_ATTRS];
};

/* What has been received stays valid until the process ends. */
struct link {
	struct nl_sock *sock;
	int family;
	int group;
	struct record *records;
	size_t count;
	size_t datagrams;
	void *latest;
	size_t overruns;
};

int link_open(struct link *link);
/* Opens, and joins the stream with room for @bytes, or 0 for the default. */
int link_listen(struct link *link, int bytes);
void link_close(struct link *link);

/* With one attribute of @len bytes, unless @attr is 0. Forgets old records. */
int link_send(struct link *link, int cmd, int flags, int attr, const void *data,
	      int len);
/* Collects the answer. */
int link_finish(struct link *link);
/* Sends a request with no attribute, and collects the answer. */
int link_ask(struct link *link, int cmd, int flags);
/* Adds what is in the socket to the records. */
int link_drain(struct link *link);

/* The first record whose @attr is @value, or NULL. */
const struct record *link_find(const struct link *link, int attr, __u64 value);

#endif /* SELFTESTS_TELEMETRY_LINK_H */
