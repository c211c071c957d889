// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The module as the host of gangs' rosters.
 */
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/slab.h>

#include "client.h"
#include "gang.h"
#include "kmod/lock.h"
#include "process.h"
#include "queue.h"
#include "user.h"

/* Under xs_mutex. */
struct xs_rosters xs_rosters;
/* For roster_hash(); constant once the module is loaded. */
static siphash_key_t secret;

static void roster_free(void *memory)
{
	kfree(memory);
}

/* Users choose the names, and must not be able to fill one bucket. */
static u64 roster_hash(u64 name)
{
	return siphash_1u64(name, &secret);
}

static int roster_charge(u32 account)
{
	return xs_user_charge(KUIDT_INIT(account), XS_RESOURCE_GANGS);
}

static void roster_uncharge(u32 account)
{
	xs_user_uncharge(KUIDT_INIT(account), XS_RESOURCE_GANGS);
}

static const struct xs_roster_ops roster_ops = {
	.zalloc = xs_zalloc_locked,
	.free = roster_free,
	.lock = xs_lock,
	.unlock = xs_unlock,
	.hash = roster_hash,
	.charge = roster_charge,
	.uncharge = roster_uncharge,
};

void xs_gangs_init(void)
{
	get_random_bytes(&secret, sizeof(secret));
	xs_rosters_init(&xs_rosters, &xs_sched, &roster_ops);
}

int xs_gang_join(struct xs_client *client, u64 name)
{
	int err = -EACCES;

	mutex_lock(&xs_mutex);
	if (client->process)
		err = xs_member_join(&client->process->member, name,
				     __kuid_val(client->uid),
				     __kuid_val(client->account));
	mutex_unlock(&xs_mutex);
	return err;
}

int xs_gang_collective(struct xs_client *client,
		       const struct xsched_collective *arg)
{
	struct xs_kqueue *kq;
	int err;

	xs_lock();
	kq = xs_kqueue_own(client, arg->id);
	err = kq ? xs_queue_collective(&kq->core, arg) : -ENOENT;
	xs_unlock();
	return err;
}
