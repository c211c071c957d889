// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The groups that a queue belongs to. The core allocates nothing, so each is
 * made here for its first member, and freed with its last. A group of groups
 * stays until it has repaid what it, or a process in it, overran its share by.
 * What a group owes a cap is kept by debt.c.
 */
#include <linux/cgroup.h>
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "cgroup.h"
#include "client.h"
#include "debt.h"
#include "device.h"
#include "gang.h"
#include "group.h"
#include "kmod/lock.h"
#include "process.h"
#include "queue.h"
#include "user.h"

/*
 * The most groups that one device keeps only for their debt. A tenant cannot
 * shed a debt by making new cgroups to push its old ones out: the new ones keep
 * their common ancestors alive, and those have the debt too.
 */
#define DEBTORS_MAX 64

enum group_kind {
	/* A user on a device: it only counts towards user_max_devices. */
	GROUP_USER,
	/* A user in one PID namespace, on a device or on all. */
	GROUP_OWNER,
	GROUP_PROCESS,
	/* A user's processes in one cgroup share one weight, however many. */
	GROUP_RESIDENTS,
	GROUP_CGROUP,
};

/*
 * Compared as bytes, so it has no padding. The group or its members hold a
 * reference to what each pointer names, so no address can be reused.
 */
struct group_key {
	struct xs_device *device;
	void *scope;
	uid_t uid;
	u32 kind;
};

/**
 * struct xs_kgroup - a group, with what ties it to the kernel; xs_mutex
 * @link: in the table of groups
 * @key: what its members have in common
 * @members: how many queues and child groups refer to it
 * @debtor: in &xs_device.debtors, while it has no members and is kept for its
 *	debt
 * @up: the group that it is a member of, or NULL
 * @core: for a process or a group of groups, the group; xs_lock()
 * @owner: for an owner, the owner; xs_lock()
 * @vclock: its members' virtual time; allocated only for a group of groups;
 *	xs_lock()
 */
struct xs_kgroup {
	struct hlist_node link;
	struct group_key key;
	unsigned int members;
	struct list_head debtor;
	struct xs_kgroup *up;
	union {
		struct xs_group core;
		struct xs_owner owner;
	};
	struct xs_vclock vclock[];
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(groups, 12);

/* Such a group has a clock for its members, and holds its cgroup. */
static bool is_group_of_groups(const struct group_key *key)
{
	return key->kind == GROUP_RESIDENTS || key->kind == GROUP_CGROUP;
}

static bool is_in_core(const struct group_key *key)
{
	return key->kind == GROUP_PROCESS || is_group_of_groups(key);
}

static bool may_have_cap(const struct group_key *key)
{
	return key->kind == GROUP_PROCESS || key->kind == GROUP_CGROUP;
}

static u32 hash_of(const struct group_key *key)
{
	return jhash(key, sizeof(*key), 0);
}

static struct xs_kgroup *group_find(const struct group_key *key)
{
	struct xs_kgroup *group;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(groups, group, link, hash_of(key)) {
		if (!memcmp(&group->key, key, sizeof(*key)))
			return group;
	}
	return NULL;
}

/* Returns the group that it was a member of. */
static struct xs_kgroup *group_free(struct xs_kgroup *group)
{
	struct xs_kgroup *up = group->up;

	if (group->key.kind == GROUP_USER)
		xs_user_uncharge(KUIDT_INIT(group->key.uid),
				 XS_RESOURCE_DEVICES);
	if (is_in_core(&group->key)) {
		xs_lock();
		xs_group_remove(&group->core);
		xs_unlock();
	}
	if (is_group_of_groups(&group->key))
		cgroup_put(group->key.scope);
	else if (group->key.kind == GROUP_PROCESS)
		put_pid(group->key.scope);
	list_del(&group->debtor);
	hash_del(&group->link);
	kfree(group);
	return up;
}

/* A process's debt goes to the next capped process of its user and cgroup. */
static struct xs_debtor debtor_of(const struct xs_kgroup *group)
{
	struct xs_debtor debtor = { .account = INVALID_UID };

