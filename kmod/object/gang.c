// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gangs, as user space names them. A job learns of its ranks bit by bit, one
 * communicator at a time, so a process that joins a second gang merges the two.
 */
#include <linux/err.h>
#include <linux/hashtable.h>
#include <linux/once.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/slab.h>

#include "client.h"
#include "gang.h"
#include "kmod/lock.h"
#include "process.h"
#include "queue.h"
#include "user.h"

/**
 * struct xs_kgang - a gang, with what ties it to the kernel; xs_mutex
 * @core: the gang; xs_lock()
 * @uid: the user of all its processes
 * @account: the user whose limit it counts towards
 * @processes: the processes that have joined it
 * @names: what it is known by
 * @nr_names: how many
 */
struct xs_kgang {
	struct xs_gang core;
	kuid_t uid;
	kuid_t account;
	struct list_head processes;
	struct list_head names;
	unsigned int nr_names;
};

struct gang_name {
	struct hlist_node link;
	struct list_head sibling;
	struct xs_kgang *gang;
	u64 name;
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(names, 8);

/* Users choose the names, and must not be able to fill one bucket. */
static u64 hash_of(u64 name)
{
	static siphash_key_t secret;

	get_random_once(&secret, sizeof(secret));
	return siphash_1u64(name, &secret);
}

static struct xs_kgang *gang_find(kuid_t uid, u64 name)
{
	struct gang_name *entry;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible(names, entry, link, hash_of(name)) {
		if (entry->name == name && uid_eq(entry->gang->uid, uid))
			return entry->gang;
	}
	return NULL;
}

static void name_free(struct gang_name *entry)
{
	entry->gang->nr_names--;
	hash_del(&entry->link);
	list_del(&entry->sibling);
	kfree(entry);
}

/* A name matters only while ranks are joining, so the oldest can go. */
static void name_attach(struct gang_name *entry, struct xs_kgang *gang)
{
	entry->gang = gang;
	list_move_tail(&entry->sibling, &gang->names);
	if (++gang->nr_names > XSCHED_GANG_NAMES_MAX)
		name_free(list_first_entry(&gang->names, struct gang_name,
					   sibling));
}

static void gang_free(struct xs_kgang *gang)
{
	xs_user_uncharge(gang->account, XS_RESOURCE_GANGS);
	kfree(gang);
}

static void gang_free_if_empty(struct xs_kgang *gang)
{
	struct gang_name *entry, *next;

	if (!list_empty(&gang->processes))
		return;
	list_for_each_entry_safe(entry, next, &gang->names, sibling)
		name_free(entry);
	gang_free(gang);
}

static struct xs_kgang *gang_new(const struct xs_client *client)
{
	int err = xs_user_charge(client->account, XS_RESOURCE_GANGS);
	struct xs_kgang *gang;

