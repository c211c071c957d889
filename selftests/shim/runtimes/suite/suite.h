/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_SUITE_H
#define SELFTESTS_SUITE_H

#include <pthread.h>

#include "selftests/lib/contention.h"
#include "tools/testbed/adapters/runtime.h"
#include "tools/testbed/vaccel/libvaccel.h"

#define CHECK(cond) must_equal(__FILE__, __LINE__, #cond, !!(cond), 1)
#define EVENTUALLY(cond) \
	must_equal(__FILE__, __LINE__, #cond, raw_eventually(cond), 1)

#define SHORT_NS 20000
#define LONG_NS 1000000
/* Long enough for work that is wrongly let through to show itself. */
#define QUIET_NS (100 * RAW_MS)

/* What a case needs. Where any is lacking, the case is not in the plan. */
enum {
	MODULE = 1 << 0, /* or the server in its place */
	COPIES = 1 << 1,
	REFUSALS = 1 << 2,
	EVENTS = 1 << 3,
	WAITS = 1 << 4,
	CAPTURE = 1 << 5,
	QUEUES = 1 << 6,
	GATES = 1 << 7,
	HOST_WAITS = 1 << 8,
	DEVICES = 1 << 9,
	BLOCKING_STREAMS = 1 << 10,
	KERNELS = 1 << 11,
	STAND_IN = 1 << 12,
	SERVER = 1 << 13,
};

struct test_case {
	const char *name;
	void (*run)(void);
	unsigned int needs;
	bool with_all_shims;
};

/* Each ends with a nameless case. */
extern const struct test_case result_cases[], harm_cases[], bound_cases[],
	outage_cases[], scheduling_cases[];

/* A stream, its cell, and what that should hold once the stream is done. */
struct lane {
	void *stream;
	unsigned int cell;
	uint32_t expected;
	unsigned int kernel; /* if not 0, the kernel object that it launches */
	uint32_t queue; /* with the module only */
	pthread_t thread;
	void (*work)(struct lane *lane);
	bool submitted; /* for @work to set */
	bool done;
};

/* A second process, which keeps the device busy when told to. */
struct peer {
	pid_t pid;
	uint32_t queue;
	uint32_t ns;
	unsigned int tasks;
	bool busy;
};

/* rig.c */
extern struct raw_client observer;

/* The server, if it stands in for the module. */
extern pid_t server;

void rig_start(bool module, bool with_server);
void rig_start_server(void);
uint32_t newest_queue(void);
void rig_run(const struct test_case *test);
struct lane *lane_new(void);
void lane_destroy(struct lane *lane);
void lane_launch(struct lane *lane, unsigned int count, uint32_t ns);
void lane_task(struct lane *lane, uint32_t ns);
unsigned int fresh_kernel(void);
void lane_teach(struct lane *lane, uint32_t ns);
void lane_check(struct lane *lane);
void lane_start(struct lane *lane, void (*work)(struct lane *lane));
void lane_join(struct lane *lane);
void set_hint(uint32_t queue, enum xsched_hint hint, int value);
struct vaccel_stream *plug_in(int device);
struct peer *peer_start(void);

#define peek(x) __atomic_load_n(&(x), __ATOMIC_ACQUIRE)
#define poke(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELEASE)

#endif /* SELFTESTS_SUITE_H */
