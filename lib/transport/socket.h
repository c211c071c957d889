/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_SOCKET_H
#define XS_SOCKET_H

#include <errno.h>

#include "place.h"
#include "protocol.h"

/**
 * struct xs_socket - a socket in a program that may close any descriptor
 * @fd: its descriptor
 * @inode: tells whether @fd is still this socket; 0 if there is none
 */
struct xs_socket {
	int fd;
	ino_t inode;
};

/* Whether a call has failed for want of a server, and was not just refused. */
static inline bool xs_server_is_lost(int err)
{
	return err == -ECONNREFUSED || err == -ECONNRESET ||
	       err == -ETIMEDOUT || err == -EPROTO;
}

int xs_socket_adopt(struct xs_socket *sock, int fd);
bool xs_socket_is_ours(const struct xs_socket *sock);
void xs_socket_close(struct xs_socket *sock);
void xs_socket_set_timeout(const struct xs_socket *sock, int option, int ms);
bool xs_peer_is_same_user(int fd, pid_t *pid);

/* On failure, these give a negative errno for xs_advise_server(). */
int xs_server_connect(struct xs_socket *sock, const struct xs_place *place);
int xs_server_send(const struct xs_socket *sock, __u32 op, __u32 flags,
		   void *arg);
int xs_server_call(const struct xs_socket *sock, __u32 op, __u32 flags,
		   void *arg);
int xs_server_ask(const struct xs_place *place, __u32 op, void *arg);
int xs_server_attach(const struct xs_socket *sock, struct xs_slots **slots,
		     struct xs_socket *wakeups);

#endif /* XS_SOCKET_H */
