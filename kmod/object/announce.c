// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Announcements: processes that expect to use a device soon. An announcement
 * outlives the file that it was made with, and nothing tells a module of an
 * exit, so a work item checks on the processes while there are any.
 */
#include <linux/hashtable.h>
#include <linux/sched/signal.h>

#include "announce.h"
#include "cgroup.h"
#include "client.h"
#include "group.h"
#include "kmod/lock.h"
#include "lineage.h"
#include "process.h"
#include "user.h"

#define REVIEW_PERIOD msecs_to_jiffies(XS_ANNOUNCEMENT_REVIEW_MS)
#define LIFETIME msecs_to_jiffies(XS_ANNOUNCEMENT_LIFETIME_MS)

/**
 * struct xs_kannouncement - an announcement, with its process; xs_mutex
 * @link: in the table of announcements
 * @pid: its thread group; holds a reference
 * @uid: its effective user
 * @account: the user whose limit it counts towards
 * @expires: when it ends at the latest, in jiffies
 * @priority: the priority that was announced
 * @given: whether the process brings @priority, or leaves it to its cgroup
 * @trusted: whether it was made with CAP_SYS_NICE, and so has no ceiling
 * @core: the announcement; xs_lock()
 */
struct xs_kannouncement {
	struct hlist_node link;
	struct pid *pid;
	kuid_t uid;
	kuid_t account;
	unsigned long expires;
	s32 priority;
	bool given;
	bool trusted;
	struct xs_announcement core;
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(announcements, 8);

static struct xs_kannouncement *announcement_find(const struct pid *pid)
{
	struct xs_kannouncement *ka;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(announcements, ka, link, (unsigned long)pid) {
		if (ka->pid == pid)
			return ka;
	}
	return NULL;
}

static struct xs_kannouncement *announcement_make(struct xs_client *client)
{
	struct xs_kannouncement *ka;
	int err;

	ka = xs_zalloc_locked(sizeof(*ka));
	if (!ka)
		return ERR_PTR(-ENOMEM);

	err = xs_user_charge(client->account, XS_RESOURCE_CLIENTS);
	if (err)
		goto err_free;

	ka->core.machine_owner = xs_machine_owner_get(client);
	err = PTR_ERR_OR_ZERO(ka->core.machine_owner);
	if (err)
		goto err_uncharge;

	ka->pid = get_pid(client->pid);
	ka->account = client->account;
	ka->core.process_id = pid_nr(ka->pid);
	hash_add(announcements, &ka->link, (unsigned long)ka->pid);
	return ka;

err_uncharge:
	xs_user_uncharge(client->account, XS_RESOURCE_CLIENTS);
err_free:
	kfree(ka);
	return ERR_PTR(err);
}

static void announcement_free(struct xs_kannouncement *ka)
{
	xs_lock();
	xs_announcement_end(&xs_sched, &ka->core);
	xs_unlock();

	hash_del(&ka->link);
	xs_machine_owner_put(ka->core.machine_owner);
	xs_user_uncharge(ka->account, XS_RESOURCE_CLIENTS);
	put_pid(ka->pid);
	kfree(ka);
}

/* Tells the core which priority a queue of the process would have now. */
static void announcement_refresh(struct xs_kannouncement *ka)
{
	const u64 bit = XSCHED_HINT_BIT(XSCHED_HINT_PRIORITY);
	struct xsched_hints set = {};
	struct task_struct *task;
	struct cgroup *cgroup;
	s32 priority, ceiling;
	bool trusted;
	u64 exempt;

	rcu_read_lock();
	task = pid_task(ka->pid, PIDTYPE_TGID);
	cgroup = task ? xs_cgroup_of(task) : NULL;
	ceiling = xs_cgroup_ceiling(cgroup);
	trusted = xs_cgroup_priority(cgroup, &priority);
	rcu_read_unlock();

	exempt = xs_lineage_inherit(ka->pid, ka->uid, ka->trusted, &set);
	if (set.mask & bit) {
		priority = set.value[XSCHED_HINT_PRIORITY];
		trusted = exempt & bit;
	} else if (ka->given) {
		/* Between queues, the library repeats the cgroup's priority. */
		trusted = ka->trusted || (trusted && ka->priority == priority);
		priority = ka->priority;
	}

	xs_lock();
	xs_announcement_set(&xs_sched, &ka->core, priority,
			    trusted ? XSCHED_PRIORITY_MAX : ceiling);
	xs_unlock();
}

static void review(struct work_struct *work)
{
	struct xs_kannouncement *ka;
	struct hlist_node *next;
	int bucket;

	mutex_lock(&xs_mutex);
	hash_for_each_safe(announcements, bucket, next, ka, link) {
		if (time_after(jiffies, ka->expires) ||
		    !xs_pid_is_alive(ka->pid))
			announcement_free(ka);
		else
			announcement_refresh(ka);
		cond_resched();
	}
	if (!hash_empty(announcements))
		schedule_delayed_work(to_delayed_work(work), REVIEW_PERIOD);
	mutex_unlock(&xs_mutex);
}

static DECLARE_DELAYED_WORK(review_work, review);

int xs_announce(struct xs_client *client, s32 priority, bool given)
{
	bool trusted = xs_caller_privileged();
	struct xs_kannouncement *ka;

	mutex_lock(&xs_mutex);
	ka = announcement_find(client->pid) ?: announcement_make(client);
	if (!IS_ERR(ka)) {
		ka->expires = jiffies + LIFETIME;
		ka->uid = client->uid;
		ka->priority = priority;
		ka->given = given;
		ka->trusted = trusted;
		announcement_refresh(ka);
		schedule_delayed_work(&review_work, REVIEW_PERIOD);
	}
	mutex_unlock(&xs_mutex);
	return PTR_ERR_OR_ZERO(ka);
}

/*
 * The announcement of the client's process, or else that of its nearest
 * ancestor of the same user.
 */
static struct xs_kannouncement *announcement_for(struct xs_client *client)
{
	struct xs_kannouncement *ka = announcement_find(client->pid);
	struct task_struct *task;

	rcu_read_lock();
	task = pid_task(client->pid, PIDTYPE_TGID);
	for (int i = 0; !ka && task && i < XS_ANNOUNCEMENT_GENERATIONS; i++) {
		task = pid_alive(task) ? rcu_dereference(task->real_parent) :
					 NULL;
		ka = task ? announcement_find(task_tgid(task)) : NULL;
		if (ka && !uid_eq(ka->account, client->account))
			ka = NULL;
	}
	rcu_read_unlock();
	return ka;
}

/*
 * The process has made a queue, which takes the place of its announcement, and
 * of those of any script or launcher that started it.
 */
void xs_announcement_fulfilled(struct xs_client *client)
{
	struct xs_kannouncement *ka;

	while ((ka = announcement_for(client)))
		announcement_free(ka);
}

/* No client is left, so nothing can announce any more. */
void xs_announcements_exit(void)
{
	struct xs_kannouncement *ka;
	struct hlist_node *next;
	int bucket;

	cancel_delayed_work_sync(&review_work);
	mutex_lock(&xs_mutex);
	hash_for_each_safe(announcements, bucket, next, ka, link)
		announcement_free(ka);
	mutex_unlock(&xs_mutex);
}
