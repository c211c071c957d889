// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whether a call that succeeded has reached what is not the caller's. Ids are
 * not reused, and a worker posts its user before it can own anything, so what
 * the board says about a queue or a process that exists is true.
 */
#include <unistd.h>

#include "fuzz.h"

#define UNKNOWN NR_WORKERS

static unsigned int owner_of_queue(__u32 id)
{
	unsigned int i = 0;

	while (i < ARRAY_SIZE(board->ids) && board->ids[i] != id)
		i++;
	return i / NR_QUEUES;
}

static unsigned int owner_of_process(pid_t pid)
{
	unsigned int i = 0;

	while (i < NR_WORKERS && board->pids[i] != pid)
		i++;
	return i;
}

static bool is_forbidden(const struct worker *w, unsigned int owner)
{
	return !w->is_root && owner != UNKNOWN &&
	       board->uids[owner] != board->uids[w->index];
}

/* In a container all users look alike, so the id has to tell. */
void check_seen(const struct worker *w, __u32 id, uid_t uid, pid_t pid)
{
	if (!w->is_root &&
	    (uid != geteuid() || is_forbidden(w, owner_of_queue(id))))
		finding("a user saw another's queue");
	if (!pid)
		finding("a container saw a queue outside it");
}

static void check_own(const struct worker *w, unsigned int cmd, __u32 id)
{
	unsigned int owner = owner_of_queue(id);

	if (owner != UNKNOWN && owner != w->index)
		finding("ioctl %u took another process's queue", _IOC_NR(cmd));
}

static unsigned int target_of(const struct xsched_set *set)
{
	return set->flags & XSCHED_SET_PID ? owner_of_process((pid_t)set->id) :
					     owner_of_queue(set->id);
}

void check_right(const struct worker *w, unsigned int cmd,
		 const union raw_arg *arg)
{
	switch (cmd) {
	case XSCHED_IOC_DESTROY:
		check_own(w, cmd, arg->destroy.id);
		break;
	case XSCHED_IOC_DOORBELL:
		check_own(w, cmd, arg->doorbell.id);
		break;
	case XSCHED_IOC_BIND:
		check_own(w, cmd, arg->bind.id);
		break;
	case XSCHED_IOC_COLLECTIVE:
		check_own(w, cmd, arg->collective.id);
		break;
	case XSCHED_IOC_INFO:
		check_seen(w, arg->info.id, arg->info.uid, arg->info.pid);
		break;
	case XSCHED_IOC_SET:
		if (is_forbidden(w, target_of(&arg->set)))
			finding("a user set another's hints");
		break;
	case XSCHED_IOC_FOCUS:
		if (arg->focus.pid &&
		    is_forbidden(w, owner_of_process(arg->focus.pid)))
			finding("a user gave another's process the focus");
		break;
	case XSCHED_IOC_GROUP:
		if (!w->is_root && arg->flags)
			finding("a user changed a cgroup's settings");
		break;
	}
}
