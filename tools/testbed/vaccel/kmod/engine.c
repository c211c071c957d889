// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The devices, as a simulation of discrete events. Taking the lock plays all
 * that is due, each event at its own time, so a late timer delays the news of
 * an end but changes no time in the record.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "kmod/compat.h"
#include "vaccel.h"

#define NEVER U64_MAX

enum va_phase {
	VA_RUNNING,
	VA_GATHERING,
	VA_INTERRUPTING
};

struct va_device {
	struct va_stream *stream; /* whose first command has it, or NULL */
	enum va_phase phase;
	u64 since;
	u64 due;
};

unsigned int va_nr_devices = 4;
module_param_named(devices, va_nr_devices, uint, 0444);
MODULE_PARM_DESC(devices, "Number of devices (4)");

static unsigned int interrupt_us = 10;
module_param(interrupt_us, uint, 0644);
MODULE_PARM_DESC(interrupt_us, "Device time that an interruption takes (10)");

/* Covers the whole accelerator, since collectives span devices and files. */
static DEFINE_SPINLOCK(lock);
static struct va_device devices[VACCEL_MAX_DEVICES];
static LIST_HEAD(busy_streams);
static LIST_HEAD(members);
static struct hrtimer timer;
static u64 armed_for = NEVER;
static u64 tickets;
static u64 now;

static struct va_command *first(const struct va_stream *stream)
{
	return list_first_entry(&stream->commands, struct va_command, link);
}

static bool ready(const struct va_stream *stream)
{
	const struct vaccel_point *after = &first(stream)->args.after;

	return !after->count ||
	       stream->client->streams[after->stream]->count >= after->count;
}

bool va_running(const struct va_stream *stream)
{
	return stream->device != VACCEL_HOST &&
	       devices[stream->device].stream == stream;
}

void va_count_to(struct va_stream *stream, u64 count)
{
	stream->count = max(stream->count, count);
	if (stream->count >= stream->wake_at) {
		stream->wake_at = NEVER;
		wake_up_all(&stream->sleepers);
	}
}

static void vacate(struct va_device *device)
{
	struct va_stream *stream = device->stream;
	struct vaccel_record *record = &first(stream)->record;

	record->busy_ns += now - device->since;
	record->end = now;
	device->stream = NULL;
	va_stopped(stream);
}

static void retire(struct va_stream *stream, int error)
{
	struct vaccel_ring *ring = stream->client->ring;
	struct va_command *command = first(stream);

	if (va_running(stream))
		vacate(&devices[stream->device]);
	command->record.count = stream->count + 1;
	command->record.error = error;
	if (command->record.start)
		va_record_add(&command->record);
	list_del(&command->link);
	kfree(command);
	if (list_empty(&stream->commands))
		list_del(&stream->busy_link);
	stream->client->nr_commands--;

	ring->ends[ring->head % VACCEL_MAX_COMMANDS] =
		(struct vaccel_end){ .stream = stream->id, .error = error };
	/* Pairs with the acquiring load in libvaccel. */
	smp_store_release(&ring->head, ring->head + 1);
	va_count_to(stream, stream->count + 1);
}

static void occupy(struct va_device *device, struct va_stream *stream)
{
	struct va_command *command = first(stream);
	u64 timeout = command->args.timeout_ns;

	device->stream = stream;
	device->since = now;
	if (!command->record.start)
		command->record.start = now;
	if (command->args.op == VACCEL_OP_COLLECTIVE) {
		device->phase = VA_GATHERING;
		device->due = timeout ? now + timeout : NEVER;
	} else {
		device->phase = VA_RUNNING;
		device->due = now + command->left_ns;
	}
}

static void fill_devices(void)
{
	struct va_stream *next[VACCEL_MAX_DEVICES] = {};
	struct va_stream *stream;

	list_for_each_entry(stream, &busy_streams, busy_link) {
		struct va_stream **best = &next[stream->device];

		if (stream->deactivated ||
		    first(stream)->args.op == VACCEL_OP_WAIT)
			continue;
		if (!*best || first(stream)->ticket < first(*best)->ticket)
			*best = stream;
	}
	for (unsigned int i = 0; i < va_nr_devices; i++)
		if (next[i] && !devices[i].stream)
			occupy(&devices[i], next[i]);
}

static bool pass_waits(void)
{
	struct va_stream *stream, *next;
	bool passed = false;

	list_for_each_entry_safe(stream, next, &busy_streams, busy_link) {
		if (first(stream)->args.op == VACCEL_OP_WAIT && ready(stream)) {
			retire(stream, 0);
			passed = true;
		}
	}
	return passed;
}

static bool gathering(const struct va_device *device)
{
	return device->stream && device->phase == VA_GATHERING;
}

static bool present(const struct va_device *device,
		    const struct vaccel_submit *collective)
{
	return gathering(device) && ready(device->stream) &&
	       first(device->stream)->args.group == collective->group &&
	       first(device->stream)->args.match == collective->match;
}

