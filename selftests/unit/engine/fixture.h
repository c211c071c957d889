/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_ENGINE_FIXTURE_H
#define SELFTESTS_ENGINE_FIXTURE_H

#include "sim.h"

/* The harness brings its own. */
#undef ARRAY_SIZE
#include <kselftest_harness.h>

#define URGENT 10
#define PREEMPT_NS US(500)

/* The sorts of runtime. */
#define RUNTIME_held SIM_POLLED
#define RUNTIME_held_callers_only SIM_POLLED, .callers_only = true
#define RUNTIME_held_unordered RUNTIME_held_callers_only, .unordered = true
#define RUNTIME_held_prompt SIM_PROMPT, .no_reentry = true
#define RUNTIME_gated_prompt SIM_PROMPT, .one_shot = true
#define RUNTIME_gated_lazy \
	RUNTIME_gated_prompt, .lazy = true, .no_reentry = true
#define RUNTIME_gated_late SIM_LATE, .one_shot = true
#define RUNTIME_gated_lost SIM_LOST, .one_shot = true
#define RUNTIME_gated_unordered \
	RUNTIME_gated_prompt, .unordered = true, .no_reentry = true
#define RUNTIME_standing SIM_POLLED, .standing = true
#define RUNTIME_standing_callers_only RUNTIME_standing, .callers_only = true
#define RUNTIME_pausing_held RUNTIME_held, .pauses = true
#define RUNTIME_pausing_standing RUNTIME_standing, .pauses = true

/* Has each test of a fixture run with that sort of runtime too. */
#define WITH(fixture, sort)                               \
	FIXTURE_VARIANT_ADD(fixture, sort)                \
	{                                                 \
		.runtime = {.callbacks = RUNTIME_##sort } \
	}

/* A fixture with one open stream. Whatever a test does must leave nothing. */
#define STREAM_FIXTURE(name)                         \
	FIXTURE(name)                                \
	{                                            \
		struct sim_stream *stream;           \
	};                                           \
	FIXTURE_VARIANT(name)                        \
	{                                            \
		struct sim_runtime runtime;          \
	};                                           \
	FIXTURE_SETUP(name)                          \
	{                                            \
		sim_start(&variant->runtime, "hpf"); \
		self->stream = sim_open(0, 0);       \
	}                                            \
	FIXTURE_TEARDOWN(name)                       \
	{                                            \
		sim_close_all();                     \
	}                                            \
	struct sim_stream /* takes the semicolon */

/* Returns the last of them. */
static inline struct sim_op *launch(struct sim_stream *stream, u32 count,
				    u64 kind, u64 ns)
{
	const struct sim_command command = { .kind = kind, .ns = ns };
	struct sim_op *op = NULL;

	while (count--)
		op = sim_launch(stream, command);
	return op;
}

static inline void task(struct sim_stream *stream, u64 kind, u64 ns)
{
	launch(stream, 1, kind, ns);
	sim_sync(stream);
}

static inline enum xsched_state state_of(const struct sim_stream *stream)
{
	return stream->queue->core.state;
}

#endif /* SELFTESTS_ENGINE_FIXTURE_H */
