// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine in one process: connecting, failing open, and fork.
 */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "names.h"

struct xs_process xs_process = {
	.batches.size = sizeof(struct xs_batch) + XS_BATCH_COMMANDS_MAX,
	.watches.size = sizeof(struct xs_watch),
};

static struct xs_mutex connect_lock;
static enum {
	UNREAD,
	UNTRIED,
	CONNECTED,
	UNSCHEDULED
} connection;
/* What the program has asked for, over the environment. A child keeps it. */
static struct {
	bool given;
	enum xs_scheduler scheduler;
	const char *policy;
} choice;
static bool warned;

/* One write(), which leaves the program's stdio and errno alone. */
void xs_warn(const char *format, ...)
{
	char line[1024] = "xsched: ";
	size_t len = strlen(line);
	int saved = errno;
	va_list args;

	va_start(args, format);
	vsnprintf(line + len, sizeof(line) - len - 1, format, args);
	va_end(args);
	for (; line[len]; len++) {
		if ((unsigned char)line[len] < ' ')
			line[len] = '?';
	}
	line[len++] = '\n';
	while (write(STDERR_FILENO, line, len) < 0 && errno == EINTR)
		;
	errno = saved;
}

bool xs_library_path(const char *variable, char *path, size_t size)
{
	return xs_settings_path(variable, path, size);
}

static void complain(const char *message)
{
	xs_warn("%s; using the default", message);
}

static void before_fork(void)
{
	xs_mutex_lock(&connect_lock);
}

static void after_fork_in_parent(void)
{
	xs_mutex_unlock(&connect_lock);
}

/* Other threads may have held any lock, so the parent's state is abandoned. */
static void after_fork_in_child(void)
{
	if (connection == CONNECTED)
		xs_process.transport->forget();
	xs_streams_forget();
	xs_xqueues_forget();
	xs_names_forget();
	xs_loans_forget();
	xs_helpers_forget();
	xs_pool_forget(&xs_process.batches);
	xs_pool_forget(&xs_process.watches);
	xs_process.generation++;
	xs_process.failed = false;
	xs_process.disconnected = false;
	warned = false;
	connection = UNREAD;
	xs_mutex_unlock(&connect_lock);
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* Before the process takes a lock that a forked child has to reset. */
void xs_watch_forks(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, watch_forks);
}

static void adopt_choice(void)
{
	if (!choice.given)
		return;
	xs_process.settings.scheduler = choice.scheduler;
	xs_process.settings.policy = choice.policy;
}

/* Takes connect_lock, by which time the settings are known. */
static void lock_settings(void)
{
	xs_watch_forks();
	xs_mutex_lock(&connect_lock);
	if (connection != UNREAD)
		return;
	xs_settings_from_env(&xs_process.settings, complain);
	adopt_choice();
	connection = UNTRIED;
}

static const struct xs_transport *transport_for(enum xs_scheduler scheduler)
{
	return scheduler == XS_SCHEDULER_GLOBAL ? &xs_kernel_transport :
						  &xs_local_transport;
}

static void try_connect(const char *otherwise)
{
	xs_process.transport = transport_for(xs_process.settings.scheduler);
	connection = UNSCHEDULED;
	if (!xs_process.transport->open(otherwise))
		return;
	connection = CONNECTED;
	xs_gangs_init();
}

/* Tells whether new streams are scheduled. The first call finds out. */
bool xs_connect(void)
{
	int saved = errno;
	bool connected;

	lock_settings();
	if (connection == UNTRIED && xs_process.settings.auto_queue)
		try_connect("running unscheduled");
	connected = connection == CONNECTED && xs_process.settings.auto_queue;
	xs_mutex_unlock(&connect_lock);
	errno = saved;
	return connected && !xs_failed();
}

/*
 * The same for queues that the program has named. It may rely on suspending
 * them, so with no module they are scheduled in the process.
 */
bool xs_connect_named(void)
{
	static const char alone[] = "scheduling XQueues within the process";
	int saved = errno;

	lock_settings();
	if (connection == UNSCHEDULED)
		xs_warn("%s", alone);
	else if (connection == UNTRIED)
		try_connect(alone);
	if (connection == UNSCHEDULED) {
		xs_process.settings.auto_queue = false;
		xs_process.settings.scheduler = XS_SCHEDULER_LOCAL;
		try_connect(NULL);
	}
	xs_mutex_unlock(&connect_lock);
	errno = saved;
	return !xs_failed();
}

/* Returns -EBUSY if streams would have to move to another transport. */
int xs_choose_scheduler(enum xs_scheduler scheduler, const char *policy)
{
	int err = 0;

	lock_settings();
	if (connection == CONNECTED &&
	    xs_process.transport != transport_for(scheduler)) {
		xs_warn("XHintSetScheduler() comes after the first queue, and is ignored; call it earlier, or set XSCHED_SCHEDULER");
		err = -EBUSY;
	} else {
		choice = (typeof(choice)){ true, scheduler, policy };
		adopt_choice();
		if (scheduler != XS_SCHEDULER_GLOBAL && connection == CONNECTED)
			xs_local_adopt_policy();
		else if (scheduler != XS_SCHEDULER_GLOBAL)
			connection = UNTRIED;
	}
	xs_mutex_unlock(&connect_lock);
	return err;
}

/* Gives scheduling up. The next tick lets go of whatever is held back. */
void xs_fail(const char *what, int err)
{
	WRITE_ONCE(xs_process.failed, true);
	if (!__atomic_exchange_n(&warned, true, __ATOMIC_SEQ_CST))
		xs_warn("%s: %s; running unscheduled", what, strerror(-err));
	xs_helpers_tick(0);
}

/* The same after the transport has failed, whose file may be another's now. */
void xs_disconnect(int err)
{
	WRITE_ONCE(xs_process.disconnected, true);
	xs_fail("cannot reach the scheduler", err);
}
