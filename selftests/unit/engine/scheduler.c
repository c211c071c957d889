// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A host for the scheduler's core, which takes the place of the module and of
 * the transport to it. A key of "DEVICE/TENANT" puts a queue into that tenant's
 * process, so one engine can play two programs. Rivals are clients with no
 * engine, which follow the handshake by themselves.
 */
#include <stdlib.h>

#include "lib/transport/announce.h"
#include "sim.h"

/* How long a system call takes, before the scheduler sees it. */
#define SYSCALL_NS 300

static struct xs_sched sched;
static struct xs_owner owner;
static struct xs_announcement announcement = {
	.machine_owner = &owner,
	.process_id = SIM_RIVAL + 1,
};

static u64 deadline = XS_NEVER;
static u64 wake_seq;

static void wake(struct xs_queue *core)
{
	struct sim_queue *q = container_of(core, struct sim_queue, core);

	if (!q->engine) {
		q->progress.answers++;
		sim_wake(q);
		return;
	}
	wake_seq++;
	sim_wake(&wake_seq);
}

static void trace_event(struct xs_rq *rq, struct xs_queue *core,
			enum xsched_event what, enum xsched_state state)
{
	if (core)
		sim_trace("%p has event %d, and is in state %d",
			  container_of(core, struct sim_queue, core)->stream,
			  what, state);
}

static const struct xs_host_ops host_ops = { .wake = wake,
					     .event = trace_event };

/* No other thread runs from here until end(). */
static void begin(void)
{
	xs_sched_begin(&sched, sim.now);
}

static void end(void)
{
	u64 was = deadline;

	deadline = xs_sched_end(&sched);
	if (deadline != was)
		sim_wake(&deadline);
}

static void *keep_time(void *unused)
{
	for (;;) {
		sim_block(&deadline, deadline);
		begin();
		end();
	}
	return NULL;
}

void sim_scheduler_start(const char *policy)
{
	xs_sched_init(&sched, &host_ops);
	begin();
	for (int i = 0; i < SIM_DEVICES; i++) {
		struct sim_device *device = &sim.devices[i];

		xs_list_init(&device->busy);
		xs_rq_init(&device->rq, &sched, xs_policy_find(policy));
		for (int tenant = 0; tenant < SIM_TENANTS; tenant++) {
			device->processes[tenant].rq = &device->rq;
			device->processes[tenant].id = tenant + 1;
			xs_group_add(&device->processes[tenant]);
		}
	}
	end();
	sim_spawn("timer", keep_time, NULL);
}

void sim_set_knob(enum xs_knob knob, u32 value)
{
	begin();
	for (int i = 0; i < SIM_DEVICES; i++)
		sim_assert(!xs_rq_set_knob(&sim.devices[i].rq, knob, value));
	end();
}

void sim_set_cap(int tenant, u32 percent)
{
	begin();
	for (int i = 0; i < SIM_DEVICES; i++) {
		struct xs_group *process = &sim.devices[i].processes[tenant];

		xs_group_set(process, process->share, percent);
	}
	end();
}

bool sim_is_throttled(void)
{
	for (int i = 0; i < SIM_DEVICES * SIM_TENANTS; i++) {
		const struct sim_device *device = &sim.devices[i / SIM_TENANTS];

		if (device->processes[i % SIM_TENANTS].cap.throttled)
			return true;
	}
	return false;
}

/* From now on, the engine's doorbells and waits fail. */
void sim_disconnect(void)
{
	const struct sim_queue *q;

	sim.disconnected = true;
	sim_wake(&wake_seq);
	xs_list_for_each(q, &sim.queues, link)
		sim_wake(q);
}

/* The rivals' process is starting. This ends with its first queue. */
void sim_announce(s32 priority)
{
	begin();
	xs_announcement_set(&sched, &announcement, priority,
			    XSCHED_PRIORITY_MAX);
	end();
}

static void queue_add(struct sim_queue *q, int index, int tenant,
		      const struct xsched_hints *hints)
{
	struct sim_device *device = &sim.devices[index];

	q->core.rq = &device->rq;
	q->core.owner = &device->owner;
	q->core.machine_owner = &owner;
	q->core.process = &device->processes[tenant];
	q->core.grant = &q->grant;
	q->core.progress = &q->progress;
	q->core.ceiling = XSCHED_PRIORITY_MAX;
	q->core.together = true;
	xs_list_add_tail(&q->link, &sim.queues);
	begin();
	xs_queue_add(&q->core);
	xs_queue_set_hints(&q->core, hints, 0);
	if (tenant == SIM_RIVAL)
		xs_announcement_end(&sched, &announcement);
	end();
}

void sim_queue_free(struct sim_queue *q)
{
	begin();
	xs_queue_remove(&q->core);
	end();
	xs_list_del(&q->link);
	q->stream->queue = NULL;
	free(q);
}

static int ring(struct sim_queue *q, u64 submitted, u64 completed)
{
	int flags;

	begin();
	flags = (int)xs_queue_doorbell(&q->core, submitted, completed);
	end();
	return flags;
}

struct sim_queue *sim_rival_new(int device, s32 priority)
{
	struct sim_queue *q = calloc(1, sizeof(*q));
	struct xsched_hints hints = {};

