// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The worker thread; see worker.h.
 */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/fork.h"
#include "lib/base/lock.h"
#include "lib/base/tls.h"
#include "worker.h"

/* The job may need a lock of the runtime that the exiting thread holds. */
#define EXIT_WAIT_NS (60 * NSEC_PER_SEC)

/* The lock covers the rest. */
static struct xs_mutex lock;
static struct xs_cond stopped;
static struct xs_list jobs = XS_LIST_INIT(jobs);
static bool running, exiting;
static __thread bool is_worker;

static void *work(void *unused)
{
	struct xs_cl_job *job;

	pthread_setname_np(pthread_self(), "xsched-build");
	is_worker = true;
	xs_mutex_lock(&lock);
	while (!exiting && (job = xs_list_first(&jobs, typeof(*job), link))) {
		xs_list_del(&job->link);
		xs_mutex_unlock(&lock);
		job->run(job);
		xs_mutex_lock(&lock);
	}
	running = false;
	xs_mutex_unlock(&lock);
	xs_cond_broadcast(&stopped);
	return NULL;
}

/* exit() destroys the compiler's static objects, which a build is using. */
static void stop(void)
{
	u64 until = xs_clock_ns() + EXIT_WAIT_NS;

	xs_mutex_lock(&lock);
	if (!exiting) {
		exiting = true;
		while (running && !is_worker &&
		       xs_cond_wait(&stopped, &lock, until))
			;
	}
	xs_mutex_unlock(&lock);
}

static void stop_with_main_thread(void *unused)
{
	stop();
}

/*
 * A build may register destructors of its own, which exit() runs before a
 * handler that was registered earlier. Only the destructors of the exiting
 * thread come before them all, and that is nearly always the main thread.
 */
static __attribute__((constructor)) void watch_main_thread(void)
{
	if (syscall(SYS_gettid) == getpid())
		__cxa_thread_atexit_impl(stop_with_main_thread, NULL, &lock);
}

static void watch_other_threads(void)
{
	atexit(stop);
}

/* Returns false if the job will never run. Calls no function of the runtime. */
bool xs_cl_job_add(struct xs_cl_job *job)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	bool added;

	pthread_once(&once, watch_other_threads);
	xs_mutex_lock(&lock);
	if (!running && !exiting)
		running = !xs_thread_start(work, NULL);
	added = running && !exiting;
	if (added)
		xs_list_add_tail(&job->link, &jobs);
	xs_mutex_unlock(&lock);
	return added;
}

/* Returns whether the job was waiting for its turn, and now will not run. */
bool xs_cl_job_cancel(struct xs_cl_job *job)
{
	bool waiting;

	xs_mutex_lock(&lock);
	waiting = !xs_list_empty(&job->link);
	xs_list_del(&job->link);
	xs_mutex_unlock(&lock);
	return waiting;
}

static void forget_worker(void)
{
	lock = (struct xs_mutex){};
	stopped = (struct xs_cond){};
	xs_list_init(&jobs);
	running = false;
}

XS_RESET_ON_FORK(forget_worker)
