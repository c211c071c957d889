// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The requests: receive, validate, act, reply.
 */
#include <sys/socket.h>
#include <unistd.h>

#include "kmod/core/request.h"
#include "server.h"

/**
 * struct request - a request, which becomes its reply
 * @client: who sent it
 * @files: what goes with the reply, if @has_files
 * @has_files: whether there are any
 * @head: the first part of its packet
 * @arg: the second part of its packet
 */
struct request {
	struct client *client;
	int files[XS_NR_FILES];
	bool has_files;
	struct xs_head head;
	union {
		struct {
			u32 size;
			u32 flags;
		} any;
		struct xsched_create create;
		struct xsched_destroy destroy;
		struct xsched_doorbell doorbell;
		struct xsched_set set;
		struct xsched_info info;
		struct xsched_focus focus;
		struct xsched_gang gang;
		struct xsched_collective collective;
		struct xsched_announce announce;
		struct xs_hello hello;
		struct xs_hello attach;
		struct xs_file file;
		struct xs_device_report device;
		struct xs_queue_report queue;
	} arg;
};

static int do_create(struct request *r)
{
	return xs_check_create(&r->arg.create) ?:
		       queue_create(r->client, &r->arg.create);
}

static int do_destroy(struct request *r)
{
	return queue_destroy(r->client, r->arg.destroy.id);
}

static int do_doorbell(struct request *r)
{
	const struct xsched_doorbell *bell = &r->arg.doorbell;
	struct xs_queue *q = queue_own(r->client, bell->id);
	int err = xs_check_doorbell(bell);

	if (err || !q)
		return err ?: -ENOENT;
	return (int)xs_queue_doorbell(q, bell->submitted, bell->completed);
}

static int do_set(struct request *r)
{
	const struct xsched_set *set = &r->arg.set;
	int err = xs_check_set(set);

	if (err)
		return err;
	if (set->flags & XSCHED_SET_PID)
		return lineage_set(set);
	return queue_set(set->id, &set->hints, set->flags & XSCHED_SET_RESET);
}

static int do_info(struct request *r)
{
	return queue_info(&r->arg.info);
}

static int do_focus(struct request *r)
{
	return queues_focus(r->arg.focus.pid);
}

static int do_gang(struct request *r)
{
	return xs_member_join(&r->client->member, r->arg.gang.name, 0, 0);
}

static int do_collective(struct request *r)
{
	struct xs_queue *q = queue_own(r->client, r->arg.collective.id);
	int err = xs_check_collective(&r->arg.collective);

	if (err || !q)
		return err ?: -ENOENT;
	return xs_queue_collective(q, &r->arg.collective);
}

static int do_announce(struct request *r)
{
	return xs_check_announce(&r->arg.announce) ?:
		       announce(&r->client->process, r->arg.announce.priority);
}

static int do_hello(struct request *r)
{
	r->arg.hello.pid = getpid();
	if (r->arg.hello.flags & XS_HELLO_KEEP)
		return keep_for(process_parent(r->client->process.pid));
	return 0;
}

static int do_attach(struct request *r)
{
	int err = client_attach(r->client, r->files);

	r->has_files = !err;
	return err ?: do_hello(r);
}

static int do_file(struct request *r)
{
	return file_access(&r->arg.file);
}

static int do_device(struct request *r)
{
	return device_report(&r->arg.device);
}

static int do_queue(struct request *r)
{
	return queue_report(&r->arg.queue);
}

#define OP(number, name, accepted)                                          \
	{                                                                   \
		number, do_##name, sizeof(((struct request *)0)->arg.name), \
			accepted                                            \
	}

/* Searched in this order. */
static const struct op {
	u32 number;
	int (*run)(struct request *r);
	u32 size;
	u32 flags;
} ops[] = {
	OP(XSCHED_IOC_DOORBELL, doorbell, 0),
	OP(XSCHED_IOC_COLLECTIVE, collective, 0),
	OP(XSCHED_IOC_CREATE, create, XS_CREATE_FLAGS),
	OP(XSCHED_IOC_DESTROY, destroy, 0),
	OP(XSCHED_IOC_SET, set,
	   XSCHED_SET_PID | XSCHED_SET_DESCENDANTS | XSCHED_SET_RESET),
	OP(XSCHED_IOC_INFO, info, XSCHED_INFO_NEXT),
	OP(XSCHED_IOC_FOCUS, focus, 0),
	OP(XSCHED_IOC_GANG, gang, 0),
	OP(XSCHED_IOC_ANNOUNCE, announce, XSCHED_ANNOUNCE_ZERO),
	OP(XS_OP_HELLO, hello, XS_HELLO_KEEP),
	OP(XS_OP_ATTACH, attach, 0),
	OP(XS_OP_FILE, file, XS_FILE_WRITE),
	OP(XS_OP_DEVICE, device, 0),
	OP(XS_OP_QUEUE, queue, 0),
};

/* @size is that of the packet's second part, as it was sent. */
static int run(struct request *r, size_t size)
{
	const struct op *op = ops;

	if (r->head.version != XS_SERVER_VERSION)
		return -EPROTO;
	while (op->number != r->head.op) {
		if (++op == ops + ARRAY_SIZE(ops))
			return -ENOTTY;
	}
	if (size != op->size)
		return -EPROTO;
	if (r->arg.any.flags & ~op->flags)
		return -EINVAL;
	if (r->head.flags & XS_HEAD_WAKE)
		client_wake(r->client);
	return op->run(r);
}

static bool reply(struct request *r, struct msghdr *packet)
{
	union {
		struct cmsghdr head;
		char room[CMSG_SPACE(sizeof(r->files))];
	} control = { .head = { .cmsg_len = CMSG_LEN(sizeof(r->files)),
				.cmsg_level = SOL_SOCKET,
				.cmsg_type = SCM_RIGHTS } };
	struct msghdr answer = *packet;
	bool sent;

	if (r->has_files) {
		memcpy(CMSG_DATA(&control.head), r->files, sizeof(r->files));
		answer.msg_control = &control;
		answer.msg_controllen = sizeof(control);
	}
	r->head.version = XS_SERVER_VERSION;
	sent = sendmsg(r->client->fd, &answer, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
	for (int i = 0; r->has_files && i < XS_NR_FILES; i++)
		close(r->files[i]);
	return sent;
}

/*
 * Answers one request. Returns false if the client has gone, or does not read
 * its replies: the server never waits for anyone.
 */
bool request_serve(struct client *client)
{
	/* Static, so that a doorbell does not pay for clearing all of it. */
	static struct request r;
	struct iovec parts[] = { { &r.head, sizeof(r.head) },
				 { &r.arg, sizeof(r.arg) } };
	struct msghdr packet = { .msg_iov = parts, .msg_iovlen = 2 };
	ssize_t len = recvmsg(client->fd, &packet, MSG_DONTWAIT | MSG_TRUNC);

	if (len < (ssize_t)sizeof(r.head))
		return len < 0 && errno == EAGAIN;

	r.client = client;
	r.has_files = false;
	r.head.result = run(&r, len - sizeof(r.head));
	parts[1].iov_len = min(len - sizeof(r.head), sizeof(r.arg));
	/* The client will read its slot, which must be complete by then. */
	xs_sched_end(&host.sched);
	return reply(&r, &packet);
}
