// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The policies that there are, built in or loaded, and which a new device gets.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/sysfs.h>

#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "policies.h"

/* Both under xs_mutex. They differ only while the default is a BPF policy. */
const struct xs_policy *xs_default_policy = &xs_policy_hpf;
const struct xs_policy *xs_default_builtin = &xs_policy_hpf;

/* Takes any letter case. Under either lock, which keeps the policy loaded. */
const struct xs_policy *xs_policy_lookup(const char *name)
{
	const struct xs_policy *policy;

	xs_assert_either_lock();

	for (unsigned int i = 0; (policy = xs_bpf_policy_at(i)); i++) {
		if (!strcasecmp(name, policy->name))
			return policy;
	}
	return xs_policy_find(name);
}

/* Writes one line, and returns its length. */
int xs_policies_list(char *buf, size_t size)
{
	const struct xs_policy *policy;
	int len = 0;

	xs_assert_either_lock();

	for (unsigned int i = 0; xs_policy_name(i); i++)
		len += scnprintf(buf + len, size - len, "%s%s", i ? " " : "",
				 xs_policy_name(i));
	for (unsigned int i = 0; (policy = xs_bpf_policy_at(i)); i++)
		len += scnprintf(buf + len, size - len, " %s", policy->name);
	return len + scnprintf(buf + len, size - len, "\n");
}

void xs_default_policy_drop(const struct xs_policy *policy)
{
	lockdep_assert_held(&xs_mutex);

	if (xs_default_policy == policy)
		xs_default_policy = xs_default_builtin;
}

/* Also runs before the module's init, so it cannot use xs_lock(). */
static int set_default(const char *text, const struct kernel_param *param)
{
	const struct xs_policy *policy;
	char word[XSCHED_KEY_SIZE];

	if (!xs_copy_word(word, text))
		return -EINVAL;

	mutex_lock(&xs_mutex);
	policy = xs_policy_lookup(word);
	if (policy) {
		xs_default_policy = policy;
		if (!policy->loaded)
			xs_default_builtin = policy;
	} else {
		char names[256];

		xs_policies_list(names, sizeof(names));
		pr_err("default_policy \"%*pE\" is none of: %s\n",
		       (int)strlen(word), word, strim(names));
	}
	mutex_unlock(&xs_mutex);
	return policy ? 0 : -EINVAL;
}

static int get_default(char *buf, const struct kernel_param *param)
{
	int len;

	mutex_lock(&xs_mutex);
	len = sysfs_emit(buf, "%s\n", xs_default_policy->name);
	mutex_unlock(&xs_mutex);
	return len;
}

static const struct kernel_param_ops default_ops = {
	.set = set_default,
	.get = get_default,
};
module_param_cb(default_policy, &default_ops, NULL, 0644);
MODULE_PARM_DESC(default_policy, "Policy of a new device (default: hpf)");
