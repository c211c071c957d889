// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Level 3 by the NVIDIA driver's control, and every way in which that may fail.
 * After each case, no channel may be disabled, or have been freed so.
 */
#include <fcntl.h>
#include <poll.h>

#include "rig.h"
#include "selftests/lib/contention.h"
#include "selftests/module/vaccel/test.h"
#include "tools/testbed/vaccel/kmod/nvidia.h"

#define KEY1 "pci:0000:cb:00.0"
/* What wrongly runs or returns shows in this time. */
#define QUIET_NS (50 * RAW_MS)
#define SLOW_CALL_US 200000

/* A kernel that counts until it is stopped, in a stream of its own. */
struct counter {
	void *stream;
	uint32_t *words;
};

FIXTURE(level3)
{
	struct rival rival;
	struct counter counter;
	long freed_disabled;
	int messages;
	int saved_stderr;
};

static struct rival rival_on(const char *key)
{
	struct rival rival = rival_start(key, 10);

	MUST(raw_attr_write(key, "policy", "hpf"));
	MUST(raw_attr_set(key, "stall_ms", 600000));
	return rival;
}

FIXTURE_SETUP(level3)
{
	OK(vaccel_set("pause_fault", VACCEL_PAUSE_WORKS));
	OK(vaccel_set("pause_us", 400));
	OK(vaccel_set("resume_faults", 0));
	OK(setenv("XSCHED_AUTO_XQUEUE_LEVEL", "3", 1));
	self->freed_disabled = vaccel_get("nr_freed_disabled");
	self->rival = rival_on(KEY0);
	self->messages = -1;
}

FIXTURE_TEARDOWN(level3)
{
	EXPECT_TRUE(soon(!vaccel_get("nr_disabled")));
	EXPECT_EQ(self->freed_disabled, vaccel_get("nr_freed_disabled"));
}

/* The library writes only to its first standard error, or to a pipe. */
static void listen_to_library(FIXTURE_DATA(level3) * self)
{
	int ends[2];

	MUST(pipe2(ends, O_NONBLOCK));
	self->messages = ends[0];
	self->saved_stderr = dup(STDERR_FILENO);
	MUST_EQ(dup2(ends[1], STDERR_FILENO), STDERR_FILENO);
}

/* Whether it has said just one line, with @words; or with NULL, nothing. */
static bool library_said(FIXTURE_DATA(level3) * self, const char *words)
{
	char text[4096] = "";
	bool silent;

	/* Another thread may act on a failure before this one hears of it. */
	if (words)
		poll(&(struct pollfd){ self->messages, POLLIN, 0 }, 1,
		     RAW_PATIENCE_NS / RAW_MS);
	silent = read(self->messages, text, sizeof(text) - 1) < 0;
	dup2(self->saved_stderr, STDERR_FILENO);
	if (silent || !words)
		return silent && !words;
	dprintf(STDOUT_FILENO, "# %s", text);
	return strstr(text, words) && !strchrnul(text, '\n')[1];
}

static uint32_t count_of(const struct counter *c)
{
	return __atomic_load_n(&c->words[1], __ATOMIC_RELAXED);
}

static bool moves(const struct counter *c)
{
	uint32_t before = count_of(c);

	return soon(count_of(c) != before);
}

static bool stands_still(const struct counter *c)
{
	uint32_t before = count_of(c);

	raw_sleep(QUIET_NS);
	return count_of(c) == before;
}

/* In the current context. With @raw, the shim sees nothing of it. */
static struct counter counter_launch(bool raw)
{
	typeof(cuLaunchKernel) *call = cuLaunchKernel;
	struct counter c = { stream_new(CU_STREAM_NON_BLOCKING), NULL };

	if (raw)
		call = standin_entry("cuLaunchKernel");
	MUST(cuMemHostAlloc((void **)&c.words, 3 * sizeof(*c.words), 0));
	memset(c.words, 0, 3 * sizeof(*c.words));
	MUST(call(STANDIN_COUNT, 1, 1, 1, 1, 1, 1, 0, c.stream,
		  (void *[]){ &c.words }, NULL));
	return c;
}

