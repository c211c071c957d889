/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_XQUEUE_H
#define SELFTESTS_XQUEUE_H

#include <dlfcn.h>
#include <stdatomic.h>

#include "lib/include/xsched/xsched.h"
#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/runtime.h"

/* How long work that must not run is given to do so. */
#define QUIET_NS (30 * RAW_MS)

#define CHECK(cond) MUST_EQ(!!(cond), 1)

/* A stream of the adapter as an XQueue, and the cell that it folds into. */
struct lane {
	void *stream;
	HwQueueHandle hwq;
	XQueueHandle xq;
	unsigned int cell;
	atomic_uint launches;
};

struct test_case {
	const char *name;
	void (*run)(void);
};

/* The first are for every runtime. Each ends with an empty row. */
extern const struct test_case runtime_cases[], api_cases[], both_cases[];

/* As Python does it. To import such a call would bring in its shim. */
#define BY_NAME(call) ((typeof(call) *)dlsym(RTLD_DEFAULT, #call))

/* Whether a shim is preloaded, and whether it schedules unnamed streams. */
extern bool shimmed, automatic;

/* hwqueue.c, or a runtime's own file */
XResult hwqueue_create(HwQueueHandle *hwq, void *stream);

/* main.c */
bool runtime_is(const char *name);
void lane_start(struct lane *lane);
void lane_name(struct lane *lane, int64_t flags);
void lane_unname(struct lane *lane);
void lane_end(struct lane *lane);
void lane_launch(struct lane *lane);
HwCommandHandle submit_callback(struct lane *lane, LaunchCallback launch,
				void *data);
HwCommandHandle submit_launch(struct lane *lane);
XQueueState state_of(const struct lane *lane);

#endif /* SELFTESTS_XQUEUE_H */
