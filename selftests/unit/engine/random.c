// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the engine promises to any program. SEEDS=N tries that many programs for
 * each test, and SEED=N begins at that one.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "fixture.h"
#include "kmod/policy/names.h"
#include "program.h"

#define PATIENCE_S 36000

typedef void play_fn(const struct sim_runtime *runtime, u64 seed);

static u64 preempt_ns = PREEMPT_NS;

static u64 setting(const char *name, u64 otherwise)
{
	const char *text = getenv(name);

	return text ? strtoull(text, NULL, 0) : otherwise;
}

FIXTURE(every)
{
	u64 first_seed;
	u64 nr_seeds;
};

FIXTURE_VARIANT(every)
{
	struct sim_runtime runtime;
};

FIXTURE_SETUP(every)
{
	self->first_seed = setting("SEED", 1);
	self->nr_seeds = setting("SEEDS", getenv("SEED") ? 1 : 40);
}

FIXTURE_TEARDOWN(every)
{
}

WITH(every, held);
WITH(every, held_callers_only);
WITH(every, held_unordered);
WITH(every, held_prompt);
WITH(every, gated_prompt);
WITH(every, gated_lazy);
WITH(every, gated_late);
WITH(every, gated_lost);
WITH(every, gated_unordered);
WITH(every, standing);
WITH(every, standing_callers_only);
WITH(every, pausing_held);
WITH(every, pausing_standing);

static bool passes(play_fn *play, const struct sim_runtime *runtime, u64 seed)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		play(runtime, seed);
		_exit(EXIT_SUCCESS);
	}
	return pid > 0 && waitpid(pid, &status, 0) == pid && !status;
}

static void play_seeds(struct __test_metadata *_metadata, u64 first, u64 count,
		       play_fn *play, const struct sim_runtime *runtime)
{
	for (u64 seed = first; seed < first + count; seed++) {
		if (passes(play, runtime, seed))
			continue;
		TH_LOG("fails with SEED=%llu", seed);
		_metadata->exit_code = KSFT_FAIL;
	}
}

static const char *draw_policy(void)
{
	unsigned int count = 1;

	while (xs_policy_name(count))
		count++;
	return xs_policy_name(draw(count));
}

/* Comes and goes, at any priority and on any device. */
static void *run_any_rival(void *data)
{
	u64 *state = data;

	while (!sim.program_ended) {
		struct sim_queue *rival =
			sim_rival_new((int)sim_draw(state, program.nr_devices),
				      (s32)sim_draw(state, 4) - 1);

		for (u64 n = sim_draw(state, 30); n && !sim.program_ended;
		     n--) {
			sim_sleep(draw_between(state, US(20),
					       program.work_ns / 8));
			sim_rival_begin(rival);
			sim_rival_run(rival,
				      draw_between(state, US(2), MS(10)));
			sim_rival_end(rival);
		}
		sim_queue_free(rival);
		sim_sleep(draw_between(state, US(20), MS(100)));
	}
	return NULL;
}

static void steer(struct sim_stream *stream, u64 *state)
{
	switch (sim_draw(state, 6)) {
	case 0:
		sim_set_hint(stream, XSCHED_HINT_PRIORITY, sim_draw(state, 3));
		break;
	case 1:
		sim_set_hint(stream, XSCHED_HINT_THRESHOLD, sim_draw(state, 9));
		break;
	case 2:
		sim_set_hint(stream, XSCHED_HINT_BATCH_SIZE,
			     sim_draw(state, 5));
		break;
	default:
		sim_set_hint(stream, XSCHED_HINT_SUSPENDED, true);
		sim_pause(draw_between(state, US(5), MS(50)));
		sim_set_hint(stream, XSCHED_HINT_SUSPENDED, false);
	}
}

static void *change_hints(void *data)
{
	u64 *state = data;

	while (!sim.program_ended) {
		struct sim_stream *stream =
			program.streams[sim_draw(state, program.nr_streams)];

		stream->nr_users++;
		steer(stream, state);
		stream->nr_users--;
		sim_sleep(draw_between(state, US(200), program.work_ns / 4));
	}
	return NULL;
}

