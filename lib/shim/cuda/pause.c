// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Level 3: pausing a context. On some GPUs the driver's control succeeds and
 * does nothing, so each context has to prove that it works. A small kernel
 * counts in host memory. The count must stand still during a pause, and go on
 * afterwards. That also shows which group of channels is the context's, which
 * the driver does not tell.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "driver.h"
#include "lib/base/fork.h"
#include "rm.h"

/* Waits count naps, so that a pause of the whole machine spoils nothing. */
#define NAP_NS (200 * NSEC_PER_USEC)
#define NAPS_TO_MOVE 5000
/* Longer than the turns of several busy processes, which stop the count too. */
#define NAPS_TO_STAND 100

/* The kernel's memory. It runs until @stop is set, or for a few seconds. */
struct counter {
	u32 stop;
	u32 count;
};

static const char counter_ptx[] =
	".version 6.0\n"
	".target sm_70\n"
	".address_size 64\n"
	".visible .entry xsched_count(.param .u64 p)\n"
	"{\n"
	".reg .pred %more;\n"
	".reg .u32 %count, %stop;\n"
	".reg .u64 %at;\n"
	"ld.param.u64 %at, [p];\n"
	"mov.u32 %count, 0;\n"
	"again:\n"
	"add.u32 %count, %count, 1;\n"
	"st.volatile.u32 [%at+4], %count;\n"
	"membar.sys;\n"
	"ld.volatile.u32 %stop, [%at];\n"
	"setp.eq.u32 %more, %stop, 0;\n"
	"setp.lt.and.u32 %more, %count, 1000000, %more;\n"
	"@%more bra again;\n"
	"ret;\n"
	"}\n";

/**
 * struct verdict - what a context's trial has shown
 * @next: in the list of verdicts
 * @context: the context
 * @group: the id of its group of channels, or 0 if it cannot be paused
 * @newest: the id of the process's newest group at the time of the trial
 */
struct verdict {
	struct verdict *next;
	void *context;
	u64 group;
	u64 newest;
};

/* Covers the list, and lets one trial run at a time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct verdict *verdicts;
/* Atomic: whether the user has been told that a context stays at level 1. */
static bool warned;

/* @err is 0, or a status of either of NVIDIA's drivers, or a negative errno. */
static void give_up(const char *why, int err)
{
	char detail[64] = "";

	if (err > 0)
		snprintf(detail, sizeof(detail), " (status %#x)", err);
	else if (err)
		snprintf(detail, sizeof(detail), " (%s)", strerror(-err));
	if (!__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED))
		xs_warn("cannot pause CUDA kernels: %s%s; staying at level 1",
			why, detail);
}

/* Whether the count changes within so many naps. */
static bool moves(const struct counter *counter, u32 from, int naps)
{
	while (READ_ONCE(counter->count) == from && naps--)
		nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
	return READ_ONCE(counter->count) != from;
}

/* The kernel's last store may land just after the pause has returned. */
static bool stands_still(const struct counter *counter)
{
	moves(counter, READ_ONCE(counter->count), 1);
	return !moves(counter, READ_ONCE(counter->count), NAPS_TO_STAND);
}

/* Another context's group is paused only until the count is seen to move. */
static u64 find_group(const struct counter *counter)
{
	int refusal = 0;

	if (!moves(counter, 0, NAPS_TO_MOVE)) {
		give_up("a trial kernel does not start", 0);
		return 0;
	}
	for (u64 id = U64_MAX; (id = xs_rm_group_before(id));) {
		int err = xs_rm_pause(id);
		bool stood = !err && stands_still(counter);
		u32 count = READ_ONCE(counter->count);

		if (!err)
			xs_rm_resume(id);
		if (stood && moves(counter, count, NAPS_TO_MOVE))
			return id;
		refusal = refusal ?: err;
	}
	give_up(refusal ? "the driver refuses" :
			  "a pause does not stop a trial kernel",
		refusal);
	return 0;
}

/*
 * The memory, the module and the stream go with the context. To free them now
 * could mean waiting for all its work.
 */
