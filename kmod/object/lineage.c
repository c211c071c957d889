// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Hints that were set for a process and all its descendants. A module hears of
 * neither a fork nor an exit. So a process looks through its ancestors when it
 * opens the device, and a work item frees the hints of those that have exited.
 */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "kmod/core/lineage.h"
#include "kmod/lock.h"
#include "lineage.h"
#include "process.h"
#include "user.h"

#define REVIEW_PERIOD HZ

/**
 * struct xs_lineage - what one user has set for a process and its descendants
 * @link: in the table of lineages
 * @ancestor: the thread group that was named; holds a reference
 * @setter: who set the hints, or INVALID_UID for anyone with CAP_SYS_NICE
 * @account: the user whose limit it counts towards
 * @dated: the hints
 *
 * All of it is under xs_mutex.
 */
struct xs_lineage {
	struct hlist_node link;
	struct pid *ancestor;
	kuid_t setter;
	kuid_t account;
	struct xs_dated_hints dated;
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(lineages, 6);
static u64 nr_calls;

/* The caller is in RCU. */
static struct pid *parent_of(struct pid *pid)
{
	struct task_struct *task = pid_task(pid, PIDTYPE_TGID);

	return task ? task_tgid(rcu_dereference(task->real_parent)) : NULL;
}

/* Whether @pid is @ancestor, or one of its descendants. */
bool xs_lineage_includes(const struct pid *ancestor, struct pid *pid)
{
	bool found = false;

	rcu_read_lock();
	xs_for_each_ancestor(pid, parent_of) {
		found = pid == ancestor;
		if (found)
			break;
	}
	rcu_read_unlock();
	return found;
}

/* Frees the lineages whose ancestor has exited; or @all. */
static void reap(bool all)
{
	struct xs_lineage *lineage;
	struct hlist_node *next;
	int bucket;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_safe(lineages, bucket, next, lineage, link) {
		if (!all && xs_pid_is_alive(lineage->ancestor))
			continue;
		hash_del(&lineage->link);
		xs_user_uncharge(lineage->account, XS_RESOURCE_CLIENTS);
		put_pid(lineage->ancestor);
		kfree(lineage);
	}
}

static void review(struct work_struct *work)
{
	mutex_lock(&xs_mutex);
	reap(false);
	if (!hash_empty(lineages))
		schedule_delayed_work(to_delayed_work(work), REVIEW_PERIOD);
	mutex_unlock(&xs_mutex);
}

static DECLARE_DELAYED_WORK(review_work, review);

void xs_lineages_exit(void)
{
	cancel_delayed_work_sync(&review_work);
	mutex_lock(&xs_mutex);
	reap(true);
	mutex_unlock(&xs_mutex);
}

static struct xs_lineage *lineage_get(struct pid *ancestor, kuid_t setter)
{
	kuid_t account = xs_user_account(current_cred());
	struct xs_lineage *lineage;
	int err;

	hash_for_each_possible(lineages, lineage, link,
			       (unsigned long)ancestor) {
		if (lineage->ancestor == ancestor &&
		    uid_eq(lineage->setter, setter))
			return lineage;
	}

	lineage = xs_zalloc_locked(sizeof(*lineage));
	if (!lineage)
		return ERR_PTR(-ENOMEM);
	err = xs_user_charge(account, XS_RESOURCE_CLIENTS);
	if (err) {
		kfree(lineage);
		return ERR_PTR(err);
	}

	lineage->ancestor = get_pid(ancestor);
	lineage->setter = setter;
	lineage->account = account;
	hash_add(lineages, &lineage->link, (unsigned long)ancestor);
	schedule_delayed_work(&review_work, REVIEW_PERIOD);
	return lineage;
}

/* Keeps the caller's hints for processes that open the device later. */
int xs_lineage_record(struct pid *ancestor, const struct xsched_hints *hints,
		      bool privileged)
{
	struct xs_lineage *lineage;

	lockdep_assert_held(&xs_mutex);

	lineage = lineage_get(ancestor,
			      privileged ? INVALID_UID : current_euid());
	if (IS_ERR(lineage))
		return PTR_ERR(lineage);

	xs_dated_hints_set(&lineage->dated, hints, ++nr_calls);
	return 0;
}

/*
 * The rule of xs_client_changeable(), applied after the setter has gone. One
 * without CAP_SYS_NICE was in the ancestor's PID namespace.
 */
static bool binds(const struct xs_lineage *lineage, struct pid *pid, kuid_t uid,
		  bool privileged)
{
	if (!uid_valid(lineage->setter))
		return true;
	return !privileged && uid_eq(lineage->setter, uid) &&
	       ns_of_pid(pid) == ns_of_pid(lineage->ancestor);
}

/**
 * xs_lineage_inherit() - find what was set for a process or its ancestors
 * @pid: the process
 * @uid: its user
 * @privileged: whether it has CAP_SYS_NICE
 * @hints: gets those hints, and keeps any others
 *
 * Return: XSCHED_HINT_BIT() of each that was set with CAP_SYS_NICE.
 */
u64 xs_lineage_inherit(struct pid *pid, kuid_t uid, bool privileged,
		       struct xsched_hints *hints)
{
	struct xs_dated_hints latest = {};
	struct xs_lineage *lineage;
	struct pid *at = pid;
	u64 trusted = 0, taken;

	lockdep_assert_held(&xs_mutex);

	rcu_read_lock();
	xs_for_each_ancestor(at, parent_of) {
		hash_for_each_possible(lineages, lineage, link,
				       (unsigned long)at) {
			if (lineage->ancestor != at ||
			    !binds(lineage, pid, uid, privileged))
				continue;
			taken = xs_dated_hints_inherit(&latest,
						       &lineage->dated);
			trusted &= ~taken;
			if (!uid_valid(lineage->setter))
				trusted |= taken;
		}
	}
	rcu_read_unlock();

	xs_hints_merge(hints, &latest.hints);
	return trusted;
}
