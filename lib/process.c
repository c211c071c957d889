// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine in one process: connecting, failing open, and fork.
 */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "internal.h"

struct xs_process xs_process = {
	.batches.size = sizeof(struct xs_batch) + XS_BATCH_COMMANDS_MAX,
	.watches.size = sizeof(struct xs_watch),
};

static struct xs_mutex connect_lock;
static enum {
	UNTRIED,
	CONNECTED,
	UNSCHEDULED
} connection;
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
	xs_loans_forget();
	xs_helpers_forget();
	xs_pool_forget(&xs_process.batches);
	xs_pool_forget(&xs_process.watches);
	xs_process.generation++;
	xs_process.failed = false;
	xs_process.disconnected = false;
	warned = false;
	connection = UNTRIED;
	xs_mutex_unlock(&connect_lock);
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static bool try_connect(void)
{
	xs_settings_from_env(&xs_process.settings, complain);
	if (!xs_process.settings.auto_queue)
		return false;
	if (xs_process.settings.scheduler == XS_SCHEDULER_GLOBAL)
		xs_process.transport = &xs_kernel_transport;
	else
		xs_process.transport = &xs_local_transport;
	if (!xs_process.transport->open())
		return false;
	xs_gangs_init();
	return true;
}

/* Tells whether new streams are scheduled. The first call finds out. */
bool xs_connect(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved = errno;
	bool connected;

	pthread_once(&once, watch_forks);
	xs_mutex_lock(&connect_lock);
	if (connection == UNTRIED)
		connection = try_connect() ? CONNECTED : UNSCHEDULED;
	connected = connection == CONNECTED;
	xs_mutex_unlock(&connect_lock);
	errno = saved;
	return connected && !xs_failed();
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
