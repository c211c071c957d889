// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * When queues and devices come and go.
 */
#include <fcntl.h>
#include <pthread.h>

#include "peer.h"

/* Tells the test that a peer has got as far as it was asked to. */
static int ready[2];

static void fork_a_keeper(struct raw_queue *q)
{
	pid_t keeper = fork();

	if (keeper && write(ready[1], &keeper, sizeof(keeper)) < 0)
		_exit(1);
}

static void exec_on_signal(int sig)
{
	execl("/bin/sleep", "sleep", "60", NULL);
	_exit(1);
}

static void prepare_to_exec(struct raw_queue *q)
{
	signal(SIGUSR1, exec_on_signal);
	fork_a_keeper(q);
}

/* The holder's child keeps the file open, and the signal ends the holder. */
static void holder_goes(struct __test_metadata *_metadata,
			FIXTURE_DATA(xsched) * self,
			void (*prepare)(struct raw_queue *q), int sig)
{
	struct peer holder;
	pid_t keeper;

	ASSERT_EQ(0, pipe(ready));
	holder = spawn_then(_metadata, USER(0), 20, prepare);
	ASSERT_LT(0, read(ready[0], &keeper, sizeof(keeper)));
	ASSERT_LT(0, keeper);
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);

	EXPECT_EQ(0, kill(holder.pid, sig));
	EXPECT_TRUE(raw_eventually(RUNS(&self->low)));
	EXPECT_EQ(-ENOENT, STATE(&holder));
	EXPECT_EQ(0, kill(keeper, SIGKILL));
	stop(_metadata, &holder);
}

TEST_F(xsched, holder_destroyed_with_work_in_flight)
{
	SUBMIT(&self->high);
	ASSERT_TRUE(raw_launch(&self->high));
	SUBMIT(&self->low);
	ASSERT_EQ(0, raw_destroy(&self->high));
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, holder_closes)
{
	struct raw_client c;
	struct raw_queue q;

	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, raw_create(&c, &q, KEY, 20));
	SUBMIT(&q);
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);
	raw_close(&c);
	EXPECT_TRUE(RUNS(&self->low));
	EXPECT_EQ(-ENOENT, STATE(&q));
}

TEST_F(xsched, holder_is_killed)
{
	struct peer holder = SPAWN(USER(0), 20);

	EXPECT_EQ(0, raw_submit(&self->low) & RUN);
	stop(_metadata, &holder);
	await_flags(_metadata, &self->low, RUN);
}

TEST_F(xsched, holder_is_killed_and_its_child_lives)
{
	holder_goes(_metadata, self, fork_a_keeper, SIGKILL);
}

TEST_F(xsched, holder_execs)
{
	holder_goes(_metadata, self, prepare_to_exec, SIGUSR1);
}

/* No file is closed at its exit, so the module never hears of that. */
TEST_F(xsched, holder_that_shares_its_files_is_left_to_the_watchdog)
{
	pid_t holder = syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
	struct xsched_info left;
	struct raw_client c;
	struct raw_queue q;

	ASSERT_LE(0, holder);
	if (!holder) {
		ASSERT_EQ(0, raw_open(&c));
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 20));
		SUBMIT(&q);
		_exit(0);
	}
	ASSERT_EQ(0, waitid(P_PID, holder, &(siginfo_t){}, WEXITED | WNOWAIT));
	ASSERT_EQ(1, raw_queues_of(&self->client, holder, &left, 1));
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);

	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 10));
	await_flags(_metadata, &self->low, RUN);
	EXPECT_EQ(XSCHED_STATE_STALLED, STATE(&left));
	reap(_metadata, holder, 0);
}

TEST_F(xsched, closing_a_copy_keeps_the_queues)
{
	struct raw_client c;

	SUBMIT(&self->high);
	if (acting_as(_metadata, USER(0), &c))
		_exit(close(self->client.fd));
	ASSERT_EQ(0, close(dup(self->client.fd)));
	EXPECT_EQ(RUN, raw_submit(&self->high) & RUN);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&self->high));
}

static void *open_and_create(void *arg)
{
	struct raw_queue *q = arg;

	return raw_open(q->client) || raw_create(q->client, q, KEY, 0) ? NULL :
									 q;
}

TEST_F(xsched, client_outlives_the_thread_that_opened_it)
{
	struct raw_client c;
	struct raw_queue q = { .client = &c };
	pthread_t thread;
	void *made;

	ASSERT_EQ(0, pthread_create(&thread, NULL, open_and_create, &q));
	ASSERT_EQ(0, pthread_join(thread, &made));
	ASSERT_NE(NULL, made);
	EXPECT_EQ(RUN, raw_submit(&q) & RUN);
	EXPECT_EQ(getpid(), INFO(&q).pid);
}

TEST_F(xsched, device_goes_with_its_last_queue)
{
	struct raw_queue a, b;

	EXPECT_EQ(-ENOENT, raw_device(OTHER_KEY));
	ASSERT_EQ(0, raw_create(&self->client, &a, OTHER_KEY, 0));
	ASSERT_EQ(0, raw_create(&self->client, &b, OTHER_KEY, 0));
	EXPECT_EQ(INFO(&a).device, INFO(&b).device);
	EXPECT_NE(INFO(&a).device, INFO(&self->low).device);
	ASSERT_EQ(0, raw_destroy(&a));
	EXPECT_EQ(1, raw_attr_get(OTHER_KEY, "queues"));
	ASSERT_EQ(0, raw_destroy(&b));
	EXPECT_TRUE(raw_eventually(raw_device(OTHER_KEY) == -ENOENT));
}

TEST_F(xsched, configured_device_stays_until_removed)
{
	raw_close(&self->client);
	EXPECT_EQ(0, raw_attr_get(KEY, "queues"));
	EXPECT_EQ(600000, raw_attr_get(KEY, "stall_ms"));
	EXPECT_EQ(0, raw_unpin(KEY));
	EXPECT_TRUE(raw_eventually(raw_device(KEY) == -ENOENT));
	EXPECT_EQ(-ENOENT, raw_unpin(KEY));
}

TEST_F(xsched, removed_device_stays_while_in_use)
{
	struct raw_queue q;

	ASSERT_EQ(0, raw_pin(OTHER_KEY "\n"));
	ASSERT_EQ(0, raw_pin(OTHER_KEY));
	EXPECT_EQ(0, raw_attr_get(OTHER_KEY, "queues"));
	ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 0));
	ASSERT_EQ(0, raw_unpin(OTHER_KEY));
	EXPECT_EQ(1, raw_attr_get(OTHER_KEY, "queues"));
	EXPECT_EQ(RUN, raw_submit(&q) & RUN);
	ASSERT_EQ(0, raw_destroy(&q));
	EXPECT_TRUE(raw_eventually(raw_device(OTHER_KEY) == -ENOENT));
}

TEST_HARNESS_MAIN