static struct counter counter_start(void)
{
	struct counter c = counter_launch(false);

	MUST(!moves(&c));
	/* Until a helper thread has marked it, a drain ends after 10 ms. */
	raw_sleep(QUIET_NS);
	return c;
}

static void counter_stop(const struct counter *c)
{
	__atomic_store_n(&c->words[0], 1, __ATOMIC_RELAXED);
	MUST(cuStreamSynchronize(c->stream));
}

static bool has_queue_in(const char *key, enum xsched_state state)
{
	struct xsched_info infos[8];
	int count = raw_queues_of(&observer, getpid(), infos, 8);

	for (int i = 0; i < count && i < 8; i++)
		if (infos[i].state == state && !strcmp(infos[i].key, key))
			return true;
	return false;
}

/* The queue says that it has drained only once its kernel has stopped. */
static bool is_paused_for(const struct rival *rival, const char *key,
			  const struct counter *c)
{
	rival_set_busy(rival, true);
	return soon(has_queue_in(key, XSCHED_STATE_WAITING)) && stands_still(c);
}

static bool goes_on_after(const struct rival *rival, const struct counter *c)
{
	rival_set_busy(rival, false);
	return moves(c);
}

static void begin_paused(FIXTURE_DATA(level3) * self)
{
	start(0);
	self->counter = counter_start();
	MUST(!is_paused_for(&self->rival, KEY0, &self->counter));
}

/* At level 1 the kernel runs on, and its queue drains for as long. */
static bool runs_on(const struct rival *rival, const struct counter *c)
{
	bool ran;

	rival_set_busy(rival, true);
	raw_sleep(QUIET_NS);
	ran = soon(!vaccel_get("nr_disabled")) && moves(c) &&
	      has_queue_in(KEY0, XSCHED_STATE_DRAINING);
	rival_set_busy(rival, false);
	return ran;
}

TEST_F(level3, a_kernel_stops_and_goes_on_with_the_grant)
{
	listen_to_library(self);
	begin_paused(self);
	EXPECT_TRUE(goes_on_after(&self->rival, &self->counter));
	counter_stop(&self->counter);
	EXPECT_TRUE(library_said(self, NULL));
}

TEST_F(level3, a_graph_gives_its_result_however_often_it_is_paused)
{
	uint32_t expected = 0;
	void *stream, *graph;
	long before;

	start(0);
	stream = stream_new(CU_STREAM_NON_BLOCKING);
	OK(cuStreamBeginCapture_v2(stream, 0));
	for (int i = 1; i <= 10; i++)
		OK(launch(stream, i, 2 * MS));
	OK(cuStreamEndCapture(stream, &graph));
	OK(cuGraphInstantiateWithFlags(&graph, graph, 0));
	OK(launch(stream, 0, 0));

	before = vaccel_get("nr_pauses");
	while (vaccel_get("nr_pauses") < before + 20) {
		OK(cuGraphLaunch(graph, stream));
		for (int i = 1; i <= 10; i++)
			expected = fold(expected, i);
		while (cuStreamQuery(stream)) {
			rival_set_busy(&self->rival, true);
			raw_sleep(2 * MS);
			rival_set_busy(&self->rival, false);
			raw_sleep(3 * MS);
		}
	}
	OK(cuStreamSynchronize(stream));
	EXPECT_EQ(expected, cells[0]);
}

TEST_F(level3, nothing_is_paused_unless_it_was_asked_for)
{
	long before = vaccel_get("nr_pauses");
	struct counter c;

	OK(unsetenv("XSCHED_AUTO_XQUEUE_LEVEL"));
	start(0);
	c = counter_start();
	OK(raw_set(&observer, XSCHED_SET_PID, getpid(), XSCHED_HINT_LEVEL, 3));
	EXPECT_TRUE(runs_on(&self->rival, &c));
	EXPECT_EQ(before, vaccel_get("nr_pauses"));
}

