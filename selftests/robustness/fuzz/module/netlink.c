// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Netlink requests, whose answers are read late, in part or never.
 */
#include "fuzz.h"

struct message {
	struct nlmsghdr header;
	struct genlmsghdr genl;
	struct {
		struct nlattr header;
		__u32 value;
	} attrs[4];
};

static void send_request(struct link *link)
{
	struct message m = { .genl.cmd = below(XSCHED_CMD_MAX + 2) };
	size_t nr_attrs = one_in(2) ? 0 : 1 + below(ARRAY_SIZE(m.attrs));
	size_t size = GENL_HDRLEN + nr_attrs * sizeof(m.attrs[0]);

	m.header.nlmsg_type = link->family;
	m.header.nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK;
	if (m.genl.cmd != XSCHED_CMD_STREAM_GET)
		m.header.nlmsg_flags |= NLM_F_DUMP;
	m.genl.version = XSCHED_FAMILY_VERSION;
	for (size_t i = 0; i < nr_attrs; i++) {
		m.attrs[i].header.nla_len = sizeof(m.attrs[i]);
		m.attrs[i].header.nla_type = XSCHED_A_QUEUE_DEVICE;
		m.attrs[i].value = below(NR_KEYS + 1);
	}

	/* The type and the length stay right, so it reaches no other family. */
	if (one_in(3))
		mutate(&m.genl, size);
	if (one_in(8))
		mutate(&m.header.nlmsg_flags, sizeof(m.header.nlmsg_flags));
	m.header.nlmsg_len = NLMSG_HDRLEN + (one_in(8) ? below(size) : size);
	send(nl_socket_get_fd(link->sock), &m, m.header.nlmsg_len,
	     MSG_DONTWAIT);
}

static void check_queue(const struct worker *w, struct nlattr **attrs)
{
	const struct nlattr *id = attrs[XSCHED_A_QUEUE_ID];
	const struct nlattr *uid = attrs[XSCHED_A_QUEUE_UID];
	const struct nlattr *pid = attrs[XSCHED_A_QUEUE_PID];

	if (id && uid && pid)
		check_seen(w, nla_get_u32(id), nla_get_u32(uid),
			   nla_get_s32(pid));
	else
		finding("a queue without its id or its owner");
}

static void check_answer(const struct worker *w, struct nlmsghdr *header)
{
	struct nlattr *attrs[LINK_ATTRS];
	int cmd;

	if (header->nlmsg_type == NLMSG_ERROR ||
	    header->nlmsg_type == NLMSG_DONE) {
		count(CALL_NETLINK, *(int *)nlmsg_data(header));
		return;
	}
	if (genlmsg_parse(header, 0, attrs, LINK_ATTRS - 1, NULL)) {
		finding("a malformed answer");
		return;
	}
	cmd = genlmsg_hdr(header)->cmd;
	if (cmd == XSCHED_CMD_QUEUE_GET)
		check_queue(w, attrs);
	else if (cmd != XSCHED_CMD_DEVICE_GET && !w->is_root)
		finding("a user got a message %d, which is root's", cmd);
}

/* The buffer's size decides where the kernel breaks a dump off. */
static bool receive(const struct worker *w)
{
	static union {
		struct nlmsghdr header;
		char room[32768];
	} buf;
	int len = (int)recv(nl_socket_get_fd(w->link.sock), &buf,
			    sizeof(buf) >> below(8), MSG_DONTWAIT);

	if (len < 0)
		return errno == ENOBUFS;
	for (struct nlmsghdr *header = &buf.header; nlmsg_ok(header, len);
	     header = nlmsg_next(header, &len))
		check_answer(w, header);
	return true;
}

void fuzz_netlink(struct worker *w)
{
	struct link *link = &w->link;

	if (!link->sock || one_in(30)) {
		link_close(link);
		if (link_open(link))
			finding("the netlink family is gone");
	}
	if (one_in(10)) {
		bool joins = !one_in(3);

		if (!setsockopt(nl_socket_get_fd(link->sock), SOL_NETLINK,
				joins ? NETLINK_ADD_MEMBERSHIP :
					NETLINK_DROP_MEMBERSHIP,
				&link->group, sizeof(link->group)) &&
		    joins && !w->is_root)
			finding("a user joined the stream");
	}
	send_request(link);
	while (!one_in(8) && receive(w))
		;
}
