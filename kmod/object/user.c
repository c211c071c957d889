// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Per-user limits.
 */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "user.h"

static unsigned int limits[XS_NR_RESOURCES] = {
	[XS_RESOURCE_CLIENTS] = 1024,
	[XS_RESOURCE_QUEUES] = 4096,
	[XS_RESOURCE_DEVICES] = 64,
	[XS_RESOURCE_GANGS] = 128,
};

static int set_limit(const char *text, const struct kernel_param *param)
{
	char word[XSCHED_KEY_SIZE];

	return xs_copy_word(word, text) ? param_set_uint(word, param) : -EINVAL;
}

static const struct kernel_param_ops limit_ops = {
	.set = set_limit,
	.get = param_get_uint,
};
module_param_cb(user_max_clients, &limit_ops, &limits[XS_RESOURCE_CLIENTS],
		0644);
MODULE_PARM_DESC(user_max_clients, "Open files per user (default: 1024)");
module_param_cb(user_max_queues, &limit_ops, &limits[XS_RESOURCE_QUEUES], 0644);
MODULE_PARM_DESC(user_max_queues, "Queues per user (default: 4096)");
module_param_cb(user_max_devices, &limit_ops, &limits[XS_RESOURCE_DEVICES],
		0644);
MODULE_PARM_DESC(user_max_devices, "Devices in use per user (default: 64)");
module_param_cb(user_max_gangs, &limit_ops, &limits[XS_RESOURCE_GANGS], 0644);
MODULE_PARM_DESC(user_max_gangs, "Gangs per user (default: 128)");

struct xs_user {
	struct hlist_node link;
	kuid_t uid;
	unsigned int used[XS_NR_RESOURCES];
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(users, 6);

static struct xs_user *user_find(kuid_t uid)
{
	struct xs_user *user;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(users, user, link, __kuid_val(uid)) {
		if (uid_eq(user->uid, uid))
			return user;
	}
	return NULL;
}

/*
 * A user namespace can have thousands of uids, so they all count as the user
 * who made it. Namespaces that root has made are containers with their own
 * users.
 */
kuid_t xs_user_account(const struct cred *cred)
{
	kuid_t account = cred->euid;

	for (struct user_namespace *ns = cred->user_ns; ns; ns = ns->parent) {
		if (!uid_eq(ns->owner, GLOBAL_ROOT_UID))
			account = ns->owner;
	}
	return account;
}

int xs_user_charge(kuid_t uid, enum xs_resource resource)
{
	struct xs_user *user = user_find(uid);

	if ((user ? user->used[resource] : 0) >= READ_ONCE(limits[resource]) &&
	    !ns_capable_noaudit(&init_user_ns, CAP_SYS_RESOURCE))
		return -EDQUOT;

	if (!user) {
		user = xs_zalloc_locked(sizeof(*user));
		if (!user)
			return -ENOMEM;
		user->uid = uid;
		hash_add(users, &user->link, __kuid_val(uid));
	}
	user->used[resource]++;
	return 0;
}

void xs_user_uncharge(kuid_t uid, enum xs_resource resource)
{
	struct xs_user *user = user_find(uid);

	user->used[resource]--;
	if (memchr_inv(user->used, 0, sizeof(user->used)))
		return;
	hash_del(&user->link);
	kfree(user);
}