	memcpy(debtor.key, group->key.device->key, sizeof(debtor.key));
	if (group->key.kind == GROUP_PROCESS) {
		group = group->up;
		debtor.account = KUIDT_INIT(group->key.uid);
	}
	debtor.cgroup_id = group->core.id;
	return debtor;
}

static void record_cap_debt(struct xs_kgroup *group)
{
	struct xs_debtor debtor = debtor_of(group);
	struct xs_cap_debt debt;

	xs_lock();
	debt = xs_cap_debt_of(&group->core);
	xs_unlock();
	xs_debt_record(&debtor, debt);
}

/* A tenant could otherwise shed any debt by closing its queues. */
static bool must_stay(struct xs_kgroup *group)
{
	bool owes;

	if (!is_group_of_groups(&group->key) ||
	    xs_cgroup_is_removed(group->key.scope))
		return false;
	xs_lock();
	owes = xs_group_owes(&group->core);
	xs_unlock();
	return owes;
}

static void group_put(struct xs_kgroup *group)
{
	lockdep_assert_held(&xs_mutex);

	while (!IS_ERR_OR_NULL(group) && !--group->members) {
		if (group->key.kind == GROUP_PROCESS)
			xs_rosters_unseat(&xs_rosters, &group->core);
		if (may_have_cap(&group->key))
			record_cap_debt(group);
		if (must_stay(group)) {
			list_add_tail(&group->debtor,
				      &group->key.device->debtors);
			return;
		}
		group = group_free(group);
	}
}

static bool has_too_many_debtors(struct xs_device *device)
{
	unsigned int count = 0;
	struct list_head *at;

	list_for_each(at, &device->debtors)
		count++;
	return count > DEBTORS_MAX;
}

/*
 * Frees a device's debtors: @all, or else the oldest beyond DEBTORS_MAX. It
 * also looks at the next two, and frees them if they have repaid their debt.
 */
static void review_debtors(struct xs_device *device, bool all)
{
	for (int looks = 2; !list_empty(&device->debtors);) {
		bool forgiven = all || has_too_many_debtors(device);
		struct xs_kgroup *group;

		if (!forgiven && !looks--)
			return;
		group = list_first_entry(&device->debtors, struct xs_kgroup,
					 debtor);
		if (!forgiven && must_stay(group))
			list_move_tail(&group->debtor, &device->debtors);
		else
			group_put(group_free(group));
		cond_resched();
	}
}

static void apply_settings(struct xs_kgroup *group)
{
	struct xsched_group settings;

	xs_cgroup_settings(group->key.scope, &settings);
	xs_lock();
	xs_group_set(&group->core, settings.weight, settings.cap);
	xs_group_set_flat(&group->core, settings.flat);
	xs_unlock();
}

static void group_start(struct xs_kgroup *group)
{
	group->core.rq = &group->key.device->rq;
	group->core.up = group->up ? &group->up->core : NULL;
	if (is_group_of_groups(&group->key)) {
		cgroup_get(group->key.scope);
		group->core.vclock = group->vclock;
		group->core.id = cgroup_id(group->key.scope);
	} else {
		group->core.id = pid_nr(get_pid(group->key.scope));
	}
	if (may_have_cap(&group->key)) {
		struct xs_debtor debtor = debtor_of(group);

		group->core.cap_debt = xs_debt_of(&debtor);
	}

	xs_lock();
	xs_group_add(&group->core);
	xs_unlock();
	if (group->key.kind == GROUP_CGROUP)
		apply_settings(group);
}

/* Takes over the caller's reference to @up, which may be an error. */
static struct xs_kgroup *group_get(const struct group_key *key,
				   struct xs_kgroup *up)
{
	struct xs_kgroup *group;
	size_t size = struct_size(group, vclock, is_group_of_groups(key));
	int err = 0;

	if (IS_ERR(up))
		return up;

	group = group_find(key);
	if (group) {
		list_del_init(&group->debtor);
		group->members++;
		group_put(up);
		return group;
	}

	group = xs_zalloc_locked(size);
	if (!group)
		err = -ENOMEM;
	else if (key->kind == GROUP_USER)
		err = xs_user_charge(KUIDT_INIT(key->uid), XS_RESOURCE_DEVICES);
	if (err) {
		kfree(group);
		group_put(up);
		return ERR_PTR(err);
	}

