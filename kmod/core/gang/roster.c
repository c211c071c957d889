// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Naming, joining and merging gangs, and the limits on their size.
 */
#include "private.h"
#include "roster.h"

/**
 * struct xs_roster - a gang, with its names and processes
 * @gang: the gang; the core's lock
 * @user: the user of all its processes
 * @account: the user whose limit it counts towards
 * @members: the processes that have joined it
 * @names: what it is known by, the oldest first
 * @nr_names: how many names it has
 */
struct xs_roster {
	struct xs_gang gang;
	u32 user;
	u32 account;
	struct xs_list members;
	struct xs_list names;
	unsigned int nr_names;
};

struct gang_name {
	struct xs_list link;
	struct xs_list sibling;
	struct xs_roster *roster;
	u64 name;
};

struct gang_size {
	unsigned int ranks;
	unsigned int queues;
};

#define oldest_name(roster) \
	xs_list_first(&(roster)->names, struct gang_name, sibling)

static void lock(const struct xs_rosters *rosters)
{
	if (rosters->ops->lock)
		rosters->ops->lock();
}

static void unlock(const struct xs_rosters *rosters)
{
	if (rosters->ops->unlock)
		rosters->ops->unlock();
}

void xs_rosters_init(struct xs_rosters *rosters, struct xs_sched *sched,
		     const struct xs_roster_ops *ops)
{
	rosters->sched = sched;
	rosters->ops = ops;
	for (int i = 0; i < XS_ROSTER_BUCKETS; i++)
		xs_list_init(&rosters->names[i]);
}

static struct xs_list *bucket_of(struct xs_rosters *rosters, u64 name)
{
	return &rosters->names[rosters->ops->hash(name) % XS_ROSTER_BUCKETS];
}

static struct xs_roster *roster_find(struct xs_rosters *rosters, u64 name,
				     u32 user)
{
	struct xs_list *bucket = bucket_of(rosters, name);
	struct gang_name *entry;

	xs_list_for_each(entry, bucket, link) {
		if (entry->name == name && entry->roster->user == user)
			return entry->roster;
	}
	return NULL;
}

static void forget_oldest_name(struct xs_rosters *rosters,
			       struct xs_roster *roster)
{
	struct gang_name *entry = oldest_name(roster);

	roster->nr_names--;
	xs_list_del(&entry->link);
	xs_list_del(&entry->sibling);
	rosters->ops->free(entry);
}

/* A name matters only while ranks are joining, so the oldest can go. */
static void name_attach(struct xs_rosters *rosters, struct gang_name *entry,
			struct xs_roster *roster)
{
	entry->roster = roster;
	xs_list_move_tail(&entry->sibling, &roster->names);
	if (++roster->nr_names > XSCHED_GANG_NAMES_MAX)
		forget_oldest_name(rosters, roster);
}

static void member_attach(struct xs_member *member, struct xs_roster *roster)
{
	member->roster = roster;
	xs_list_move_tail(&member->link, &roster->members);
}

/* Gives a process that is in no gang a new one of its own. */
static int roster_make(struct xs_member *member, u32 user, u32 account)
{
	const struct xs_roster_ops *ops = member->rosters->ops;
	struct xs_roster *roster = ops->zalloc(sizeof(*roster));
	int err;

	if (!roster)
		return -ENOMEM;
	err = ops->charge ? ops->charge(account) : 0;
	if (err) {
		ops->free(roster);
		return err;
	}

	xs_gang_init(&roster->gang, member->rosters->sched);
	roster->user = user;
	roster->account = account;
	xs_list_init(&roster->members);
	xs_list_init(&roster->names);
	member_attach(member, roster);
	return 0;
}

static void roster_free(struct xs_rosters *rosters, struct xs_roster *roster)
{
	while (!xs_list_empty(&roster->names))
		forget_oldest_name(rosters, roster);
	if (rosters->ops->uncharge)
		rosters->ops->uncharge(roster->account);
	rosters->ops->free(roster);
}

static void roster_merge(struct xs_rosters *rosters, struct xs_roster *into,
			 struct xs_roster *from)
{
	struct xs_member *member;
	struct gang_name *entry;

	lock(rosters);
	xs_gang_merge(&into->gang, &from->gang);
	unlock(rosters);

	while ((member = xs_list_first(&from->members, struct xs_member, link)))
		member_attach(member, into);
	while ((entry = oldest_name(from)))
		name_attach(rosters, entry, into);
	roster_free(rosters, from);
}

static void count_member(struct gang_size *size, struct xs_member *member)
{
	struct xs_queue *q;

	xs_list_for_each(q, &member->queues, member_link) {
		size->queues++;
		size->ranks += q->process->queues.next == &q->process_link;
	}
}

