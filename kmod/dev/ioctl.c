// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The ioctls: copy in, validate, act, copy out.
 */
#include <linux/nospec.h>
#include <linux/uaccess.h>

#include "kmod/compat.h"
#include "kmod/core/request.h"
#include "kmod/hooks.h"
#include "kmod/object/announce.h"
#include "kmod/object/cgroup.h"
#include "kmod/object/client.h"
#include "kmod/object/control.h"
#include "kmod/object/focus.h"
#include "kmod/object/gang.h"
#include "kmod/object/process.h"
#include "kmod/object/queue.h"

#define MAX_ARG_SIZE 4096

union xs_arg {
	struct {
		u32 size;
		u32 flags;
	} head;
	struct xsched_query query;
	struct xsched_create create;
	struct xsched_destroy destroy;
	struct xsched_doorbell doorbell;
	struct xsched_wait wait;
	struct xsched_set set;
	struct xsched_info info;
	struct xsched_focus focus;
	struct xsched_group group;
	struct xsched_bind bind;
	struct xsched_gang gang;
	struct xsched_collective collective;
	struct xsched_announce announce;
};

static int do_query(struct xs_client *client, union xs_arg *arg)
{
	arg->query.abi_version = XSCHED_ABI_VERSION;
	arg->query.known_hints = XS_KNOWN_HINTS;
	xs_control_describe(&arg->query);
	return 0;
}

static int do_create(struct xs_client *client, union xs_arg *arg)
{
	int err = xs_check_create(&arg->create);

	if (err)
		return err;
	xs_client_follow_cgroup(client);
	return xs_kqueue_create(client, &arg->create);
}

static int do_destroy(struct xs_client *client, union xs_arg *arg)
{
	if (arg->destroy.reserved)
		return -EINVAL;
	return xs_kqueue_destroy(client, arg->destroy.id);
}

static int do_doorbell(struct xs_client *client, union xs_arg *arg)
{
	int err = xs_check_doorbell(&arg->doorbell);

	if (err)
		return err;
	if (arg->doorbell.completed != arg->doorbell.submitted)
		xs_client_follow_cgroup(client);
	return xs_kqueue_doorbell(client, &arg->doorbell);
}

static int do_wait(struct xs_client *client, union xs_arg *arg)
{
	return xs_client_wait(client, &arg->wait);
}

static int do_set(struct xs_client *client, union xs_arg *arg)
{
	struct xsched_set *set = &arg->set;
	int err = xs_check_set(set);

	if (err)
		return err;
	if (set->flags & XSCHED_SET_PID)
		return xs_process_set(set->id, &set->hints,
				      set->flags & XSCHED_SET_DESCENDANTS);
	return xs_kqueue_set(set->id, &set->hints,
			     set->flags & XSCHED_SET_RESET);
}

static int do_info(struct xs_client *client, union xs_arg *arg)
{
	return xs_kqueue_info(&arg->info);
}

static int do_focus(struct xs_client *client, union xs_arg *arg)
{
	if (arg->focus.reserved)
		return -EINVAL;
	return xs_focus(arg->focus.pid);
}

static int do_group(struct xs_client *client, union xs_arg *arg)
{
	return xs_cgroup_ioctl(&arg->group);
}

static int do_bind(struct xs_client *client, union xs_arg *arg)
{
	if (arg->bind.reserved)
		return -EINVAL;
	return xs_driver_bind(client, &arg->bind);
}

static int do_gang(struct xs_client *client, union xs_arg *arg)
{
	return xs_gang_join(client, arg->gang.name);
}

static int do_collective(struct xs_client *client, union xs_arg *arg)
{
	return xs_check_collective(&arg->collective) ?:
		       xs_gang_collective(client, &arg->collective);
}

static int do_announce(struct xs_client *client, union xs_arg *arg)
{
	const struct xsched_announce *announce = &arg->announce;
	bool given = announce->priority ||
		     (announce->flags & XSCHED_ANNOUNCE_ZERO);

	return xs_check_announce(announce) ?:
		       xs_announce(client, announce->priority, given);
}

