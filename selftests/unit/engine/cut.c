// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * When long commands are cut, and into what.
 */
#include "job.h"

#define LONG_NS MS(50)
#define GROUPS 5000
#define LEAST 4
/* What a piece costs on PoCL and on lavapipe. */
#define CHEAP_NS US(18)
#define DEAR_NS US(140)
/*
 * Equals that were never alone cannot measure what a piece costs, so theirs
 * take 1.2 ms. Two such have four in flight, and this leaves room for one more.
 */
#define EQUALS_RUN_ON_NS (5 * US(1200))

STREAM_FIXTURE(cut);
WITH(cut, held);
WITH(cut, gated_prompt);
WITH(cut, gated_late);

/* Returns how many pieces it had, or 0 if it ran whole. */
static u64 submit(struct sim_stream *stream, u64 kind, u64 units, u64 ns)
{
	const struct sim_command command = { kind, ns, units };
	u64 before = sim.counts.pieces;

	sim_cut(stream, command, LEAST);
	return sim.counts.pieces - before;
}

static u64 run(struct sim_stream *stream, u64 units, u64 ns)
{
	u64 pieces = submit(stream, 1, units, ns);

	sim_sync(stream);
	return pieces;
}

/* Returns the pieces of the last. */
static u64 repeat(struct sim_stream *stream, u32 times, u64 ns)
{
	while (--times)
		run(stream, GROUPS, ns);
	return run(stream, GROUPS, ns);
}

/* One long command, of which the device holds @least groups at once. */
static struct job long_job(struct sim_stream *stream, u32 kind, u64 least)
{
	return (struct job){ stream, kind, 1, 1, LONG_NS, GROUPS, least };
}

/* Gives the time of a long command in per cent of the whole's. */
static u64 percent_taken(struct sim_stream *stream)
{
	u64 began = sim.now;

	run(stream, GROUPS, LONG_NS);
	return (sim.now - began) * 100 / (LONG_NS + sim.piece_ns);
}

TEST_F(cut, nothing_is_cut_without_a_reason)
{
	sim_rival_new(0, -1);
	repeat(self->stream, 5, LONG_NS);
	EXPECT_EQ(0, sim.counts.pieces);
}

TEST_F(cut, an_idle_or_new_stream_hears_of_a_rival_in_time)
{
	u64 doorbells;

	run(self->stream, GROUPS, LONG_NS);
	EXPECT_EQ(0, run(sim_open(0, 0), GROUPS, LONG_NS));
	sim_pause(SECONDS(1));
	doorbells = sim.counts.doorbells;
	EXPECT_EQ(0, run(self->stream, GROUPS, LONG_NS));
	EXPECT_EQ(2, sim.counts.doorbells - doorbells);

	sim_pause(SECONDS(1));
	sim_rival_new(0, URGENT);
	EXPECT_LE(LONG_NS / MS(2), run(self->stream, GROUPS, LONG_NS));
	EXPECT_LE(LONG_NS / MS(2), run(sim_open(0, 0), GROUPS, LONG_NS));
}

/* As when the shim has to compile something first. */
TEST_F(cut, a_command_that_is_slow_to_come_does_not_keep_the_device)
{
	const struct xs_call call = { .signature = 1, .units = GROUPS };

	run(self->stream, GROUPS, LONG_NS);
	sim_pause(SECONDS(1));
	EXPECT_FALSE(xs_may_cut(self->stream->queue->engine, &call));
	EXPECT_EQ(XSCHED_STATE_GRANTED, state_of(self->stream));
	sim_pause(MS(20));
	EXPECT_EQ(XSCHED_STATE_IDLE, state_of(self->stream));
}

TEST_F(cut, what_is_short_or_untimed_is_not_cut)
{
	sim_rival_new(0, URGENT);
	task(self->stream, 2, US(10));
	repeat(self->stream, 20, US(400));
	submit(self->stream, 3, GROUPS, LONG_NS);
	EXPECT_EQ(0, sim.counts.pieces);
}