TEST_F(level3, a_lower_level_ends_a_pause)
{
	begin_paused(self);
	OK(raw_set(&observer, XSCHED_SET_PID, getpid(), XSCHED_HINT_LEVEL, 1));
	EXPECT_TRUE(moves(&self->counter));
}

static void ignore(int number)
{
}

/* A program that waits for its kernel could not act on the signal otherwise. */
TEST_F(level3, sigint_lets_a_suspended_kernel_go_on)
{
	struct counter c;

	signal(SIGINT, ignore);
	start(0);
	c = counter_start();
	OK(raw_set(&observer, XSCHED_SET_PID, getpid(), XSCHED_HINT_SUSPENDED,
		   1));
	ASSERT_TRUE(soon(has_queue_in(KEY0, XSCHED_STATE_WAITING)));
	ASSERT_TRUE(stands_still(&c));
	OK(raise(SIGINT));
	EXPECT_TRUE(moves(&c));
}

/* Both contexts exist before either is tried, so the first try is wrong. */
TEST_F(level3, each_gpu_is_paused_by_itself)
{
	struct rival second = rival_on(KEY1);
	struct counter c0, c1;
	void *other;

	start(0);
	OK(cuDevicePrimaryCtxRetain(&other, 1));
	c0 = counter_start();
	OK(cuCtxSetCurrent(other));
	c1 = counter_start();

	EXPECT_TRUE(is_paused_for(&self->rival, KEY0, &c0));
	EXPECT_TRUE(moves(&c1));
	EXPECT_TRUE(is_paused_for(&second, KEY1, &c1));
	EXPECT_TRUE(goes_on_after(&self->rival, &c0));
	EXPECT_TRUE(stands_still(&c1));
	EXPECT_TRUE(goes_on_after(&second, &c1));
}

TEST_F(level3, two_contexts_on_one_gpu_are_both_paused)
{
	struct counter first, second;
	void *other;

	start(0);
	OK(cuCtxCreate_v2(&other, 0, 0));
	second = counter_start();
	OK(cuCtxSetCurrent(context));
	first = counter_start();
	rival_set_busy(&self->rival, true);
	ASSERT_TRUE(soon(!has_queue_in(KEY0, XSCHED_STATE_DRAINING)));
	EXPECT_TRUE(stands_still(&first) && stands_still(&second));
	EXPECT_TRUE(goes_on_after(&self->rival, &first) && moves(&second));
}

/* A primary context comes back with its old handle, and new channels. */
TEST_F(level3, contexts_go_while_they_are_paused_and_come_again)
{
	struct counter c;
	void *own;

	start(0);
	for (int i = 0; i < 4; i++) {
		if (i % 2)
			OK(cuCtxCreate_v2(&own, 0, 0));
		c = counter_start();
		ASSERT_TRUE(is_paused_for(&self->rival, KEY0, &c));
		OK(i % 2 ? cuCtxDestroy_v2(own) :
			   cuDevicePrimaryCtxReset_v2(0));
		EXPECT_EQ(0, vaccel_get("nr_disabled"));
		rival_set_busy(&self->rival, false);
	}
}

/* The trials of the pause and the gates have used the first two channels. */
TEST_F(level3, a_channel_that_is_made_during_a_pause_does_not_escape)
{
	struct counter late;
	long before;

	begin_paused(self);
	before = vaccel_get("nr_disabled");
	late = counter_launch(true);
	ASSERT_EQ(before + 1, vaccel_get("nr_disabled"));
	EXPECT_TRUE(stands_still(&late));
	EXPECT_TRUE(goes_on_after(&self->rival, &self->counter));
	counter_stop(&self->counter);
	EXPECT_TRUE(moves(&late));
}

/* Comes after the shim's exit handler, and spares a child the harness's. */
static void leave_at_once(void)
{
	_exit(0);
}

/* The child runs the exit handlers, and has the parent's descriptor. */
TEST_F(level3, a_forked_child_leaves_the_pause_alone)
{
	pid_t child;

	OK(atexit(leave_at_once));
	begin_paused(self);
	child = fork();
	if (!child)
		exit(0);
	ASSERT_EQ(child, waitpid(child, NULL, 0));
	EXPECT_TRUE(stands_still(&self->counter));
	EXPECT_TRUE(goes_on_after(&self->rival, &self->counter));
}

