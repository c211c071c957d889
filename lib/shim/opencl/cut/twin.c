// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The twins of the process: when one is built, and how long it is kept.
 */
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/fork.h"
#include "twin.h"
#include "worker.h"

#define TWINS_MAX 64
#define FORCED_WAIT_NS (300 * NSEC_PER_SEC)

/**
 * enum twin_state - how far a twin has come
 * @TWIN_WANTED: one launch has asked for it. It is built when a second does,
 *	since a program may never use a geometry again.
 * @TWIN_BUILDING: the worker has it, or is about to
 * @TWIN_READY: it can be used
 * @TWIN_FAILED: it never will be
 */
enum twin_state {
	TWIN_WANTED,
	TWIN_BUILDING,
	TWIN_READY,
	TWIN_FAILED,
};

/**
 * struct twin_key - which launches a twin serves; compared as bytes
 * @program: the program whose twin it is
 * @source: holds a reference to what that program was built from
 * @device: the device that the twin is for
 * @geometry: the launches, with no global size if the source never reads one
 */
struct twin_key {
	const struct xs_cl_program *program;
	struct xs_cl_source *source;
	cl_device_id device;
	struct xs_cl_geometry geometry;
};

/**
 * struct twin - a second build of a program
 * @key: which launches it serves
 * @link: under the lock: its place in the list, least recently used first
 * @state: under the lock: how far it has come
 * @refs: atomic: one for the list, for @job, and for each launch that uses it
 * @job: builds it
 * @handle: the runtime's program, or NULL before there is one
 */
struct twin {
	struct twin_key key;
	struct xs_list link;
	enum twin_state state;
	u32 refs;
	struct xs_cl_job job;
	cl_program handle;
};

/* The lock covers the rest. No call to the runtime is made under it. */
static struct xs_mutex lock;
static struct xs_cond built;
static struct xs_list twins = XS_LIST_INIT(twins);
static unsigned int nr_twins;

static void twin_get(struct twin *twin)
{
	__atomic_add_fetch(&twin->refs, 1, __ATOMIC_RELAXED);
}

static void twin_put(struct twin *twin, u32 refs)
{
	if (__atomic_sub_fetch(&twin->refs, refs, __ATOMIC_ACQ_REL))
		return;
	if (twin->handle)
		REAL(clReleaseProgram)(twin->handle);
	xs_cl_source_put(twin->key.source);
	free(twin);
}

static void settle(struct twin *twin, enum twin_state state)
{
	xs_mutex_lock(&lock);
	twin->state = state;
	xs_mutex_unlock(&lock);
	xs_cond_broadcast(&built);
}

static void build(struct xs_cl_job *job)
{
	struct twin *twin = container_of(job, struct twin, job);
	const struct xs_cl_source *source = twin->key.source;
	bool ready = false;
	char *options;

	/* The program has had its warnings, which some runtimes print. */
	if (asprintf(&options, "%s -w", source->options) >= 0) {
		ready = xs_cl_source_is_current(source) &&
			!REAL(clBuildProgram)(twin->handle, 1,
					      &twin->key.device, options, NULL,
					      NULL) &&
			xs_cl_source_is_current(source);
		free(options);
	}
	settle(twin, ready ? TWIN_READY : TWIN_FAILED);
	twin_put(twin, 1);
}

/* The runtime's program is made here, since it keeps the context alive. */
static void start_build(struct twin *twin, cl_context context)
{
	const struct xs_cl_source *source = twin->key.source;
	char *prelude = xs_cl_prelude(&twin->key.geometry, source->traits);
	const char *parts[2] = { prelude, source->text };

	if (prelude)
		twin->handle =
			REAL(clCreateProgramWithSource)(context,
							ARRAY_SIZE(parts),
							parts, NULL, NULL);
	free(prelude);

	twin_get(twin);
	if (twin->handle && xs_cl_job_add(&twin->job))
		return;
	__atomic_sub_fetch(&twin->refs, 1, __ATOMIC_RELAXED);
	settle(twin, TWIN_FAILED);
}

static void unlist_locked(struct twin *twin)
{
	xs_assert_locked(&lock);
	xs_list_del(&twin->link);
	nr_twins--;
}

/* For a twin that has left the list. A build that has begun runs to its end. */
static void discard(struct twin *twin)
{
	bool cancelled = xs_cl_job_cancel(&twin->job);

	if (cancelled)
		settle(twin, TWIN_FAILED);
	twin_put(twin, 1 + cancelled);
}

static struct twin *find_locked(const struct twin_key *key)
{
	struct twin *twin;

