// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Processes, and who may see and change whose queues.
 */
#include <linux/capability.h>
#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "cgroup.h"
#include "client.h"
#include "gang.h"
#include "group.h"
#include "kmod/lock.h"
#include "lineage.h"
#include "process.h"
#include "queue.h"

/* Under xs_mutex. */
static DEFINE_HASHTABLE(processes, 8);

/* Most callers lack the capability and do not need it, so audit nothing. */
bool xs_caller_privileged(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_SYS_NICE);
}

/* A process that is exiting, or has yet to be reaped, still has a task. */
bool xs_pid_is_alive(struct pid *pid)
{
	struct task_struct *task;
	bool alive;

	rcu_read_lock();
	task = pid_task(pid, PIDTYPE_TGID);
	alive = task && atomic_read(&task->signal->live);
	rcu_read_unlock();
	return alive;
}

static struct xs_process *process_find(const struct pid *pid)
{
	struct xs_process *process;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(processes, process, link, (unsigned long)pid) {
		if (process->pid == pid)
			return process;
	}
	return NULL;
}

/* A reference to the cgroup of the process, or NULL if it has exited. */
static struct cgroup *cgroup_get_of(struct pid *pid)
{
	struct cgroup *cgroup = NULL;
	struct task_struct *task;

	rcu_read_lock();
	task = pid_task(pid, PIDTYPE_TGID);
	if (task)
		cgroup = xs_cgroup_of(task);
	if (cgroup && !cgroup_tryget(cgroup))
		cgroup = NULL;
	rcu_read_unlock();
	return cgroup;
}

int xs_process_attach(struct xs_client *client)
{
	struct xs_process *process = process_find(client->pid);
	bool privileged = xs_caller_privileged();

	if (!process) {
		process = xs_zalloc_locked(sizeof(*process));
		if (!process)
			return -ENOMEM;
		/*
		 * This fails only if we have just left a dying cgroup: retry.
		 */
		while (!process->cgroup)
			process->cgroup = cgroup_get_of(client->pid);
		/* Its clients hold the reference. */
		process->pid = client->pid;
		process->trusted = xs_lineage_inherit(client->pid, client->uid,
						      privileged,
						      &process->hints);
		INIT_LIST_HEAD(&process->clients);
		xs_member_init(&process->member, &xs_rosters);
		hash_add(processes, &process->link, (unsigned long)client->pid);
	}
	process->privileged |= privileged;
	list_add_tail(&client->link, &process->clients);
	client->process = process;
	client->cgroup = process->cgroup;
	return 0;
}

void xs_process_detach(struct xs_client *client)
{
	struct xs_process *process = client->process;

	lockdep_assert_held(&xs_mutex);

	client->process = NULL;
	list_del(&client->link);
	if (!list_empty(&process->clients))
		return;
	hash_del(&process->link);
	xs_member_leave(&process->member);
	cgroup_put(process->cgroup);
	kfree(process);
}

/*
 * Keeps a bundle from dissolving while new hints have reached only some queues.
 */
static void freeze_bundles(struct xs_process *process, bool frozen)
{
	struct xs_client *client;
	struct xs_kqueue *kq;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(client, &process->clients, link) {
		list_for_each_entry(kq, &client->queues, link) {
			/* Only this function writes it, under xs_mutex. */
			if (kq->core.process->bundle.frozen == frozen)
				continue;
			xs_lock();
			xs_bundle_freeze(kq->core.process, frozen);
			xs_unlock();
		}
	}
}

/* Brings its queues up to date with its cgroup and the focus. */
static void process_refresh(struct xs_process *process)
{
	struct cgroup *cgroup = cgroup_get_of(process->pid);
	struct xs_client *client;
	struct xs_kqueue *kq;

	if (cgroup) {
		cgroup_put(process->cgroup);
		process->cgroup = cgroup;
	}

	freeze_bundles(process, true);
	list_for_each_entry(client, &process->clients, link) {
		int err = 0;

		list_for_each_entry(kq, &client->queues, link) {
			err = err ?: xs_groups_move(kq, process->cgroup);
			xs_kqueue_refresh_locked(kq);
			cond_resched();
		}
		/* After a failure, the next doorbell tries again. */
		WRITE_ONCE(client->cgroup, err ? NULL : process->cgroup);
	}
	freeze_bundles(process, false);
}

void xs_process_refresh_locked(const struct pid *pid)
{
	struct xs_process *process = process_find(pid);

	if (process)
		process_refresh(process);
}

void xs_processes_refresh_locked(void)
{
	struct xs_process *process;
	int bucket;

	lockdep_assert_held(&xs_mutex);

	hash_for_each(processes, bucket, process, link)
		process_refresh(process);
}

/*
 * Catches processes that have changed cgroup and are too busy to make a call.
 */
