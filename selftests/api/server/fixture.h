/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_SERVER_FIXTURE_H
#define SELFTESTS_SERVER_FIXTURE_H

#include <kselftest_harness.h>

#include "lib/transport/socket.h"
#include "tools/testbed/raw/client.h"
#include "tools/testbed/raw/server.h"

#define KEY "test:0"
#define OK(call) ASSERT_EQ(0, call)
#define EVENTUALLY(cond) ASSERT_TRUE(raw_eventually(cond))

/* Each test has a server to itself, whose watchdog lets nothing through. */
FIXTURE(server)
{
	pid_t pid;
	struct raw_client client;
};

FIXTURE_SETUP(server)
{
	raw_server_prepare();
	self->pid = raw_server_start();
	OK(raw_open(&self->client));
	OK(raw_pin(KEY));
	OK(raw_attr_set(KEY, "stall_ms", 600000));
	OK(raw_attr_set(KEY, "grace_us", 0));
}

FIXTURE_TEARDOWN(server)
{
	kill(self->pid, SIGKILL);
	waitpid(self->pid, NULL, 0);
	raw_server_clean();
}

static inline bool runs(const struct raw_queue *q)
{
	return raw_flags(q) & XSCHED_GRANT_RUN;
}

#endif /* SELFTESTS_SERVER_FIXTURE_H */