/* The teardown would see channels that went while they were disabled. */
TEST_F(level3, exit_resumes)
{
	int status;
	pid_t child;

	OK(atexit(leave_at_once));
	child = fork();
	if (!child) {
		begin_paused(self);
		exit(0);
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
}

/* Returns the id of a child that is paused, and has stopped itself. */
static pid_t stopped_while_paused(FIXTURE_DATA(level3) * self)
{
	pid_t child = fork();
	int status;

	if (!child) {
		begin_paused(self);
		raise(SIGSTOP);
		_exit(!moves(&self->counter));
	}
	MUST_EQ(waitpid(child, &status, WUNTRACED), child);
	MUST(!WIFSTOPPED(status));
	return child;
}

TEST_F(level3, a_grant_that_came_while_stopped_resumes)
{
	pid_t child = stopped_while_paused(self);
	int status;

	rival_set_busy(&self->rival, false);
	raw_sleep(QUIET_NS);
	EXPECT_LT(0, vaccel_get("nr_disabled"));
	OK(kill(child, SIGCONT));
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
}

/* No handler runs, as with _exit() and exec: the channels go with the file. */
TEST_F(level3, a_killed_program_takes_its_pause_with_it)
{
	pid_t child = stopped_while_paused(self);

	self->freed_disabled += vaccel_get("nr_disabled");
	OK(kill(child, SIGKILL));
	ASSERT_EQ(child, waitpid(child, NULL, 0));
	ASSERT_TRUE(soon(!vaccel_get("nr_disabled")));
	rival_set_busy(&self->rival, false);
	start(0);
	self->counter = counter_start();
}

static void close_scheduler(void)
{
	for (int fd = 0; fd < 256; fd++) {
		char path[32], target[32] = "";

		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
		if (readlink(path, target, sizeof(target) - 1) > 0 &&
		    !strcmp(target, XSCHED_DEVICE_PATH) && fd != observer.fd)
			close(fd);
	}
}

/* The change of a hint wakes the thread that waits for grants. */
TEST_F(level3, a_lost_scheduler_ends_a_pause)
{
	begin_paused(self);
	listen_to_library(self);
	close_scheduler();
	OK(raw_set(&observer, XSCHED_SET_PID, getpid(), XSCHED_HINT_SHARE, 50));
	EXPECT_TRUE(moves(&self->counter));
	EXPECT_TRUE(library_said(self, "running unscheduled"));
}

/* Two streams and two preemptions, for just one line. */
static bool stays_at_level_1(FIXTURE_DATA(level3) * self, const char *why)
{
	bool ran = true;

	listen_to_library(self);
	start(0);
	for (int i = 0; i < 2; i++) {
		struct counter c = counter_start();

		ran &= runs_on(&self->rival, &c);
		counter_stop(&c);
	}
	return library_said(self, why) && ran;
}

#define FAILS_ITS_TRIAL(name, cause, why)                 \
	TEST_F(level3, name##_leaves_level_1)             \
	{                                                 \
		OK(cause);                                \
		EXPECT_TRUE(stays_at_level_1(self, why)); \
	}
#define FAULT(name) vaccel_set("pause_fault", VACCEL_PAUSE_##name)

FAILS_ITS_TRIAL(a_refusal, FAULT(REFUSED), "refuses (status 0x56)")
FAILS_ITS_TRIAL(a_partial_pause, FAULT(PARTIAL), "refuses (status 0x65)")
FAILS_ITS_TRIAL(success_with_no_effect, FAULT(IGNORED), "does not stop")
FAILS_ITS_TRIAL(a_kernel_that_goes_on, FAULT(SHALLOW), "does not stop")
FAILS_ITS_TRIAL(mps, setenv("STANDIN_MPS", "1", 1), "MPS")
FAILS_ITS_TRIAL(an_old_driver, setenv("STANDIN_VERSION", "12010", 1), "535")
FAILS_ITS_TRIAL(no_compiler, setenv("CUDA_DISABLE_PTX_JIT", "1", 1), "0xdf")

static void check_later_fault(struct __test_metadata *_metadata,
			      FIXTURE_DATA(level3) * self, int fault)
{
	long before;

	begin_paused(self);
	ASSERT_TRUE(goes_on_after(&self->rival, &self->counter));
	listen_to_library(self);
	OK(vaccel_set("pause_fault", fault));
	before = vaccel_get("nr_pauses");
	rival_set_busy(&self->rival, true);
	EXPECT_TRUE(soon(poll(&(struct pollfd){ self->messages, POLLIN, 0 }, 1,
			      0)));
	for (int i = 0; i < 2; i++)
		EXPECT_TRUE(runs_on(&self->rival, &self->counter));
	EXPECT_TRUE(library_said(self, "refuses"));
	EXPECT_EQ(before + 1, vaccel_get("nr_pauses"));
}

TEST_F(level3, a_later_refusal_leaves_level_1)
{
	check_later_fault(_metadata, self, VACCEL_PAUSE_REFUSED);
}

TEST_F(level3, a_later_partial_pause_is_undone)
{
	check_later_fault(_metadata, self, VACCEL_PAUSE_PARTIAL);
}

/* The driver goes on failing for longer than an outright refusal is retried. */
TEST_F(level3, undoing_a_partial_pause_is_repeated_until_it_works)
{
	start(0);
	self->counter = counter_start();
	OK(FAULT(PARTIAL));
	OK(vaccel_set("resume_faults", 50));
	rival_set_busy(&self->rival, true);
	EXPECT_TRUE(soon(!vaccel_get("resume_faults")));
	EXPECT_TRUE(soon(!vaccel_get("nr_disabled")));
	EXPECT_TRUE(moves(&self->counter));
}

TEST_F(level3, a_resume_is_repeated_until_it_works)
{
	begin_paused(self);
	listen_to_library(self);
	OK(vaccel_set("resume_faults", 30));
	EXPECT_TRUE(goes_on_after(&self->rival, &self->counter));
	EXPECT_TRUE(library_said(self, "still trying"));
	EXPECT_EQ(0, vaccel_get("resume_faults"));
}

/* Returns once the rival has the device, and the slow call has begun. */
static void preempt_slowly(const struct rival *rival, unsigned int us)
{
	long before = vaccel_get("nr_pauses");

	MUST(vaccel_set("pause_us", us));
	rival_set_busy(rival, true);
	MUST(!soon(vaccel_get("nr_pauses") > before));
	MUST(vaccel_set("pause_us", 400));
}

TEST_F(level3, a_grant_during_a_slow_call_undoes_it)
{
	struct counter c;

	start(0);
	c = counter_start();
	preempt_slowly(&self->rival, SLOW_CALL_US);
	rival_set_busy(&self->rival, false);
	raw_sleep(2 * US * SLOW_CALL_US);
	EXPECT_TRUE(moves(&c));
	EXPECT_TRUE(is_paused_for(&self->rival, KEY0, &c));
	EXPECT_TRUE(goes_on_after(&self->rival, &c));
}

/* This call is slower still, so that the order holds on any machine. */
TEST_F(level3, a_slow_call_delays_no_other_gpu)
{
	struct rival second = rival_on(KEY1);
	struct counter c0, c1;
	void *other;

	start(0);
	c0 = counter_start();
	OK(cuCtxCreate_v2(&other, 0, 1));
	c1 = counter_start();
	preempt_slowly(&self->rival, 15 * SLOW_CALL_US);
	EXPECT_TRUE(is_paused_for(&second, KEY1, &c1));
	EXPECT_TRUE(goes_on_after(&second, &c1));
	EXPECT_TRUE(has_queue_in(KEY0, XSCHED_STATE_DRAINING));
	counter_stop(&c1);

	/* The first kernel ends, and the pause then takes hold of nothing. */
	counter_stop(&c0);
	OK(cuDevicePrimaryCtxReset_v2(0));
}

VACCEL_TEST_MAIN("level=1 slice_us=2000")
