/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What tests of the event stream share.
 */
#ifndef SELFTESTS_TELEMETRY_LISTENER_H
#define SELFTESTS_TELEMETRY_LISTENER_H

#include "link.h"
#include "selftests/module/kmod/peer.h"

#define RING_SIZE 4096
#define ROOMY (32 << 20)

#define E(r, attr) ((r)->num[XSCHED_A_EVENT_##attr])
#define TEXT(r, attr) ((const char *)(r)->data[XSCHED_A_EVENT_##attr] ?: "")
#define AWAIT(q, type, reason, state)                        \
	await_event(_metadata, (q)->id, XSCHED_EVENT_##type, \
		    XSCHED_REASON_##reason, XSCHED_STATE_##state)

/* Each test is a process of its own. */
static struct link events, control;
static size_t cursor;

static inline void start(struct __test_metadata *_metadata, int bytes)
{
	ASSERT_EQ(0, link_open(&control));
	/* The last events of the test before may not have been sent yet. */
	ASSERT_EQ(0, link_ask(&control, XSCHED_CMD_STREAM_GET, 0));
	ASSERT_EQ(0, link_listen(&events, bytes));
}

static inline __u64 last_seq(struct __test_metadata *_metadata)
{
	ASSERT_EQ(0, link_ask(&control, XSCHED_CMD_STREAM_GET, 0));
	ASSERT_EQ(1, control.count);
	return control.records[0].num[XSCHED_A_STREAM_SEQ];
}

static inline bool advance_to(__u32 id, __u32 type, __u32 reason)
{
	for (link_drain(&events); cursor < events.count; cursor++) {
		const struct record *r = &events.records[cursor];

		if (E(r, QUEUE) == id && E(r, TYPE) == type &&
		    E(r, REASON) == reason)
			return true;
	}
	return false;
}

/* The next such event, which must come unasked. */
static inline struct record await_event(struct __test_metadata *_metadata,
					__u32 id, __u32 type, __u32 reason,
					__u32 state)
{
	ASSERT_TRUE(raw_eventually(advance_to(id, type, reason)))
	TH_LOG("no event %u with reason %u", type, reason);
	EXPECT_EQ(state, E(&events.records[cursor], STATE));
	return events.records[cursor++];
}

#endif /* SELFTESTS_TELEMETRY_LISTENER_H */
