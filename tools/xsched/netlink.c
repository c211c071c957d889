// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reaching the module's generic netlink family.
 */
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <string.h>

#include "module.h"
#include "netlink.h"

/* Room for some seconds of events at the highest rate; only used room costs. */
#define STREAM_BUFFER (16 << 20)

struct request {
	reply_fn *reply;
	void *context;
	int error;
};

static struct nl_sock *requests;
static int family;

/* Fails with ENOENT if the kernel has no such family. */
static int netlink_connect(void)
{
	if (requests)
		return family < 0 ? family : 0;

	requests = must(nl_socket_alloc());
	if (genl_connect(requests)) {
		family = -(errno ?: EPROTO);
		return family;
	}
	family = genl_ctrl_resolve(requests, XSCHED_FAMILY_NAME);
	if (family < 0)
		family = family == -NLE_OBJ_NOTFOUND ? -ENOENT : -EPROTO;
	/* Each request ends with its reply, its last part or an error. */
	nl_socket_disable_auto_ack(requests);
	return family < 0 ? family : 0;
}

static int on_reply(struct nl_msg *message, void *arg)
{
	struct request *request = arg;

	request->reply(nlmsg_hdr(message), request->context);
	return NL_OK;
}

/* A dump that fails half-way says so in its last part. */
static int on_done(struct nl_msg *message, void *arg)
{
	struct request *request = arg;

	if (nlmsg_datalen(nlmsg_hdr(message)) >= (int)sizeof(int))
		request->error = *(int *)nlmsg_data(nlmsg_hdr(message));
	return NL_STOP;
}

static int on_error(struct sockaddr_nl *from, struct nlmsgerr *error, void *arg)
{
	struct request *request = arg;

	request->error = error->error;
	return NL_STOP;
}

/* Calls @reply for each message of the answer. @flags is NLM_F_DUMP or 0. */
int netlink_request(enum xsched_cmd command, int flags, reply_fn *reply,
		    void *context)
{
	struct request request = { reply, context, netlink_connect() };
	struct nl_cb *cb;

	if (request.error)
		return request.error;
	if (genl_send_simple(requests, family, command, XSCHED_FAMILY_VERSION,
			     flags) < 0)
		return -EIO;

	cb = must(nl_cb_alloc(NL_CB_DEFAULT));
	nl_cb_set(cb, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &request);
	nl_cb_set(cb, NL_CB_FINISH, NL_CB_CUSTOM, on_done, &request);
	nl_cb_err(cb, NL_CB_CUSTOM, on_error, &request);
	if (nl_recvmsgs(requests, cb) < 0 && !request.error)
		request.error = -EIO;
	nl_cb_put(cb);
	return request.error;
}

/* Exits with advice about a request that failed. */
void netlink_err(int error)
{
	if (error == -ENOENT) {
		module_require();
		cli_err("the xsched module has no netlink family; load the one that came with this command");
	}
	cli_err("cannot ask the module over netlink: %s; see 'xsched doctor'",
		strerror(-error));
}

/* Leaves alone the members whose attributes are absent. */
void netlink_decode(struct nlmsghdr *message, const struct field *fields,
		    void *to)
{
	struct nlattr *attribute;
	int left;

	nlmsg_for_each_attr(attribute, message, GENL_HDRLEN, left) {
		const struct field *f = fields;
		size_t len = nla_len(attribute);
		int type = nla_type(attribute);

		while (f->attribute && f->attribute != type)
			f++;
		memcpy((char *)to + f->offset, nla_data(attribute),
		       len < f->size ? len : f->size);
	}
}

/* Asks on a socket of its own, where no event can pass for the answer. */
static int group_id(const char *name, const char *group)
{
	struct nl_sock *sock = must(nl_socket_alloc());
	int id = genl_connect(sock) ?: genl_ctrl_resolve_grp(sock, name, group);

	nl_socket_free(sock);
	return id;
}

static void add_group(struct nl_sock *sock, const char *name, const char *group)
{
	int id = group_id(name, group);
	int error = id < 0 ? id : nl_socket_add_membership(sock, id);

	if (error)
		cli_err("cannot join the netlink group %s of %s: %s", group,
			name, nl_geterror(error));
}

/* A socket that gets the events, and a notice when the module is unloaded. */
struct nl_sock *netlink_join(void)
{
	struct nl_sock *sock = must(nl_socket_alloc());
	int size = STREAM_BUFFER;

	if (genl_connect(sock))
		cli_err("cannot open a netlink socket: %m");
	if (setsockopt(nl_socket_get_fd(sock), SOL_SOCKET, SO_RCVBUFFORCE,
		       &size, sizeof(size)))
		nl_socket_set_buffer_size(sock, size, 0);
	add_group(sock, "nlctrl", "notify");
	add_group(sock, XSCHED_FAMILY_NAME, XSCHED_MCGRP_EVENTS);
	return sock;
}

static bool is_command(struct nlmsghdr *message, int type, int command)
{
	return message->nlmsg_type == type && genlmsg_valid_hdr(message, 0) &&
	       genlmsg_hdr(message)->cmd == command;
}

bool netlink_is_event(struct nlmsghdr *message)
{
	return is_command(message, family, XSCHED_CMD_EVENT);
}

/* Whether @message says that the module is being unloaded. */
bool netlink_is_farewell(struct nlmsghdr *message)
{
	struct nlattr *id;

	if (!is_command(message, GENL_ID_CTRL, CTRL_CMD_DELFAMILY))
		return false;
	id = nlmsg_find_attr(message, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);
	return id && nla_get_u16(id) == family;
}
