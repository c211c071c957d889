// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Random programs; see program.h.
 */
#include "program.h"

#define STEPS 60
#define BURST_MAX 200
#define UNITS_MAX 64
#define SHORTEST_NS US(2)

/**
 * struct thread - one of the program's
 * @state: for its next random number
 * @work_ns: how much more device time its commands may take
 * @owed: the signal that it has yet to give, or NULL. Until it has, it does
 *	nothing that waits for the device.
 * @steps_left: until it gives that signal
 * @index: of the stream that this step is for
 */
struct thread {
	u64 state;
	u64 work_ns;
	struct sim_op *owed;
	u32 steps_left;
	u32 index;
};

struct alarm {
	struct sim_op *signal;
	u64 ns;
};

struct program program;

u64 draw(u64 n)
{
	return sim_draw(&program.state, n);
}

/* Each power of two in the range is as likely as any other. */
u64 draw_between(u64 *state, u64 least, u64 most)
{
	u64 powers = xs_magnitude(most / least) ?: 1;
	u64 base = least << sim_draw(state, powers);

	return min(base + sim_draw(state, base), most);
}

/* Whether the thread now shows a habit, which it does one time in @n. */
static bool tends(struct thread *t, u32 habit, u64 n)
{
	return !sim_draw(&t->state, n) && (program.habits & habit);
}

static struct sim_stream *stream_of(const struct thread *t)
{
	return program.streams[t->index];
}

static struct sim_command draw_command(struct thread *t)
{
	u64 kind = sim_draw(&t->state, program.nr_kinds);
	u64 other = sim_draw(&t->state, program.nr_kinds);

	return (struct sim_command){
		.kind = kind,
		.ns = program.lengths[tends(t, MISLEADS, 6) ? other : kind],
	};
}

static void launch(struct thread *t, struct sim_command command)
{
	struct sim_op *op;

	if (command.ns > t->work_ns)
		return;
	t->work_ns -= command.ns;
	command.refused = tends(t, FUMBLES, 30);
	command.no_gate = tends(t, FUMBLES, 30);
	if (tends(t, FUMBLES, 100))
		command.slow_ns = draw_between(&t->state, US(5), MS(30));
	if (program.habits & CUTS) {
		command.units = draw_between(&t->state, 1, UNITS_MAX);
		op = sim_cut(stream_of(t), command, 1 + command.kind);
	} else {
		op = sim_launch(stream_of(t), command);
	}
	program.last[t->index] = op ?: program.last[t->index];
}

static void burst(struct thread *t)
{
	struct sim_command command = draw_command(t);
	bool mixed = sim_draw(&t->state, 2);

	for (u64 n = draw_between(&t->state, 1, BURST_MAX); n; n--)
		launch(t, mixed ? draw_command(t) : command);
}

static void small_tasks(struct thread *t)
{
	struct sim_command command = draw_command(t);

	for (u64 n = draw_between(&t->state, 1, 30); n && !t->owed; n--) {
		launch(t, command);
		sim_sync(stream_of(t));
	}
}

static void pause_thread(struct thread *t)
{
	sim_pause(draw_between(&t->state, US(1), MS(20)));
}

static void sync_stream(struct thread *t)
{
	if (!t->owed)
		sim_sync(stream_of(t));
}

/* A wait that no shim hears of. */
static void await_command(struct thread *t)
{
	if (!t->owed && program.last[t->index])
		sim_await(program.last[t->index]);
}

static void block(struct thread *t)
{
	struct sim_command command = draw_command(t);

	command.blocking = !t->owed;
	launch(t, command);
}

static void wait_for(struct thread *t, struct sim_op *op)
{
	struct sim_command command = draw_command(t);
	bool in_wait_list = sim_draw(&t->state, 2);

	command.after = op;
	if (in_wait_list && sim.runtime.callbacks != SIM_POLLED)
		launch(t, command);
	else if (op)
		sim_stream_wait(stream_of(t), op);
}

static void wait_for_stream(struct thread *t)
{
	u64 index = sim_draw(&t->state, program.nr_streams);

	program.streams[index]->nr_users++;
	wait_for(t, program.last[index]);
	program.streams[index]->nr_users--;
}

static void *ring_alarm(void *data)
{
	const struct alarm *alarm = data;

	sim_pause(alarm->ns);
	sim_signal(alarm->signal);
	return NULL;
}

static void wait_for_host(struct thread *t)
{
	struct alarm *alarm = sim_alloc(sizeof(*alarm));

	alarm->signal = sim_op_new();
	alarm->ns = draw_between(&t->state, US(10), MS(50));
	sim_spawn("alarm", ring_alarm, alarm);
	wait_for(t, alarm->signal);
}

static struct sim_op *owe_signal(struct thread *t)
{
	t->steps_left = 1 + sim_draw(&t->state, 5);
	t->owed = sim_op_new();
	return t->owed;
}

static void wait_for_self(struct thread *t)
{
	if (!t->owed)
		wait_for(t, owe_signal(t));
}

static void spin(struct thread *t)
{
	struct sim_command command = { .kind = KINDS_MAX, .ns = SHORTEST_NS };

	if (t->owed)
		return;
	command.spins_for = owe_signal(t);
	launch(t, command);
}

