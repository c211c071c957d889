// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * /dev/vaccelctl: the objects of NVIDIA's resource manager that lead to a
 * channel, and the control that disables channels. NVIDIA's source shows the
 * checks up to the call into the GPU's firmware. What that does is taken from
 * the control's description, and what it costs from reports.
 */
#include <linux/delay.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "nvidia.h"
#include "vaccel.h"

#define FIRST_CLIENT 0xc1d00000
#define FIRST_HANDLE 0xcaf00000

static_assert(sizeof(struct nv_free) == _IOC_SIZE(NV_IOC_FREE));
static_assert(sizeof(struct nv_control) == _IOC_SIZE(NV_IOC_CONTROL));
static_assert(sizeof(struct nv_alloc) == _IOC_SIZE(NV_IOC_ALLOC));
static_assert(sizeof(struct nv_alloc_access) == _IOC_SIZE(NV_IOC_ALLOC_ACCESS));
static_assert(sizeof(struct nv_disable_channels) == 536);

/**
 * struct nv_object - a client, or something that it has allocated
 * @link: in its file's list, where children come before their parents
 * @parent: NULL for a client
 * @client: its client's handle
 * @handle: its own
 * @class: its &enum nv_class
 * @gpu: the index of its device
 * @channel: the id of a channel; otherwise 0
 */
struct nv_object {
	struct list_head link;
	struct nv_object *parent;
	u32 client;
	u32 handle;
	u32 class;
	u32 gpu;
	u32 channel;
};

union nv_args {
	struct nv_alloc alloc;
	struct nv_alloc_access access;
	struct nv_free free;
	struct nv_control control;
};

static unsigned int pause_us = 400;
module_param(pause_us, uint, 0644);
MODULE_PARM_DESC(pause_us, "Time until disabled channels stop (400)");

static unsigned int resume_us = 300;
module_param(resume_us, uint, 0644);
MODULE_PARM_DESC(resume_us, "Time until enabled channels go on (300)");

static unsigned int pause_fault;
module_param(pause_fault, uint, 0644);
MODULE_PARM_DESC(pause_fault, "An enum vaccel_pause_fault (0)");

static unsigned int resume_faults;
module_param(resume_faults, uint, 0644);
MODULE_PARM_DESC(resume_faults, "How many more calls to enable time out (0)");

static unsigned int nr_pauses;
module_param(nr_pauses, uint, 0444);
MODULE_PARM_DESC(nr_pauses, "Calls to disable channels that have begun");

/* Covers every file's objects, and comes before va_lock(). */
static DEFINE_MUTEX(objects_lock);

/* A handle is valid only on the file that made it. */
static struct nv_object *find(struct list_head *objects, u32 client, u32 handle)
{
	struct nv_object *object;

	lockdep_assert_held(&objects_lock);
	list_for_each_entry(object, objects, link) {
		if (object->client == client && object->handle == handle)
			return object;
	}
	return NULL;
}

static u32 parent_class(u32 class)
{
	switch (class) {
	case NV01_DEVICE_0:
		return NV01_ROOT_CLIENT;
	case NV20_SUBDEVICE_0:
	case KEPLER_CHANNEL_GROUP_A:
		return NV01_DEVICE_0;
	case AMPERE_CHANNEL_GPFIFO_A:
		return KEPLER_CHANNEL_GROUP_A;
	}
	return 0;
}

static u32 construct(struct nv_object *object, void __user *params)
{
	struct nv_channel_params __user *channel = params;

	if (object->class == NV01_DEVICE_0) {
		if (get_user(object->gpu, (u32 __user *)params))
			return NV_ERR_INVALID_ADDRESS;
		return object->gpu < va_nr_devices ? NV_OK :
						     NV_ERR_INVALID_ARGUMENT;
	}
	if (object->class != AMPERE_CHANNEL_GPFIFO_A)
		return NV_OK;
	va_lock();
	object->channel = va_channel_new();
	va_unlock();
	if (!object->channel)
		return NV_ERR_NO_MEMORY;
	return put_user(object->channel, &channel->id) ?
		       NV_ERR_INVALID_ADDRESS :
		       NV_OK;
}

