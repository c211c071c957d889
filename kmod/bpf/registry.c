// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The BPF policies that are loaded.
 */
#include <linux/slab.h>

#include "bpf.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"
#include "kmod/object/policies.h"

/* Written under both locks, so either lock keeps a policy found here loaded. */
static LIST_HEAD(loaded);
static unsigned int nr_loaded;

/* Each loaded policy in turn, and then NULL. */
const struct xs_policy *xs_bpf_policy_at(unsigned int index)
{
	struct xs_bpf_policy *policy;

	xs_assert_either_lock();

	list_for_each_entry(policy, &loaded, link) {
		if (!index--)
			return &policy->core;
	}
	return NULL;
}

static int add_locked(struct xs_bpf_policy *policy)
{
	lockdep_assert_held(&xs_mutex);

	if (xs_policy_lookup(policy->name))
		return -EEXIST;
	if (nr_loaded == XSCHED_BPF_POLICIES_MAX)
		return -ENOSPC;

	xs_lock();
	list_add_tail(&policy->link, &loaded);
	nr_loaded++;
	xs_unlock();
	return 0;
}

/* Makes a policy one that devices can be given. */
int xs_bpf_register(const struct xsched_bpf_ops *ops)
{
	struct xs_bpf_policy *policy = kzalloc(sizeof(*policy), GFP_KERNEL);
	int err;

	if (!policy)
		return -ENOMEM;
	xs_bpf_policy_init(policy, ops);

	mutex_lock(&xs_mutex);
	err = add_locked(policy);
	mutex_unlock(&xs_mutex);
	if (err)
		kfree(policy);
	return err;
}

static void remove_locked(struct xs_bpf_policy *policy)
{
	lockdep_assert_held(&xs_mutex);

	/* First, so that sysfs cannot give it to a device behind our back. */
	xs_lock();
	list_del(&policy->link);
	nr_loaded--;
	xs_unlock();

	xs_default_policy_drop(&policy->core);
	xs_devices_drop_policy(&policy->core);
	kfree(policy);
}

/* Calls are made under xs_lock(), so none is under way once this returns. */
void xs_bpf_unregister(const struct xsched_bpf_ops *ops)
{
	struct xs_bpf_policy *policy;

	mutex_lock(&xs_mutex);
	list_for_each_entry(policy, &loaded, link) {
		if (policy->ops == ops) {
			remove_locked(policy);
			break;
		}
	}
	mutex_unlock(&xs_mutex);
}
