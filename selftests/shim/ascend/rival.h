/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An urgent rival on an NPU, and what it must do to a call. Nothing here calls
 * CANN. What ran when is taken from the accelerator's record.
 */
#ifndef ASCEND_RIVAL_H
#define ASCEND_RIVAL_H

#include <limits.h>
#include <pthread.h>

#include "selftests/lib/contention.h"
#include "selftests/module/vaccel/test.h"

#define QUEUES_MAX 512

/* Each case is a process of its own. */
static struct raw_client client;
static struct rival rival;
static uint64_t record_mark;

struct attempt {
	int (*call)(void *data);
	void *data;
	pthread_t thread;
	int result;
	bool returned;
};

static inline int queues_of(pid_t pid, struct xsched_info **found)
{
	static struct xsched_info infos[QUEUES_MAX];

	if (found)
		*found = infos;
	return raw_queues_of(&client, pid, infos, QUEUES_MAX);
}

static inline int count_in_state(pid_t pid, enum xsched_state state)
{
	struct xsched_info *infos;
	int count = 0;

	for (int i = queues_of(pid, &infos); i--;)
		count += infos[i].state == state;
	return count;
}

static inline bool all_idle(void)
{
	return count_in_state(getpid(), XSCHED_STATE_IDLE) ==
	       queues_of(getpid(), NULL);
}

static inline long nr_recorded(void)
{
	struct vaccel_record *records = NULL;
	long count = vaccel_record_read(record_mark, &records);

	free(records);
	return count;
}

/* The watchdog leaves it alone. It ends when the test does. */
static inline void rival_on(struct __test_metadata *_metadata, const char *key)
{
	rival = rival_start(key, 1);
	OK(raw_attr_set(key, "stall_ms", 600000));
	OK(raw_open(&client));
	ASSERT_LT(0, vaccel_open());
	record_mark = vaccel_record_mark();
}

static inline void rival_arrives(struct __test_metadata *_metadata)
{
	rival_set_busy(&rival, true);
	record_mark = vaccel_record_mark();
}

/* Returns a time before which it still had the device. */
static inline uint64_t rival_leaves(struct __test_metadata *_metadata)
{
	uint64_t now = vaccel_now();

	rival_set_busy(&rival, false);
	return now;
}

static inline bool has_returned(const struct attempt *attempt)
{
	return __atomic_load_n(&attempt->returned, __ATOMIC_ACQUIRE);
}

static inline void *run_attempt(void *data)
{
	struct attempt *attempt = data;

	attempt->result = attempt->call(attempt->data);
	__atomic_store_n(&attempt->returned, true, __ATOMIC_RELEASE);
	return NULL;
}

/* Makes the call on a new thread, and returns once that is held. */
static inline void begin_held(struct __test_metadata *_metadata,
			      struct attempt *attempt)
{
	OK(pthread_create(&attempt->thread, NULL, run_attempt, attempt));
	ASSERT_TRUE(raw_eventually(has_returned(attempt) ||
				   count_in_state(getpid(),
						  XSCHED_STATE_WAITING)));
	raw_sleep(2 * MS);
	ASSERT_FALSE(has_returned(attempt));
}

/* The call's @count commands start when the rival has left, and no sooner. */
static inline void held(struct __test_metadata *_metadata,
			int (*call)(void *data), void *data, long count)
{
	struct attempt attempt = { .call = call, .data = data };
	const struct vaccel_record *records;
	uint64_t left;

	rival_arrives(_metadata);
	begin_held(_metadata, &attempt);
	ASSERT_EQ(0, nr_recorded());
	left = rival_leaves(_metadata);
	OK(pthread_join(attempt.thread, NULL));
	OK(attempt.result);

	/* Nobody need wait for the work for its queue to go idle. */
	ASSERT_TRUE(raw_eventually(nr_recorded() >= count && all_idle()));
	records = recorded(_metadata, record_mark, count);
	for (long i = 0; i < count; i++)
		EXPECT_GE(records[i].start, left);
}

/* The full path of a file of the build. */
static inline const char *built(const char *name)
{
	static char path[PATH_MAX];
	char relative[PATH_MAX];

	snprintf(relative, sizeof(relative), "%s/%s", getenv("O") ?: "build",
		 name);
	return realpath(relative, path) ?: name;
}

/* With $XSCHED_AUTO_XQUEUE set by hand there is no shim, and the cases fail. */
static inline int test_with_shim(int argc, char **argv)
{
	if (getenv("XSCHED_AUTO_XQUEUE"))
		return vaccel_test("devices=4 level=3", argc, argv);

	setenv("LD_PRELOAD", built("lib/libshimascend.so"), 1);
	setenv("XSCHED_SCHEDULER", "GLB", 1);
	setenv("XSCHED_AUTO_XQUEUE", "ON", 1);
	execv("/proc/self/exe", argv);
	return KSFT_FAIL;
}

#define ASCEND_TEST_MAIN                          \
	int main(int argc, char **argv)           \
	{                                         \
		exit(test_with_shim(argc, argv)); \
	}

#endif /* ASCEND_RIVAL_H */
