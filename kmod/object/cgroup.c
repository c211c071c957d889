// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The settings of cgroups. A module cannot be a cgroup controller, so they are
 * kept here. Nor does it hear of a move or a removal, so while any cgroup has
 * settings, a work item looks for both.
 */
#include <linux/cgroup.h>
#include <linux/hashtable.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "cgroup.h"
#include "device.h"
#include "kmod/lock.h"
#include "process.h"

#define REVIEW_PERIOD (HZ / 4)

struct xs_cgroup {
	struct hlist_node link;
	struct cgroup *cgroup;
	u32 given;
	u32 weight;
	u32 cap;
	s32 ceiling;
	s32 priority;
};

int xs_user_priority_max;

/* Under xs_mutex. Each holds a reference to its cgroup. */
static DEFINE_HASHTABLE(cgroups, 8);

/* The cgroup that a task's process counts in. The caller is in RCU. */
struct cgroup *xs_cgroup_of(struct task_struct *task)
{
	struct task_struct *thread;
	struct cgroup *cgroup;

	/* A first thread that has exited stays behind when the others move. */
	if (READ_ONCE(task->flags) & PF_EXITING) {
		for_each_thread(task, thread) {
			if (!(READ_ONCE(thread->flags) & PF_EXITING)) {
				task = thread;
				break;
			}
		}
	}
	/* All the threads of a process have one domain. */
	cgroup = task_dfl_cgroup(task)->dom_cgrp;
	return cgroup_ancestor(cgroup,
			       min(cgroup->level, XSCHED_CGROUP_DEPTH_MAX));
}

/*
 * A removed cgroup never comes back, so a stale read only delays its clean-up.
 */
bool xs_cgroup_is_removed(const struct cgroup *cgroup)
{
	return !(READ_ONCE(cgroup->self.flags) & CSS_ONLINE);
}

static struct xs_cgroup *entry_find(const struct cgroup *cgroup)
{
	struct xs_cgroup *entry;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(cgroups, entry, link, (unsigned long)cgroup) {
		if (entry->cgroup == cgroup)
			return entry;
	}
	return NULL;
}

static bool has(const struct xs_cgroup *entry, u32 setting)
{
	return entry && (entry->given & setting);
}

s32 xs_cgroup_ceiling(struct cgroup *cgroup)
{
	for (; cgroup; cgroup = cgroup_parent(cgroup)) {
		const struct xs_cgroup *entry = entry_find(cgroup);

		if (has(entry, XSCHED_GROUP_CEILING))
			return entry->ceiling;
	}
	return xs_user_priority_max;
}

/**
 * xs_cgroup_priority() - find the priority of queues that have been given none
 * @cgroup: where they are, or NULL
 * @priority: gets the priority of @cgroup or its nearest ancestor, or else 0
 *
 * A ceiling that is set below that ancestor is more specific, and so bounds it.
 *
 * Return: whether any of those cgroups has a priority.
 */
bool xs_cgroup_priority(struct cgroup *cgroup, s32 *priority)
{
	const struct xs_cgroup *bound = NULL;

	for (; cgroup; cgroup = cgroup_parent(cgroup)) {
		const struct xs_cgroup *entry = entry_find(cgroup);

		if (has(entry, XSCHED_GROUP_PRIORITY)) {
			*priority = entry->priority;
			if (bound)
				*priority = min(*priority, bound->ceiling);
			return true;
		}
		if (!bound && has(entry, XSCHED_GROUP_CEILING))
			bound = entry;
	}
	*priority = 0;
	return false;
}

/* Fills in the outputs of @settings. */
void xs_cgroup_settings(struct cgroup *cgroup, struct xsched_group *settings)
{
	const struct xs_cgroup *entry = entry_find(cgroup);

	settings->given = entry ? entry->given : 0;
	settings->weight = has(entry, XSCHED_GROUP_WEIGHT) ?
				   entry->weight :
				   XSCHED_WEIGHT_DEFAULT;
	settings->cap = has(entry, XSCHED_GROUP_CAP) ? entry->cap : 100;
	settings->ceiling = xs_cgroup_ceiling(cgroup);
	xs_cgroup_priority(cgroup, &settings->priority);
	settings->flat = has(entry, XSCHED_GROUP_FLAT);
}

