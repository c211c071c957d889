// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Queues, as clients name them: their lifetime and what is done to them.
 */
#include <stdlib.h>
#include <unistd.h>

#include "kmod/core/request.h"
#include "server.h"

#define BUCKETS 256

/**
 * struct queue - a queue, with what ties it to its client
 * @core: the queue
 * @client: its client
 * @link: in the list of all queues
 * @bucket_link: in the table of ids
 * @id: its name for clients
 * @slot: its place in its client's slots
 * @comm: the name that its process had when it was made
 * @waits: its wait histogram
 */
struct queue {
	struct xs_queue core;
	struct client *client;
	struct xs_list link;
	struct xs_list bucket_link;
	u32 id;
	u32 slot;
	char comm[XSCHED_COMM_SIZE];
	u64 waits[XSCHED_WAIT_BUCKETS];
};

#define queue_of(q) container_of(q, struct queue, core)

static struct xs_list queues = XS_LIST_INIT(queues);
static struct xs_list buckets[BUCKETS];
static u32 last_id;
static struct process focus;

static void wake(struct xs_queue *q)
{
	client_wake(queue_of(q)->client);
}

static void count_event(struct xs_rq *rq, struct xs_queue *q,
			enum xsched_event event, enum xsched_state state)
{
	if (q)
		xs_queue_count_wait(q, event, state, queue_of(q)->waits);
}

static s32 cpu_priority(struct xs_queue *q)
{
	return process_cpu_priority(queue_of(q)->client->process.pid);
}

const struct xs_host_ops host_ops = {
	.wake = wake,
	.event = count_event,
	.cpu_priority = cpu_priority,
};

void queues_init(void)
{
	for (int i = 0; i < BUCKETS; i++)
		xs_list_init(&buckets[i]);
}

static struct queue *queue_find(u32 id)
{
	struct queue *q;

	xs_list_for_each(q, &buckets[id % BUCKETS], bucket_link) {
		if (q->id == id)
			return q;
	}
	return NULL;
}

struct xs_queue *queue_own(const struct client *client, u32 id)
{
	struct queue *q = queue_find(id);

	return q && q->client == client ? &q->core : NULL;
}

/* Ids are not reused soon, so a stale one names nothing. */
static u32 next_id(void)
{
	do {
		last_id = last_id % INT32_MAX + 1;
	} while (queue_find(last_id));
	return last_id;
}

static bool has_focus(const struct client *client)
{
	return focus.pid && focus.pid == client->process.pid &&
	       focus.started == client->process.started;
}

/* A process that the server cannot see gets a number that no other has. */
static u64 process_id(const struct client *client)
{
	return (u32)client->process.pid ?: (u32)INT32_MAX + client->fd;
}

static void set_hints(struct queue *q, const struct xsched_hints *hints)
{
	xs_queue_set_hints(&q->core, hints, 0);
	xs_hints_merge(&q->client->slots->hints[q->slot], hints);
}

static void reset_hints(struct queue *q, u64 mask)
{
	struct xsched_hints *record = &q->client->slots->hints[q->slot];
	struct xsched_hints inherited = q->client->hints;

	xs_queue_reset_hints(&q->core, mask, &inherited, 0);
	xs_hints_drop(&inherited, ~mask);
	xs_hints_drop(record, mask);
	xs_hints_merge(record, &inherited);
}

static int claim_slot(struct queue *q)
{
	struct xs_slots *slots = q->client->slots;
	struct xs_queue *other;

	if (!slots || q->slot >= XS_SERVER_SLOTS)
		return -EINVAL;
	xs_list_for_each(other, &q->client->member.queues, member_link) {
		if (queue_of(other)->slot == q->slot)
			return -EBUSY;
	}

	q->core.grant = memset(&slots->grants[q->slot], 0, XS_SLOT_STRIDE);
	q->core.progress = memset(&slots->progress[q->slot], 0, XS_SLOT_STRIDE);
	slots->hints[q->slot] = (struct xsched_hints){};
	return 0;
}