static void count_roster(struct gang_size *size, struct xs_roster *roster)
{
	struct xs_member *member;

	xs_list_for_each(member, &roster->members, link)
		count_member(size, member);
}

static bool fits(const struct gang_size *size)
{
	return size->ranks <= XSCHED_GANG_RANKS_MAX &&
	       size->queues <= XSCHED_GANG_QUEUES_MAX;
}

/* Whether a process, with any gang of its own, fits in @roster or a new one. */
static bool has_room(struct xs_roster *roster, struct xs_member *member)
{
	struct gang_size size = {};

	if (member->roster)
		count_roster(&size, member->roster);
	else
		count_member(&size, member);
	if (roster && roster != member->roster)
		count_roster(&size, roster);
	return fits(&size);
}

/* Makes a member a rank on the device of @process. */
static int seat(struct xs_member *member, struct xs_group *process)
{
	struct xs_rank *rank;

	if (process->rank)
		return 0;

	rank = member->rosters->ops->zalloc(sizeof(*rank));
	if (!rank)
		return -ENOMEM;
	rank->process = process;
	lock(member->rosters);
	xs_rank_add(rank, &member->roster->gang);
	unlock(member->rosters);
	return 0;
}

/* Gives a new name to the member's gang, which is made if it has none. */
static int add_name(struct xs_member *member, u64 name, u32 user, u32 account)
{
	struct xs_rosters *rosters = member->rosters;
	struct gang_name *entry = rosters->ops->zalloc(sizeof(*entry));
	int err;

	if (!entry)
		return -ENOMEM;
	err = member->roster ? 0 : roster_make(member, user, account);
	if (err) {
		rosters->ops->free(entry);
		return err;
	}

	entry->name = name;
	xs_list_init(&entry->sibling);
	xs_list_add_tail(&entry->link, bucket_of(rosters, name));
	name_attach(rosters, entry, member->roster);
	return 0;
}

void xs_member_init(struct xs_member *member, struct xs_rosters *rosters)
{
	member->rosters = rosters;
	xs_list_init(&member->queues);
	xs_list_init(&member->link);
}

/**
 * xs_member_join() - as XSCHED_IOC_GANG
 * @member: the process
 * @name: the gang's name
 * @user: who asks; each user has their own names
 * @account: the user whose limit a new gang counts towards
 *
 * Return: 0, -EPERM, -ENOSPC, -ENOMEM, or the error of &xs_roster_ops.charge.
 */
int xs_member_join(struct xs_member *member, u64 name, u32 user, u32 account)
{
	struct xs_roster *named = roster_find(member->rosters, name, user);
	struct xs_queue *q;
	int err = 0;

	if (member->roster && member->roster->user != user)
		return -EPERM;
	if (!has_room(named, member))
		return -ENOSPC;

	if (!named)
		err = add_name(member, name, user, account);
	else if (!member->roster)
		member_attach(member, named);
	else if (member->roster != named)
		roster_merge(member->rosters, named, member->roster);

	xs_list_for_each(q, &member->queues, member_link)
		err = err ?: seat(member, q->process);
	return err;
}

/* For a process that has no queue left, and is about to be freed. */
void xs_member_leave(struct xs_member *member)
{
	xs_list_del(&member->link);
	if (member->roster && xs_list_empty(&member->roster->members))
		roster_free(member->rosters, member->roster);
}

/**
 * xs_member_seat() - make room in a process's gang for one more queue
 * @member: the process, which need not be in a gang
 * @process: its group on the queue's device
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int xs_member_seat(struct xs_member *member, struct xs_group *process)
{
	struct gang_size size = { .ranks = xs_list_empty(&process->queues),
				  .queues = 1 };

	if (!member->roster)
		return 0;
	count_roster(&size, member->roster);
	return fits(&size) ? seat(member, process) : -ENOSPC;
}

/* For a process's group on a device, after its last queue there. */
void xs_rosters_unseat(struct xs_rosters *rosters, struct xs_group *process)
{
	struct xs_rank *rank = process->rank;

	if (!rank)
		return;
	lock(rosters);
	xs_rank_remove(rank);
	unlock(rosters);
	rosters->ops->free(rank);
}

/* As XSCHED_IOC_COLLECTIVE. The caller holds only the lock of the core. */
int xs_queue_collective(struct xs_queue *q, const struct xsched_collective *arg)
{
	struct xs_rank *rank = q->process->rank;

	return rank ? xs_rank_collective(rank, arg->op, arg->channel) : 0;
}
