// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What can be read without netlink: fdinfo and tracefs.
 */
#include <stdarg.h>

#include "selftests/module/kmod/fixture.h"

#define TRACING "/sys/kernel/tracing"

static char text[1 << 20];

static __attribute__((format(printf, 1, 2))) bool has(const char *format, ...)
{
	char wanted[256];
	va_list args;

	va_start(args, format);
	vsnprintf(wanted, sizeof(wanted), format, args);
	va_end(args);
	if (!strstr(text, wanted))
		ksft_print_msg("no \"%s\" in:\n%s\n", wanted, text);
	return strstr(text, wanted);
}

static int read_fdinfo(const struct raw_client *c)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", c->fd);
	return raw_file_read(path, text, sizeof(text));
}

/* Returns the device time that the queue has then. */
static __u64 use(struct __test_metadata *_metadata, struct raw_queue *q)
{
	SUBMIT(q);
	COMPLETE(q);
	return describe(_metadata, q->client, q->id).device_ns;
}

TEST_F(xsched, fdinfo_keeps_the_time_of_destroyed_queues)
{
	__u64 here = use(_metadata, &self->low) + use(_metadata, &self->high);
	struct raw_client other;
	struct raw_queue q;
	__u64 there = 0;

	/* The device goes with its queue each time. */
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 0));
		there += use(_metadata, &q);
		ASSERT_EQ(0, raw_destroy(&q));
	}
	ASSERT_EQ(0, raw_destroy(&self->high));

	for (int i = 0; i < 2; i++) {
		ASSERT_LT(0, read_fdinfo(&self->client));
		EXPECT_TRUE(has("xsched-queues:\t1\n"));
		EXPECT_TRUE(has("xsched-device-time:\t%llu ns", here + there));
		EXPECT_TRUE(has("xsched-device:\t" KEY " %llu ns", here));
		EXPECT_TRUE(has("xsched-device:\t" OTHER_KEY " %llu ns",
				there));
	}

	ASSERT_EQ(0, raw_open(&other));
	ASSERT_LT(0, read_fdinfo(&other));
	EXPECT_TRUE(has("xsched-device-time:\t0 ns"));
}

TEST_F(xsched, fdinfo_totals_more_devices_than_it_lists)
{
	struct raw_queue q;
	__u64 total = 0;
	char key[32];

	for (int i = 0; i < 70; i++) {
		snprintf(key, sizeof(key), "many:%d", i);
		ASSERT_EQ(0, raw_create(&self->client, &q, key, 0));
		total += use(_metadata, &q);
		ASSERT_EQ(0, raw_destroy(&q));
	}
	ASSERT_LT(0, read_fdinfo(&self->client));
	EXPECT_TRUE(has("xsched-device-time:\t%llu ns", total));
	EXPECT_TRUE(has("many:62 "));
	EXPECT_EQ(NULL, strstr(text, "many:63 "));
}

/* One read() gives a page, and a capped queue makes events until it goes. */
static size_t read_trace(void)
{
	FILE *trace = fopen(TRACING "/trace", "re");
	size_t len;

	if (!trace)
		return 0;
	len = fread(text, 1, sizeof(text) - 1, trace);
	text[len] = '\0';
	fclose(trace);
	return len;
}

#define TRACED(event, q, rest, ...)                                          \
	EXPECT_TRUE(has("xsched_" event ": device=%d queue=%u pid=%d " rest, \
			device, (q)->id, getpid(), ##__VA_ARGS__))

TEST_F(xsched, tracefs_has_every_event)
{
	int device = raw_device(KEY);
	struct raw_queue q;

	ASSERT_EQ(0, raw_file_write(TRACING "/events/xsched/enable", "1"));
	ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 0));
	SUBMIT(&q);
	ASSERT_TRUE(raw_launch(&q));
	SUBMIT(&self->high);
	raw_land(&q);
	ASSERT_LE(0, raw_ring(&q));
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 10));
	EXPECT_TRUE(raw_await_state(&self->client, self->high.id,
				    XSCHED_STATE_STALLED));
	COMPLETE(&self->high);
	ASSERT_EQ(0, SET(&q, XSCHED_HINT_CAP, 1));
	EXPECT_TRUE(raw_await_state(&self->client, q.id, XSCHED_STATE_WAITING));
	ASSERT_EQ(0, raw_destroy(&q));
	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "up"));
	ASSERT_EQ(0, raw_file_write(TRACING "/events/xsched/enable", "0"));

	ASSERT_LT(0, read_trace());
	TRACED("created", &q, "state=idle reason=open uid=0 key=%s comm=files",
	       KEY);
	TRACED("ready", &q, "state=waiting reason=submit");
	TRACED("granted", &q, "state=granted reason=submit");
	TRACED("preempted", &q,
	       "state=draining reason=submit by_queue=%u by_pid=%d",
	       self->high.id, getpid());
	TRACED("drained", &q, "state=waiting reason=complete");
	TRACED("stalled", &self->high, "state=stalled reason=watchdog");
	TRACED("idle", &self->high, "state=idle reason=complete");
	TRACED("throttled", &q, "state=granted reason=cap");
	TRACED("destroyed", &q, "state=idle reason=close device_ns=");
	EXPECT_TRUE(has("xsched_policy: device=%d key=%s policy=up", device,
			KEY));
}

TEST_HARNESS_MAIN
