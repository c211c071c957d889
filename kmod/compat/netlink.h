/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The bridges for generic netlink. They are not in kmod/compat.h because the
 * network's headers are slow to compile, and few files need them.
 */
#ifndef XS_COMPAT_NETLINK_H
#define XS_COMPAT_NETLINK_H

#include <net/genetlink.h>
#include <net/sock.h>

#include "probed.h"

#ifndef XS_HAVE_GENL_INFO_DUMP
#define genl_dump_attrs(cb) (genl_dumpit_info(cb)->attrs)
#else
#define genl_dump_attrs(cb) (genl_info_dump(cb)->attrs)
#endif

/*
 * From 6.8, and in later stable kernels. The older flag asks for the same
 * capability.
 */
#ifndef GENL_MCAST_CAP_NET_ADMIN
#define GENL_MCAST_CAP_NET_ADMIN GENL_UNS_ADMIN_PERM
#endif

#ifdef XS_HAVE_MCGRP_FLAGS
#define XS_MCGRP_FLAGS(value) .flags = (value)
#else
/*
 * This kernel lets anyone join a multicast group. So the capability is checked
 * on delivery instead, against whoever opened the socket.
 */
#define XS_MCGRP_FLAGS(value)

/* A socket cannot lose its file while a broadcast to it is under way. */
static inline int xs_may_not_listen(struct sock *sk, struct sk_buff *skb,
				    void *data)
{
	const struct file *file = sk->sk_socket ? sk->sk_socket->file : NULL;

	return !file || !file_ns_capable(file, &init_user_ns, CAP_NET_ADMIN);
}

static inline int xs_genlmsg_multicast(const struct genl_family *family,
				       struct sk_buff *skb, u32 portid,
				       unsigned int group, gfp_t flags)
{
	group += family->mcgrp_offset;
	NETLINK_CB(skb).dst_group = group;
	return netlink_broadcast_filtered(init_net.genl_sock, skb, portid,
					  group, flags, xs_may_not_listen,
					  NULL);
}

#define genlmsg_multicast xs_genlmsg_multicast
#endif

#endif /* XS_COMPAT_NETLINK_H */
