// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* /dev/vaccel, an accelerator made of timers, to test xsched against. */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "kmod/compat.h"
#include "vaccel.h"

union va_args {
	struct vaccel_info info;
	struct vaccel_create create;
	struct vaccel_point point;
	struct vaccel_submit submit;
	struct vaccel_batch batch;
	struct vaccel_attach attach;
	struct vaccel_wait wait;
	struct vaccel_read read;
	u64 group;
};

struct va_stream *va_find(struct va_client *client, u64 id)
{
	struct va_stream *stream;

	stream = id < VACCEL_MAX_STREAMS ? client->streams[id] : NULL;
	return stream && stream->live ? stream : NULL;
}

/* Notes a wait for @point, so that destroying its stream will end that wait. */
static int await(struct va_client *client, const struct vaccel_point *point)
{
	struct va_stream *stream;

	if (point->reserved || point->stream >= VACCEL_MAX_STREAMS ||
	    point->count > VACCEL_MAX_NS)
		return -EINVAL;
	stream = client->streams[point->stream];
	if (!point->count || (stream && stream->count >= point->count))
		return 0;
	if (!stream || !stream->live)
		return -ENOENT;
	stream->awaited = max(stream->awaited, point->count);
	return 0;
}

static int do_create(struct va_client *client, struct vaccel_create *args)
{
	struct va_stream *stream, *fresh;
	int err = -ENOSPC;

	if (args->device >= va_nr_devices && args->device != VACCEL_HOST)
		return -ENODEV;
	fresh = kzalloc(sizeof(*fresh), GFP_KERNEL_ACCOUNT);
	if (!fresh)
		return -ENOMEM;
	fresh->client = client;
	INIT_LIST_HEAD(&fresh->commands);
	init_waitqueue_head(&fresh->sleepers);

	va_lock();
	for (u32 id = 0; err && id < VACCEL_MAX_STREAMS; id++) {
		if (!client->streams[id])
			swap(client->streams[id], fresh);
		stream = client->streams[id];
		if (stream->live || stream->binding)
			continue;
		stream->id = id;
		stream->device = args->device;
		stream->live = true;
		stream->failure = 0;
		stream->channel = 0;
		args->stream = id;
		args->count = stream->count;
		err = 0;
	}
	va_unlock();
	kfree(fresh);
	return err;
}

static bool valid(const struct vaccel_submit *args)
{
	if (args->ns > VACCEL_MAX_NS || args->timeout_ns > VACCEL_MAX_NS ||
	    args->fault > MAX_ERRNO || args->word % sizeof(u32))
		return false;
	if (args->flags == VACCEL_COUNTS)
		return args->op == VACCEL_OP_SPIN && args->word &&
		       !(args->word % sizeof(u64));
	if (args->flags && (args->flags != VACCEL_FATAL || !args->fault))
		return false;
	switch (args->op) {
	case VACCEL_OP_RUN:
		return !args->after.count && !args->word;
	case VACCEL_OP_COLLECTIVE:
		return args->ranks && !args->word;
	case VACCEL_OP_WRITE:
		return !args->after.count && args->word;
	}
	return args->op == VACCEL_OP_WAIT || args->op == VACCEL_OP_SPIN;
}

/* Adds a command to @list, even if it fails to pin its word. */
static int prepare(const struct vaccel_submit *args, struct list_head *list)
{
	struct va_command *command;

	if (!valid(args))
		return -EINVAL;
	command = kmalloc(sizeof(*command), GFP_KERNEL);
	if (!command)
		return -ENOMEM;
	command->args = *args;
	command->page = NULL;
	command->look_at = 0;
	list_add_tail(&command->link, list);
	return va_word_pin(command);
}

static int submit_locked(struct va_client *client, struct list_head *list,
			 unsigned int count)
{
	struct va_command *command, *next;

	if (client->nr_commands + count > VACCEL_MAX_COMMANDS)
		return -EAGAIN;
	list_for_each_entry(command, list, link) {
		struct va_stream *stream =
			va_find(client, command->args.stream);
		int err;

		if (!stream || stream->device == VACCEL_HOST)
			return -ENOENT;
		err = await(client, &command->args.after);
		if (err)
			return err;
	}
	list_for_each_entry_safe(command, next, list, link) {
		list_del(&command->link);
		va_submit(client->streams[command->args.stream], command);
	}
	return 0;
}

