/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Generated from Documentation/netlink/specs/xsched.yaml.
 * Edit that file instead, and run "make netlink".
 */
#ifndef XS_NETLINK_OPS_H
#define XS_NETLINK_OPS_H

#include <net/genetlink.h>

#include "kmod/compat/netlink.h"
#include "uapi/xsched_netlink.h"

/* Only netlink.c includes this file, and it defines these handlers. */
static int device_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
static int queue_get_start(struct netlink_callback *cb);
static int queue_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
static int queue_get_done(struct netlink_callback *cb);
static int stream_get_doit(struct sk_buff *skb, struct genl_info *info);

/* A request is refused if it has an attribute with no type here. */
static const struct nla_policy device_get_policy[] = {
	[XSCHED_A_DEVICE_PAD] = { .type = NLA_UNSPEC },
};

static const struct nla_policy queue_get_policy[] = {
	[XSCHED_A_QUEUE_PAD] = { .type = NLA_UNSPEC },
	[XSCHED_A_QUEUE_DEVICE] = NLA_POLICY_MAX(NLA_U32, XSCHED_MAX_DEVICE),
};

static const struct nla_policy stream_get_policy[] = {
	[XSCHED_A_STREAM_PAD] = { .type = NLA_UNSPEC },
};

static const struct genl_ops xs_netlink_ops[] = {
	{
		.cmd = XSCHED_CMD_DEVICE_GET,
		.dumpit = device_get_dumpit,
		.policy = device_get_policy,
		.maxattr = ARRAY_SIZE(device_get_policy) - 1,
	},
	{
		.cmd = XSCHED_CMD_QUEUE_GET,
		.start = queue_get_start,
		.dumpit = queue_get_dumpit,
		.done = queue_get_done,
		.policy = queue_get_policy,
		.maxattr = ARRAY_SIZE(queue_get_policy) - 1,
	},
	{
		.cmd = XSCHED_CMD_STREAM_GET,
		.doit = stream_get_doit,
		.flags = GENL_ADMIN_PERM,
		.policy = stream_get_policy,
		.maxattr = ARRAY_SIZE(stream_get_policy) - 1,
	},
};

static const struct genl_multicast_group xs_netlink_groups[] = {
	{ .name = XSCHED_MCGRP_EVENTS,
	  XS_MCGRP_FLAGS(GENL_MCAST_CAP_NET_ADMIN) },
};

#endif /* XS_NETLINK_OPS_H */
