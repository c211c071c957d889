/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * xsched-server: the scheduler of one user's programs, with no module.
 * It has one thread, and so no lock. lib/transport/protocol.h has the requests.
 */
#ifndef XS_SERVER_H
#define XS_SERVER_H

#include "lib/host/host.h"
#include "lib/transport/socket.h"

/**
 * struct process - names a process, even after its number has been reused
 * @pid: its number, or 0 if it is outside the server's PID namespace
 * @started: when it started, or 0 if /proc does not show it
 */
struct process {
	pid_t pid;
	u64 started;
};

/**
 * struct client - one connection
 * @link: in the list of clients
 * @wake_link: in the list of clients to wake, if it is to be woken
 * @fd: its socket
 * @wakeups: the socket on which it is woken, or -1 until it has attached
 * @slots: its slots, or NULL until it has attached
 * @process: who made the connection
 * @member: its queues, and its gang
 * @hints: what was set for it as a whole, and so for queues that it makes later
 */
struct client {
	struct xs_list link;
	struct xs_list wake_link;
	int fd;
	int wakeups;
	struct xs_slots *slots;
	struct process process;
	struct xs_member member;
	struct xsched_hints hints;
};

/* main.c */
extern struct xs_host host;

/* announce.c */
int announce(const struct process *process, s32 priority);
void announcements_fulfil(pid_t pid);
u64 announcements_review(void);

/* client.c */
extern struct xs_list clients;
struct client *client_new(int fd);
void client_free(struct client *client);
int client_attach(struct client *client, int files[XS_NR_FILES]);
void client_wake(struct client *client);
void clients_deliver_wakeups(void);

/* files.c */
void files_load(int directory);
int file_access(struct xs_file *file);
int device_report(struct xs_device_report *report);

/* lineage.c */
int lineage_set(const struct xsched_set *set);
struct xsched_hints lineage_hints(pid_t pid);
bool lineages_review(void);

/* loop.c */
int keep_for(pid_t pid);
_Noreturn void serve(int listener, const struct xs_place *place,
		     const struct stat *socket, bool leaves_when_idle);

/* process.c */
struct process process_of(pid_t pid);
bool process_is_alive(const struct process *process);
pid_t process_parent(pid_t pid);
void process_name(pid_t pid, char comm[XSCHED_COMM_SIZE]);
s32 process_cpu_priority(pid_t pid);

/* queue.c */
extern const struct xs_host_ops host_ops;
void queues_init(void);
int queue_create(struct client *client, struct xsched_create *create);
int queue_destroy(struct client *client, u32 id);
void queues_destroy(struct client *client);
struct xs_queue *queue_own(const struct client *client, u32 id);
int queue_set(u32 id, const struct xsched_hints *hints, bool reset);
void queues_set(struct client *client, const struct xsched_hints *hints);
int queues_focus(pid_t pid);
int queue_info(struct xsched_info *info);
int queue_report(struct xs_queue_report *report);

/* request.c */
bool request_serve(struct client *client);

#endif /* XS_SERVER_H */
