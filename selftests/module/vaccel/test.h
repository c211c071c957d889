/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* For tests of the virtual accelerator and of the runtimes on top of it. */
#ifndef VACCEL_TEST_H
#define VACCEL_TEST_H

#include <kselftest_harness.h>

#include "tools/testbed/vaccel/libvaccel.h"

#define US 1000LL
#define MS (1000 * US)
/* Longer than any test. */
#define HOUR (3600000 * MS)
/* Only a failing test waits this long. */
#define PATIENCE (20000 * MS)

#define OK(call) ASSERT_EQ(0, call)

static inline void unload_at_exit(void)
{
	fflush(stdout);
	if (vaccel_unload())
		_exit(KSFT_FAIL);
}

/* Each case is a process of its own, so none keeps the module in use. */
static inline int vaccel_test(const char *parameters, int argc, char **argv)
{
	if (vaccel_load(parameters) || atexit(unload_at_exit))
		ksft_exit_fail_msg("cannot load $VACCEL_KO\n");
	return test_harness_run(argc, argv);
}

#define VACCEL_TEST_MAIN(parameters)                       \
	int main(int argc, char **argv)                    \
	{                                                  \
		exit(vaccel_test(parameters, argc, argv)); \
	}

/* Forks so that the caller is rank 0 of @ranks processes. Returns the rank. */
static inline unsigned int fork_ranks(unsigned int ranks)
{
	while (--ranks && fork())
		;
	return ranks;
}

/* Ends the other ranks. A failed assertion in any has failed the test. */
static inline void join_ranks(struct __test_metadata *_metadata,
			      unsigned int rank)
{
	int status;

	if (rank)
		_exit(!__test_passed(_metadata));
	while (wait(&status) > 0)
		EXPECT_EQ(0, status);
}

/* The entries since @mark, which must be @count. */
static inline struct vaccel_record *recorded(struct __test_metadata *_metadata,
					     uint64_t mark, long count)
{
	static struct vaccel_record *records;

	free(records);
	ASSERT_EQ(count, vaccel_record_read(mark, &records));
	return records;
}

static inline struct vaccel_stream *
new_stream(struct __test_metadata *_metadata, int device)
{
	struct vaccel_stream *stream;

	ASSERT_LT(device, vaccel_open());
	OK(vaccel_stream_create(device, &stream));
	return stream;
}

static inline int occupy(struct vaccel_stream *stream, uint64_t ns,
			 uint64_t tag)
{
	struct vaccel_work work = { .ns = ns, .tag = tag };

	return vaccel_submit(stream, &work);
}

#endif /* VACCEL_TEST_H */