static void *fault(void *data)
{
	sim_sleep(draw_between(data, MS(1), MS(200)));
	sim_trace("the device faults");
	sim_fault(&sim.devices[0]);
	return NULL;
}

static void *disconnect(void *data)
{
	sim_sleep(draw_between(data, MS(1), MS(200)));
	sim_trace("the scheduler is lost");
	sim_disconnect();
	return NULL;
}

/* Gives a thread random numbers of its own. */
static struct sim_thread *spawn(const char *name, void *(*run)(void *))
{
	u64 *state = sim_alloc(sizeof(*state));

	*state = draw(U64_MAX);
	return sim_spawn(name, run, state);
}

static void play_anything(const struct sim_runtime *runtime, u64 seed)
{
	struct sim_thread *others[4];
	const char *policy;
	int count = 0;

	program_plan(runtime, seed, ALL_HABITS, SECONDS(5));
	sim.hostile = draw(2);
	if (program.habits & SPINS)
		sim.patience_ns = SIM_LAST_RESORT_NS;
	policy = draw(3) ? draw_policy() : "hpf";
	/* Standing gates then stay in use when the streams' hints differ. */
	if (!draw(4))
		sim_assert(!setenv("XSCHED_METHOD", "gate", 1));
	sim_start(runtime, policy);
	sim_trace("policy %s, hostile %d", policy, sim.hostile);
	if (!draw(4))
		sim_set_knob(XS_KNOB_PREEMPT_US,
			     draw_between(&program.state, 10, 20000));
	if (!draw(8))
		sim_set_cap(0, 30 + draw(70));
	if (!draw(8))
		sim_announce(URGENT);

	program_open();
	if (draw(3))
		others[count++] = spawn("rival", run_any_rival);
	if (!draw(3))
		others[count++] = spawn("hints", change_hints);
	if (!draw(8))
		others[count++] = spawn("fault", fault);
	if (!draw(10))
		others[count++] = spawn("disconnect", disconnect);
	program_run();
	while (count)
		sim_join(others[--count]);
	program_close();
}

TEST_F_TIMEOUT(every, any_program_ends_and_leaves_nothing, PATIENCE_S)
{
	play_seeds(_metadata, self->first_seed, self->nr_seeds, play_anything,
		   &variant->runtime);
}

/*
 * The streams ran on for preempt_us in all, a command of each and one more.
 * What the estimates left out comes on top, but only for a budget's commands.
 * estimates.c shows that they are right for steady programs.
 */
static void check_run_on(u64 ns)
{
	u64 most = max(16ULL, 16 * preempt_ns / PREEMPT_NS) + 2;
	u64 allowed = preempt_ns, second = 0;

	for (u32 i = 0; i < program.nr_streams; i++) {
		const struct sim_stream *stream = program.streams[i];
		const struct sim_tally *tally = &stream->tally;

		if (stream->device != sim.devices)
			continue;
		sim_trace("%p ran on for %u commands, %llu ns", stream,
			  tally->commands, tally->ns);
		allowed += tally->longest[0] + tally->unforeseen;
		/* Its batch may have been cut when fewer streams had work. */
		if (sim.runtime.one_shot &&
		    program.nr_streams > program.nr_devices)
			allowed += min(tally->ns, preempt_ns);
		second = max(second, tally->longest[1]);
		if (tally->commands > most &&
		    tally->ns > preempt_ns + 2 * tally->longest[0])
			sim_fail("a stream ran on for %u commands",
				 tally->commands);
	}
	if (ns > allowed + second)
		sim_fail("the background ran on for %llu ns, not at most %llu",
			 ns, allowed + second);
}

static struct sim_queue *urgent;