static void destroy(struct nv_object *object)
{
	if (object->channel) {
		va_lock();
		va_channel_set(object->channel, VA_CHANNEL_FREE);
		va_unlock();
	}
	list_del(&object->link);
	kfree(object);
}

static u32 place(struct list_head *objects, struct nv_object *object,
		 u32 parent)
{
	static u32 serial;

	if (object->class == NV01_ROOT_CLIENT) {
		object->handle = FIRST_CLIENT + ++serial;
		object->client = object->handle;
		return NV_OK;
	}
	if (!find(objects, object->client, object->client))
		return NV_ERR_INVALID_CLIENT;
	if (!parent_class(object->class))
		return NV_ERR_INVALID_CLASS;
	object->parent = find(objects, object->client, parent);
	if (!object->parent)
		return NV_ERR_OBJECT_NOT_FOUND;
	if (object->parent->class != parent_class(object->class))
		return NV_ERR_INVALID_OBJECT_PARENT;
	object->gpu = object->parent->gpu;
	object->handle = object->handle ?: FIRST_HANDLE + ++serial;
	return find(objects, object->client, object->handle) ?
		       NV_ERR_INSERT_DUPLICATE_NAME :
		       NV_OK;
}

/* Both forms of the call start alike. */
static u32 do_alloc(struct list_head *objects, struct nv_alloc *args)
{
	struct nv_object *object = kzalloc(sizeof(*object), GFP_KERNEL_ACCOUNT);
	u32 status;

	if (!object)
		return NV_ERR_NO_MEMORY;
	object->client = args->client;
	object->handle = args->handle;
	object->class = args->class;
	status = place(objects, object, args->parent);
	list_add(&object->link, objects);
	status = status ?: construct(object, u64_to_user_ptr(args->params));
	if (status)
		destroy(object);
	else
		args->handle = object->handle;
	return status;
}

static u32 do_free(struct list_head *objects, const struct nv_free *args)
{
	struct nv_object *top = find(objects, args->client, args->handle);
	struct nv_object *object, *next;

	if (!find(objects, args->client, args->client))
		return NV_ERR_INVALID_CLIENT;
	if (!top)
		return NV_ERR_OBJECT_NOT_FOUND;
	list_for_each_entry_safe(object, next, objects, link) {
		const struct nv_object *up = object->parent;

		while (up && up != top)
			up = up->parent;
		if (up)
			destroy(object);
	}
	destroy(top);
	return NV_OK;
}

static void switch_channel(u32 id, const struct nv_disable_channels *params,
			   bool shallow)
{
	enum va_channel_state state = VA_CHANNEL_ENABLED;

	if (params->disable)
		state = shallow || params->only_disable_scheduling ?
				VA_CHANNEL_UNSCHEDULED :
				VA_CHANNEL_DISABLED;
	va_channel_set(id, state);
	if (params->disable && params->rewind)
		va_channel_discard(id);
}

/* What the firmware of the GPU with the index @gpu does. */
static u32 disable_channels(struct list_head *objects, u32 gpu,
			    const struct nv_disable_channels *params)
{
	u32 fault = READ_ONCE(pause_fault), status = NV_OK;

	if (fault == VACCEL_PAUSE_REFUSED)
		return NV_ERR_NOT_SUPPORTED;
	if (params->count > NV_DISABLE_CHANNELS_MAX)
		return NV_ERR_INVALID_ARGUMENT;
	if (!params->disable && READ_ONCE(resume_faults)) {
		WRITE_ONCE(resume_faults, READ_ONCE(resume_faults) - 1);
		return NV_ERR_TIMEOUT;
	}
	if (!params->disable)
		fault = VACCEL_PAUSE_WORKS;

	va_lock();
	for (u32 i = 0; i < params->count && !status; i++) {
		const struct nv_object *object =
			find(objects, params->clients[i], params->channels[i]);

		if (!object || !object->channel || object->gpu != gpu)
			status = NV_ERR_INVALID_CHANNEL;
		else if (fault != VACCEL_PAUSE_IGNORED)
			switch_channel(object->channel, params,
				       fault == VACCEL_PAUSE_SHALLOW);
		if (fault == VACCEL_PAUSE_PARTIAL &&
		    2 * (i + 1) >= params->count)
			status = NV_ERR_TIMEOUT;
	}
	va_unlock();
	return status;
}

