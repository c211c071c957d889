// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The streams, as a simulation of discrete events. Taking the lock plays all
 * that is due, each event at its own time, so a late timer delays the news of
 * an end but changes no time in the record.
 */
#include <linux/slab.h>

#include "kmod/compat.h"
#include "vaccel.h"

/* Covers the whole accelerator, since collectives span devices and files. */
static DEFINE_SPINLOCK(lock);
static struct hrtimer timer;
static u64 armed_for = VA_NEVER;
static u64 tickets;

LIST_HEAD(va_busy_streams);
u64 va_now;

bool va_point_reached(const struct va_stream *stream)
{
	const struct vaccel_point *after = &va_first(stream)->args.after;

	return !after->count ||
	       stream->client->streams[after->stream]->count >= after->count;
}

void va_count_to(struct va_stream *stream, u64 count)
{
	stream->count = max(stream->count, count);
	if (stream->count >= stream->wake_at) {
		stream->wake_at = VA_NEVER;
		wake_up_all(&stream->sleepers);
	}
}

void va_retire(struct va_stream *stream, int error)
{
	struct vaccel_ring *ring = stream->client->ring;
	struct va_command *command = va_first(stream);

	if (stream->begun)
		va_release_device(stream);
	command->record.count = stream->count + 1;
	command->record.error = error;
	if (command->record.start)
		va_record_add(&command->record);
	list_del(&command->link);
	va_word_unpin(command);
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

/* The stream's first command has run for all its time. */
static void finish(struct va_stream *stream)
{
	const struct vaccel_submit *args = &va_first(stream)->args;
	struct va_stream **all = stream->client->streams;

	if (args->flags & VACCEL_FATAL)
		for (u32 id = 0; id < VACCEL_MAX_STREAMS && all[id]; id++)
			if (all[id]->device == stream->device)
				all[id]->failure = args->fault;
	va_retire(stream, args->fault);
}

static bool wait_over(struct va_stream *stream)
{
	return va_point_reached(stream) &&
	       va_word_reached(va_first(stream), &va_devices[stream->device]);
}

/* Does the stream's first command if that takes no time now. */
static bool pass(struct va_stream *stream)
{
	if (stream->failure)
		return true;
	if (va_is_disabled(stream))
		return false;
	switch (va_first(stream)->args.op) {
	case VACCEL_OP_WRITE:
		va_word_write(va_first(stream));
		return true;
	case VACCEL_OP_WAIT:
		return wait_over(stream);
	case VACCEL_OP_SPIN:
		if (!stream->begun || !va_has_turn(stream))
			return false;
		if (va_first(stream)->args.flags & VACCEL_COUNTS)
			va_word_count(va_first(stream));
		return wait_over(stream);
	}
	return false;
}

static bool pass_all(void)
{
	struct va_stream *stream, *next;
	bool passed = false;

	list_for_each_entry_safe(stream, next, &va_busy_streams, busy_link) {
		if (pass(stream)) {
			va_retire(stream, stream->failure);
			passed = true;
		}
	}
	return passed;
}

/*
 * Does everything that takes no time. Devices are filled only when no wait can
 * pass, so that the commands behind a wait keep their place in line.
 */
static void settle(void)
{
	do {
		while (pass_all())
			;
	} while (va_fill_devices() || va_gather());
}

static u64 next_event(const struct va_device *device)
{
	return min(device->due, device->turn_end);
}

static struct va_device *next_due(void)
{
	struct va_device *next = va_devices;

	for (unsigned int i = 1; i < va_nr_devices; i++)
		if (next_event(&va_devices[i]) < next_event(next))
			next = &va_devices[i];
	return next;
}

static void catch_up(void)
{
	u64 until = ktime_get_ns();
	struct va_device *device;

	for (device = next_due(); next_event(device) <= until;
	     device = next_due()) {
		va_now = next_event(device);
		if (device->due == va_now && device->phase == VA_RUNNING)
			finish(device->stream);
		else if (device->due == va_now)
			va_end_phase(device);
		settle();
	}
	va_now = until;
}

static void arm(void)
{
	u64 at = next_event(next_due());

	for (unsigned int i = 0; i < va_nr_devices; i++)
		if (va_devices[i].watching)
			at = min(at, va_next_poll(&va_devices[i]));
	if (at < armed_for) {
		armed_for = at;
		hrtimer_start(&timer, armed_for, HRTIMER_MODE_ABS);
	}
}

static enum hrtimer_restart expire(struct hrtimer *unused)
{
	unsigned long flags;

	spin_lock_irqsave(&lock, flags);
	armed_for = VA_NEVER;
	catch_up();
	if (pass_all())
		settle();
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

void va_submit(struct va_stream *stream, struct va_command *command)
{
	stream->client->nr_commands++;
	command->ticket = tickets++;
	command->left_ns = command->args.ns;
	command->waiting = command->args.op == VACCEL_OP_COLLECTIVE ||
			   command->args.op == VACCEL_OP_SPIN;
	command->record = (struct vaccel_record){
		.tag = command->args.tag,
		.submit = va_now,
		.pid = stream->client->pid,
		.stream = stream->id,
		.device = stream->device,
		.op = command->args.op,
	};
	if (list_empty(&stream->commands))
		list_add_tail(&stream->busy_link, &va_busy_streams);
	list_add_tail(&command->link, &stream->commands);
}

void va_destroy(struct va_stream *stream)
{
	while (!list_empty(&stream->commands))
		va_retire(stream, ECANCELED);
	va_count_to(stream, stream->awaited);
	stream->live = false;
}

void va_engine_init(void)
{
	va_devices_init();
	hrtimer_setup(&timer, expire, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
}

void va_engine_exit(void)
{
	hrtimer_cancel(&timer);
}
