// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Lingering, with the in-process scheduler and a runtime whose work takes no
 * time. A busy machine breaks streaks, so tests try until they have one.
 */
#include <stdlib.h>
#include <unistd.h>

#include "lib/include/xsched/libxsched.h"
#include "lib/engine/internal.h"

#undef ARRAY_SIZE
#include <kselftest_harness.h>

#define COUNT(counter) __atomic_add_fetch(&(counter), 1, __ATOMIC_SEQ_CST)

static struct xs_transport counting;
static unsigned int doorbells, events;

static int count_doorbell(const struct xs_link *link, u64 submitted,
			  u64 completed)
{
	COUNT(doorbells);
	return xs_local_transport.doorbell(link, submitted, completed);
}

static void *mark(void *handle, void *context)
{
	COUNT(events);
	return &events;
}

static bool finished(void *event)
{
	return true;
}

static void release(void *event)
{
}

static bool notify(void *event, struct xs_watch *watch)
{
	xs_watch_done(watch);
	return true;
}

static struct xs_backend backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
};

static struct xs_stream *open_stream(void *handle, int priority)
{
	struct xs_stream_desc desc = { .backend = &backend,
				       .handle = handle,
				       .key = "test" };

	xs_stream_open(&desc);
	xsched_set_hint(handle, XSCHED_HINT_PRIORITY, priority);
	return xs_stream_find(&backend, handle);
}

static void submit(struct xs_stream *s)
{
	struct xs_call call = {};

	if (!xs_enter(s, &call))
		abort();
	xs_leave(s, &call, true, call.wants_event ? mark(NULL, NULL) : NULL);
}

static void task(struct xs_stream *s)
{
	submit(s);
	xs_sync_end(s, xs_sync_begin());
}

/* Whether the scheduler takes the stream to have work. */
static bool holds(struct xs_stream *s)
{
	bool busy;

	xs_mutex_lock(&s->lock);
	busy = s->busy;
	xs_mutex_unlock(&s->lock);
	return busy;
}

/* It may be a helper thread that rings. */
static void await_idle(struct xs_stream *s)
{
	while (holds(s))
		usleep(1000);
}

static void start_streak(struct xs_stream *s)
{
	do {
		task(s);
	} while (!holds(s));
}

FIXTURE(linger)
{
	struct xs_stream *s;
};

FIXTURE_VARIANT(linger)
{
	bool notifies;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(linger, polled) {
	.notifies = false,
};

FIXTURE_VARIANT_ADD(linger, notified) {
	.notifies = true,
};

/* clang-format on */

FIXTURE_SETUP(linger)
{
	ASSERT_EQ(0, setenv("XSCHED_SCHEDULER", "LCL", 1));
	ASSERT_TRUE(xs_connect());
	backend.notify = variant->notifies ? notify : NULL;
	counting = xs_local_transport;
	counting.doorbell = count_doorbell;
	xs_process.transport = &counting;
	self->s = open_stream(self, 1);
	ASSERT_NE(NULL, self->s);
}

FIXTURE_TEARDOWN(linger)
{
}

TEST_F(linger, a_streak_needs_no_doorbell_and_no_event)
{
	unsigned int before;

	do {
		before = READ_ONCE(doorbells) + READ_ONCE(events);
		for (int i = 0; i < 50; i++)
			task(self->s);
	} while (READ_ONCE(doorbells) + READ_ONCE(events) != before);
	EXPECT_LT(0, before);
}

TEST_F(linger, tasks_with_pauses_each_ring_twice)
{
	for (int i = 0; i < 50; i++) {
		task(self->s);
		await_idle(self->s);
		ASSERT_EQ(0, self->s->link.progress->linger);
		usleep(100);
	}
	EXPECT_EQ(100, doorbells);
}

TEST_F(linger, it_ends_though_the_program_never_waits_again)
{
	start_streak(self->s);
	submit(self->s);
	await_idle(self->s);
	EXPECT_EQ(self->s->submitted, READ_ONCE(self->s->completed));
}

TEST_F(linger, a_waiter_ends_it_before_any_tick)
{
	struct xs_stream *low = open_stream(&low, 0);
	bool lingers;

	do {
		start_streak(self->s);
		xs_mutex_lock(&self->s->lock);
		lingers = xs_lingers(self->s);
		if (lingers)
			self->s->linger.until = U64_MAX - 1;
		xs_mutex_unlock(&self->s->lock);
	} while (!lingers);
	/* The watchdog would free it too, but would leave the holder busy. */
	task(low);
	EXPECT_FALSE(holds(self->s));
}

TEST_F(linger, a_queue_goes_idle_when_the_program_has_heard)
{
	u64 ticket = xs_finish_begin(self->s);

	submit(self->s);
	while (READ_ONCE(self->s->completed) != 1)
		usleep(1000);
	EXPECT_TRUE(holds(self->s));
	xs_finish_end(self->s, ticket, false);
	EXPECT_FALSE(holds(self->s));
}

TEST_HARNESS_MAIN
