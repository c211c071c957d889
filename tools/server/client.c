// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A client: one connection, with its slots and the socket that wakes it.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server.h"

struct xs_list clients = XS_LIST_INIT(clients);
static struct xs_list to_wake = XS_LIST_INIT(to_wake);

/* Takes over @fd. Returns NULL for another user's, or if there is no memory. */
struct client *client_new(int fd)
{
	struct client *client = NULL;
	pid_t pid;

	if (xs_peer_is_same_user(fd, &pid))
		client = calloc(1, sizeof(*client));
	if (!client) {
		close(fd);
		return NULL;
	}

	client->fd = fd;
	client->wakeups = -1;
	client->process = process_of(pid);
	xs_member_init(&client->member, &host.rosters);
	xs_list_init(&client->wake_link);
	xs_list_add_tail(&client->link, &clients);
	return client;
}

void client_free(struct client *client)
{
	queues_destroy(client);
	xs_member_leave(&client->member);
	xs_list_del(&client->wake_link);
	xs_list_del(&client->link);
	if (client->slots) {
		munmap(client->slots, sizeof(*client->slots));
		close(client->wakeups);
	}
	close(client->fd);
	free(client);
}

/* The seal keeps a client from cutting the file short under the mapping. */
static struct xs_slots *map_slots(int fd)
{
	const size_t size = sizeof(struct xs_slots);

	if (ftruncate(fd, size) || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK))
		return MAP_FAILED;
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

/* XS_OP_ATTACH. On success, the caller sends @files and closes them. */
int client_attach(struct client *client, int files[XS_NR_FILES])
{
	struct xs_slots *slots;
	int ends[2], fd, err;

	if (client->slots)
		return -EBUSY;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return -errno;

	fd = memfd_create("xsched", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	slots = fd < 0 ? MAP_FAILED : map_slots(fd);
	if (slots == MAP_FAILED) {
		err = -errno;
		if (fd >= 0)
			close(fd);
		close(ends[0]);
		close(ends[1]);
		return err;
	}

	client->slots = slots;
	client->wakeups = ends[0];
	client->hints = lineage_hints(client->process.pid);
	files[XS_FILE_SLOTS] = fd;
	files[XS_FILE_WAKEUPS] = ends[1];
	return 0;
}

/* Takes effect once the decision is complete, and the slots with it. */
void client_wake(struct client *client)
{
	if (client->slots && xs_list_empty(&client->wake_link))
		xs_list_add_tail(&client->wake_link, &to_wake);
}

/* A socket that is full has a wake-up waiting in it already. */
void clients_deliver_wakeups(void)
{
	struct client *client;

	while ((client = xs_list_first(&to_wake, struct client, wake_link))) {
		xs_list_del(&client->wake_link);
		send(client->wakeups, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
	}
}
