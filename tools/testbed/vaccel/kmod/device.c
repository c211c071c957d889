// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which command a device runs. Among the streams of one file, the oldest
 * command goes first. Files are served in the same way, or with slice_us they
 * take turns, as the contexts of an NVIDIA GPU do.
 */
#include <linux/math64.h>
#include <linux/module.h>

#include "kmod/compat.h"
#include "vaccel.h"

/* The best that wants a device now, of the owner's streams and of the rest. */
struct va_candidates {
	struct va_stream *own;
	struct va_stream *rival;
	bool begun; /* the owner is in the middle of a command */
};

unsigned int va_nr_devices = 4;
module_param_named(devices, va_nr_devices, uint, 0444);
MODULE_PARM_DESC(devices, "Number of devices (4)");

static unsigned int interrupt_us = 10;
module_param(interrupt_us, uint, 0644);
MODULE_PARM_DESC(interrupt_us, "Device time that an interruption takes (10)");

static unsigned int slice_us;
module_param(slice_us, uint, 0644);
MODULE_PARM_DESC(slice_us, "Length of a file's turn; 0 is first come (0)");

static unsigned int switch_us = 25;
module_param(switch_us, uint, 0644);
MODULE_PARM_DESC(switch_us, "Device time between two files' turns (25)");

struct va_device va_devices[VACCEL_MAX_DEVICES];

static struct va_device *device_of(const struct va_stream *stream)
{
	return &va_devices[stream->device];
}

static void set_phase(struct va_device *device, enum va_phase phase, u64 due)
{
	device->phase = phase;
	device->due = due;
}

static void occupy(struct va_device *device, struct va_stream *stream)
{
	struct va_command *command = va_first(stream);
	u64 timeout = command->args.timeout_ns;

	device->stream = stream;
	device->owner = stream->client->id;
	device->since = va_now;
	stream->begun = true;
	if (!command->record.start)
		command->record.start = va_now;
	if (!command->waiting)
		set_phase(device, VA_RUNNING, va_now + command->left_ns);
	else if (timeout && command->args.op == VACCEL_OP_COLLECTIVE)
		set_phase(device, VA_WAITING,
			  max(va_now, command->record.start + timeout));
	else
		set_phase(device, VA_WAITING, VA_NEVER);
}

static void vacate(struct va_device *device)
{
	struct va_command *command = va_first(device->stream);

	if (device->phase == VA_RUNNING)
		command->left_ns = device->due - va_now;
	command->record.busy_ns += va_now - device->since;
	device->stream = NULL;
	device->quiet_since = va_now;
	set_phase(device, VA_IDLE, VA_NEVER);
}

/* The command that the stream has begun ends, or is interrupted. */
void va_release_device(struct va_stream *stream)
{
	if (device_of(stream)->stream == stream)
		vacate(device_of(stream));
	va_first(stream)->record.end = va_now;
	stream->begun = false;
	va_stopped(stream);
}

/* All the ranks of the stream's collective are there. */
void va_proceed(struct va_stream *stream)
{
	struct va_command *command = va_first(stream);

	command->waiting = false;
	if (device_of(stream)->stream == stream)
		set_phase(device_of(stream), VA_RUNNING,
			  va_now + command->left_ns);
}

/* Of any phase but VA_RUNNING. A collective's time-out is va_gather()'s job. */
void va_end_phase(struct va_device *device)
{
	if (device->phase == VA_INTERRUPTING)
		va_release_device(device->stream);
	else if (device->phase == VA_SWITCHING)
		set_phase(device, VA_IDLE, VA_NEVER);
}

bool va_has_turn(const struct va_stream *stream)
{
	return device_of(stream)->owner == stream->client->id &&
	       device_of(stream)->phase != VA_SWITCHING;
}

/* A command that would end sooner than its interruption is left to end. */
void va_interrupt(struct va_stream *stream)
{
	u64 off = va_now + (u64)READ_ONCE(interrupt_us) * NSEC_PER_USEC;
	struct va_device *device = device_of(stream);

	if (!stream->begun || va_first(stream)->args.op == VACCEL_OP_COLLECTIVE)
		return;
	if (device->stream != stream) {
		va_first(stream)->record.end = va_now;
		stream->begun = false;
	} else if (device->phase != VA_INTERRUPTING && device->due > off) {
		va_first(stream)->left_ns = device->due - va_now;
		va_first(stream)->record.interruptions++;
		set_phase(device, VA_INTERRUPTING, off);
	}
}

static bool spinning(const struct va_stream *stream)
{
	return stream->begun && va_first(stream)->waiting;
}