/* Submits the @count commands of @list unless @err is set, or frees them. */
static int submit(struct va_client *client, struct list_head *list,
		  unsigned int count, int err)
{
	struct va_command *command, *next;

	if (!err) {
		va_lock();
		err = submit_locked(client, list, count);
		va_unlock();
	}
	list_for_each_entry_safe(command, next, list, link) {
		va_word_unpin(command);
		kfree(command);
	}
	return err;
}

static int do_submit(struct va_client *client, const struct vaccel_submit *args)
{
	LIST_HEAD(list);

	return submit(client, &list, 1, prepare(args, &list));
}

static int do_batch(struct va_client *client, const struct vaccel_batch *batch)
{
	struct vaccel_submit __user *user = u64_to_user_ptr(batch->commands);
	struct vaccel_submit args;
	LIST_HEAD(list);
	int err = 0;

	if (batch->count > VACCEL_MAX_BATCH)
		return -EINVAL;
	for (u64 i = 0; i < batch->count && !err; i++) {
		if (copy_from_user(&args, &user[i], sizeof(args)))
			err = -EFAULT;
		else
			err = prepare(&args, &list);
	}
	return submit(client, &list, batch->count, err);
}

/* Unless it has, asks for a wake-up when it does. */
static bool reached(struct va_stream *stream, u64 count)
{
	bool done;

	va_lock();
	done = stream->count >= count;
	if (!done)
		stream->wake_at = min(stream->wake_at, count);
	va_unlock();
	return done;
}

static int do_wait(struct va_client *client, const struct vaccel_wait *args)
{
	ktime_t deadline = min_t(u64, args->deadline, KTIME_MAX);
	struct va_stream *stream;
	bool late = false;
	DEFINE_WAIT(wait);
	int err;

	va_lock();
	err = await(client, &args->point);
	stream = err ? NULL : client->streams[args->point.stream];
	va_unlock();
	if (!stream)
		return err;

	while (!err) {
		prepare_to_wait(&stream->sleepers, &wait, TASK_INTERRUPTIBLE);
		if (reached(stream, args->point.count))
			break;
		if (late)
			err = -ETIMEDOUT;
		else if (signal_pending(current))
			err = -ERESTARTSYS;
		else if (deadline == KTIME_MAX)
			schedule();
		else
			late = !schedule_hrtimeout(&deadline, HRTIMER_MODE_ABS);
	}
	finish_wait(&stream->sleepers, &wait);
	return err;
}

static int do_join(struct va_client *client, u64 group)
{
	struct va_member *member = kzalloc(sizeof(*member), GFP_KERNEL_ACCOUNT);

	if (!member)
		return -ENOMEM;
	member->client = client;
	member->group = group;
	va_lock();
	va_join(member);
	va_unlock();
	return 0;
}

static int do_locked(struct va_client *client, unsigned int cmd,
		     union va_args *args)
{
	struct va_stream *stream = va_find(client, args->point.stream);

	switch (cmd) {
	case VACCEL_IOC_INFO:
		args->info.devices = va_nr_devices;
		args->info.records = va_record_next();
		return 0;
	case VACCEL_IOC_DESTROY:
		if (!stream)
			return -ENOENT;
		va_destroy(stream);
		return 0;
	case VACCEL_IOC_SIGNAL:
		if (!stream || stream->device != VACCEL_HOST)
			return -ENOENT;
		if (args->point.count > VACCEL_MAX_NS)
			return -EINVAL;
		va_count_to(stream, args->point.count);
		return 0;
	case VACCEL_IOC_ATTACH:
		stream = va_find(client, args->attach.stream);
		return stream ?
			       va_channel_attach(stream, args->attach.channel) :
			       -ENOENT;
	case VACCEL_IOC_LEAVE:
		return va_leave(client, &args->group) ? 0 : -ENOENT;
	}
	return -ENOTTY;
}