	if (err)
		return ERR_PTR(err);
	gang = xs_zalloc_locked(sizeof(*gang));
	if (!gang) {
		xs_user_uncharge(client->account, XS_RESOURCE_GANGS);
		return ERR_PTR(-ENOMEM);
	}
	xs_gang_init(&gang->core, &xs_sched);
	gang->uid = client->uid;
	gang->account = client->account;
	INIT_LIST_HEAD(&gang->processes);
	INIT_LIST_HEAD(&gang->names);
	return gang;
}

static void gang_merge(struct xs_kgang *into, struct xs_kgang *from)
{
	struct gang_name *entry, *next;
	struct xs_process *process;

	xs_lock();
	xs_gang_merge(&into->core, &from->core);
	xs_unlock();

	list_for_each_entry(process, &from->processes, gang_link)
		process->gang = into;
	list_splice_tail(&from->processes, &into->processes);
	list_for_each_entry_safe(entry, next, &from->names, sibling)
		name_attach(entry, into);
	gang_free(from);
}

struct gang_size {
	unsigned int ranks;
	unsigned int queues;
};

static void count_process(struct gang_size *size, struct xs_process *process)
{
	struct xs_client *client;
	struct xs_kqueue *kq;

	list_for_each_entry(client, &process->clients, link) {
		list_for_each_entry(kq, &client->queues, link) {
			struct xs_queue *q = &kq->core;

			size->queues++;
			size->ranks += q->process->queues.next ==
				       &q->process_link;
		}
	}
}

static void count_gang(struct gang_size *size, struct xs_kgang *gang)
{
	struct xs_process *process;

	list_for_each_entry(process, &gang->processes, gang_link)
		count_process(size, process);
}

static bool fits(const struct gang_size *size)
{
	return size->ranks <= XSCHED_GANG_RANKS_MAX &&
	       size->queues <= XSCHED_GANG_QUEUES_MAX;
}

/* Makes the queue's process a rank on its device. */
static int seat(struct xs_kgang *gang, struct xs_kqueue *kq)
{
	struct xs_rank *rank;

	if (kq->core.process->rank)
		return 0;

	rank = xs_zalloc_locked(sizeof(*rank));
	if (!rank)
		return -ENOMEM;
	rank->process = kq->core.process;
	xs_lock();
	xs_rank_add(rank, &gang->core);
	xs_unlock();
	return 0;
}

/* For a queue that is being made, whose process may be in a gang. */
int xs_gang_seat(struct xs_kqueue *kq)
{
	struct xs_kgang *gang = kq->client->process->gang;
	struct gang_size size = { .queues = 1 };

	lockdep_assert_held(&xs_mutex);

	if (!gang)
		return 0;
	size.ranks = xs_list_empty(&kq->core.process->queues);
	count_gang(&size, gang);
	return fits(&size) ? seat(gang, kq) : -ENOSPC;
}

/* For a process's group on a device, after its last queue there. */
void xs_gang_unseat(struct xs_group *process)
{
	struct xs_rank *rank = process->rank;

	if (!rank)
		return;
	xs_lock();
	xs_rank_remove(rank);
	xs_unlock();
	kfree(rank);
}

/* For a process that has no queue left. */
void xs_gang_leave(struct xs_process *process)
{
	if (!process->gang)
		return;
	list_del(&process->gang_link);
	gang_free_if_empty(process->gang);
}

static int seat_all(struct xs_process *process)
{
	struct xs_client *client;
	struct xs_kqueue *kq;
	int err = 0;

	list_for_each_entry(client, &process->clients, link) {
		list_for_each_entry(kq, &client->queues, link)
			err = err ?: seat(process->gang, kq);
	}
	return err;
}

static struct xs_kgang *gang_get(const struct xs_client *client, u64 name)
{
	struct xs_kgang *gang = gang_find(client->uid, name);
	struct gang_name *entry;

	if (gang)
		return gang;

	entry = xs_zalloc_locked(sizeof(*entry));
	if (!entry)
		return ERR_PTR(-ENOMEM);
	gang = client->process->gang ?: gang_new(client);
	if (IS_ERR(gang)) {
		kfree(entry);
		return gang;
	}
	entry->name = name;
	INIT_LIST_HEAD(&entry->sibling);
	hash_add(names, &entry->link, hash_of(name));
	name_attach(entry, gang);
	return gang;
}

/* Whether a process, with any gang of its own, fits in @gang or a new one. */
static bool has_room(struct xs_kgang *gang, struct xs_process *process)
{
	struct gang_size size = {};

	if (process->gang)
		count_gang(&size, process->gang);
	else
		count_process(&size, process);
	if (gang && gang != process->gang)
		count_gang(&size, gang);
	return fits(&size);
}

static int join(const struct xs_client *client, u64 name)
{
	struct xs_process *process = client->process;
	struct xs_kgang *gang;

	if (process->gang && !uid_eq(process->gang->uid, client->uid))
		return -EPERM;
	if (!has_room(gang_find(client->uid, name), process))
		return -ENOSPC;

	gang = gang_get(client, name);
	if (IS_ERR(gang))
		return PTR_ERR(gang);

	if (!process->gang) {
		process->gang = gang;
		list_add_tail(&process->gang_link, &gang->processes);
	} else if (process->gang != gang) {
		gang_merge(gang, process->gang);
	}
	return seat_all(process);
}

int xs_gang_join(struct xs_client *client, u64 name)
{
	int err = -EACCES;

	mutex_lock(&xs_mutex);
	if (client->process)
		err = join(client, name);
	mutex_unlock(&xs_mutex);
	return err;
}

int xs_gang_collective(struct xs_client *client,
		       const struct xsched_collective *arg)
{
	struct xs_kqueue *kq;
	int err = 0;

	xs_lock();
	kq = xs_kqueue_own(client, arg->id);
	if (!kq)
		err = -ENOENT;
	else if (kq->core.process->rank)
		err = xs_rank_collective(kq->core.process->rank, arg->op,
					 arg->channel);
	xs_unlock();
	return err;
}
