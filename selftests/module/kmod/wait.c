// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wait ioctl and poll().
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>

#include "peer.h"

#define SEQ() sequence(_metadata, &self->client)
#define TRACING "/sys/kernel/tracing"
#define WAKING TRACING "/events/sched/sched_waking"

struct waiter {
	const struct raw_client *client;
	pthread_t thread;
	pid_t tid;
	__u64 seq;
	bool polls;
	int ret;
	int place; /* among those that have returned */
};

static int signals, returned;

static void count_signal(int sig)
{
	__atomic_add_fetch(&signals, 1, __ATOMIC_SEQ_CST);
}

static int events(const struct raw_client *c, int timeout_ms)
{
	struct pollfd pfd = { .fd = c->fd, .events = POLLIN };

	return poll(&pfd, 1, timeout_ms) < 0 ? -errno : pfd.revents;
}

static void *wait_once(void *arg)
{
	struct waiter *w = arg;

	__atomic_store_n(&w->tid, gettid(), __ATOMIC_SEQ_CST);
	w->ret = w->polls ? events(w->client, -1) :
			    raw_wait(w->client, &w->seq, XSCHED_WAIT_FOREVER);
	w->place = __atomic_add_fetch(&returned, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

static bool asleep(const struct waiter *w)
{
	char path[64], stat[128];

	snprintf(path, sizeof(path), "/proc/self/task/%d/stat",
		 __atomic_load_n(&w->tid, __ATOMIC_SEQ_CST));
	return raw_file_read(path, stat, sizeof(stat)) > 0 &&
	       strstr(stat, ") S ");
}

static void start(struct __test_metadata *_metadata, struct waiter *w,
		  const struct raw_client *c, bool polls)
{
	*w = (struct waiter){ .client = c, .polls = polls };
	w->seq = sequence(_metadata, c);
	ASSERT_EQ(0, pthread_create(&w->thread, NULL, wait_once, w));
	ASSERT_TRUE(raw_eventually(asleep(w)));
}

static int finish(struct waiter *w)
{
	return -pthread_join(w->thread, NULL) ?: w->ret;
}

static void interrupt(struct __test_metadata *_metadata, struct waiter *w,
		      int flags)
{
	struct sigaction sa = { .sa_handler = count_signal, .sa_flags = flags };

	ASSERT_EQ(0, sigaction(SIGUSR1, &sa, NULL));
	ASSERT_EQ(0, pthread_kill(w->thread, SIGUSR1));
	ASSERT_TRUE(raw_eventually(__atomic_load_n(&signals,
						   __ATOMIC_SEQ_CST)));
}

TEST_F(xsched, new_client_has_no_news)
{
	struct raw_client c;
	__u64 seq = 0;

	ASSERT_EQ(0, raw_open(&c));
	EXPECT_EQ(0, events(&c, 0));
	EXPECT_EQ(-ETIMEDOUT, raw_wait(&c, &seq, 0));
	EXPECT_EQ(0, seq);
}

TEST_F(xsched, timeout_is_absolute)
{
	__u64 seq = SEQ(), deadline = raw_now() + 30 * RAW_MS;

	EXPECT_EQ(-ETIMEDOUT, raw_wait(&self->client, &seq, deadline));
	EXPECT_LE(deadline, raw_now());
	EXPECT_EQ(-ETIMEDOUT, raw_wait(&self->client, &seq, deadline));
	EXPECT_EQ(SEQ(), seq);
}

static void wait_with_offset(struct __test_metadata *_metadata, int seconds)
{
	struct raw_client c;
	char offset[32];

	snprintf(offset, sizeof(offset), "monotonic %d 0", seconds);
	ASSERT_EQ(0, unshare(CLONE_NEWTIME));
	ASSERT_EQ(0, raw_file_write("/proc/self/timens_offsets", offset));
	if (acting_as(_metadata, USER(0), &c)) {
		__u64 seq = 0, deadline = raw_now() + 30 * RAW_MS;

		alarm(RAW_PATIENCE_NS / RAW_MS / 1000);
		EXPECT_EQ(-ETIMEDOUT, raw_wait(&c, &seq, deadline));
		EXPECT_LE(deadline, raw_now());
		EXPECT_EQ(-ETIMEDOUT, raw_wait(&c, &seq, 0));
		_exit(0);
	}
}

TEST_F(xsched, timeout_is_by_the_callers_clock)
{
	wait_with_offset(_metadata, -1);
	wait_with_offset(_metadata, 86400);
}

TEST_F(xsched, earlier_change_is_not_missed)
{
	__u64 before = SEQ(), seq = before;

	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_SHARE, 50));
	EXPECT_EQ(0, raw_wait(&self->client, &seq, XSCHED_WAIT_FOREVER));
	EXPECT_LT(before, seq);
}

TEST_F(xsched, only_others_doorbells_raise_the_number)
{
	struct raw_client c;
	struct raw_queue urgent;
	__u64 seq = SEQ();

	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, raw_create(&c, &urgent, KEY, 20));
	SUBMIT(&self->low);
	COMPLETE(&self->low);
	SUBMIT(&self->low);
	EXPECT_EQ(seq, SEQ());

	SUBMIT(&urgent);
	EXPECT_LT(seq, SEQ());
	seq = SEQ();
	COMPLETE(&urgent);
	EXPECT_LT(seq, SEQ());
	EXPECT_EQ(0, sequence(_metadata, &c));
}

TEST_F(xsched, sibling_queue_raises_the_number)
{
	__u64 seq;

	SUBMIT(&self->high);
	SUBMIT(&self->low);
	seq = SEQ();
	COMPLETE(&self->high);
	EXPECT_LT(seq, SEQ());
}