	xs_assert_locked(&lock);
	xs_list_for_each(twin, &twins, link)
		if (!memcmp(&twin->key, key, sizeof(*key)))
			return twin;
	return NULL;
}

static struct twin *add_locked(const struct twin_key *key)
{
	struct twin *twin = malloc(sizeof(*twin));

	xs_assert_locked(&lock);
	if (!twin)
		return NULL;
	*twin = (struct twin){
		.key = *key,
		.refs = 1,
		.job = { XS_LIST_INIT(twin->job.link), build },
	};
	xs_cl_source_get(key->source);
	xs_list_add_tail(&twin->link, &twins);
	nr_twins++;
	return twin;
}

/* Returns a reference to the twin for @key, in any state, or NULL. */
static struct twin *request(const struct twin_key *key, cl_context context)
{
	struct twin *twin, *oldest = NULL;
	bool due;

	xs_mutex_lock(&lock);
	twin = find_locked(key);
	if (!twin && nr_twins == TWINS_MAX) {
		oldest = xs_list_first(&twins, struct twin, link);
		unlist_locked(oldest);
	}
	due = twin ? twin->state == TWIN_WANTED : xs_cut_is_forced();
	twin = twin ?: add_locked(key);
	if (twin) {
		twin_get(twin);
		xs_list_move_tail(&twin->link, &twins);
		if (due)
			twin->state = TWIN_BUILDING;
	}
	xs_mutex_unlock(&lock);

	if (oldest)
		discard(oldest);
	if (twin && due)
		start_build(twin, context);
	return twin;
}

/* When cutting is forced, even a kernel's only launch is to be cut. */
static enum twin_state state_of(struct twin *twin)
{
	u64 until = xs_cut_is_forced() ? xs_clock_ns() + FORCED_WAIT_NS : 0;
	enum twin_state state;

	xs_mutex_lock(&lock);
	while (until && twin->state == TWIN_BUILDING &&
	       xs_cond_wait(&built, &lock, until))
		;
	state = twin->state;
	xs_mutex_unlock(&lock);
	return state;
}

/**
 * xs_cl_twin_kernel() - make a kernel for the pieces of one launch
 * @kernel: the program's kernel, whose source needs a twin
 * @queue: where it is launched
 * @geometry: the whole launch
 * @result: gets a new kernel with the settings of @kernel. Nothing is shared
 *	between launches, so threads need no lock.
 *
 * Return: why there is no such kernel, or XSCHED_WHOLE_NONE.
 */
enum xsched_whole xs_cl_twin_kernel(const struct xs_cl_kernel *kernel,
				    const struct xs_cl_queue *queue,
				    const struct xs_cl_geometry *geometry,
				    cl_kernel *result)
{
	struct twin_key key = { kernel->program, kernel->source, queue->device,
				*geometry };
	cl_kernel handle = NULL;
	enum twin_state state;
	struct twin *twin;

	if (!(kernel->source->traits & XS_CL_SIZES))
		memset(key.geometry.global, 0, sizeof(key.geometry.global));
	twin = request(&key, queue->context);
	if (!twin)
		return XSCHED_WHOLE_FAILED;
	state = state_of(twin);
	if (state == TWIN_READY)
		handle = REAL(clCreateKernel)(twin->handle, kernel->name, NULL);
	twin_put(twin, 1);

	if (state == TWIN_WANTED || state == TWIN_BUILDING)
		return XSCHED_WHOLE_NOT_READY;
	if (!handle)
		return XSCHED_WHOLE_FAILED;
	if (!xs_cl_settings_apply(&kernel->settings, handle, queue->device)) {
		REAL(clReleaseKernel)(handle);
		return XSCHED_WHOLE_FAILED;
	}
	*result = handle;
	return XSCHED_WHOLE_NONE;
}

static struct twin *take_one_of(const struct xs_cl_program *program)
{
	struct twin *twin;

	xs_mutex_lock(&lock);
	xs_list_for_each(twin, &twins, link) {
		if (twin->key.program == program) {
			unlist_locked(twin);
			break;
		}
	}
	xs_mutex_unlock(&lock);
	return twin;
}

/* Twins go with their program, since they keep its context alive. */
void xs_cl_twins_drop(const struct xs_cl_program *program)
{
	struct twin *twin;

	while ((twin = take_one_of(program)))
		discard(twin);
}

static void forget_twins(void)
{
	lock = (struct xs_mutex){};
	built = (struct xs_cond){};
	xs_list_init(&twins);
	nr_twins = 0;
}

XS_RESET_ON_FORK(forget_twins)
