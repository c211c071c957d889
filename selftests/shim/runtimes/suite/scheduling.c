// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the scheduler may rely on. Streams of some runtimes share a queue that
 * outlasts the case, so each case puts back the hints that it sets.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "suite.h"

#define COMMANDS 20
#define SHARE_TASKS 12
#define SHARE_ROUNDS 5

static void *graph;

static void await_state(uint32_t queue, enum xsched_state state)
{
	EVENTUALLY(raw_state(&observer, queue) == (int)state);
}

static void short_work(struct lane *lane)
{
	lane_launch(lane, COMMANDS, SHORT_NS);
}

static void one_launch(struct lane *lane)
{
	lane_launch(lane, 1, 0);
}

static void check_held(struct lane *lane)
{
	await_state(lane->queue, XSCHED_STATE_WAITING);
	raw_sleep(QUIET_NS);
	CHECK(!peek(lane->done));
}

/* A queue that holds the device, above all others, until it is destroyed. */
static void block(struct raw_queue *blocker)
{
	MUST(raw_create(&observer, blocker, runtime.key, 10));
	CHECK(raw_submit(blocker) >= 0);
	/* A more urgent lane may not have reported its last work yet. */
	EVENTUALLY(raw_flags(blocker) & XSCHED_GRANT_RUN);
}

static void check_waits_its_turn(struct lane *lane,
				 void (*work)(struct lane *lane))
{
	struct raw_queue blocker;

	block(&blocker);
	lane_start(lane, work);
	check_held(lane);
	MUST(raw_destroy(&blocker));
	lane_join(lane);
}

static void launch_waits_its_turn(void)
{
	check_waits_its_turn(lane_new(), one_launch);
}

static void one_copy(struct lane *lane)
{
	runtime.copy(lane->stream, lane->cell + 1, lane->cell);
	lane->cell++;
}

static void copy_waits_its_turn(void)
{
	check_waits_its_turn(lane_new(), one_copy);
}

static void replay(struct lane *lane)
{
	runtime.replay(lane->stream, graph);
	lane->expected = fold(lane->expected, 1);
}

static void replay_waits_its_turn(void)
{
	struct lane *lane = lane_new();

	runtime.capture_begin(lane->stream);
	runtime.launch(lane->stream, lane->cell, 1, 0);
	graph = runtime.capture_end(lane->stream);
	check_waits_its_turn(lane, replay);
}

static void idles_without_a_sync(void)
{
	struct lane *lane = lane_new();

	short_work(lane);
	await_state(lane->queue, XSCHED_STATE_IDLE);
	lane_check(lane);
}

/* The library's progress words count finished batches. */
static unsigned int batches_finished(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	size_t stride = observer.abi.progress_stride;
	unsigned int sum = 0;
	char line[512];

	CHECK(maps);
	while (fgets(line, sizeof(line), maps)) {
		const struct xsched_progress_slot *slot;
		char *page;

		if (!strstr(line, " rw-s ") ||
		    !strstr(line, server ? "memfd:xsched" : "/dev/xsched"))
			continue;
		MUST_EQ(sscanf(line, "%p", (void **)&page), 1);
		/* The server has all its slots in one mapping. */
		page += server ? observer.abi.progress_offset : 0;
		for (int at = 0; at < getpagesize(); at += stride) {
			slot = (void *)(page + at);
			sum += peek(slot->progress);
		}
	}
	fclose(maps);
	return sum;
}

static void commands_count_once(void)
{
	struct lane *lane = lane_new();
	unsigned int before;

	set_hint(lane->queue, XSCHED_HINT_BATCH_SIZE, 1);
	await_state(lane->queue, XSCHED_STATE_IDLE);
	before = batches_finished();
	short_work(lane);
	runtime.sync(lane->stream);
	await_state(lane->queue, XSCHED_STATE_IDLE);
	MUST_EQ(batches_finished() - before, COMMANDS);
	set_hint(lane->queue, XSCHED_HINT_BATCH_SIZE, 0);
	lane_check(lane);
}

static void long_work(struct lane *lane)
{
	lane_launch(lane, COMMANDS, LONG_NS);
}

static void order_under_suspension(void)
{
	struct lane *lane = lane_new();

	lane_start(lane, long_work);
	for (int on = 1; !on || !peek(lane->done); on = !on) {
		set_hint(lane->queue, XSCHED_HINT_SUSPENDED, on);
		raw_sleep(2 * RAW_MS);
	}
	lane_join(lane);
}

/* Without a loan, the urgent stream would wait for the blocker too. */
static void waiter_lends_its_priority(void)
{
	struct lane *source = lane_new(), *waiter = lane_new();
	struct raw_queue blocker;
	void *event;

	set_hint(waiter->queue, XSCHED_HINT_PRIORITY, 20);
	block(&blocker);
	short_work(source);
	event = runtime.record(source->stream);
	runtime.wait(waiter->stream, event);
	waiter->cell = source->cell;
	waiter->expected = source->expected;
	lane_start(waiter, one_launch);
	lane_join(waiter);
	MUST(raw_destroy(&blocker));
	runtime.event_destroy(event);
}

