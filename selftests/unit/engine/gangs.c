// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine's part in gangs: when it joins one, and what a rank may launch.
 */
#include "fixture.h"

#define COMM 7
#define SPINNER 99
#define COMMAND_NS US(100)

static const struct sim_runtime runtime = { .callbacks = SIM_POLLED };

/* The stream of rank @rank in a communicator of @size. */
static struct sim_stream *open_rank(int device, u32 rank, u32 size)
{
	const struct xs_comm comm = { COMM, rank, size };
	struct sim_stream *stream = sim_open(device, 0);

	xs_comm_open(stream->queue->engine, &comm);
	return stream;
}

static const struct xs_rank *rank_of(const struct sim_stream *stream)
{
	return stream->queue->core.process->rank;
}

FIXTURE(setting)
{
	struct sim_stream *first;
};

FIXTURE_VARIANT(setting)
{
	const char *value;
	/* Whether it is in a gang from its start, and with a communicator. */
	bool at_once, later;
};

FIXTURE_SETUP(setting)
{
	setenv("XSCHED_GANG", variant->value, 1);
	sim_start(&runtime, "hpf");
	self->first = sim_open(0, 0);
}

FIXTURE_TEARDOWN(setting)
{
	sim_close_all();
}

#define SETTING(name, text, first, then)                       \
	FIXTURE_VARIANT_ADD(setting, name)                     \
	{                                                      \
		.value = text, .at_once = first, .later = then \
	}

SETTING(on, "on", false, true);
SETTING(off, "off", false, false);
SETTING(no, "no", false, false);
SETTING(is_false, "false", false, false);
SETTING(zero, "0", true, true);
SETTING(name, "job", true, true);

TEST_F(setting, decides_when_a_process_joins)
{
	EXPECT_EQ(variant->at_once, !!rank_of(self->first));
	EXPECT_EQ(variant->later, !!rank_of(open_rank(0, 0, 2)));
}

TEST(a_communicator_of_one_makes_no_gang)
{
	sim_start(&runtime, "hpf");
	EXPECT_EQ(NULL, rank_of(open_rank(0, 0, 1)));
	EXPECT_FALSE(xs_process.gates_given_up);
	sim_close_all();
}

static bool has_pair(const struct xs_rank *rank, u32 own, u32 peer)
{
	/* As the peer names it. */
	u64 key = xs_comm_pair(&(struct xs_comm){ COMM, peer, 64 }, own);

	for (u32 i = 0; i < rank->nr_channels; i++) {
		if (rank->channels[i].key == key)
			return true;
	}
	return false;
}

TEST(ranks_up_to_15_apart_have_a_channel)
{
	const struct xs_rank *rank;

	sim_start(&runtime, "hpf");
	rank = rank_of(open_rank(0, 20, 64));
	for (u32 peer = 0; peer < 64; peer++)
		EXPECT_EQ(peer >= 5 && peer <= 35 && peer != 20,
			  has_pair(rank, 20, peer));
	sim_close_all();
}

FIXTURE(ahead)
{
	struct sim_stream *stream;
	struct sim_queue *rival;
};

FIXTURE_VARIANT(ahead)
{
	/* Whether the gang has to stop, or is only restrained. */
	bool stopped;
};

#define GANG(name, stops)                \
	FIXTURE_VARIANT_ADD(ahead, name) \
	{                                \
		.stopped = stops         \
	}

GANG(restrained, false);
GANG(stopped, true);

FIXTURE_SETUP(ahead)
{
	sim.patience_ns = SIM_LAST_RESORT_NS;
	sim_start(&runtime, "hpf");
	self->stream = open_rank(0, 0, 2);
	open_rank(1, 1, 2);
	self->rival = sim_rival_new(0, URGENT);
	for (int i = 0; i < 3; i++)
		task(self->stream, 1, COMMAND_NS);
}

FIXTURE_TEARDOWN(ahead)
{
	sim_close_all();
}

/* The idle peer joins the first command when @count more have been launched. */
static u64 run_ahead(FIXTURE_DATA(ahead) * self, bool stopped, u64 channel,
		     u32 count)
{
	const struct sim_command first = { .kind = SPINNER,
					   .ns = US(2),
					   .spins_for = sim_op_new(),
					   .channel = channel };
	u64 began = sim.now;

	sim_launch(self->stream, first);
	if (stopped)
		sim_rival_begin(self->rival);
	launch(self->stream, count, 1, COMMAND_NS);
	sim_signal(first.spins_for);
	if (stopped)
		sim_rival_end(self->rival);
	return sim.now - began;
}

TEST_F(ahead, of_a_collective_a_thread_is_held_briefly)
{
	EXPECT_GT(MS(600), run_ahead(self, variant->stopped, COMM, 200));
}

TEST_F(ahead, of_its_own_kernel_a_thread_is_held_briefly)
{
	EXPECT_GT(MS(400), run_ahead(self, variant->stopped, 0, 10));
}

/* A chief's commands of 2 s, which take the estimate of its short ones. */
TEST_F(ahead, of_a_long_command_no_backlog_builds_up)
{
	struct sim_op *first = launch(self->stream, 1, 1, SECONDS(2));

	if (variant->stopped)
		sim_rival_begin(self->rival);
	launch(self->stream, 15, 1, COMMAND_NS);
	EXPECT_EQ(0, first->ended_at);
	if (variant->stopped)
		sim_rival_end(self->rival);
	launch(self->stream, 16, 1, COMMAND_NS);
	EXPECT_NE(0, first->ended_at);
}

TEST_HARNESS_MAIN
