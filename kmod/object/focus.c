// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The focused window, for awf. Each user has at most one focused process.
 */
#include <linux/cred.h>
#include <linux/sched/task.h>

#include "client.h"
#include "focus.h"
#include "kmod/lock.h"
#include "process.h"

/* From uid to a reference to a pid. Under xs_mutex. */
static DEFINE_XARRAY_FLAGS(focus, XA_FLAGS_ACCOUNT);

bool xs_client_has_focus(const struct xs_client *client)
{
	lockdep_assert_held(&xs_mutex);

	return xa_load(&focus, __kuid_val(client->uid)) == client->pid;
}

/* An entry holds on to its process's namespaces. */
static void forget_exited(void)
{
	unsigned long uid;
	struct pid *pid;

	lockdep_assert_held(&xs_mutex);

	xa_for_each(&focus, uid, pid) {
		if (pid_has_task(pid, PIDTYPE_TGID))
			continue;
		xa_erase(&focus, uid);
		/* Its queues may have outlived it. */
		xs_process_refresh_locked(pid);
		put_pid(pid);
	}
}

/* Takes over the reference to @pid, which may be NULL. */
static int set_focus(kuid_t uid, struct pid *pid)
{
	struct pid *old;
	int err;

	mutex_lock(&xs_mutex);
	forget_exited();
	old = xa_store(&focus, __kuid_val(uid), pid, GFP_KERNEL);
	err = xa_err(old);
	if (!err) {
		xs_process_refresh_locked(old);
		xs_process_refresh_locked(pid);
	}
	mutex_unlock(&xs_mutex);
	put_pid(err ? pid : old);
	return err;
}

int xs_focus(pid_t nr)
{
	struct task_struct *task;
	struct pid *pid;
	kuid_t uid;

	if (!nr)
		return set_focus(current_euid(), NULL);

	pid = find_get_pid(nr);
	task = get_pid_task(pid, PIDTYPE_TGID);
	if (!task) {
		put_pid(pid);
		return -ESRCH;
	}
	uid = task_cred_xxx(task, euid);
	put_task_struct(task);

	if (uid_eq(uid, current_euid()) || capable(CAP_SYS_NICE))
		return set_focus(uid, pid);
	put_pid(pid);
	return -EPERM;
}

void xs_focus_exit(void)
{
	unsigned long uid;
	struct pid *pid;

	xa_for_each(&focus, uid, pid)
		put_pid(pid);
	xa_destroy(&focus);
}