static bool intact(const struct va_client *client, u64 group)
{
	struct va_member *member;

	list_for_each_entry(member, &members, link)
		if (member->client == client && member->group == group)
			return !member->broken;
	return false;
}

/* Starts the device's collective if all ranks are there. False if it failed. */
static bool gather(struct va_device *device)
{
	const struct vaccel_submit *args = &first(device->stream)->args;
	struct va_device *peer;
	unsigned int ranks = 0;

	if (!intact(device->stream->client, args->group)) {
		retire(device->stream, ECONNRESET);
		return false;
	}
	for (peer = devices; peer < devices + va_nr_devices; peer++)
		ranks += present(peer, args);
	if (ranks < args->ranks)
		return true;
	for (peer = devices; peer < devices + va_nr_devices; peer++) {
		if (present(peer, args)) {
			peer->phase = VA_RUNNING;
			peer->due = now + first(peer->stream)->left_ns;
		}
	}
	return true;
}

/* Does everything that takes no time. */
static void settle(void)
{
	struct va_device *device;
	bool again;

	do {
		again = pass_waits();
		if (again)
			continue;
		fill_devices();
		for (device = devices; device < devices + va_nr_devices;
		     device++)
			if (gathering(device) && !gather(device))
				again = true;
	} while (again);
}

static struct va_device *next_due(void)
{
	struct va_device *device, *next = NULL;

	for (device = devices; device < devices + va_nr_devices; device++)
		if (device->stream && (!next || device->due < next->due))
			next = device;
	return next;
}

static void catch_up(void)
{
	u64 until = ktime_get_ns();
	struct va_device *device;

	while ((device = next_due()) && device->due <= until) {
		struct va_stream *stream = device->stream;

		now = device->due;
		if (device->phase == VA_INTERRUPTING)
			vacate(device);
		else if (device->phase == VA_GATHERING)
			retire(stream, ETIMEDOUT);
		else
			retire(stream, first(stream)->args.fault);
		settle();
	}
	now = until;
}

static void arm(void)
{
	struct va_device *device = next_due();

	if (device && device->due < armed_for) {
		armed_for = device->due;
		hrtimer_start(&timer, armed_for, HRTIMER_MODE_ABS);
	}
}

static enum hrtimer_restart expire(struct hrtimer *unused)
{
	unsigned long flags;

	spin_lock_irqsave(&lock, flags);
	armed_for = NEVER;
	catch_up();
	arm();
	spin_unlock_irqrestore(&lock, flags);
	return HRTIMER_NORESTART;
}

/* clang-format off */
void va_lock(void)
	__acquires(&lock)
{
	spin_lock_irq(&lock);
	catch_up();
}

void va_unlock(void)
	__releases(&lock)
{
	settle();
	arm();
	spin_unlock_irq(&lock);
}

/* clang-format on */

int va_submit(struct va_stream *stream, struct va_command *command)
{
	if (stream->client->nr_commands == VACCEL_MAX_COMMANDS)
		return -EAGAIN;
	stream->client->nr_commands++;
	command->ticket = tickets++;
	command->left_ns = command->args.ns;
	command->record = (struct vaccel_record){
		.tag = command->args.tag,
		.submit = now,
		.pid = stream->client->pid,
		.stream = stream->id,
		.device = stream->device,
		.op = command->args.op,
	};
	if (list_empty(&stream->commands))
		list_add_tail(&stream->busy_link, &busy_streams);
	list_add_tail(&command->link, &stream->commands);
	return 0;
}

void va_destroy(struct va_stream *stream)
{
	while (!list_empty(&stream->commands))
		retire(stream, ECANCELED);
	va_count_to(stream, stream->awaited);
	stream->live = false;
}

/* A command that would end sooner than its interruption is left to end. */
void va_interrupt(struct va_stream *stream)
{
	u64 off = now + (u64)READ_ONCE(interrupt_us) * NSEC_PER_USEC;
	struct va_device *device;

	if (!va_running(stream) || first(stream)->args.op != VACCEL_OP_RUN)
		return;
	device = &devices[stream->device];
	if (device->phase != VA_RUNNING || device->due <= off)
		return;
	first(stream)->left_ns = device->due - now;
	first(stream)->record.interruptions++;
	device->phase = VA_INTERRUPTING;
	device->due = off;
}

void va_join(struct va_member *member)
{
	list_add(&member->link, &members);
}

/* Leaves @group once, or any group if that is NULL. False if there is none. */
bool va_leave(struct va_client *client, const u64 *group)
{
	struct va_member *member, *peer;

	list_for_each_entry(member, &members, link) {
		if (member->client != client ||
		    (group && member->group != *group))
			continue;
		list_del(&member->link);
		list_for_each_entry(peer, &members, link)
			peer->broken |= peer->group == member->group;
		kfree(member);
		return true;
	}
	return false;
}

void va_engine_init(void)
{
	hrtimer_setup(&timer, expire, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
}

void va_engine_exit(void)
{
	hrtimer_cancel(&timer);
}