	sim_assert(q);
	q->stream = sim_stream_new(device, SIM_RIVAL);
	xs_hints_put(&hints, XSCHED_HINT_PRIORITY, priority);
	queue_add(q, device, SIM_RIVAL, &hints);
	return q;
}

/* The rival gets work, and waits for its grant. */
void sim_rival_begin(struct sim_queue *rival)
{
	ring(rival, rival->core.submitted + 1, rival->core.completed);
	while (!(rival->grant.flags & XSCHED_GRANT_RUN) && !sim.disconnected)
		sim_block(rival, U64_MAX);
	rival->progress.inflight = true;
	sim.nr_excuses++;
}

void sim_rival_run(struct sim_queue *rival, u64 ns)
{
	sim_await(sim_submit(rival->stream, (struct sim_op){ .ns = ns }));
	rival->progress.progress++;
}

void sim_rival_end(struct sim_queue *rival)
{
	sim.nr_excuses--;
	rival->progress.inflight = false;
	ring(rival, rival->core.submitted, rival->core.submitted);
}

static u64 tallied_ns(const struct sim_device *device)
{
	const struct sim_queue *q;
	u64 ns = 0;

	xs_list_for_each(q, &sim.queues, link) {
		if (q->engine && q->stream->device == device)
			ns += q->stream->tally.ns;
	}
	return ns;
}

/*
 * A request that lasts until the others on the device have been still for
 * @quiet_ns. Returns how long they ran on for, which their tallies then detail.
 */
u64 sim_rival_preempt(struct sim_queue *rival, u64 quiet_ns)
{
	const struct sim_device *device = rival->stream->device;
	struct sim_queue *q;
	u64 ns;

	xs_list_for_each(q, &sim.queues, link)
		q->stream->tally = (struct sim_tally){};
	sim_trace("gets work");
	sim_rival_begin(rival);
	do {
		ns = tallied_ns(device);
		sim_rival_run(rival, US(50));
		sim_sleep(quiet_ns);
	} while (tallied_ns(device) != ns &&
		 rival->core.state == XSCHED_STATE_GRANTED);
	sim_rival_end(rival);
	return tallied_ns(device);
}

static struct sim_queue *queue_of(const struct xs_link *link)
{
	return container_of(link->progress, struct sim_queue, progress);
}

static bool transport_open(const struct xs_settings *settings,
			   const char *otherwise)
{
	return true;
}

static int transport_create(struct xs_link *link, const char *key, u32 flags,
			    const struct xsched_hints *hints)
{
	struct sim_queue *q = calloc(1, sizeof(*q));

	sim_assert(q);
	queue_add(q, key[0] - '0', key[2] - '0', hints);
	q->engine = container_of(link, struct xs_stream, link);
	link->grant = &q->grant;
	link->progress = &q->progress;
	return 0;
}

static void transport_destroy(const struct xs_link *link)
{
	sim_assert(!xs_has_work(queue_of(link)->engine));
	sim_queue_free(queue_of(link));
}

static int transport_doorbell(const struct xs_link *link, u64 submitted,
			      u64 completed)
{
	int flags;

	sim.counts.doorbells++;
	sim_sleep(SYSCALL_NS);
	if (sim.disconnected)
		return -EBADF;
	flags = ring(queue_of(link), submitted, completed);
	sim_preempt();
	return flags;
}

static int transport_set(const struct xs_link *link, u32 flags,
			 const struct xsched_hints *hints)
{
	struct sim_queue *q = queue_of(link);

	sim_assert(!flags);
	sim_sleep(SYSCALL_NS);
	begin();
	xs_queue_set_hints(&q->core, hints, 0);
	wake(&q->core);
	end();
	/* A suspended stream runs while another waits for it. */
	if (q->core.priority != XSCHED_PRIORITY_NEVER)
		q->stream->suspension = 0;
	return 0;
}

static int transport_wait(u64 *seq)
{
	while (*seq == wake_seq && !sim.disconnected)
		sim_block(&wake_seq, U64_MAX);
	*seq = wake_seq;
	return sim.disconnected ? -EBADF : 0;
}

/* The first tenant has a rank on each device. */
static int transport_join(u64 name)
{
	static struct xs_gang gang;

	if (gang.sched)
		return 0;
	xs_gang_init(&gang, &sched);
	begin();
	for (int i = 0; i < SIM_DEVICES; i++) {
		sim.devices[i].rank.process = &sim.devices[i].processes[0];
		xs_rank_add(&sim.devices[i].rank, &gang);
	}
	end();
	return 0;
}

static int transport_collective(const struct xs_link *link,
				enum xsched_collective_op op, u64 channel)
{
	struct xs_rank *rank = queue_of(link)->core.process->rank;
	int err;

	sim_sleep(SYSCALL_NS);
	begin();
	err = rank ? xs_rank_collective(rank, op, channel) : 0;
	end();
	return err;
}

static const struct xs_transport transport = {
	.open = transport_open,
	.create = transport_create,
	.destroy = transport_destroy,
	.doorbell = transport_doorbell,
	.set = transport_set,
	.wait = transport_wait,
	.join = transport_join,
	.collective = transport_collective,
};

const struct xs_transport *
xs_global_transport(const struct xs_settings *settings)
{
	return &transport;
}

/* The engine's process has a queue from its start, so need not announce one. */
void xs_announce_with(const struct xs_settings *settings)
{
}