static void free_memory(struct thread *t)
{
	sim_free_memory();
}

static void replace_stream(struct thread *t)
{
	struct sim_stream *old = stream_of(t), *fresh;
	bool abandon = tends(t, ABANDONS, 2);

	fresh = sim_open(t->index % program.nr_devices, 0);
	if (old->nr_users > 1) {
		sim_close(fresh);
		return;
	}
	program.streams[t->index] = fresh;
	program.last[t->index] = NULL;
	sim_set_hint(old, XSCHED_HINT_SUSPENDED, false);
	if (abandon && sim.runtime.callbacks == SIM_POLLED)
		sim_abandon(old);
	else
		sim_close(old);
}

static const struct step {
	void (*take)(struct thread *t);
	u32 habit;
} steps[] = {
	{ burst, 0 },
	{ burst, 0 },
	{ burst, 0 },
	{ burst, 0 },
	{ small_tasks, 0 },
	{ pause_thread, 0 },
	{ sync_stream, 0 },
	{ await_command, 0 },
	{ block, BLOCKS },
	{ wait_for_stream, WAITS_FOR_STREAMS },
	{ wait_for_stream, WAITS_FOR_STREAMS },
	{ wait_for_host, WAITS_FOR_HOST },
	{ wait_for_self, SIGNALS_ITSELF },
	{ spin, SPINS },
	{ free_memory, FREES },
	{ replace_stream, CLOSES },
};

static void take_step(struct thread *t)
{
	const struct step *step;
	struct sim_stream *stream;

	do {
		step = &steps[sim_draw(&t->state, ARRAY_SIZE(steps))];
	} while (step->habit & ~program.habits);
	if (sim_draw(&t->state, 2))
		t->index = sim_draw(&t->state, program.nr_streams);
	stream = stream_of(t);
	stream->nr_users++;
	step->take(t);
	stream->nr_users--;
}

static void *run_thread(void *data)
{
	struct thread *t = data;

	for (u32 i = 0; i < STEPS / program.nr_threads || t->owed; i++) {
		if (t->owed && !t->steps_left--) {
			sim_trace("signals %p", t->owed);
			sim_signal(t->owed);
			t->owed = NULL;
		} else {
			take_step(t);
		}
	}
	return NULL;
}

/* It gets about half of @habits. A test may change the plan before it opens. */
void program_plan(const struct sim_runtime *runtime, u64 seed, u32 habits,
		  u64 longest_ns)
{
	program.state = seed;
	sim.seed = draw(U64_MAX);
	program.habits = habits & draw(ALL_HABITS + 1);
	if (draw(4))
		program.habits &= ~SPINS;
	/* No runtime with one-shot gates keeps a lock while it waits. */
	if ((program.habits & (SIGNALS_ITSELF | SPINS)) || runtime->one_shot)
		program.habits &= ~FREES;
	/* As cuDLA, which has no marks, and so no waits that a shim follows. */
	if (runtime->unordered && runtime->callbacks == SIM_POLLED)
		program.habits &=
			~(WAITS_FOR_STREAMS | WAITS_FOR_HOST | SIGNALS_ITSELF);
	program.nr_threads = draw_between(&program.state, 1, 6);
	program.nr_streams = draw_between(&program.state, 1, STREAMS_MAX);
	program.nr_devices = 1 + !draw(3);
	program.nr_kinds = 1 + draw(KINDS_MAX);

	/* Long commands are dear to simulate, and so are rare. */
	longest_ns =
		draw_between(&program.state, US(20),
			     draw(8) ? min(longest_ns, MS(20)) : longest_ns);
	for (u32 i = 0; i < program.nr_kinds; i++)
		program.lengths[i] =
			draw_between(&program.state, SHORTEST_NS, longest_ns);
	program.lengths[0] = longest_ns;
	program.work_ns = 4 * longest_ns + MS(300);

	for (int i = 0; i < SIM_DEVICES; i++)
		sim.devices[i].turn_ns = draw(2) ? MS(2) : 0;
}

void program_open(void)
{
	sim_trace("habits %#x, %u threads, %u streams, %u devices",
		  program.habits, program.nr_threads, program.nr_streams,
		  program.nr_devices);
	for (u32 i = 0; i < program.nr_streams; i++)
		program.streams[i] = sim_open(i % program.nr_devices, 0);
}

/* Its threads end with no last wait, so there may be work left. */
void program_run(void)
{
	struct sim_thread **threads =
		sim_alloc(program.nr_threads * sizeof(void *));

	for (u32 i = 0; i < program.nr_threads; i++) {
		struct thread *t = sim_alloc(sizeof(*t));

		t->state = draw(U64_MAX);
		t->work_ns = max(program.work_ns / program.nr_threads,
				 program.lengths[0]);
		threads[i] = sim_spawn("program", run_thread, t);
	}
	for (u32 i = 0; i < program.nr_threads; i++)
		sim_join(threads[i]);
	sim.program_ended = true;
}

void program_close(void)
{
	/* With the scheduler lost, the queues stay as they were. */
	if (draw(2) && !sim.disconnected)
		sim_check_rest();
	sim_close_all();
}
