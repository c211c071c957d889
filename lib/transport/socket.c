// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A client's end of the server's socket. No call waits for more than a second.
 */
#include <sys/mman.h>
#include <sys/socket.h>

#include "lib/base/file.h"
#include "lib/base/os.h"
#include "socket.h"

/*
 * The second is spent in laps, and no lap counts for more than its length. So a
 * pause of the client, or of the whole machine, is not blamed on the server.
 */
#define LAP_MS 100
#define PATIENCE_NS NSEC_PER_SEC

struct patience {
	u64 spent_ns;
	u64 lap_began;
};

/* After a system call that has failed: 0 to make it again, or the error. */
static int patience_spend(struct patience *p)
{
	u64 now = xs_clock_ns();

	if (errno != EAGAIN && errno != EINTR)
		return -errno;
	p->spent_ns += min_t(u64, now - p->lap_began, LAP_MS * NSEC_PER_MSEC);
	p->lap_began = now;
	return p->spent_ns < PATIENCE_NS ? 0 : -ETIMEDOUT;
}

/* Takes the result of a call that makes a socket. */
int xs_socket_adopt(struct xs_socket *sock, int fd)
{
	struct stat st;

	*sock = (struct xs_socket){ .fd = xs_avoid_stdio(fd) };
	if (sock->fd < 0 || xs_fstat(sock->fd, &st))
		return -errno;
	sock->inode = st.st_ino;
	return 0;
}

/* The program may have closed it, and got the number for something else. */
bool xs_socket_is_ours(const struct xs_socket *sock)
{
	struct stat st;

	return sock->inode && !xs_fstat(sock->fd, &st) &&
	       S_ISSOCK(st.st_mode) && st.st_ino == sock->inode;
}

void xs_socket_close(struct xs_socket *sock)
{
	if (xs_socket_is_ours(sock))
		close(sock->fd);
	sock->inode = 0;
}

/* @option is SO_RCVTIMEO or SO_SNDTIMEO. @ms is below 1000, and 0 for none. */
void xs_socket_set_timeout(const struct xs_socket *sock, int option, int ms)
{
	const struct timeval time = { .tv_usec = ms * 1000L };

	setsockopt(sock->fd, SOL_SOCKET, option, &time, sizeof(time));
}

/* @pid gets 0 for a peer that is outside the caller's PID namespace. */
bool xs_peer_is_same_user(int fd, pid_t *pid)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size))
		return false;
	*pid = peer.pid;
	return peer.uid == geteuid();
}

int xs_server_connect(struct xs_socket *sock, const struct xs_place *place)
{
	struct patience patience = { .lap_began = xs_clock_ns() };
	const struct sockaddr *address = (const void *)&place->address;
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	int err = xs_socket_adopt(sock, fd);
	pid_t pid;

	if (err)
		return err;
	xs_socket_set_timeout(sock, SO_SNDTIMEO, LAP_MS);
	xs_socket_set_timeout(sock, SO_RCVTIMEO, LAP_MS);
	while (!err && connect(sock->fd, address, sizeof(place->address)))
		err = patience_spend(&patience);
	if (!err && !xs_peer_is_same_user(sock->fd, &pid))
		err = -EACCES;
	if (err)
		xs_socket_close(sock);
	return err == -ENOENT ? -ECONNREFUSED : err;
}

/* Sends or receives one packet, and returns its length. */
static ssize_t transfer(int fd, struct msghdr *packet, bool sends)
{
	struct patience patience = { .lap_began = xs_clock_ns() };
	ssize_t len;
	int err;

	do {
		len = sends ? sendmsg(fd, packet, MSG_NOSIGNAL) :
			      recvmsg(fd, packet, MSG_CMSG_CLOEXEC);
		if (len > 0)
			return len;
		err = len ? patience_spend(&patience) : -ECONNRESET;
	} while (!err);
	return err == -ETIMEDOUT ? err : -ECONNRESET;
}

static size_t size_of(const void *arg)
{
	return *(const u32 *)arg;
}