void xs_processes_follow_cgroups_locked(void)
{
	struct xs_process *process;
	struct task_struct *task;
	int bucket;
	bool moved;

	lockdep_assert_held(&xs_mutex);

	hash_for_each(processes, bucket, process, link) {
		rcu_read_lock();
		task = pid_task(process->pid, PIDTYPE_TGID);
		moved = task && xs_cgroup_of(task) != process->cgroup;
		rcu_read_unlock();
		if (moved)
			process_refresh(process);
	}
}

/* Nothing tells a module that a process has moved, so its own calls check. */
void xs_client_follow_cgroup(struct xs_client *client)
{
	bool moved;

	rcu_read_lock();
	moved = xs_cgroup_of(current) != READ_ONCE(client->cgroup);
	rcu_read_unlock();
	if (!moved)
		return;

	mutex_lock(&xs_mutex);
	xs_process_refresh_locked(client->pid);
	mutex_unlock(&xs_mutex);
}

/* Takes no reference, so it is good until the caller returns to user space. */
struct xs_viewer xs_current_viewer(bool privileged)
{
	return (struct xs_viewer){ .pid = task_tgid(current),
				   .cred = current_cred(),
				   .privileged = privileged };
}

bool xs_client_visible_to(const struct xs_client *client,
			  const struct xs_viewer *viewer)
{
	if (client->pid == viewer->pid)
		return true;
	return pid_nr_ns(client->pid, ns_of_pid(viewer->pid)) &&
	       (viewer->privileged || uid_eq(client->uid, viewer->cred->euid));
}

bool xs_client_visible(const struct xs_client *client, bool privileged)
{
	struct xs_viewer viewer = xs_current_viewer(privileged);

	return xs_client_visible_to(client, &viewer);
}

bool xs_client_changeable(const struct xs_client *client, bool privileged)
{
	lockdep_assert_held(&xs_mutex);

	if (privileged || xs_client_is_current(client))
		return true;
	return uid_eq(client->uid, current_euid()) &&
	       ns_of_pid(client->pid) == task_active_pid_ns(current) &&
	       !client->process->privileged;
}

static bool process_changeable(const struct xs_process *process,
			       bool privileged)
{
	const struct xs_client *client;

	list_for_each_entry(client, &process->clients, link) {
		if (!xs_client_changeable(client, privileged))
			return false;
	}
	return true;
}

/* The rule of xs_client_changeable(), for a process with no client. */
static bool task_changeable(struct pid *pid, bool privileged)
{
	const struct cred *cred;
	struct task_struct *task;
	bool allowed;

	if (privileged)
		return true;

	rcu_read_lock();
	task = pid_task(pid, PIDTYPE_TGID);
	cred = task ? __task_cred(task) : NULL;
	allowed = cred && uid_eq(cred->euid, current_euid()) &&
		  !(cred->user_ns == &init_user_ns &&
		    cap_raised(cred->cap_effective, CAP_SYS_NICE));
	rcu_read_unlock();
	return allowed && ns_of_pid(pid) == task_active_pid_ns(current);
}

/* Returns whether the process has any queue. */
static bool process_set(struct xs_process *process,
			const struct xsched_hints *hints, bool privileged)
{
	struct xs_client *client;
	struct xs_kqueue *kq;
	bool found = false;

	xs_hints_merge(&process->hints, hints);
	process->trusted &= ~hints->mask;
	if (privileged)
		process->trusted |= hints->mask;

	freeze_bundles(process, true);
	list_for_each_entry(client, &process->clients, link) {
		list_for_each_entry(kq, &client->queues, link) {
			xs_kqueue_set_locked(kq, hints, privileged);
			found = true;
			cond_resched();
		}
	}
	freeze_bundles(process, false);
	return found;
}

static int set_alone(struct pid *pid, const struct xsched_hints *hints,
		     bool privileged)
{
	struct xs_process *process = process_find(pid);

	if (!process)
		return -ESRCH;
	if (!process_changeable(process, privileged))
		return -EPERM;
	process_set(process, hints, privileged);
	return 0;
}

/* Returns how many processes with queues it has changed, or an error. */
static int set_with_descendants(struct pid *pid,
				const struct xsched_hints *hints,
				bool privileged)
{
	struct xs_process *process = process_find(pid);
	int bucket, err, count = 0;

	if (!xs_pid_is_alive(pid))
		return -ESRCH;
	if (process ? !process_changeable(process, privileged) :
		      !task_changeable(pid, privileged))
		return -EPERM;
	err = xs_lineage_record(pid, hints, privileged);
	if (err)
		return err;

	hash_for_each(processes, bucket, process, link) {
		if (xs_lineage_includes(pid, process->pid) &&
		    process_changeable(process, privileged))
			count += process_set(process, hints, privileged);
		cond_resched();
	}
	return count;
}

int xs_process_set(pid_t nr, const struct xsched_hints *hints, bool descendants)
{
	bool privileged = xs_caller_privileged();
	struct pid *pid = find_get_pid(nr);
	int ret;

	mutex_lock(&xs_mutex);
	ret = descendants ? set_with_descendants(pid, hints, privileged) :
			    set_alone(pid, hints, privileged);
	mutex_unlock(&xs_mutex);
	put_pid(pid);
	return ret;
}