TEST_F(cut, nor_when_that_is_turned_off)
{
	xs_process.settings.cut = XS_CUT_OFF;
	sim_rival_new(0, URGENT);
	repeat(self->stream, 3, LONG_NS);
	EXPECT_EQ(0, sim.counts.pieces);
	EXPECT_EQ(XSCHED_WHOLE_OFF, self->stream->queue->progress.whole);
}

TEST_F(cut, nor_what_the_device_holds_at_once)
{
	sim_rival_new(0, URGENT);
	for (int i = 0; i < 3; i++)
		run(self->stream, 2 * LEAST - 1, LONG_NS);
	EXPECT_EQ(0, sim.counts.pieces);
	EXPECT_EQ(XSCHED_WHOLE_FEW_GROUPS, self->stream->queue->progress.whole);
	EXPECT_EQ(2, run(self->stream, 2 * LEAST, LONG_NS));
}

TEST_F(cut, telemetry_has_the_longest_recent_command_and_why_it_was_whole)
{
	const struct xsched_progress_slot *slot =
		&self->stream->queue->progress;

	sim_rival_new(0, URGENT);
	task(self->stream, 2, US(10));
	EXPECT_EQ(XSCHED_WHOLE_NONE, slot->whole);
	task(self->stream, 3, LONG_NS / 2);
	EXPECT_EQ(XSCHED_WHOLE_RUNTIME, slot->whole);
	repeat(self->stream, 3, LONG_NS);
	EXPECT_EQ(XSCHED_WHOLE_UNTIMED, slot->whole);
	EXPECT_LE(LONG_NS - MS(3), US(slot->longest_us));
	EXPECT_GE(LONG_NS + US(10), US(slot->longest_us));

	sim_pause(SECONDS(11));
	run(self->stream, GROUPS, LONG_NS);
	EXPECT_LT(0, slot->longest_us);
	EXPECT_GE(MS(2), US(slot->longest_us));
}

TEST_F(cut, a_rival_waits_for_about_preempt_us)
{
	struct job job = long_job(self->stream, 1, LEAST);
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	sim.piece_ns = CHEAP_NS;
	start(&job);
	sim_pause(4 * LONG_NS);
	EXPECT_GE(PREEMPT_NS * 3 / 2, worst_run_on(rival, MS(4)));
	stop(&job);
}

TEST_F(cut, it_begins_with_an_announcement_and_ends_with_the_rival)
{
	struct sim_queue *rival;

	run(self->stream, GROUPS, LONG_NS);
	submit(self->stream, 1, GROUPS, LONG_NS);
	sim_announce(URGENT);
	sim_sync(self->stream);
	EXPECT_LE(LONG_NS / MS(2), run(self->stream, GROUPS, LONG_NS));

	rival = sim_rival_new(0, URGENT);
	sim_queue_free(rival);
	EXPECT_EQ(0, repeat(self->stream, 2, LONG_NS));
}

TEST_F(cut, pieces_cost_a_small_part_whatever_one_costs)
{
	sim_rival_new(0, URGENT);
	for (u64 ns = CHEAP_NS; ns < 3 * DEAR_NS; ns *= 2) {
		sim.piece_ns = ns;
		repeat(self->stream, 12, LONG_NS);
		EXPECT_GE(110, percent_taken(self->stream))
		TH_LOG("where a piece costs %llu ns", ns);
	}
}

TEST_F(cut, dear_pieces_are_no_longer_than_that_needs)
{
	struct job job = long_job(self->stream, 1, LEAST);
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	sim.piece_ns = DEAR_NS;
	start(&job);
	sim_pause(4 * LONG_NS);
	EXPECT_GE(22 * DEAR_NS, worst_run_on(rival, MS(4)));
	stop(&job);
}

TEST_F(cut, a_cap_holds_within_one_command)
{
	struct job job = long_job(self->stream, 1, LEAST);

	sim_set_cap(0, 25);
	run(self->stream, GROUPS, LONG_NS);
	start(&job);
	sim_pause(SECONDS(1));
	for (int i = 0; i < 10; i++) {
		self->stream->tally.ns = 0;
		sim_pause(2 * LONG_NS);
		EXPECT_GE(LONG_NS * 2 / 3, self->stream->tally.ns);
	}
	stop(&job);
}

