// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A client: one open of /dev/xsched, from open() to its last close().
 */
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "client.h"
#include "control.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "process.h"
#include "queue.h"
#include "user.h"

bool xs_client_is_current(const struct xs_client *client)
{
	return client->pid == task_tgid(current);
}

static int client_register(struct xs_client *client)
{
	int err;

	err = xs_user_charge(client->account, XS_RESOURCE_CLIENTS);
	if (err)
		return err;

	err = xs_process_attach(client);
	if (err)
		xs_user_uncharge(client->account, XS_RESOURCE_CLIENTS);
	return err;
}

static int xs_open(struct inode *inode, struct file *file)
{
	struct xs_client *client;
	int err;

	client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);
	if (!client)
		return -ENOMEM;

	client->pid = get_pid(task_tgid(current));
	client->uid = current_euid();
	client->account = xs_user_account(current_cred());
	INIT_LIST_HEAD(&client->queues);
	INIT_LIST_HEAD(&client->tallies);
	xs_wait_init(client);
	xs_control_init(&client->control);

	mutex_lock(&xs_mutex);
	err = client_register(client);
	mutex_unlock(&xs_mutex);
	if (err) {
		put_pid(client->pid);
		kfree(client);
		return err;
	}

	file->private_data = client;
	return nonseekable_open(inode, file);
}

static void client_retire(struct xs_client *client)
{
	struct xs_kqueue *kq, *next;

	mutex_lock(&xs_mutex);
	list_for_each_entry_safe(kq, next, &client->queues, link) {
		xs_kqueue_free_locked(kq);
		cond_resched();
	}
	if (client->process)
		xs_process_detach(client);
	mutex_unlock(&xs_mutex);
}

/* A child may keep the file open, but must not keep a dead parent's grants. */
static int xs_flush(struct file *file, fl_owner_t id)
{
	struct xs_client *client = file->private_data;

	if (xs_client_is_current(client) &&
	    (current->in_execve || !atomic_read(&current->signal->live)))
		client_retire(client);
	return 0;
}

static int xs_release(struct inode *inode, struct file *file)
{
	struct xs_client *client = file->private_data;

	client_retire(client);
	/* With no queue left, nothing can queue this work again. */
	cancel_work_sync(&client->crowd_work);
	mutex_lock(&xs_mutex);
	xs_user_uncharge(client->account, XS_RESOURCE_CLIENTS);
	mutex_unlock(&xs_mutex);

	xs_tallies_free(client);
	xs_control_destroy(&client->control);
	put_pid(client->pid);
	kfree_rcu(client, rcu);
	return 0;
}

static int xs_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct xs_client *client = file->private_data;

	if (!xs_client_is_current(client))
		return -EACCES;
	return xs_control_mmap(&client->control, vma);
}

const struct file_operations xs_fops = {
	.owner = THIS_MODULE,
	.open = xs_open,
	.flush = xs_flush,
	.release = xs_release,
	.poll = xs_client_poll,
	.mmap = xs_mmap,
	.show_fdinfo = xs_show_fdinfo,
	.unlocked_ioctl = xs_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};