static void *run_urgent_rival(void *data)
{
	while (!sim.program_ended || !xs_list_empty(&sim.devices[0].busy)) {
		sim_sleep(draw_between(data, US(100), program.work_ns / 16));
		check_run_on(sim_rival_preempt(urgent,
					       draw_between(data, US(100),
							    MS(4))));
	}
	return NULL;
}

static void play_background(const struct sim_runtime *runtime, u64 seed)
{
	u32 habits = WAITS_FOR_STREAMS | FREES | MISLEADS;
	struct sim_thread *rival;

	/* In an unordered stream, any of these may need the later batches. */
	if (!runtime->unordered)
		habits |= WAITS_FOR_HOST | SIGNALS_ITSELF | BLOCKS;
	program_plan(runtime, seed, habits, SECONDS(5));
	sim_start(runtime, draw(2) ? "hpf" : "fair");
	if (!draw(4))
		preempt_ns = US(draw_between(&program.state, 200, 4000));
	sim_set_knob(XS_KNOB_PREEMPT_US, preempt_ns / NSEC_PER_USEC);
	urgent = sim_rival_new(0, URGENT);

	program_open();
	rival = spawn("rival", run_urgent_rival);
	program_run();
	sim_join(rival);
	program_close();
}

TEST_F_TIMEOUT(every, a_rival_waits_for_a_slice_and_two_commands, PATIENCE_S)
{
	play_seeds(_metadata, self->first_seed, self->nr_seeds, play_background,
		   &variant->runtime);
}

/* Returns how long the program takes, once each kind has been timed. */
static u64 time_alone(const struct sim_runtime *runtime, u64 seed)
{
	u64 began;

	program_plan(runtime, seed,
		     WAITS_FOR_STREAMS | WAITS_FOR_HOST | SIGNALS_ITSELF |
			     FREES | BLOCKS,
		     MS(15));
	/* Threads that race would not take the same time twice. */
	program.nr_threads = 1;
	program.work_ns = MS(200);
	/*
	 * Nor would streams whose order is up to their flushes. A held thread's
	 * unordered commands seem long if they queue behind another stream's.
	 */
	if (runtime->lazy || (runtime->unordered && !runtime->one_shot))
		program.nr_streams = 1;
	sim_start(runtime, draw_policy());
	program_open();
	for (u32 i = 0; i < program.nr_kinds * program.nr_devices; i++) {
		struct sim_stream *stream =
			program.streams[i / program.nr_kinds %
					program.nr_streams];
		u64 kind = i % program.nr_kinds;

		task(stream, kind, program.lengths[kind]);
	}

	began = sim.now;
	program_run();
	for (u32 i = 0; i < program.nr_streams; i++)
		sim_sync(program.streams[i]);
	return sim.now - began;
}

static u64 *unscheduled_ns;

static void play_unscheduled(const struct sim_runtime *runtime, u64 seed)
{
	sim.unscheduled = true;
	*unscheduled_ns = time_alone(runtime, seed);
}

static void play_alone(const struct sim_runtime *runtime, u64 seed)
{
	u64 ns;

	unscheduled_ns = mmap(NULL, sizeof(u64), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	sim_assert(unscheduled_ns != MAP_FAILED);
	sim_assert(passes(play_unscheduled, runtime, seed));
	ns = time_alone(runtime, seed);
	if (sim.counts.held_ns)
		sim_fail("threads were held for %llu ns", sim.counts.held_ns);
	/* Such a runtime needs a mark behind every command. */
	if (runtime->callers_only)
		ns -= min(ns, sim.counts.events * SIM_MARK_NS);
	if (ns > *unscheduled_ns * 102 / 100)
		sim_fail("it took %llu us, and unscheduled %llu",
			 ns / NSEC_PER_USEC, *unscheduled_ns / NSEC_PER_USEC);
	program_close();
}

TEST_F_TIMEOUT(every, with_no_rival_nothing_is_restrained, PATIENCE_S)
{
	play_seeds(_metadata, self->first_seed, self->nr_seeds, play_alone,
		   &variant->runtime);
}

TEST_HARNESS_MAIN