int queue_create(struct client *client, struct xsched_create *create)
{
	struct queue *q = calloc(1, sizeof(*q));
	int err;

	if (!q)
		return -ENOMEM;
	q->client = client;
	q->slot = create->slot;
	q->core.focused = has_focus(client);
	xs_queue_take_flags(&q->core, create->flags);
	err = claim_slot(q) ?:
			      xs_host_add_queue(&host, &client->member,
						process_id(client), &q->core,
						create->key);
	if (err) {
		free(q);
		return err;
	}

	q->id = next_id();
	process_name(client->process.pid, q->comm);
	xs_list_add_tail(&q->link, &queues);
	xs_list_add_tail(&q->bucket_link, &buckets[q->id % BUCKETS]);
	set_hints(q, &create->hints);
	set_hints(q, &client->hints);
	announcements_fulfil(client->process.pid);
	create->id = q->id;
	return 0;
}

static void queue_free(struct queue *q)
{
	xs_host_remove_queue(&host, &q->core);
	xs_list_del(&q->link);
	xs_list_del(&q->bucket_link);
	free(q);
}

int queue_destroy(struct client *client, u32 id)
{
	struct xs_queue *q = queue_own(client, id);

	if (!q)
		return -ENOENT;
	queue_free(queue_of(q));
	return 0;
}

void queues_destroy(struct client *client)
{
	struct xs_queue *q, *next;

	xs_list_for_each_safe(q, next, &client->member.queues, member_link)
		queue_free(queue_of(q));
}

int queue_set(u32 id, const struct xsched_hints *hints, bool reset)
{
	struct queue *q = queue_find(id);

	if (!q)
		return -ENOENT;
	if (reset)
		reset_hints(q, hints->mask);
	else
		set_hints(q, hints);
	client_wake(q->client);
	return 0;
}

/* Sets hints for all the queues that a client has, or makes later. */
void queues_set(struct client *client, const struct xsched_hints *hints)
{
	struct xs_list *own = &client->member.queues;
	struct xs_queue *q;

	xs_hints_merge(&client->hints, hints);
	xs_list_for_each(q, own, member_link)
		xs_bundle_freeze(q->process, true);
	xs_list_for_each(q, own, member_link)
		set_hints(queue_of(q), hints);
	xs_list_for_each(q, own, member_link)
		xs_bundle_freeze(q->process, false);
	client_wake(client);
}

int queues_focus(pid_t pid)
{
	struct process process = process_of(pid);
	struct queue *q;

	if (pid && !process.started)
		return -ESRCH;
	focus = process;
	xs_list_for_each(q, &queues, link)
		xs_queue_set_focus(&q->core, has_focus(q->client));
	return 0;
}

static struct queue *queue_after(u32 id)
{
	struct queue *q, *next = NULL;

	xs_list_for_each(q, &queues, link) {
		if (q->id > id && (!next || q->id < next->id))
			next = q;
	}
	return next;
}

static void describe(struct queue *q, struct xsched_info *info)
{
	const struct xs_host_device *device = xs_host_device_of(q->core.rq);

	info->id = q->id;
	info->device = device->index;
	info->pid = q->client->process.pid;
	info->uid = geteuid();
	memcpy(info->key, device->key, sizeof(info->key));
	memcpy(info->comm, q->comm, sizeof(info->comm));
	xs_queue_describe(&q->core, info);
}

int queue_info(struct xsched_info *info)
{
	struct queue *q = info->flags & XSCHED_INFO_NEXT ?
				  queue_after(info->id) :
				  queue_find(info->id);

	if (!q)
		return -ENOENT;
	describe(q, info);
	return 0;
}

int queue_report(struct xs_queue_report *report)
{
	struct queue *q = queue_after(report->info.id);

	if (!q)
		return -ENOENT;
	describe(q, &report->info);
	report->time_ns = host.sched.clock.now;
	memcpy(report->waits, q->waits, sizeof(report->waits));
	report->delayed_ns = xs_queue_delayed_ns(&q->core);
	report->delaying_ns = xs_queue_delaying_ns(&q->core);
	report->longest_us = READ_ONCE(q->core.progress->longest_us);
	report->whole = READ_ONCE(q->core.progress->whole);
	return 0;
}
