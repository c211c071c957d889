// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The libraries' own threads, which must not keep a program alive.
 *
 * If the main thread calls pthread_exit(), the process ends with its last
 * thread. Ours may never end, and they block every signal. So once the main
 * thread may be gone, one more thread watches for the program's last to end,
 * and then calls exit() as the C library would have.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fork.h"
#include "lock.h"

#define WATCH_INTERVAL_NS (250 * NSEC_PER_MSEC)

struct start {
	void *(*run)(void *data);
	void *data;
};

static pthread_key_t main_key;
static bool has_key;

/* The lock protects the variables below it. */
static struct xs_mutex lock;
/* Never more than the number of our threads that the kernel has. */
static unsigned int nr_threads;
/* False also if another thread loaded us, so that we cannot tell. */
static bool main_is_alive;
static bool watching;

static void *run_counted(void *data)
{
	struct start start = *(struct start *)data;

	free(data);
	start.run(start.data);
	xs_mutex_lock(&lock);
	nr_threads--;
	xs_mutex_unlock(&lock);
	return NULL;
}

/* Signals are the program's, so the thread starts with all of them blocked. */
static int start_locked(void *(*run)(void *), void *data)
{
	struct start *start = malloc(sizeof(*start));
	sigset_t all, old;
	pthread_t thread;
	int err;

	if (!start)
		return -ENOMEM;
	*start = (struct start){ run, data };
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(&thread, NULL, run_counted, start);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (err) {
		free(start);
		return -err;
	}
	pthread_detach(thread);
	nr_threads++;
	return 0;
}

/*
 * Opens no file, which could take a descriptor that the program expects to get.
 * A main thread that has ended loses its "exe" link, but still counts as a
 * task. The folder of tasks has two links, plus one for each task.
 */
static bool only_ours_left_locked(void)
{
	struct stat tasks;
	char byte;

	if (readlink("/proc/self/exe", &byte, 1) >= 0 || errno != ENOENT)
		return false;
	/* A raw system call, since stat() is a symbol only from glibc 2.33. */
	return !syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &tasks,
			0) &&
	       tasks.st_nlink == 2 + 1 + nr_threads;
}

static void *watch_program(void *unused)
{
	struct xs_cond never = {};

	pthread_setname_np(pthread_self(), "xsched-exit");
	xs_mutex_lock(&lock);
	while (!only_ours_left_locked())
		xs_cond_wait(&never, &lock, xs_clock_ns() + WATCH_INTERVAL_NS);
	xs_mutex_unlock(&lock);
	exit(0);
}

static void watch_if_needed_locked(void)
{
	if (nr_threads && !main_is_alive && !watching)
		watching = !start_locked(watch_program, NULL);
}

/* Starts a detached thread. Returns 0 or a negative errno. */
int xs_thread_start(void *(*run)(void *), void *data)
{
	int err;

	xs_mutex_lock(&lock);
	err = start_locked(run, data);
	watch_if_needed_locked();
	xs_mutex_unlock(&lock);
	return err;
}

static void main_thread_ends(void *unused)
{
	xs_mutex_lock(&lock);
	main_is_alive = false;
	watch_if_needed_locked();
	xs_mutex_unlock(&lock);
}

static void follow_main_thread(void)
{
	main_is_alive = has_key && syscall(SYS_gettid) == getpid() &&
			!pthread_setspecific(main_key, &main_key);
}

static __attribute__((constructor)) void set_up_threads(void)
{
	has_key = !pthread_key_create(&main_key, main_thread_ends);
	follow_main_thread();
}

static void forget_threads(void)
{
	lock = (struct xs_mutex){};
	nr_threads = 0;
	watching = false;
	follow_main_thread();
}

XS_RESET_ON_FORK(forget_threads)
