// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The simulated devices. Only commands take time. Marks, waits and gates pass
 * as soon as they can, and so does a command that spins, which leaves the
 * device to other streams meanwhile.
 */
#include "sim.h"

static u64 last_turn;

struct sim_stream *sim_stream_new(int device, int tenant)
{
	struct sim_stream *stream = sim_alloc(sizeof(*stream));

	stream->device = &sim.devices[device];
	stream->tenant = tenant;
	xs_list_init(&stream->busy_link);
	xs_list_init(&stream->ops);
	return stream;
}

/* An operation that only sim_signal() ends. */
struct sim_op *sim_op_new(void)
{
	struct sim_op *op = sim_alloc(sizeof(*op));

	xs_list_init(&op->link);
	return op;
}

void sim_signal(struct sim_op *op)
{
	struct sim_stream *stream = op->stream;

	sim_assert(!op->ended_at);
	op->ended_at = sim.now;
	xs_list_del(&op->link);
	if (stream && stream->device->running == op)
		stream->device->running = NULL;
	sim_wake(op);
	sim_event_ended();
}

struct sim_op *sim_submit(struct sim_stream *stream, struct sim_op op)
{
	struct sim_op *added = sim_op_new();

	*added = op;
	added->stream = stream;
	added->left = op.ns;
	added->waits[2] = stream->barrier;
	xs_list_add_tail(&added->link, &stream->ops);
	if (xs_list_empty(&stream->busy_link))
		xs_list_add_tail(&stream->busy_link, &stream->device->busy);
	if (stream->device->faulted)
		sim_signal(added);
	return added;
}

void sim_flush(struct sim_stream *stream)
{
	struct sim_op *op;

	if (!stream || !sim.runtime.lazy)
		return;
	xs_list_for_each(op, &stream->ops, link)
		op->unflushed = false;
}

void sim_await(const struct sim_op *op)
{
	sim_flush(op->stream);
	while (!op->ended_at)
		sim_block(op, U64_MAX);
}

/* Waits for the operations that the stream has now. Later ones lie higher. */
void sim_await_stream(struct sim_stream *stream)
{
	const struct sim_op *end = sim_alloc(0);

	for (;;) {
		const struct sim_op *op, *last = NULL;

		xs_list_for_each(op, &stream->ops, link)
			last = op < end ? op : last;
		if (!last)
			return;
		sim_await(last);
	}
}

/* Its operations end without having run, and write nothing. */
void sim_discard(struct sim_stream *stream)
{
	struct sim_op *op;

	while ((op = xs_list_first(&stream->ops, struct sim_op, link)))
		sim_signal(op);
}

void sim_fault(struct sim_device *device)
{
	struct sim_stream *stream;

	device->faulted = true;
	xs_list_for_each(stream, &device->busy, busy_link)
		sim_discard(stream);
}

static bool can_start(const struct sim_op *op)
{
	for (size_t i = 0; i < ARRAY_SIZE(op->waits); i++) {
		if (op->waits[i] && !op->waits[i]->ended_at)
			return false;
	}
	if (op->unflushed)
		return false;
	return !op->awaits || (s32)(op->stream->words.open - op->awaits) >= 0;
}

/*
 * Ends what needs no time, and returns whether there was any. Lowers @first to
 * the tenant's command that has been ready for longest.
 */
static bool scan(struct sim_stream *stream, struct sim_op **first)
{
	bool ended = false;

	for (struct xs_list *at = stream->ops.next; at != &stream->ops;) {
		struct sim_op *op = container_of(at, struct sim_op, link);

		at = at->next;
		if (!op->turn && can_start(op)) {
			op->turn = ++last_turn;
			sim_check_start(op);
		}
		if (op->turn && !op->left) {
			stream->passed = op->awaits ?: stream->passed;
			if (op->writes)
				stream->words.reached = op->writes;
			sim_signal(op);
			ended = true;
			continue;
		}
		if (op->turn && (!*first || op->turn < (*first)->turn))
			*first = op;
		if (!sim.runtime.unordered)
			break;
	}
	return ended;
}

static struct sim_op *choose(struct sim_device *device, struct sim_op **first)
{
	struct sim_op *op = NULL;

	if (!device->turn_ns) {
		for (int i = 0; i < SIM_TENANTS; i++) {
			if (first[i] && (!op || first[i]->turn < op->turn))
				op = first[i];
		}
		return op;
	}
	if (first[device->turn_of] && sim.now < device->turn_ends)
		return first[device->turn_of];
	for (int i = 0; i < SIM_TENANTS && !op; i++) {
		device->turn_of = (device->turn_of + 1) % SIM_TENANTS;
		op = first[device->turn_of];
	}
	device->turn_ends = sim.now + device->turn_ns;
	return op;
}

static bool dispatch(struct sim_device *device)
{
	struct sim_op *first[SIM_TENANTS] = {};
	bool ended = false;

	for (struct xs_list *at = device->busy.next; at != &device->busy;) {
		struct sim_stream *stream =
			container_of(at, struct sim_stream, busy_link);

		at = at->next;
		if (!device->paused[stream->tenant])
			ended |= scan(stream, &first[stream->tenant]);
		if (xs_list_empty(&stream->ops))
			xs_list_del(&stream->busy_link);
	}
	if (!ended)
		device->running = choose(device, first);
	return ended;
}

/* Does all that is possible now. Returns when more will be, or U64_MAX. */
u64 sim_devices_dispatch(void)
{
	u64 next = U64_MAX;

	for (bool again = true; again;) {
		again = false;
		for (int i = 0; i < SIM_DEVICES; i++)
			again |= dispatch(&sim.devices[i]);
	}
	for (int i = 0; i < SIM_DEVICES; i++) {
		const struct sim_device *device = &sim.devices[i];

		if (device->running)
			next = min(next, sim.now + device->running->left);
		if (device->running && device->turn_ns)
			next = min(next, device->turn_ends);
	}
	return next;
}

static void record(struct sim_tally *tally, const struct sim_op *op, u64 ns)
{
	tally->ns += ns;
	if (tally->last == op)
		return;
	tally->last = op;
	tally->commands++;
	tally->unforeseen += op->unforeseen;
	tally->longest[1] = max(tally->longest[1], op->ns);
	if (op->ns > tally->longest[0]) {
		tally->longest[1] = tally->longest[0];
		tally->longest[0] = op->ns;
	}
}

/* The clock has gone on by @ns. Returns whether the program's work ran. */
bool sim_devices_run(u64 ns)
{
	bool ran = false;

	for (int i = 0; i < SIM_DEVICES; i++) {
		struct sim_op *op = sim.devices[i].running;

		if (!op)
			continue;
		if (!op->started_at) {
			op->started_at = sim.now - ns;
			sim_trace("%p has started %p, of %llu ns", op->stream,
				  op, op->ns);
		}
		op->left -= ns;
		if (!op->exempt)
			record(&op->stream->tally, op, ns);
		ran |= op->stream->tenant != SIM_RIVAL;
	}
	return ran;
}