/**
 * struct xs_ioctl - how to run one ioctl
 * @run: does the work; its result is the ioctl's
 * @size: the size of its structure now
 * @min_size: the size of its structure when the ioctl was first released
 * @flags: the flags that it accepts
 * @writes: whether its structure has outputs
 */
struct xs_ioctl {
	int (*run)(struct xs_client *client, union xs_arg *arg);
	u32 size;
	u32 min_size;
	u32 flags;
	bool writes;
};

#define IOCTL(cmd, name, first_last, ...)                                \
	[_IOC_NR(cmd)] = { .run = do_##name,                             \
			   .size = sizeof(struct xsched_##name),         \
			   .min_size = offsetofend(struct xsched_##name, \
						   first_last),          \
			   __VA_ARGS__ }

static const struct xs_ioctl ioctls[] = {
	IOCTL(XSCHED_IOC_QUERY, query, known_hints, .writes = true),
	IOCTL(XSCHED_IOC_CREATE, create, hints, .flags = XS_CREATE_FLAGS,
	      .writes = true),
	IOCTL(XSCHED_IOC_DESTROY, destroy, reserved),
	IOCTL(XSCHED_IOC_DOORBELL, doorbell, completed),
	IOCTL(XSCHED_IOC_WAIT, wait, timeout_ns, .writes = true),
	IOCTL(XSCHED_IOC_SET, set, hints,
	      .flags = XSCHED_SET_PID | XSCHED_SET_DESCENDANTS |
		       XSCHED_SET_RESET),
	IOCTL(XSCHED_IOC_INFO, info, hints, .flags = XSCHED_INFO_NEXT,
	      .writes = true),
	IOCTL(XSCHED_IOC_FOCUS, focus, reserved),
	IOCTL(XSCHED_IOC_GROUP, group, reserved,
	      .flags = XSCHED_GROUP_WEIGHT | XSCHED_GROUP_CAP |
		       XSCHED_GROUP_CEILING | XSCHED_GROUP_RESET |
		       XSCHED_GROUP_PRIORITY | XSCHED_GROUP_FLAT,
	      .writes = true),
	IOCTL(XSCHED_IOC_BIND, bind, reserved, .writes = true),
	IOCTL(XSCHED_IOC_GANG, gang, name),
	IOCTL(XSCHED_IOC_COLLECTIVE, collective, channel),
	IOCTL(XSCHED_IOC_ANNOUNCE, announce, reserved,
	      .flags = XSCHED_ANNOUNCE_ZERO),
};

long xs_ioctl(struct file *file, unsigned int cmd, unsigned long address)
{
	struct xs_client *client = file->private_data;
	void __user *user = (void __user *)address;
	unsigned int nr = _IOC_NR(cmd);
	const struct xs_ioctl *op;
	/* copy_struct_from_user() fills every byte that this ioctl uses. */
	union xs_arg arg __uninitialized;
	u32 size;
	int ret;

	if (nr >= ARRAY_SIZE(ioctls) || cmd != _IO(XSCHED_IOC_TYPE, nr))
		return -ENOTTY;
	op = &ioctls[array_index_nospec(nr, ARRAY_SIZE(ioctls))];
	if (!xs_client_is_current(client))
		return -EACCES;

	if (get_user(size, (u32 __user *)user))
		return -EFAULT;
	if (size > MAX_ARG_SIZE)
		return -E2BIG;
	if (size < op->min_size)
		return -EINVAL;
	ret = copy_struct_from_user(&arg, op->size, user, size);
	if (ret)
		return ret;
	if (arg.head.flags & ~op->flags)
		return -EINVAL;

	/* Find out before acting whether the answer can be delivered. */
	size = min(size, op->size);
	if (op->writes && copy_to_user(user, &arg, size))
		return -EFAULT;

	ret = op->run(client, &arg);
	if (ret >= 0 && op->writes && copy_to_user(user, &arg, size))
		return -EFAULT;
	return ret;
}