TEST_F(cut, a_new_size_borrows_from_one_that_has_proved_long)
{
	sim_rival_new(0, URGENT);
	repeat(self->stream, 3, LONG_NS);
	EXPECT_LE(400, run(self->stream, 8 * GROUPS, 8 * LONG_NS));
	EXPECT_LE(6, run(self->stream, GROUPS / 8, LONG_NS / 8));
}

/* Such a launch is all overhead, and says nothing of the cost of a unit. */
TEST_F(cut, but_not_from_a_short_one)
{
	sim_rival_new(0, URGENT);
	for (int i = 0; i < 10; i++) {
		run(self->stream, GROUPS / 100, US(100));
		run(self->stream, GROUPS, US(300));
	}
	EXPECT_EQ(0, sim.counts.pieces);
}

/* As when a runtime compiles a kernel at its first launch. */
TEST_F(cut, what_was_long_only_once_is_soon_whole_again)
{
	sim.piece_ns = CHEAP_NS;
	sim_rival_new(0, URGENT);
	run(self->stream, GROUPS, LONG_NS);
	EXPECT_EQ(0, repeat(self->stream, 8, US(10)));
	EXPECT_GE(LONG_NS / 10, sim.counts.pieces * sim.piece_ns);
}

TEST_F(cut, what_grows_longer_gets_more_pieces)
{
	sim_rival_new(0, URGENT);
	repeat(self->stream, 3, LONG_NS / 10);
	EXPECT_LE(LONG_NS / MS(1), repeat(self->stream, 2, LONG_NS));
}

TEST_F(cut, a_long_backlog_has_fewer_pieces)
{
	u64 usual;

	/* A held thread cannot build one. */
	if (!variant->runtime.one_shot)
		return;
	sim_rival_new(0, URGENT);
	usual = repeat(self->stream, 3, LONG_NS);
	sim_set_hint(self->stream, XSCHED_HINT_SUSPENDED, true);
	sim.counts.pieces = 0;
	while (sim.counts.pieces < 4200)
		submit(self->stream, 1, GROUPS, US(10));
	EXPECT_GE(usual / 3, submit(self->stream, 1, GROUPS, US(10)));
	sim_set_hint(self->stream, XSCHED_HINT_SUSPENDED, false);
}

/* A piece may stand for many commands, and a probe for none. */
TEST_F(cut, pieces_alone_can_teach_the_cost_of_a_unit)
{
	struct xs_stream *s = self->stream->queue->engine;
	const struct sim_command probe = { 2, DEAR_NS, 0, 1 };

	sim_rival_new(0, URGENT);
	for (u64 i = 1; i < 80; i++) {
		const struct sim_command piece = { 1, i * US(20) + DEAR_NS,
						   i * GROUPS, GROUPS };

		if (xs_wants_probe(s))
			sim_launch(self->stream, probe);
		sim_launch(self->stream, piece);
		sim_sync(self->stream);
	}
	/* Polls make a probe seem longer. */
	EXPECT_LE(variant->runtime.callbacks == SIM_PROMPT ? US(18) : US(14),
		  xs_command_ns(s, 1, GROUPS));
	EXPECT_GE(US(22), xs_command_ns(s, 1, GROUPS));
	EXPECT_LE(10 * DEAR_NS, xs_piece_ns(s));
}

/* As when a shim has timed only the buffer that a command was in. */
TEST_F(cut, the_pieces_of_an_untimed_kind_are_not_taken_for_overhead)
{
	const struct sim_command piece = { 1, MS(2), GROUPS / 25, GROUPS };
	struct xs_stream *s = self->stream->queue->engine;
	u64 usual;

	sim_rival_new(0, URGENT);
	task(self->stream, 2, US(10));
	usual = xs_piece_ns(s);
	for (int i = 0; i < 25; i++)
		sim_launch(self->stream, piece);
	sim_sync(self->stream);
	EXPECT_EQ(usual, xs_piece_ns(s));
	EXPECT_LE(LONG_NS * 9 / 10, xs_command_ns(s, 1, GROUPS));
	EXPECT_GE(LONG_NS * 11 / 10, xs_command_ns(s, 1, GROUPS));
}