/* Makes a request, and leaves the reply unread. */
int xs_server_send(const struct xs_socket *sock, u32 op, u32 flags, void *arg)
{
	struct xs_head head = { .version = XS_SERVER_VERSION,
				.op = op,
				.flags = flags };
	struct iovec parts[] = { { &head, sizeof(head) },
				 { arg, size_of(arg) } };
	struct msghdr packet = { .msg_iov = parts, .msg_iovlen = 2 };

	if (!xs_socket_is_ours(sock))
		return -ECONNRESET;
	return (int)min_t(ssize_t, transfer(sock->fd, &packet, true), 0);
}

/* @packet may have room for files. */
static int receive(const struct xs_socket *sock, void *arg,
		   struct msghdr *packet)
{
	struct xs_head head = {};
	struct iovec parts[] = { { &head, sizeof(head) },
				 { arg, size_of(arg) } };
	ssize_t len;

	packet->msg_iov = parts;
	packet->msg_iovlen = 2;
	len = transfer(sock->fd, packet, false);
	packet->msg_iov = NULL;
	if (len < 0)
		return (int)len;
	return head.version == XS_SERVER_VERSION ? head.result : -EPROTO;
}

/* Like ioctl(). A socket that has lost its server must not be used again. */
int xs_server_call(const struct xs_socket *sock, u32 op, u32 flags, void *arg)
{
	int err = xs_server_send(sock, op, flags, arg);
	struct msghdr packet = {};

	return err ?: receive(sock, arg, &packet);
}

/* Makes one call, on a connection of its own. */
int xs_server_ask(const struct xs_place *place, u32 op, void *arg)
{
	struct xs_socket sock;
	int ret = xs_server_connect(&sock, place);

	ret = ret ?: xs_server_call(&sock, op, 0, arg);
	xs_socket_close(&sock);
	return ret;
}

/* A descriptor is -1 if the process had no room for it. */
static int receive_files(const struct xs_socket *sock, int files[XS_NR_FILES])
{
	struct xs_hello hello = { .size = sizeof(hello) };
	union {
		struct cmsghdr head;
		char room[CMSG_SPACE(XS_NR_FILES * sizeof(int))];
	} control = {};
	struct msghdr packet = { .msg_control = &control,
				 .msg_controllen = sizeof(control) };
	int err = xs_server_send(sock, XS_OP_ATTACH, 0, &hello);

	err = err ?: receive(sock, &hello, &packet);
	if (control.head.cmsg_type == SCM_RIGHTS)
		memcpy(files, CMSG_DATA(&control.head),
		       control.head.cmsg_len - CMSG_LEN(0));
	return err ?: (files[XS_NR_FILES - 1] < 0 ? -EMFILE : 0);
}

/**
 * xs_server_attach() - get what a client needs in order to have queues
 * @sock: its connection
 * @slots: gets its slots, which fork() does not pass on
 * @wakeups: gets the socket on which it is woken
 *
 * Return: 0 or a negative errno.
 */
int xs_server_attach(const struct xs_socket *sock, struct xs_slots **slots,
		     struct xs_socket *wakeups)
{
	int files[XS_NR_FILES] = { -1, -1 };
	int err = receive_files(sock, files);

	*wakeups = (struct xs_socket){};
	if (files[XS_FILE_WAKEUPS] >= 0)
		err = xs_socket_adopt(wakeups, files[XS_FILE_WAKEUPS]) ?: err;
	if (!err) {
		*slots = mmap(NULL, sizeof(**slots), PROT_READ | PROT_WRITE,
			      MAP_SHARED, files[XS_FILE_SLOTS], 0);
		err = *slots == MAP_FAILED ? -errno : 0;
	}
	if (files[XS_FILE_SLOTS] >= 0)
		close(files[XS_FILE_SLOTS]);
	if (err)
		xs_socket_close(wakeups);
	else
		madvise(*slots, sizeof(**slots), MADV_DONTFORK);
	return err;
}
