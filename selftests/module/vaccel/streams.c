// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The virtual accelerator by itself: order, time, events, faults, lifetimes. */
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "test.h"

#define STREAM(device) new_stream(_metadata, device)
#define SYNC(stream) OK(vaccel_stream_sync(stream, PATIENCE))

/* Each effect adds a decimal digit, so this spells their order. */
static int digits;

static int append(void *digit)
{
	digits = digits * 10 + *(int *)digit;
	return 0;
}

static int write_digit(struct vaccel_stream *stream, uint64_t ns, int digit)
{
	struct vaccel_work work = { .ns = ns,
				    .tag = digit,
				    .effect = append,
				    .arg = &digit,
				    .size = sizeof(digit) };

	return vaccel_submit(stream, &work);
}

TEST(first_come_first_served_and_exactly_timed)
{
	struct vaccel_stream *block = STREAM(0), *a = STREAM(0), *b = STREAM(0);
	uint64_t mark = vaccel_record_mark();
	struct vaccel_record *r;

	OK(occupy(block, HOUR, 0));
	for (int i = 1; i <= 5; i++)
		OK(write_digit(i == 3 || i == 5 ? b : a, i * 7 * US, i));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(a, MS));
	EXPECT_EQ(0, digits);
	vaccel_stream_destroy(block);
	SYNC(b);
	EXPECT_EQ(12345, digits);

	r = recorded(_metadata, mark, 6);
	EXPECT_EQ(ECANCELED, r[0].error);
	for (int i = 1; i <= 5; i++) {
		EXPECT_EQ(i, r[i].tag);
		EXPECT_EQ(getpid(), r[i].pid);
		EXPECT_LT(r[i].submit, r[0].end);
		EXPECT_EQ(r[i - 1].end, r[i].start);
		EXPECT_EQ(i * 7 * US, r[i].end - r[i].start);
	}
}

TEST(only_a_wait_orders_two_devices)
{
	struct vaccel_stream *a = STREAM(0), *b = STREAM(1), *c = STREAM(1);
	struct vaccel_gate *gate;

	OK(vaccel_gate_create(&gate));
	OK(vaccel_stream_wait(a, vaccel_gate_event(gate, 2)));
	OK(write_digit(a, MS, 1));
	OK(vaccel_stream_wait(b, vaccel_event_record(a)));
	OK(write_digit(b, US, 2));
	OK(write_digit(c, US, 3));
	SYNC(c);
	OK(vaccel_gate_signal(gate, 1));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(a, 5 * MS));
	OK(vaccel_gate_signal(gate, 2));
	SYNC(b);
	EXPECT_EQ(312, digits);
}

TEST(events_outlive_streams_and_gates)
{
	struct vaccel_stream *a = STREAM(0), *b = STREAM(1);
	struct vaccel_event running, gated;
	struct vaccel_gate *gate;

	OK(vaccel_gate_create(&gate));
	OK(write_digit(a, HOUR, 1));
	running = vaccel_event_record(a);
	gated = vaccel_gate_event(gate, 9);
	OK(vaccel_stream_wait(b, running));
	OK(vaccel_stream_wait(b, gated));
	vaccel_stream_destroy(a);
	vaccel_gate_destroy(gate);
	/* These take the two ids. */
	OK(occupy(STREAM(0), HOUR, 0));
	OK(occupy(STREAM(0), HOUR, 0));
	SYNC(b);
	OK(vaccel_event_sync(running, 0));
	OK(vaccel_event_sync(gated, 0));
	EXPECT_EQ(0, digits);
}

TEST(events_have_the_devices_times)
{
	struct vaccel_stream *block = STREAM(0), *a = STREAM(0);
	struct vaccel_event from, to;

	OK(occupy(block, HOUR, 0));
	OK(occupy(a, US, 0));
	from = vaccel_event_record(a);
	OK(occupy(a, 123 * US, 0));
	to = vaccel_event_record(a);
	vaccel_stream_destroy(block);
	SYNC(a);
	EXPECT_EQ(123 * US, vaccel_event_time(to) - vaccel_event_time(from));
}