/* Starts two tenants, and gives each one's part of the time, in per cent. */
static void share(struct job *jobs, u64 *percent)
{
	for (int i = 0; i < 2; i++)
		start(&jobs[i]);
	sim_pause(SECONDS(2));
	measure_shares(jobs, SECONDS(1), percent);
}

TEST_F(cut, equals_share_evenly)
{
	struct job jobs[] = { long_job(self->stream, 1, LEAST),
			      long_job(sim_open(0, 1), 1, LEAST) };
	u64 percent[2];

	sim_rival_new(0, URGENT);
	for (int i = 0; i < 2; i++)
		run(jobs[i].stream, GROUPS, LONG_NS);
	share(jobs, percent);
	EXPECT_LE(45, percent[0]);
	EXPECT_LE(45, percent[1]);
	for (int i = 0; i < 2; i++)
		stop(&jobs[i]);
}

/* One's first estimate includes the other's command, and halves its pieces. */
TEST_F(cut, so_do_equals_that_were_never_alone)
{
	struct job jobs[] = { long_job(self->stream, 1, LEAST),
			      long_job(sim_open(0, 1), 2, LEAST) };
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	u64 percent[2];

	share(jobs, percent);
	EXPECT_LE(45, percent[0]);
	EXPECT_LE(45, percent[1]);
	EXPECT_GE(EQUALS_RUN_ON_NS, worst_run_on(rival, MS(4)));
	for (int i = 0; i < 2; i++)
		stop(&jobs[i]);
}

TEST_F(cut, and_where_tenants_take_turns)
{
	struct job jobs[] = { long_job(self->stream, 1, LEAST),
			      long_job(sim_open(0, 1), 2, LEAST) };
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	u64 percent[2];

	sim.devices[0].turn_ns = MS(2);
	share(jobs, percent);
	EXPECT_LE(45, percent[0]);
	EXPECT_LE(45, percent[1]);
	EXPECT_GE(EQUALS_RUN_ON_NS, worst_run_on(rival, MS(4)));
	for (int i = 0; i < 2; i++)
		stop(&jobs[i]);
}

/* The device alternates between them at each command. */
TEST_F(cut, pieces_do_not_starve_beside_an_equal_that_is_not_cut)
{
	struct job jobs[] = { long_job(self->stream, 1, LEAST),
			      long_job(sim_open(0, 1), 2, GROUPS) };
	u64 percent[2];

	sim_rival_new(0, URGENT);
	run(self->stream, GROUPS, LONG_NS);
	share(jobs, percent);
	EXPECT_LE(30, percent[0]);
	for (int i = 0; i < 2; i++)
		stop(&jobs[i]);
}

TEST_F(cut, forcing_cuts_all_but_what_the_device_holds_at_once)
{
	xs_process.settings.cut = XS_CUT_FORCE;
	task(self->stream, 2, US(10));
	for (u64 units = 1; units < 200; units++) {
		u64 pieces = run(self->stream, units, US(10));

		EXPECT_EQ(units > LEAST, pieces >= 2);
		EXPECT_GE(8, pieces);
	}
}

TEST(shares_hold_within_one_command)
{
	const struct sim_runtime runtime = { RUNTIME_gated_prompt };
	struct job jobs[2];
	u64 percent[2];

	sim_start(&runtime, "up");
	for (int i = 0; i < 2; i++) {
		jobs[i] = long_job(sim_open(0, i), i, LEAST);
		sim_set_hint(jobs[i].stream, XSCHED_HINT_SHARE, i ? 25 : 75);
	}
	share(jobs, percent);
	for (int i = 0; i < 10; i++) {
		jobs[1].stream->tally.ns = 0;
		sim_pause(LONG_NS);
		EXPECT_LE(LONG_NS / 8, jobs[1].stream->tally.ns);
		EXPECT_GE(LONG_NS / 2, jobs[1].stream->tally.ns);
	}
	for (int i = 0; i < 2; i++)
		stop(&jobs[i]);
	sim_close_all();
}

TEST_HARNESS_MAIN
