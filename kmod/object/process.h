/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_PROCESS_H
#define XS_OBJECT_PROCESS_H

#include <linux/list.h>

#include "kmod/core/gang/roster.h"

struct xs_client;

/**
 * struct xs_process - a process that has /dev/xsched open; xs_mutex
 * @link: in the table of processes
 * @pid: its thread group
 * @clients: its live clients
 * @member: its queues, and its gang
 * @cgroup: where it was last seen; holds a reference
 * @hints: what was set for it as a whole or for an ancestor, and so for queues
 *	that it makes later
 * @trusted: XSCHED_HINT_BIT() of each of @hints that was set with CAP_SYS_NICE
 * @privileged: whether it has opened the device with CAP_SYS_NICE
 */
struct xs_process {
	struct hlist_node link;
	struct pid *pid;
	struct list_head clients;
	struct xs_member member;
	struct cgroup *cgroup;
	struct xsched_hints hints;
	u64 trusted;
	bool privileged;
};

/**
 * struct xs_viewer - someone who asks about queues
 * @pid: their thread group, which also gives their PID namespace
 * @cred: gives their user and user namespace
 * @privileged: whether they have CAP_SYS_NICE
 */
struct xs_viewer {
	struct pid *pid;
	const struct cred *cred;
	bool privileged;
};

bool xs_caller_privileged(void);
bool xs_pid_is_alive(struct pid *pid);
int xs_process_attach(struct xs_client *client);
void xs_process_detach(struct xs_client *client);
struct xs_viewer xs_current_viewer(bool privileged);
bool xs_client_visible_to(const struct xs_client *client,
			  const struct xs_viewer *viewer);
bool xs_client_visible(const struct xs_client *client, bool privileged);
bool xs_client_changeable(const struct xs_client *client, bool privileged);
void xs_process_refresh_locked(const struct pid *pid);
void xs_processes_refresh_locked(void);
void xs_processes_follow_cgroups_locked(void);
void xs_client_follow_cgroup(struct xs_client *client);
int xs_process_set(pid_t nr, const struct xsched_hints *hints,
		   bool descendants);

#endif /* XS_OBJECT_PROCESS_H */
