// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a stream that has lost its grant says is in flight. The runtime finishes
 * nothing until a gate has opened, as if its events had landed behind that.
 */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/include/xsched/libxsched.h"
#include "lib/engine/internal.h"

#undef ARRAY_SIZE
#include <kselftest_harness.h>

enum place {
	NOWHERE,
	IN_CALL,
	IN_MARK
};

static enum place slow_place;
static bool is_inside, has_gate, is_open;

static void await(const bool *flag)
{
	while (!__atomic_load_n(flag, __ATOMIC_SEQ_CST))
		usleep(1000);
}

static void announce(bool *flag)
{
	__atomic_store_n(flag, true, __ATOMIC_SEQ_CST);
}

static void dawdle(enum place place)
{
	if (place != slow_place)
		return;
	announce(&is_inside);
	await(&has_gate);
}

static void *mark(void *handle, void *context)
{
	dawdle(IN_MARK);
	return &is_open;
}

static bool finished(void *event)
{
	return __atomic_load_n(&is_open, __ATOMIC_SEQ_CST);
}

static void release(void *event)
{
}

static void *gate_create(void *context)
{
	announce(&has_gate);
	return &is_open;
}

static void gate_open(void *gate)
{
	announce(gate);
}

static const struct xs_backend backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
	.gate_create = gate_create,
	.gate_open = gate_open,
	.gate_release = release,
};

static void *submit_slowly(void *s)
{
	struct xs_call call = {};

	if (!xs_enter(s, &call))
		abort();
	dawdle(IN_CALL);
	xs_leave(s, &call, true, slow_place == IN_CALL ? &is_open : NULL);
	/* So that a batch with no event is marked now. */
	xs_stream_check(s);
	if (slow_place == NOWHERE)
		announce(&is_inside);
	return NULL;
}

FIXTURE(drain)
{
	struct xs_stream *s;
};

FIXTURE_VARIANT(drain)
{
	enum place slow_place;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(drain, in_order) {
	.slow_place = NOWHERE,
};

FIXTURE_VARIANT_ADD(drain, slow_call) {
	.slow_place = IN_CALL,
};

FIXTURE_VARIANT_ADD(drain, slow_mark) {
	.slow_place = IN_MARK,
};

/* clang-format on */

FIXTURE_SETUP(drain)
{
	const struct xs_stream_desc desc = { .backend = &backend,
					     .handle = self,
					     .key = "test" };

	ASSERT_EQ(0, setenv("XSCHED_SCHEDULER", "LCL", 1));
	ASSERT_TRUE(xs_connect());
	slow_place = variant->slow_place;
	xs_stream_open(&desc);
	self->s = xs_stream_find(&backend, self);
	ASSERT_NE(NULL, self->s);
}

FIXTURE_TEARDOWN(drain)
{
}

/* It would never drain, and hold the device until the watchdog came. */
TEST_F(drain, work_that_may_be_behind_a_gate_is_not_in_flight)
{
	struct xs_call call = {};
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, submit_slowly, self->s));
	await(&is_inside);
	ASSERT_EQ(0, xsched_set_hint(self, XSCHED_HINT_SUSPENDED, true));
	ASSERT_TRUE(xs_enter(self->s, &call));
	EXPECT_NE(NULL, call.gate);
	xs_leave(self->s, &call, true, NULL);
	ASSERT_EQ(0, pthread_join(thread, NULL));
	EXPECT_EQ(slow_place == NOWHERE,
		  READ_ONCE(self->s->link.progress->inflight));

	ASSERT_EQ(0, xsched_set_hint(self, XSCHED_HINT_SUSPENDED, false));
	while (READ_ONCE(self->s->completed) != 2)
		usleep(1000);
}

TEST_HARNESS_MAIN