static int start_counter(struct counter **counter)
{
	int (*launch)(void *function, u32 gx, u32 gy, u32 gz, u32 bx, u32 by,
		      u32 bz, u32 shared, void *stream, void **params,
		      void **extra) = xs_optional(XS_cuLaunchKernel);
	void *module = NULL, *function = NULL, *stream = NULL;
	u64 address = 0;
	int err;

	if (!launch)
		return XS_UNSUPPORTED;
	err = CALL(cuMemHostAlloc, counter, sizeof(**counter),
		   XS_CU_MEMHOSTALLOC_DEVICEMAP);
	if (err)
		return err;
	**counter = (struct counter){};
	err = CALL(cuMemHostGetDevicePointer_v2, &address, *counter, 0U);
	err = err ?: CALL(cuModuleLoadData, &module, &counter_ptx[0]);
	err = err   ?:
		      CALL(cuModuleGetFunction, &function, module,
			   &"xsched_count"[0]);
	err = err ?: CALL(cuStreamCreate, &stream, XS_CU_STREAM_NON_BLOCKING);
	return err   ?:
		       launch(function, 1, 1, 1, 1, 1, 1, 0, stream,
			      (void *[]){ &address }, NULL);
}

/* Why the device's contexts are not worth a trial, or NULL. */
static const char *obstacle(int device)
{
	int version = 0, shared = 0;

	if (CALL(cuDriverGetVersion, &version) || version < XS_RM_CUDA_VERSION)
		return "the driver is older than release 535";
	/* Older drivers cannot tell, but their MPS clients make no group. */
	if (!CALL(cuDeviceGetAttribute, &shared, XS_MPS_ENABLED, device) &&
	    shared)
		return "MPS shares the context with other programs";
	if (!xs_rm_group_before(U64_MAX))
		return "no channels of the context were seen";
	return NULL;
}

static u64 try_pause(const struct xs_polled *h)
{
	const char *why = obstacle(h->device);
	struct counter *counter = NULL;
	struct xs_borrowed saved;
	u64 group;
	int err = 0;

	if (!why && xs_polled_borrow(h->context, XS_FOR_EVENTS, &saved)) {
		err = start_counter(&counter);
		xs_polled_give_back(&saved);
	}
	if (err || !counter) {
		give_up(why ?: "a trial kernel cannot be launched", err);
		return 0;
	}
	group = find_group(counter);
	__atomic_store_n(&counter->stop, 1, __ATOMIC_SEQ_CST);
	return group;
}

/*
 * A new context may get an old one's handle. So a pass holds while its group
 * exists, and a failure until there is a new group.
 */
static bool still_holds(const struct verdict *v)
{
	if (v->group)
		return xs_rm_group_before(v->group + 1) == v->group;
	return xs_rm_group_before(U64_MAX) <= v->newest;
}

static struct verdict *find_locked(const void *context)
{
	struct verdict **at = &verdicts, *v;

	while ((v = *at) && !(v->context == context && still_holds(v))) {
		if (still_holds(v)) {
			at = &v->next;
		} else {
			*at = v->next;
			free(v);
		}
	}
	return v;
}

static struct verdict *judge_locked(const struct xs_polled *h)
{
	struct verdict *v = malloc(sizeof(*v));

	if (!v)
		return NULL;
	v->context = h->context;
	v->newest = xs_rm_group_before(U64_MAX);
	v->group = try_pause(h);
	v->next = verdicts;
	verdicts = v;
	return v;
}

static void resume_at_exit(void)
{
	atexit(xs_rm_resume_for_good);
}

/* A new stream's &xs_stream_desc.pause_id. A context's first takes 30 ms. */
u64 xs_cu_pause_id(const struct xs_polled *h)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct verdict *v;
	u64 group;

	if (!xs_rm_is_watched()) {
		if (!xs_cu_is_corex && xs_pauses_wanted())
			give_up("the driver's start was not seen", 0);
		return 0;
	}
	/* The runtime has started, so this handler will run before its own. */
	pthread_once(&once, resume_at_exit);
	pthread_mutex_lock(&lock);
	v = find_locked(h->context) ?: judge_locked(h);
	group = v ? v->group : 0;
	pthread_mutex_unlock(&lock);
	return group;
}

/* To be called before the driver starts. */
void xs_cu_pause_prepare(void)
{
	if (!xs_cu_is_corex && !xs_rm_is_watched() && xs_pauses_wanted())
		xs_rm_watch();
}

bool xs_cu_pause(u64 id)
{
	int err = xs_rm_pause(id);

	if (err && err != -ESRCH)
		give_up("the driver refuses", err);
	return !err;
}

static void forget_verdicts(void)
{
	pthread_mutex_init(&lock, NULL);
	verdicts = NULL;
	warned = false;
}

XS_RESET_ON_FORK(forget_verdicts)
