// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <stdlib.h>
#include <string.h>

#include "link.h"

/* The longest datagram of a dump, and of events. */
#define DUMP_SIZE 32768
#define BATCH_SIZE 8192

int link_open(struct link *link)
{
	*link = (struct link){ .sock = nl_socket_alloc() };
	if (!link->sock || genl_connect(link->sock))
		return -ENOTCONN;
	link->family = genl_ctrl_resolve(link->sock, XSCHED_FAMILY_NAME);
	link->group = genl_ctrl_resolve_grp(link->sock, XSCHED_FAMILY_NAME,
					    XSCHED_MCGRP_EVENTS);
	return link->family < 0 || link->group < 0 ? -ENOENT : 0;
}

static int set_option(struct link *link, int level, int name, int value)
{
	int fd = nl_socket_get_fd(link->sock);

	return setsockopt(fd, level, name, &value, sizeof(value)) ? -errno : 0;
}

int link_listen(struct link *link, int bytes)
{
	int err = link_open(link);

	if (!err && bytes)
		err = set_option(link, SOL_SOCKET, SO_RCVBUFFORCE, bytes);
	if (err)
		return err;
	return set_option(link, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP,
			  link->group);
}

void link_close(struct link *link)
{
	nl_socket_free(link->sock);
	free(link->records);
	*link = (struct link){};
}

int link_send(struct link *link, int cmd, int flags, int attr, const void *data,
	      int len)
{
	struct nl_msg *msg = nlmsg_alloc();
	int err = -EIO;

	link->count = 0;
	if (msg &&
	    genlmsg_put(msg, NL_AUTO_PORT, NL_AUTO_SEQ, link->family, 0, flags,
			cmd, XSCHED_FAMILY_VERSION) &&
	    !(attr && nla_put(msg, attr, len, data)) &&
	    nl_send_auto(link->sock, msg) > 0)
		err = 0;
	nlmsg_free(msg);
	return err;
}

static int add_record(struct link *link, struct nlmsghdr *header)
{
	struct nlattr *attrs[LINK_ATTRS];
	struct record *r;

	if (genlmsg_parse(header, 0, attrs, LINK_ATTRS - 1, NULL))
		return -EBADMSG;
	/* Grows at each power of two. */
	if (!(link->count & (link->count - 1))) {
		r = reallocarray(link->records, 2 * link->count + 1,
				 sizeof(*r));
		if (!r)
			return -ENOMEM;
		link->records = r;
	}

	r = memset(&link->records[link->count++], 0, sizeof(*r));
	for (int i = 0; i < LINK_ATTRS; i++) {
		if (!attrs[i])
			continue;
		r->data[i] = nla_data(attrs[i]);
		r->len[i] = nla_len(attrs[i]);
		if (r->len[i] == sizeof(__u32))
			r->num[i] = nla_get_u32(attrs[i]);
		else if (r->len[i] == sizeof(__u64))
			r->num[i] = nla_get_u64(attrs[i]);
	}
	return 0;
}

/* Reads a datagram. Returns 1 unless that ends an answer. */
static int receive(struct link *link, int flags, int most)
{
	static char buf[DUMP_SIZE];
	struct nlmsghdr *header;
	int len, err;

	len = recv(nl_socket_get_fd(link->sock), buf, sizeof(buf),
		   flags | MSG_TRUNC);
	if (len < 0)
		return -errno;
	if (len > most)
		return -EMSGSIZE;
	/* Records point into it until the test's process ends. */
	link->latest = malloc(len);
	if (!link->latest)
		return -ENOMEM;

	link->datagrams++;
	for (header = memcpy(link->latest, buf, len); nlmsg_ok(header, len);
	     header = nlmsg_next(header, &len)) {
		if (header->nlmsg_type == NLMSG_ERROR ||
		    header->nlmsg_type == NLMSG_DONE)
			return *(int *)nlmsg_data(header);
		err = add_record(link, header);
		if (err)
			return err;
	}
	return 1;
}

int link_finish(struct link *link)
{
	int ret;

	do {
		ret = receive(link, 0, DUMP_SIZE);
	} while (ret == 1);
	return ret;
}

int link_ask(struct link *link, int cmd, int flags)
{
	return link_send(link, cmd, flags, 0, NULL, 0) ?: link_finish(link);
}

int link_drain(struct link *link)
{
	int ret;

	do {
		ret = receive(link, MSG_DONTWAIT, BATCH_SIZE);
		link->overruns += ret == -ENOBUFS;
	} while (ret == 1 || ret == -ENOBUFS);
	return ret == -EAGAIN ? 0 : ret;
}

const struct record *link_find(const struct link *link, int attr, __u64 value)
{
	for (size_t i = 0; i < link->count; i++) {
		if (link->records[i].data[attr] &&
		    link->records[i].num[attr] == value)
			return &link->records[i];
	}
	return NULL;
}
