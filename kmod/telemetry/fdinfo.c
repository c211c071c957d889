// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a client has used, in /proc/PID/fdinfo.
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/client.h"
#include "kmod/object/device.h"
#include "kmod/object/queue.h"

/* Time on further devices counts only in the total. */
#define MAX_TALLIES 64

/**
 * struct xs_tally - one client's use of one device, which may be gone; xs_mutex
 * @link: in &xs_client.tallies
 * @key: the device
 * @retired_ns: device time of the queues that have been destroyed
 * @live_ns: device time of the queues that still exist; summed only while
 *	fdinfo is being shown
 */
struct xs_tally {
	struct list_head link;
	char key[XSCHED_KEY_SIZE];
	u64 retired_ns;
	u64 live_ns;
};

/* Leaves the queue with no tally if the client has too many. */
int xs_tally_attach(struct xs_kqueue *kq)
{
	struct xs_tally *tally;
	unsigned int count = 0;

	lockdep_assert_held(&xs_mutex);

	list_for_each_entry(tally, &kq->client->tallies, link) {
		if (!strcmp(tally->key, kq->device->key)) {
			kq->tally = tally;
			return 0;
		}
		count++;
	}
	if (count == MAX_TALLIES)
		return 0;

	kq->tally = xs_zalloc_locked(sizeof(*tally));
	if (!kq->tally)
		return -ENOMEM;
	memcpy(kq->tally->key, kq->device->key, XSCHED_KEY_SIZE);
	list_add_tail(&kq->tally->link, &kq->client->tallies);
	return 0;
}

/* For a grant, or with one behind a draining queue. */
static u64 waited_ns(struct xs_kqueue *kq)
{
	xs_assert_locked();

	return xs_queue_wait_ns(&kq->core) + xs_queue_delayed_ns(&kq->core);
}

void xs_tally_retire(struct xs_kqueue *kq)
{
	u64 ns = xs_queue_device_ns(&kq->core);

	xs_assert_locked();

	lockdep_assert_held(&xs_mutex);

	kq->client->retired_ns += ns;
	kq->client->retired_wait_ns += waited_ns(kq);
	if (kq->tally)
		kq->tally->retired_ns += ns;
}

void xs_tallies_free(struct xs_client *client)
{
	struct xs_tally *tally, *next;

	list_for_each_entry_safe(tally, next, &client->tallies, link)
		kfree(tally);
}

void xs_show_fdinfo(struct seq_file *seq, struct file *file)
{
	struct xs_client *client = file->private_data;
	unsigned int queues = 0;
	struct xs_tally *tally;
	struct xs_kqueue *kq;
	u64 total, waited, ns;

	mutex_lock(&xs_mutex);
	total = client->retired_ns;
	waited = client->retired_wait_ns;
	list_for_each_entry(kq, &client->queues, link) {
		xs_lock();
		ns = xs_queue_device_ns(&kq->core);
		waited += waited_ns(kq);
		xs_unlock();

		queues++;
		total += ns;
		if (kq->tally)
			kq->tally->live_ns += ns;
		cond_resched();
	}

	seq_printf(seq, "xsched-queues:\t%u\n", queues);
	seq_printf(seq, "xsched-device-time:\t%llu ns\n", total);
	seq_printf(seq, "xsched-wait-time:\t%llu ns\n", waited);
	list_for_each_entry(tally, &client->tallies, link) {
		seq_printf(seq, "xsched-device:\t%s %llu ns\n", tally->key,
			   tally->retired_ns + tally->live_ns);
		tally->live_ns = 0;
	}
	mutex_unlock(&xs_mutex);
}