TEST_F(xsched, grant_wakes_every_waiter)
{
	struct waiter w[3];

	SUBMIT(&self->high);
	SUBMIT(&self->low);
	for (size_t i = 0; i < ARRAY_SIZE(w); i++)
		start(_metadata, &w[i], &self->client, false);
	COMPLETE(&self->high);
	for (size_t i = 0; i < ARRAY_SIZE(w); i++) {
		EXPECT_EQ(0, finish(&w[i]));
		EXPECT_EQ(SEQ(), w[i].seq);
	}
}

static int count_traced(const char *event)
{
	FILE *trace = fopen(TRACING "/trace", "re");
	char line[256];
	int count = 0;

	if (!trace)
		return -errno;
	while (fgets(line, sizeof(line), trace))
		count += !!strstr(line, event);
	fclose(trace);
	return count;
}

static void wake_crowd(struct __test_metadata *_metadata,
		       FIXTURE_DATA(xsched) * self, bool pollers)
{
	struct waiter w[8];
	char filter[64];
	int woken;

	SUBMIT(&self->high);
	SUBMIT(&self->low);
	for (size_t i = 0; i < ARRAY_SIZE(w); i++) {
		start(_metadata, &w[i], &self->client, pollers);
		ASSERT_EQ(0, pthread_setname_np(w[i].thread, "crowd"));
	}
	snprintf(filter, sizeof(filter),
		 "comm == \"crowd\" && common_pid == %d", gettid());
	ASSERT_EQ(0, close(open(TRACING "/trace", O_WRONLY | O_TRUNC)));
	ASSERT_EQ(0, raw_file_write(WAKING "/filter", filter));
	ASSERT_EQ(0, raw_file_write(WAKING "/enable", "1"));
	EXPECT_LE(0, raw_complete(&self->high));
	ASSERT_EQ(0, raw_file_write(WAKING "/enable", "0"));
	ASSERT_EQ(0, raw_file_write(WAKING "/filter", "0"));
	for (size_t i = 0; i < ARRAY_SIZE(w); i++)
		EXPECT_LE(0, finish(&w[i]));
	woken = count_traced("sched_waking: comm=crowd");
	EXPECT_LE(!pollers, woken);
	/* On PREEMPT_RT the thread may need waking again, from our lock. */
	EXPECT_GE(2 * !pollers, woken);
}

/* Or a crowd of threads or epoll entries would delay another user's call. */
TEST_F(xsched, a_doorbell_wakes_one_thread_itself)
{
	wake_crowd(_metadata, self, false);
	wake_crowd(_metadata, self, true);
}

/* On a preemptible kernel, such as the debug one, the first could take over. */
TEST_F(xsched, all_are_woken_before_any_runs)
{
	struct raw_client clients[2];
	struct raw_queue queues[2];
	struct waiter w[2];
	cpu_set_t one = {};

	if (!access("/sys/kernel/realtime", F_OK))
		SKIP(return, "PREEMPT_RT may preempt any wake-up");
	CPU_SET(sched_getcpu(), &one);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(one), &one));
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, raw_open(&clients[i]));
		ASSERT_EQ(0, raw_create(&clients[i], &queues[i], KEY, 0));
		SUBMIT(&queues[i]);
	}

	/* In one of the rounds, the less urgent thread is woken first. */
	for (int urgent = 0; urgent < 2; urgent++) {
		SUBMIT(&self->high);
		for (int i = 0; i < 2; i++) {
			struct sched_param rank = { 1 + (i == urgent) };

			start(_metadata, &w[i], &clients[i], false);
			ASSERT_EQ(0, pthread_setschedparam(w[i].thread,
							   SCHED_FIFO, &rank));
		}
		COMPLETE(&self->high);
		EXPECT_EQ(0, finish(&w[0]));
		EXPECT_EQ(0, finish(&w[1]));
		EXPECT_LT(w[urgent].place, w[!urgent].place);
	}
}

TEST_F(xsched, signal_interrupts)
{
	struct waiter w;

	start(_metadata, &w, &self->client, false);
	interrupt(_metadata, &w, 0);
	EXPECT_EQ(-EINTR, finish(&w));
	EXPECT_EQ(SEQ(), w.seq);
}

TEST_F(xsched, signal_restarts)
{
	struct waiter w;

	start(_metadata, &w, &self->client, false);
	interrupt(_metadata, &w, SA_RESTART);
	ASSERT_TRUE(raw_eventually(asleep(&w)));
	ASSERT_EQ(0, SET(&self->low, PRIORITY, 1));
	EXPECT_EQ(0, finish(&w));
}

TEST_F(xsched, poll_is_ready_until_a_wait)
{
	struct waiter w;

	start(_metadata, &w, &self->client, true);
	ASSERT_EQ(0, SET(&self->low, PRIORITY, 1));
	EXPECT_EQ(POLLIN, finish(&w));
	EXPECT_EQ(POLLIN, events(&self->client, 0));
	EXPECT_LT(w.seq, SEQ());
	EXPECT_EQ(0, events(&self->client, 0));
}

TEST_F(xsched, failed_wait_leaves_poll_ready)
{
	static const struct xsched_wait read_only = {
		.size = sizeof(read_only)
	};

	ASSERT_EQ(0, SET(&self->low, PRIORITY, 1));
	EXPECT_EQ(-EFAULT, raw_ioctl(&self->client, XSCHED_IOC_WAIT,
				     (void *)&read_only));
	EXPECT_EQ(POLLIN, events(&self->client, 0));
}

TEST_HARNESS_MAIN