	group->key = *key;
	group->members = 1;
	INIT_LIST_HEAD(&group->debtor);
	group->up = up;
	hash_add(groups, &group->link, hash_of(key));
	if (is_in_core(key))
		group_start(group);
	return group;
}

static struct xs_kgroup *residents_get(struct xs_kqueue *kq,
				       struct cgroup *cgroup)
{
	struct group_key key = { .device = kq->device, .kind = GROUP_CGROUP };
	struct xs_kgroup *up = NULL;

	/* The root cgroup is the root of the run queue. */
	for (int level = 1; level <= cgroup->level; level++) {
		key.scope = cgroup_ancestor(cgroup, level);
		up = group_get(&key, up);
	}
	key.scope = cgroup;
	key.uid = __kuid_val(kq->client->account);
	key.kind = GROUP_RESIDENTS;
	return group_get(&key, up);
}

/* The caller keeps the client's pid, and so its namespace, until the put. */
struct xs_owner *xs_machine_owner_get(const struct xs_client *client)
{
	const struct group_key key = { NULL, ns_of_pid(client->pid),
				       __kuid_val(client->uid), GROUP_OWNER };
	struct xs_kgroup *group = group_get(&key, NULL);

	return IS_ERR(group) ? ERR_CAST(group) : &group->owner;
}

void xs_machine_owner_put(struct xs_owner *owner)
{
	if (!IS_ERR(owner))
		group_put(container_of(owner, struct xs_kgroup, owner));
}

/* The queue still counts among its device's users. */
void xs_groups_put(struct xs_kqueue *kq)
{
	group_put(kq->process);
	review_debtors(kq->device, kq->device->users == 1);
	xs_machine_owner_put(kq->core.machine_owner);
	group_put(kq->owner);
	group_put(kq->user);
}

int xs_groups_get(struct xs_kqueue *kq)
{
	struct xs_client *client = kq->client;
	struct pid_namespace *ns = ns_of_pid(client->pid);
	struct xs_device *device = kq->device;
	uid_t uid = __kuid_val(client->uid);
	uid_t account = __kuid_val(client->account);
	const struct group_key user = { device, NULL, account, GROUP_USER };
	const struct group_key owner = { device, ns, uid, GROUP_OWNER };
	const struct group_key process = { device, client->pid, 0,
					   GROUP_PROCESS };
	int err;

	kq->user = group_get(&user, NULL);
	kq->owner = group_get(&owner, NULL);
	kq->core.machine_owner = xs_machine_owner_get(client);
	kq->process =
		group_get(&process, residents_get(kq, client->process->cgroup));
	err = PTR_ERR_OR_ZERO(kq->user) ?: PTR_ERR_OR_ZERO(kq->owner);
	err = err ?: PTR_ERR_OR_ZERO(kq->core.machine_owner);
	err = err ?: PTR_ERR_OR_ZERO(kq->process);
	if (err) {
		xs_groups_put(kq);
		return err;
	}

	kq->core.owner = &kq->owner->owner;
	kq->core.process = &kq->process->core;
	return 0;
}

/**
 * xs_groups_move() - follow a queue's process to another cgroup
 * @kq: the queue
 * @cgroup: where the process is now
 *
 * Return: 0, or -ENOMEM with the queue left where it was.
 */
int xs_groups_move(struct xs_kqueue *kq, struct cgroup *cgroup)
{
	struct xs_kgroup *process = kq->process, *old = process->up, *new;

	if (old->key.scope == cgroup)
		return 0;
	new = residents_get(kq, cgroup);
	if (IS_ERR(new))
		return PTR_ERR(new);

	xs_lock();
	xs_group_move(&process->core, &new->core);
	xs_unlock();
	process->up = new;
	group_put(old);
	review_debtors(kq->device, false);
	return 0;
}

/* Applies a cgroup's new settings on one device, if it is in use there. */
void xs_groups_refresh(struct xs_device *device, struct cgroup *cgroup)
{
	const struct group_key key = { device, cgroup, 0, GROUP_CGROUP };
	struct xs_kgroup *group = group_find(&key);

	if (group)
		apply_settings(group);
}