static long va_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct va_client *client = file->private_data;
	void __user *user = (void __user *)arg;
	size_t size = _IOC_SIZE(cmd);
	union va_args args = {};
	int err;

	if (size > sizeof(args))
		return -ENOTTY;
	if (cmd & IOC_IN && copy_from_user(&args, user, size))
		return -EFAULT;
	switch (cmd) {
	case VACCEL_IOC_SUBMIT:
		return do_submit(client, &args.submit);
	case VACCEL_IOC_BATCH:
		return do_batch(client, &args.batch);
	case VACCEL_IOC_WAIT:
		return do_wait(client, &args.wait);
	case VACCEL_IOC_JOIN:
		return do_join(client, args.group);
	case VACCEL_IOC_CREATE:
		err = do_create(client, &args.create);
		break;
	case VACCEL_IOC_READ:
		err = va_record_read(&args.read);
		break;
	default:
		va_lock();
		err = do_locked(client, cmd, &args);
		va_unlock();
	}
	if (!err && cmd & IOC_OUT && copy_to_user(user, &args, size))
		return -EFAULT;
	return err;
}

static int va_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct va_client *client = file->private_data;

	if (vma->vm_flags & VM_WRITE)
		return -EPERM;
	vm_flags_mod(vma, VM_DONTCOPY, VM_MAYWRITE);
	return remap_vmalloc_range(vma, client->ring, vma->vm_pgoff);
}

static void free_client(struct kref *ref)
{
	struct va_client *client = container_of(ref, struct va_client, ref);

	for (u32 id = 0; id < VACCEL_MAX_STREAMS; id++)
		kfree(client->streams[id]);
	vfree(client->ring);
	kvfree(client);
}

void va_client_put(struct va_client *client)
{
	kref_put(&client->ref, free_client);
}

static int va_open(struct inode *inode, struct file *file)
{
	static atomic64_t last_id;
	struct va_client *client;

	client = kvzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);
	if (!client)
		return -ENOMEM;
	client->ring = vmalloc_user(sizeof(*client->ring));
	if (!client->ring) {
		kvfree(client);
		return -ENOMEM;
	}
	kref_init(&client->ref);
	client->id = atomic64_inc_return(&last_id);
	client->pid = task_tgid_nr(current);
	file->private_data = client;
	return 0;
}

static int va_release(struct inode *inode, struct file *file)
{
	struct va_client *client = file->private_data;

	va_lock();
	for (u32 id = 0; id < VACCEL_MAX_STREAMS && client->streams[id]; id++)
		va_destroy(client->streams[id]);
	while (va_leave(client, NULL))
		;
	va_unlock();
	va_client_put(client);
	return 0;
}

const struct file_operations va_fops = {
	.owner = THIS_MODULE,
	.open = va_open,
	.release = va_release,
	.mmap = va_mmap,
	.unlocked_ioctl = va_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice misc = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "vaccel",
	.fops = &va_fops,
	.mode = 0666,
};

static int __init va_init(void)
{
	int err;

	if (!va_nr_devices || va_nr_devices > VACCEL_MAX_DEVICES)
		return -EINVAL;
	va_engine_init();
	err = va_record_init();
	if (err)
		return err;
	err = va_preempt_init();
	if (err)
		goto free_record;
	err = misc_register(&misc);
	if (err)
		goto stop_offering;
	err = misc_register(&va_nvidia);
	if (!err)
		return 0;

	misc_deregister(&misc);
stop_offering:
	va_preempt_exit();
free_record:
	va_record_exit();
	return err;
}

static void __exit va_exit(void)
{
	misc_deregister(&va_nvidia);
	misc_deregister(&misc);
	va_preempt_exit();
	va_engine_exit();
	va_record_exit();
}

module_init(va_init);
module_exit(va_exit);
MODULE_DESCRIPTION("A virtual accelerator for the tests of xsched");
MODULE_LICENSE("Dual MIT/GPL");
