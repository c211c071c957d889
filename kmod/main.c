// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched: preemptive scheduling for accelerators. Parameters, load and unload.
 */
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "hooks.h"
#include "kmod/object/announce.h"
#include "kmod/object/cgroup.h"
#include "kmod/object/client.h"
#include "kmod/object/debt.h"
#include "kmod/object/focus.h"
#include "kmod/object/gang.h"
#include "kmod/object/lineage.h"
#include "kmod/object/process.h"
#include "lock.h"

static int set_priority_max(const char *text, const struct kernel_param *param)
{
	char word[XSCHED_KEY_SIZE];
	int value, err;

	err = xs_copy_word(word, text) ? kstrtoint(word, 10, &value) : -EINVAL;
	if (err)
		return err;
	if (value <= XSCHED_PRIORITY_NEVER || value > XSCHED_PRIORITY_MAX)
		return -ERANGE;

	mutex_lock(&xs_mutex);
	xs_user_priority_max = value;
	xs_processes_refresh_locked();
	mutex_unlock(&xs_mutex);
	return 0;
}

static const struct kernel_param_ops priority_max_ops = {
	.set = set_priority_max,
	.get = param_get_int,
};
module_param_cb(user_priority_max, &priority_max_ops, &xs_user_priority_max,
		0644);
MODULE_PARM_DESC(user_priority_max,
		 "Highest priority without CAP_SYS_NICE (default: 0)");

static struct miscdevice xs_misc = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "xsched",
	.fops = &xs_fops,
	.mode = 0666,
};

static int __init xs_init(void)
{
	int err;

	xs_lock_init();
	xs_gangs_init();
	err = xs_netlink_init();
	if (err)
		return err;

	err = xs_sysfs_init();
	if (err)
		goto err_netlink;

	err = misc_register(&xs_misc);
	if (err)
		goto err_sysfs;

	xs_bpf_init();
	return 0;

err_sysfs:
	xs_sysfs_exit();
err_netlink:
	xs_netlink_exit();
	return err;
}

static void __exit xs_exit(void)
{
	misc_deregister(&xs_misc);
	xs_sysfs_exit();
	xs_netlink_exit();
	xs_announcements_exit();
	xs_lineages_exit();
	xs_cgroups_exit();
	xs_lock_exit();
	xs_debts_exit();
	xs_focus_exit();
}

module_init(xs_init);
module_exit(xs_exit);

MODULE_DESCRIPTION("Preemptive scheduling for accelerators");
MODULE_LICENSE("Dual MIT/GPL");