/* Drops the lock while the call takes its time, as other GPUs need not wait. */
static u32 do_control(struct list_head *objects, const struct nv_control *args)
{
	const struct nv_object *object =
		find(objects, args->client, args->handle);
	struct nv_disable_channels params;
	unsigned int us;
	u32 gpu;

	if (!find(objects, args->client, args->client))
		return NV_ERR_INVALID_CLIENT;
	if (!object)
		return NV_ERR_OBJECT_NOT_FOUND;
	if (object->class != NV20_SUBDEVICE_0 ||
	    args->command != NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS)
		return NV_ERR_NOT_SUPPORTED;
	if (args->size != sizeof(params))
		return NV_ERR_INVALID_PARAM_STRUCT;
	if (copy_from_user(&params, u64_to_user_ptr(args->params),
			   sizeof(params)))
		return NV_ERR_INVALID_ADDRESS;
	if (params.preempt_event)
		return NV_ERR_INSUFFICIENT_PERMISSIONS;

	gpu = object->gpu;
	us = params.disable ? READ_ONCE(pause_us) : READ_ONCE(resume_us);
	nr_pauses += !!params.disable;
	mutex_unlock(&objects_lock);
	usleep_range(us, us + 1);
	mutex_lock(&objects_lock);
	return disable_channels(objects, gpu, &params);
}

static long nv_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct list_head *objects = file->private_data;
	void __user *user = (void __user *)arg;
	union nv_args args;

	if (cmd != NV_IOC_ALLOC && cmd != NV_IOC_ALLOC_ACCESS &&
	    cmd != NV_IOC_FREE && cmd != NV_IOC_CONTROL)
		return -EINVAL;
	if (copy_from_user(&args, user, _IOC_SIZE(cmd)))
		return -EFAULT;
	mutex_lock(&objects_lock);
	if (cmd == NV_IOC_ALLOC)
		args.alloc.status = do_alloc(objects, &args.alloc);
	else if (cmd == NV_IOC_ALLOC_ACCESS)
		args.access.status = do_alloc(objects, &args.alloc);
	else if (cmd == NV_IOC_FREE)
		args.free.status = do_free(objects, &args.free);
	else
		args.control.status = do_control(objects, &args.control);
	mutex_unlock(&objects_lock);
	return copy_to_user(user, &args, _IOC_SIZE(cmd)) ? -EFAULT : 0;
}

static int nv_open(struct inode *inode, struct file *file)
{
	struct list_head *objects;

	objects = kmalloc(sizeof(*objects), GFP_KERNEL_ACCOUNT);
	if (!objects)
		return -ENOMEM;
	INIT_LIST_HEAD(objects);
	file->private_data = objects;
	return 0;
}

static int nv_release(struct inode *inode, struct file *file)
{
	struct list_head *objects = file->private_data;
	struct nv_object *object, *next;

	list_for_each_entry_safe(object, next, objects, link)
		destroy(object);
	kfree(objects);
	return 0;
}

static const struct file_operations nv_fops = {
	.owner = THIS_MODULE,
	.open = nv_open,
	.release = nv_release,
	.unlocked_ioctl = nv_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

struct miscdevice va_nvidia = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "vaccelctl",
	.fops = &nv_fops,
	.mode = 0666,
};
