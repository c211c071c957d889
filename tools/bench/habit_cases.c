// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What xsched promises to real programs. Time on the virtual accelerator costs
 * the host nothing, but on the CPU every instruction is emulated, so some rows
 * are shorter there.
 */
#include "habits.h"

/* The default preempt_us and two commands of @us, in milliseconds. */
#define PREEMPT_MS 0.5
#define USUAL(us) (PREEMPT_MS + 2 * (us) / 1000.0)

#define OVERLAP "n=100 us=1000 host_us=100000 tasks=3 warm_n=8"
#define DEVICES "n=100 us=1000 devices=4 tasks=3 warm_n=8"
#define STREAM "n=1000 us=20 tasks=5"
#define SMALL "n=100 us=40"
#define LONG "n=10 us=1000"
#define TWIN "n=100 us=50"
#define REQUEST "n=50 us=100 gap_us=12000 tasks=100"
#define BURST "n=40 us=500"
#define BACKLOG "n=2500 us=2000 warm_n=8"
/* The warm-up leaves time to build what pieces need. */
#define ONE_LONG "n=1 us=50000 wide=1 warm_tasks=16"
#define MANY_SHORT "n=1 us=50000 wide=128 warm_tasks=16"
#define KERNELS_100MS "n=1 us=100000"
#define GRAPHS_100MS "n=200 us=500 graph=1"
#define REQUESTS "n=50 us=100 gap_us=12000 tasks=300"
#define STEP "think_us=2000 n=100 us=100"
#define TOKENS "steps=20 " STEP " gap_us=40000 tasks=220"

/* The urgent programs. Their task takes 1 ms. */
#define URGENT "n=10 us=100 "
#define SLEEPER(more) URGENT more, 1, IDLE
#define PROBE(tasks) URGENT "gap_us=40000 tasks=" #tasks, 1
#define NEWCOMER(priority) \
	URGENT "tasks=1 warm_n=0 start_ms=1000", priority, LATE

