// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Takes the lock that the loader has for its list of objects.
 *
 * glibc does not free that lock in a forked child, which would hang in its next
 * dlopen() if another thread had it. So fork() and our use of the lock wait for
 * each other. Either may hold some other library's lock meanwhile, so they wait
 * only for a while.
 */
#include <link.h>
#include <pthread.h>
#include <time.h>

#include "object.h"

#define NAP_NS 200000
#define NAPS_MAX 20000

/* Atomic: how many threads use the lock, and how many are in fork(). */
static int nr_users, nr_forks;
/* How many times this thread has begun either. Only the first waits. */
static __thread int depth;

static void add(int *counter, int change)
{
	__atomic_add_fetch(counter, change, __ATOMIC_SEQ_CST);
}

static bool is_zero(const int *counter)
{
	return !__atomic_load_n(counter, __ATOMIC_SEQ_CST);
}

static void nap(void)
{
	int state;

	/* Neither dlopen() nor fork() may be cancelled. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
	pthread_setcancelstate(state, NULL);
}

static void begin_use(void)
{
	add(&nr_users, 1);
	for (int i = 0; i < NAPS_MAX && !is_zero(&nr_forks); i++) {
		add(&nr_users, -1);
		nap();
		add(&nr_users, 1);
	}
}

static void before_fork(void)
{
	add(&nr_forks, 1);
	if (depth++)
		return;
	for (int i = 0; i < NAPS_MAX && !is_zero(&nr_users); i++)
		nap();
}

static void in_parent(void)
{
	depth--;
	add(&nr_forks, -1);
}

static void in_child(void)
{
	nr_users = --depth ? 1 : 0;
	nr_forks = 0;
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
}

struct locked {
	xs_locked_fn *run;
	void *data;
};

static int run_once(struct dl_phdr_info *info, size_t size, void *data)
{
	const struct locked *locked = data;
	struct xs_history history = { info->dlpi_adds, info->dlpi_subs };

	locked->run(history, locked->data);
	return 1;
}

/**
 * xs_objects_locked() - call a function while no object can come or go
 * @run: the function, which must not call dlopen()
 * @data: for @run
 *
 * Only one thread at a time can do this, so it also locks our own records.
 */
void xs_objects_locked(xs_locked_fn *run, void *data)
{
	if (!depth++)
		begin_use();
	dl_iterate_phdr(run_once, &(struct locked){ run, data });
	if (!--depth)
		add(&nr_users, -1);
}
