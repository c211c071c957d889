// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the virtual accelerator does with words of a process's memory. */
#include <sys/mman.h>

#include "test.h"

#define STREAM(device) new_stream(_metadata, device)
#define SYNC(stream) OK(vaccel_stream_sync(stream, PATIENCE))

static uint32_t progress, grant;

/* Writes @number to one word, then waits for it in the other. */
static int gate(struct vaccel_stream *stream, uint32_t number)
{
	const struct vaccel_word_op ops[] = {
		{ .op = VACCEL_OP_WRITE, .value = number, .word = &progress },
		{ .op = VACCEL_OP_WAIT, .value = number, .word = &grant },
	};

	return vaccel_word_ops(stream, ops, ARRAY_SIZE(ops));
}

/* Makes no call to the accelerator. */
static bool progress_reaches(uint32_t number)
{
	uint64_t end = vaccel_now() + PATIENCE;

	while (__atomic_load_n(&progress, __ATOMIC_ACQUIRE) != number &&
	       vaccel_now() < end)
		usleep(1000);
	return progress == number;
}

TEST(a_plain_store_opens_a_wait)
{
	struct vaccel_stream *a = STREAM(0);
	uint64_t mark = vaccel_record_mark();

	for (uint32_t i = 1; i <= 3; i++) {
		OK(gate(a, i));
		OK(occupy(a, MS, i));
	}
	for (uint32_t i = 1; i <= 3; i++) {
		ASSERT_TRUE(progress_reaches(i));
		usleep(10000);
		EXPECT_EQ(i, progress);
		recorded(_metadata, mark, i - 1);
		__atomic_store_n(&grant, i, __ATOMIC_RELEASE);
	}
}

TEST(the_comparison_is_cyclic)
{
	struct vaccel_stream *a = STREAM(0);

	grant = UINT32_MAX;
	OK(gate(a, UINT32_MAX - 1));
	SYNC(a);
	OK(gate(a, 1));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(a, 5 * MS));
	grant = 2;
	SYNC(a);
}

TEST(open_waits_cost_no_time_and_no_place_in_line)
{
	struct vaccel_stream *block = STREAM(0), *a = STREAM(0), *b = STREAM(0);
	uint64_t mark = vaccel_record_mark();
	struct vaccel_record *r;

	grant = 1;
	OK(occupy(block, HOUR, 0));
	OK(occupy(a, US, 1));
	OK(gate(a, 1));
	OK(occupy(a, US, 2));
	OK(occupy(b, US, 3));
	vaccel_stream_destroy(block);
	SYNC(b);
	r = recorded(_metadata, mark, 4);
	EXPECT_EQ(2, r[2].tag);
	EXPECT_EQ(r[1].end, r[2].start);
}

TEST(a_word_is_read_when_the_stream_gets_there)
{
	struct vaccel_stream *block = STREAM(0), *a = STREAM(0);

	grant = 1;
	OK(occupy(block, HOUR, 0));
	OK(occupy(a, US, 1));
	OK(gate(a, 1));
	EXPECT_EQ(0, progress);
	grant = 0;
	vaccel_stream_destroy(block);
	ASSERT_TRUE(progress_reaches(1));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(a, 5 * MS));
}

TEST(a_bad_word_refuses_the_whole_batch)
{
	struct vaccel_word_op ops[] = {
		{ .op = VACCEL_OP_WRITE, .value = 1, .word = &progress },
		{ .op = VACCEL_OP_WRITE }
	};
	struct vaccel_stream *a = STREAM(0);

	EXPECT_EQ(-EINVAL, vaccel_word_ops(a, ops, 2));
	ops[1].word = (void *)((char *)&grant + 1);
	EXPECT_EQ(-EINVAL, vaccel_word_ops(a, ops, 2));
	ops[1].word = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
	EXPECT_EQ(-EFAULT, vaccel_word_ops(a, ops, 2));
	SYNC(a);
	EXPECT_EQ(0, progress);
}

TEST(a_fatal_fault_stops_the_files_streams_on_its_device)
{
	const struct vaccel_work fault = { .fault = EIO, .fatal = true };
	struct vaccel_stream *a = STREAM(0), *b = STREAM(0), *c = STREAM(1);
	uint64_t mark = vaccel_record_mark();

	OK(gate(b, 1));
	OK(gate(b, 2));
	OK(vaccel_submit(a, &fault));
	OK(occupy(a, HOUR, 0));
	OK(gate(a, 3));
	SYNC(a);
	SYNC(b);
	EXPECT_EQ(1, progress);
	EXPECT_EQ(-EIO, vaccel_stream_error(b, false));
	OK(occupy(c, US, 0));
	SYNC(c);
	OK(vaccel_stream_error(c, false));
	recorded(_metadata, mark, 2);
}

VACCEL_TEST_MAIN("level=1")