/* Frees the entries that have no settings or whose cgroup is gone; or @all. */
static void reap(bool all)
{
	struct xs_cgroup *entry;
	struct hlist_node *next;
	int bucket;

	hash_for_each_safe(cgroups, bucket, next, entry, link) {
		if (!all && entry->given &&
		    !xs_cgroup_is_removed(entry->cgroup))
			continue;
		hash_del(&entry->link);
		cgroup_put(entry->cgroup);
		kfree(entry);
	}
}

static void review(struct work_struct *work)
{
	mutex_lock(&xs_mutex);
	xs_processes_follow_cgroups_locked();
	reap(false);
	if (!hash_empty(cgroups))
		schedule_delayed_work(to_delayed_work(work), REVIEW_PERIOD);
	mutex_unlock(&xs_mutex);
}

static DECLARE_DELAYED_WORK(review_work, review);

void xs_cgroups_exit(void)
{
	cancel_delayed_work_sync(&review_work);
	reap(true);
}

static int check_value(const struct xsched_group *arg, u32 setting, s64 value,
		       s64 min, s64 max)
{
	if (!(arg->flags & setting))
		return value ? -EINVAL : 0;
	return value < min || value > max ? -ERANGE : 0;
}

static int check(const struct xsched_group *arg)
{
	int err;

	if (arg->reserved)
		return -EINVAL;
	err = check_value(arg, XSCHED_GROUP_WEIGHT, arg->weight, 1,
			  XSCHED_WEIGHT_MAX);
	if (err)
		return err;
	err = check_value(arg, XSCHED_GROUP_CAP, arg->cap, 1, 100);
	if (err)
		return err;
	err = check_value(arg, XSCHED_GROUP_PRIORITY, arg->priority,
			  XSCHED_PRIORITY_NEVER, XSCHED_PRIORITY_MAX);
	if (err)
		return err;
	err = check_value(arg, XSCHED_GROUP_FLAT, arg->flat, 0, 1);
	if (err)
		return err;
	return check_value(arg, XSCHED_GROUP_CEILING, arg->ceiling,
			   XSCHED_PRIORITY_NEVER + 1, XSCHED_PRIORITY_MAX);
}

static int change(struct cgroup *cgroup, const struct xsched_group *arg)
{
	struct xs_cgroup *entry = entry_find(cgroup);

	if (!entry) {
		entry = xs_zalloc_locked(sizeof(*entry));
		if (!entry)
			return -ENOMEM;
		cgroup_get(cgroup);
		entry->cgroup = cgroup;
		hash_add(cgroups, &entry->link, (unsigned long)cgroup);
	}

	if (arg->flags & XSCHED_GROUP_RESET)
		entry->given = 0;
	entry->given |= arg->flags & ~XSCHED_GROUP_RESET;
	if (arg->flags & XSCHED_GROUP_WEIGHT)
		entry->weight = arg->weight;
	if (arg->flags & XSCHED_GROUP_CAP)
		entry->cap = arg->cap;
	if (arg->flags & XSCHED_GROUP_CEILING)
		entry->ceiling = arg->ceiling;
	if (arg->flags & XSCHED_GROUP_PRIORITY)
		entry->priority = arg->priority;
	if ((arg->flags & XSCHED_GROUP_FLAT) && !arg->flat)
		entry->given &= ~XSCHED_GROUP_FLAT;

	reap(false);
	schedule_delayed_work(&review_work, REVIEW_PERIOD);
	xs_devices_refresh_locked(cgroup);
	xs_processes_refresh_locked();
	return 0;
}

int xs_cgroup_ioctl(struct xsched_group *arg)
{
	struct cgroup *cgroup;
	int err;

	err = check(arg);
	if (err)
		return err;
	if (arg->flags && !capable(CAP_SYS_NICE))
		return -EPERM;

	cgroup = cgroup_get_from_fd(arg->cgroup_fd);
	if (IS_ERR(cgroup))
		return -EBADF;

	mutex_lock(&xs_mutex);
	if (!cgroup->level || cgroup->level > XSCHED_CGROUP_DEPTH_MAX)
		err = -EBADF;
	else if (arg->flags)
		err = change(cgroup, arg);
	if (!err)
		xs_cgroup_settings(cgroup, arg);
	mutex_unlock(&xs_mutex);
	cgroup_put(cgroup);
	return err;
}