static void await_task(struct peer *peer)
{
	unsigned int tasks = peek(peer->tasks);

	EVENTUALLY(peek(peer->tasks) > tasks);
}

static void busy_program_is_preempted(void)
{
	struct peer *peer = peer_start();
	struct lane *lane = lane_new();
	struct raw_queue blocker;
	unsigned int tasks;

	await_task(peer);
	block(&blocker);
	await_state(peer->queue, XSCHED_STATE_WAITING);
	tasks = peek(peer->tasks);

	set_hint(lane->queue, XSCHED_HINT_PRIORITY, 20);
	lane_start(lane, long_work);
	lane_join(lane);
	/* It may only now have counted a task that had ended already. */
	CHECK(peek(peer->tasks) <= tasks + 1);
	tasks = peek(peer->tasks);
	raw_sleep(QUIET_NS);
	MUST_EQ(peek(peer->tasks), tasks);

	set_hint(lane->queue, XSCHED_HINT_PRIORITY, 0);
	MUST(raw_destroy(&blocker));
	await_task(peer);
}

/*
 * Four to one is asked for. The benchmarks show how close that comes. A pause
 * of the machine is charged to one side, so most of the rounds must be fair.
 */
static void shares(void)
{
	struct peer *peer = peer_start();
	struct lane *lane = lane_new();
	unsigned int first, fair = 0;

	MUST(raw_attr_write(runtime.key, "policy", "up"));
	/* An emulated guest is slow to follow one task with the next. */
	MUST(raw_attr_set(runtime.key, "grace_us", 20000));
	MUST(raw_attr_set(runtime.key, "timeslice_us", 20000));
	set_hint(lane->queue, XSCHED_HINT_SHARE, 80);
	set_hint(peer->queue, XSCHED_HINT_SHARE, 20);
	await_task(peer);

	first = peek(peer->tasks);
	for (int round = 0; round < SHARE_ROUNDS; round++) {
		unsigned int theirs = peek(peer->tasks);

		for (int i = 0; i < SHARE_TASKS; i++)
			lane_task(lane, peer->ns);
		theirs = peek(peer->tasks) - theirs;
		dprintf(STDOUT_FILENO, "# %d tasks to %u\n", SHARE_TASKS,
			theirs);
		fair += theirs <= SHARE_TASKS * 2 / 3;
	}
	CHECK(fair > SHARE_ROUNDS / 2 && peek(peer->tasks) > first);
	lane_check(lane);
	MUST(raw_attr_set(runtime.key, "grace_us", 200));
}

/* It may be between two tasks, and so takes a few tries. */
static bool stop_as_holder(const struct peer *peer)
{
	MUST(kill(peer->pid, SIGSTOP));
	MUST_EQ(waitpid(peer->pid, NULL, WUNTRACED), peer->pid);
	raw_sleep(QUIET_NS / 4);
	if (raw_state(&observer, peer->queue) == XSCHED_STATE_GRANTED)
		return true;
	MUST(kill(peer->pid, SIGCONT));
	return false;
}

static void killed_holder(void)
{
	struct lane *lane = lane_new();
	struct peer *peer = peer_start();

	set_hint(peer->queue, XSCHED_HINT_PRIORITY, 1);
	await_task(peer);
	EVENTUALLY(stop_as_holder(peer));
	lane_start(lane, short_work);
	check_held(lane);

	MUST(kill(peer->pid, SIGKILL));
	lane_join(lane);
	MUST_EQ(waitpid(peer->pid, NULL, 0), peer->pid);
	MUST(raw_queues_of(&observer, peer->pid, NULL, 0));
	peer->pid = 0;
}

const struct test_case scheduling_cases[] = {
	{ "launch_waits_its_turn", launch_waits_its_turn, MODULE, true },
	{ "copy_waits_its_turn", copy_waits_its_turn, MODULE | COPIES },
	{ "replay_waits_its_turn", replay_waits_its_turn, MODULE | CAPTURE },
	{ "idles_without_a_sync", idles_without_a_sync, MODULE },
	{ "commands_count_once", commands_count_once, MODULE, true },
	{ "order_under_suspension", order_under_suspension, MODULE },
	{ "waiter_lends_its_priority", waiter_lends_its_priority,
	  MODULE | WAITS | QUEUES | GATES },
	{ "busy_program_is_preempted", busy_program_is_preempted, MODULE },
	{ "shares", shares, MODULE },
	/* Last of those that need the peer, since it uses that up. */
	{ "killed_holder", killed_holder, MODULE },
	{},
};