/* On a GPU they would run side by side, so what only spins stands back. */
static bool goes_before(const struct va_stream *a, const struct va_stream *b)
{
	if (spinning(a) != spinning(b))
		return spinning(b);
	return va_first(a)->ticket < va_first(b)->ticket;
}

/* The subtraction wraps, so that the lowest id follows the highest. */
static bool turn_before(const struct va_stream *a, const struct va_stream *b)
{
	u64 owner = device_of(a)->owner;

	return a->client->id - owner < b->client->id - owner;
}

static void consider(struct va_candidates *best, struct va_stream *stream,
		     bool sliced)
{
	u32 op = va_first(stream)->args.op;

	if (va_is_disabled(stream))
		return;
	if (va_first(stream)->look_at)
		device_of(stream)->watching = true;
	if (op == VACCEL_OP_WAIT || (stream->deactivated && !stream->begun))
		return;
	if (stream->client->id == device_of(stream)->owner) {
		best->begun |= stream->begun;
		if (!best->own || goes_before(stream, best->own))
			best->own = stream;
	} else if (!best->rival ||
		   (sliced ? turn_before : goes_before)(stream, best->rival)) {
		best->rival = stream;
	}
}

static struct va_stream *first_come(struct va_device *device,
				    const struct va_candidates *best)
{
	device->turn_start = VA_NEVER;
	device->turn_end = VA_NEVER;
	if (device->stream &&
	    va_first(device->stream)->args.op != VACCEL_OP_SPIN)
		return device->stream;
	if (!best->own || !best->rival || best->begun)
		return best->own ?: best->rival;
	return goes_before(best->own, best->rival) ? best->own : best->rival;
}

/* Takes the device from its command, which stays begun and goes on later. */
void va_switch_out(struct va_device *device)
{
	if (!device->stream || device->phase == VA_INTERRUPTING)
		return;
	va_first(device->stream)->record.interruptions++;
	vacate(device);
}

static void switch_to(struct va_device *device, const struct va_client *client)
{
	va_switch_out(device);
	device->owner = client->id;
	device->turn_start = VA_NEVER;
	device->turn_end = VA_NEVER;
	set_phase(device, VA_SWITCHING,
		  va_now + (u64)READ_ONCE(switch_us) * NSEC_PER_USEC);
}

/* A file that is alone has one turn after another, with no event for each. */
static struct va_stream *take_turns(struct va_device *device,
				    const struct va_candidates *best, u64 slice)
{
	u64 used;

	if (best->rival && (!best->own || va_now >= device->turn_end)) {
		switch_to(device, best->rival->client);
		return NULL;
	}
	device->turn_start = best->own ? min(device->turn_start, va_now) :
					 VA_NEVER;
	device->turn_end = VA_NEVER;
	if (best->own && (best->rival || device->watching)) {
		div64_u64_rem(va_now - device->turn_start, slice, &used);
		device->turn_end = va_now - used + slice;
	}
	return device->phase == VA_RUNNING ? device->stream : best->own;
}

static bool fill(struct va_device *device, const struct va_candidates *best,
		 u64 slice)
{
	struct va_stream *next;

	if (device->phase == VA_SWITCHING || device->phase == VA_INTERRUPTING) {
		device->turn_end = VA_NEVER;
		return false;
	}
	next = slice ? take_turns(device, best, slice) :
		       first_come(device, best);
	if (!next || next == device->stream)
		return false;
	if (device->stream)
		vacate(device);
	occupy(device, next);
	return device->phase == VA_WAITING;
}

/* True if a command has begun to wait on a device: its wait may be over. */
bool va_fill_devices(void)
{
	u64 slice = (u64)READ_ONCE(slice_us) * NSEC_PER_USEC;
	struct va_candidates best[VACCEL_MAX_DEVICES] __uninitialized;
	struct va_stream *stream;
	bool waiting = false;

	for (unsigned int i = 0; i < va_nr_devices; i++) {
		best[i] = (struct va_candidates){};
		va_devices[i].watching = false;
	}
	list_for_each_entry(stream, &va_busy_streams, busy_link)
		consider(&best[stream->device], stream, slice);
	for (unsigned int i = 0; i < va_nr_devices; i++)
		waiting |= fill(&va_devices[i], &best[i], slice);
	return waiting;
}

void va_devices_init(void)
{
	for (unsigned int i = 0; i < va_nr_devices; i++)
		va_devices[i] = (struct va_device){
			.due = VA_NEVER,
			.turn_start = VA_NEVER,
			.turn_end = VA_NEVER,
		};
}
