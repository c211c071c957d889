// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The simulated devices, first come first served, and their driver.
 */
#include "sim.h"

/* The driver acts later, as the module's does. */
void sim_park(struct xs_queue *core, u32 level)
{
	struct sim_queue *q = container_of(core, struct sim_queue, core);

	sim_assert(level != q->parked && level != 1);
	sim_assert(level <= q->offered);
	q->parks += !q->parked;
	q->parked = level;
}

void sim_offer(struct sim_queue *q, u32 level)
{
	q->offered = level;
	sim_call(xs_queue_offer_level(&q->core, level));
}

bool sim_is_running(const struct sim_queue *q)
{
	return sim_device_of(q)->running == q;
}

void sim_enqueue(struct sim_queue *q)
{
	q->left_ns = q->command_ns;
	xs_list_add_tail(&q->line_link, &sim_device_of(q)->line);
}

static void vacate(struct sim_device *dev)
{
	dev->running->done_at = XS_NEVER;
	dev->running = NULL;
}

void sim_dequeue(struct sim_queue *q)
{
	if (sim_is_running(q))
		vacate(sim_device_of(q));
	xs_list_del(&q->line_link);
}

/* Ends or interrupts the commands that are due for it. */
void sim_devices_end(void)
{
	struct sim_queue *q;

	sim_for_each(q) {
		if (q->done_at <= sim.now) {
			sim_dequeue(q);
		} else if (q->parked == 3 && q->done_at != XS_NEVER) {
			q->left_ns = q->done_at - sim.now;
			vacate(sim_device_of(q));
		}
		if (q->parked && !q->core.park_confirmed && !sim_is_running(q))
			sim_call(xs_queue_stopped(&q->core));
	}
}

static void take_next(struct sim_device *dev)
{
	struct sim_queue *q;

	xs_list_for_each(q, &dev->line, line_link) {
		if (!dev->running && !q->parked)
			dev->running = q;
	}
}

/* Starts what can start, and returns when the devices next have to act. */
u64 sim_devices_start(void)
{
	u64 next = XS_NEVER;
	struct sim_queue *q;

	sim_for_each(q)
		take_next(sim_device_of(q));
	sim_for_each(q) {
		if (sim_is_running(q) && q->done_at == XS_NEVER &&
		    sim_job_has_met(q))
			q->done_at = sim.now + q->left_ns;
		next = min(next, q->done_at);
		if (q->parked && !q->core.park_confirmed &&
		    (!sim_is_running(q) || q->parked == 3))
			next = sim.now;
	}
	return next;
}