/* clang-format off */
#define LENGTH(us, n, warm)						\
	{ "length-" #us, "a 5 ms task against commands of " #us " us",	\
	  ON_CPU, P99, {},						\
	  { { "n=50 us=100 gap_us=6000 tasks=100", 1 },			\
	    { "n=" #n " us=" #us " wide=1 warm_tasks=" #warm } },	\
	  .in_order = true }

const struct habit habits[] = {
	{ "harm-overlap", "100 ms of kernels during 100 ms of host work",
	  ON_ALL, TASK_TIME, { 1.02 }, { { OVERLAP } } },
	{ "harm-devices", "one thread feeds four devices",
	  ON_VACCEL, TASK_TIME, { 1.02 }, { { DEVICES } } },
	{ "harm-signal", "launches behind a wait that the program ends itself",
	  ON_ALL, TASK_TIME, { 1.02 },
	  { { "n=100 us=1000 signal=1 tasks=2 warm_n=8" } } },
	{ "harm-small", "40 us kernels beside an equal's of 1 ms",
	  ON_ALL, THROUGHPUT, { 0.95 }, { { SMALL }, { LONG } }, 400 },
	{ "harm-stranger", "40 us kernels beside unscheduled ones of 1 ms",
	  ON_ALL, THROUGHPUT, { 0.95 },
	  { { SMALL }, { LONG, 0, STRANGER } }, 400 },
	{ "harm-sparse", "requests of 100 us kernels beside an equal's of 20 ms",
	  ON_VACCEL, THROUGHPUT, { 0.95 },
	  { { "n=100 us=100 gap_us=50000" }, { "n=10 us=20000" } }, 10000 },
	{ "harm-twins", "two identical tenants",
	  ON_ALL, SHARE, { 3 }, { { TWIN }, { TWIN } }, 500 },
	{ "harm-stream", "20 us kernels",
	  ON_ALL, TASK_TIME, { 1.01 }, { { STREAM } } },
	{ "harm-streams", "20 us kernels, and 4000 idle streams",
	  ON_VACCEL | ON_POCL, TASK_TIME, { 1.02 },
	  { { STREAM " idle_streams=4000" } } },
	{ "harm-empty", "one empty kernel and a wait, 2 ms apart",
	  ON_VACCEL | ON_POCL, TASK_TIME, { 1.10 },
	  { { "n=1 us=0 gap_us=2000 tasks=200" } } },
	{ "harm-calls", "driver calls for each launch on the default stream",
	  ON_CUDA, DRIVER_CALLS, { 2.5 }, { { STREAM " default_stream=1" } } },
	/* A HIP program makes a second call itself, for the launch's result. */
	{ "harm-calls", NULL,
	  ON_HIP, DRIVER_CALLS, { 3.5 }, { { STREAM " default_stream=1" } } },
	{ "harm-callbacks", "callbacks come 19 ms late",
	  ON_POCL, TASK_TIME, { 1.05 }, { { "n=200 us=500 tasks=3 warm_n=8" } },
	  .late_callbacks = true },

	{ "idle-overlap", "harm-overlap beside an idle urgent program",
	  ON_CUDA, TASK_TIME, { 1.05 }, { { OVERLAP }, { SLEEPER("") } } },
	{ "idle-overlap", NULL,
	  ON_ASCEND | ON_CPU, TASK_TIME, {}, { { OVERLAP }, { SLEEPER("") } } },
	{ "idle-devices", "harm-devices beside an idle urgent program on all four",
	  ON_CUDA, TASK_TIME, { 1.05 },
	  { { DEVICES }, { SLEEPER("devices=4") } } },
	{ "idle-devices", NULL,
	  ON_ASCEND, TASK_TIME, {}, { { DEVICES }, { SLEEPER("devices=4") } } },
	{ "idle-twins", "two identical tenants beside an idle urgent program",
	  ON_ALL, THROUGHPUTS, { 0.9, 0.9 },
	  { { TWIN }, { TWIN }, { SLEEPER("") } }, 500 },
	{ "idle-stream", "20 us kernels beside an idle urgent program",
	  ON_ALL, TASK_TIME, { 1.015 }, { { STREAM }, { SLEEPER("") } } },
	{ "idle-event", "1 ms kernels beside an urgent one that awaits an event",
	  ON_ALL, THROUGHPUT, { 0.95 },
	  { { LONG }, { "n=1 us=500 signal=1 host_us=33000", 1 } }, 500 },

	{ "urgent-latency", "a 5 ms task against bursts of 500 us kernels",
	  ON_VACCEL | ON_POCL, P99, { 1.111 }, { { REQUESTS, 1 }, { BURST } } },
	{ "urgent-latency", NULL,
	  ON_LAVAPIPE, P99, { 1.16 }, { { REQUEST, 1 }, { BURST } } },
	{ "urgent-steps", "10 ms steps, 2 ms apart, against those bursts",
	  ON_VACCEL | ON_POCL, STEPS, { 1.02, 1.10 },
	  { { TOKENS, 1 }, { BURST } } },
	{ "urgent-steps-left", "the bursts' throughput beside steps that never end",
	  ON_VACCEL | ON_POCL, THROUGHPUT, {},
	  { { "n=10 us=500" }, { "steps=1000 " STEP, 1 } }, 1000 },
	{ "urgent-threads", "behind 64 threads with 5 ms kernels on one stream",
	  ON_VACCEL | ON_POCL, WAIT, { USUAL(5000) },
	  { { PROBE(10) }, { "n=8 us=5000 threads=64" } } },
	{ "urgent-chain", "behind a stream that waits for another's 50 ms kernel",
	  ON_VACCEL | ON_POCL, WAIT, { USUAL(50000) },
	  { { URGENT "gap_us=100000 tasks=5", 1 },
	    { "n=300 us=2000 after_us=50000 warm_n=8" } } },
	{ "urgent-untimed", "behind 3 s kernels (CPU: 100 ms) that never ran before",
	  ON_VACCEL, WAIT, { USUAL(3000000) },
	  { { URGENT "gap_us=2000000 tasks=2", 1 },
	    { "n=15 us=3000000 warm_n=0" } } },
	{ "urgent-untimed", NULL,
	  ON_CPU, WAIT, { USUAL(100000) },
	  { { PROBE(2) }, { "n=20 us=100000 warm_n=0" } } },
	{ "urgent-objects", "behind a new 20 ms kernel, after 600 tiny kernel objects",
	  ON_VACCEL | ON_POCL, WAIT, { USUAL(20000) },
	  { { PROBE(5) },
	    { "n=100 us=20000 warm_objects=600 warm_n=8 warm_us=2" } } },
	{ "urgent-streams-long", "behind 16 streams of 5 ms kernels",
	  ON_VACCEL | ON_POCL, WAIT, { 16 * 5 },
	  { { PROBE(10) }, { "n=8 us=5000 streams=16 warm_n=1" } } },
	{ "urgent-streams-short", "behind 16 streams of 20 us kernels",
	  ON_VACCEL, WAIT, { PREEMPT_MS },
	  { { PROBE(10) }, { "n=100 us=20 streams=16" } } },
	{ "urgent-growth", "behind a kernel that grows from 2 us to 20 ms",
	  ON_ALL, WAITS, { 16 * 20, USUAL(20000) },
	  { { PROBE(5) }, { "n=400 us=20000 warm_n=64 warm_us=2" } } },
	{ "urgent-first-0", "a first request behind 5 s of work at priority 0",
	  ON_ALL, WAIT, { USUAL(2000) }, { { NEWCOMER(1) }, { BACKLOG } } },
	{ "urgent-first-1", "the same at priority 10, behind priority 1",
	  ON_ALL, WAIT, { USUAL(2000) }, { { NEWCOMER(10) }, { BACKLOG, 1 } } },

	{ "share-tasks", "75/25 between 100 and 500 us kernels, in 5 ms tasks",
	  ON_VACCEL | ON_POCL, SHARES, { 1.5, 1.5 },
	  { { "n=50 us=100", .share = 75 }, { "n=10 us=500", .share = 25 } },
	  2000, .policy = "up" },

	{ "cut-latency", "a 5 ms task against one kernel or dispatch of 50 ms",
	  ON_POCL, P99, { 1.15 }, { { REQUEST, 1 }, { ONE_LONG } },
	  .in_order = true },
	{ "cut-latency", NULL,
	  ON_LAVAPIPE, P99, { 1.30 }, { { REQUEST, 1 }, { ONE_LONG } },
	  .in_order = true },
	{ "cut-idle", "that command beside an idle urgent program",
	  ON_POCL, TASK_TIME, { 1.08 },
	  { { ONE_LONG " tasks=5" }, { SLEEPER("") } } },
	{ "cut-idle", NULL,
	  ON_LAVAPIPE, TASK_TIME, { 1.10 },
	  { { ONE_LONG " tasks=5" }, { SLEEPER("") } } },
	{ "cut-alone", "that command with no rival",
	  ON_POCL, TASK_TIME, { 1.01 }, { { ONE_LONG " tasks=5" } } },
	{ "cut-alone", NULL,
	  ON_LAVAPIPE, TASK_TIME, { 1.02 }, { { ONE_LONG " tasks=5" } } },
	{ "cut-many-latency", "a 5 ms task against a buffer of 128 dispatches",
	  ON_LAVAPIPE, P99, { 1.30 }, { { REQUEST, 1 }, { MANY_SHORT } },
	  .in_order = true },
	{ "cut-many-idle", "that buffer beside an idle urgent program",
	  ON_LAVAPIPE, TASK_TIME, { 1.10 },
	  { { MANY_SHORT " tasks=5" }, { SLEEPER("") } } },
	{ "cut-many-alone", "that buffer with no rival",
	  ON_LAVAPIPE, TASK_TIME, { 1.02 }, { { MANY_SHORT " tasks=5" } } },

	{ "pause-none", "a 5 ms task against 100 ms kernels at level 1",
	  ON_CUDA_SLICED, P99, {}, { { REQUEST, 1 }, { KERNELS_100MS } } },
	{ "pause-kernels", "the same at level 3",
	  ON_CUDA_SLICED, P99, { 1.15 },
	  { { REQUESTS, 1 }, { KERNELS_100MS, .level = 3 } } },
	{ "pause-graphs", "against 100 ms graphs at level 3",
	  ON_CUDA_SLICED, P99, { 1.15 },
	  { { REQUESTS, 1 }, { GRAPHS_100MS, .level = 3 } } },
	{ "pause-shares", "75/25 for 100 ms kernels and 100 ms graphs at level 3",
	  ON_CUDA_SLICED, SHARE, { 2 },
	  { { KERNELS_100MS, .level = 3, .share = 75 },
	    { GRAPHS_100MS, .level = 3, .share = 25 } }, 5000,
	  .policy = "up" },
	{ "pause-stream", "20 us kernels at level 3, with no rival",
	  ON_CUDA_SLICED, TASK_TIME, { 1.01 }, { { STREAM, .level = 3 } } },

	LENGTH(20, 200, 1),
	LENGTH(200, 100, 1),
	LENGTH(1000, 20, 10),
	LENGTH(5000, 4, 16),
	LENGTH(50000, 1, 16),
	LENGTH(500000, 1, 8),
	{},
};

/* clang-format on */