TEST(a_fault_loses_only_its_own_effect)
{
	struct vaccel_stream *a = STREAM(0);
	int digit = 1;
	struct vaccel_work work = { .fault = EIO,
				    .effect = append,
				    .arg = &digit,
				    .size = sizeof(digit) };

	OK(vaccel_submit(a, &work));
	OK(write_digit(a, US, 2));
	SYNC(a);
	EXPECT_EQ(2, digits);
	EXPECT_EQ(-EIO, vaccel_stream_error(a, true));
	OK(vaccel_stream_error(a, false));
}

static void negate(void *number)
{
	usleep(5000);
	*(int *)number = 10 - *(int *)number;
}

TEST(host_calls_keep_their_place)
{
	struct vaccel_stream *a = STREAM(0);

	OK(write_digit(a, MS, 1));
	OK(vaccel_host_call(a, negate, &digits));
	OK(write_digit(a, US, 2));
	SYNC(a);
	EXPECT_EQ(92, digits);
	vaccel_stream_destroy(a);
}

TEST(a_waiter_sleeps_through_the_commands)
{
	struct vaccel_stream *a = STREAM(0);
	struct rusage before, after;

	for (int i = 0; i < 100; i++)
		OK(occupy(a, MS, 0));
	getrusage(RUSAGE_SELF, &before);
	SYNC(a);
	getrusage(RUSAGE_SELF, &after);
	EXPECT_GT(10, after.ru_nvcsw - before.ru_nvcsw);
}

TEST(death_frees_a_shared_device)
{
	uint64_t mark = vaccel_record_mark();
	struct vaccel_stream *a;
	struct vaccel_record *r;
	pid_t child = fork();

	if (!child) {
		OK(setuid(1000));
		OK(occupy(STREAM(2), HOUR, 1));
		raise(SIGSTOP);
	}
	ASSERT_EQ(child, waitpid(child, NULL, WUNTRACED));
	a = STREAM(2);
	OK(occupy(a, US, 2));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(a, 5 * MS));
	OK(kill(child, SIGKILL));
	SYNC(a);
	r = recorded(_metadata, mark, 2);
	EXPECT_EQ(child, r[0].pid);
	EXPECT_EQ(2, r[0].device);
	EXPECT_EQ(r[0].end, r[1].start);
}

TEST(the_record_admits_to_a_gap)
{
	struct vaccel_stream *a = STREAM(0);
	uint64_t mark = vaccel_record_mark();
	struct vaccel_record *r;

	for (int i = 0; i <= 1000; i++)
		OK(occupy(a, 0, i));
	SYNC(a);
	EXPECT_EQ(-EOVERFLOW, vaccel_record_read(mark, &r));
	EXPECT_EQ(1000, recorded(_metadata, mark + 1, 1000)[999].tag);
}

TEST(bad_commands_are_refused)
{
	static const struct {
		struct vaccel_submit command;
		int error;
	} cases[] = {
		{ { .stream = 1 }, ENOENT },
		{ { .stream = VACCEL_MAX_STREAMS }, ENOENT },
		{ { .op = VACCEL_OP_SPIN + 1 }, EINVAL },
		{ { .flags = VACCEL_FATAL }, EINVAL },
		{ { .ns = ~0ULL }, EINVAL },
		{ { .op = VACCEL_OP_WAIT, .after = { 1, 7 } }, ENOENT },
		{ { .op = VACCEL_OP_WAIT, .after = { 1, ~0U } }, EINVAL },
		{ { .op = VACCEL_OP_COLLECTIVE }, EINVAL },
	};
	struct vaccel_stream *a = STREAM(0);
	uint64_t cookie;
	int fd;

	OK(vaccel_stream_binding(a, &fd, &cookie));
	EXPECT_EQ(-ENODEV, vaccel_stream_create(4, &a));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(-1, ioctl(fd, VACCEL_IOC_SUBMIT, &cases[i].command));
		EXPECT_EQ(cases[i].error, errno);
	}
}

VACCEL_TEST_MAIN("level=1 records=1000")
