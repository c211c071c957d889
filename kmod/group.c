// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The groups that a queue belongs to. The core allocates nothing, so each is
 * made here for its first queue, and freed with its last.
 */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "module.h"

enum group_kind {
	/* A user on a device: it only counts towards user_max_devices. */
	GROUP_USER,
	/* A user in one PID namespace, on a device. */
	GROUP_OWNER,
	NR_GROUP_KINDS
};

/* Has no padding. The members' own references keep the pointers unique. */
struct group_key {
	const struct xs_device *device;
	const void *scope;
	uid_t uid;
	u32 kind;
};

struct xs_group {
	struct hlist_node link;
	struct group_key key;
	unsigned int members;
	struct xs_node node;
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(groups, 10);

static struct xs_group *group_get(const struct group_key *key)
{
	u32 hash = jhash(key, sizeof(*key), 0);
	struct xs_group *group;
	int err;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(groups, group, link, hash) {
		if (!memcmp(&group->key, key, sizeof(*key))) {
			group->members++;
			return group;
		}
	}

	group = kzalloc(sizeof(*group), GFP_KERNEL_ACCOUNT);
	if (!group)
		return ERR_PTR(-ENOMEM);

	if (key->kind == GROUP_USER) {
		err = xs_user_charge(KUIDT_INIT(key->uid), XS_RESOURCE_DEVICES);
		if (err) {
			kfree(group);
			return ERR_PTR(err);
		}
	}
	group->key = *key;
	group->members = 1;
	hash_add(groups, &group->link, hash);
	return group;
}

static void group_put(struct xs_group *group)
{
	if (--group->members)
		return;
	if (group->key.kind == GROUP_USER)
		xs_user_uncharge(KUIDT_INIT(group->key.uid),
				 XS_RESOURCE_DEVICES);
	hash_del(&group->link);
	kfree(group);
}

int xs_groups_get(struct xs_kqueue *kq)
{
	struct group_key key = {
		.device = kq->device,
		.uid = __kuid_val(kq->client->uid),
		.kind = GROUP_USER,
	};

	kq->user = group_get(&key);
	if (IS_ERR(kq->user))
		return PTR_ERR(kq->user);

	key.kind = GROUP_OWNER;
	key.scope = ns_of_pid(kq->client->pid);
	kq->owner = group_get(&key);
	if (IS_ERR(kq->owner)) {
		group_put(kq->user);
		return PTR_ERR(kq->owner);
	}
	kq->core.owner = &kq->owner->node;
	return 0;
}

void xs_groups_put(struct xs_kqueue *kq)
{
	group_put(kq->owner);
	group_put(kq->user);
}
