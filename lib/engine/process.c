// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The engine in one process: connecting, failing open, and fork.
 */
#include <pthread.h>
#include <unistd.h>

#include "helpers.h"
#include "lib/base/lock.h"
#include "lib/config/advice.h"
#include "lib/front/front.h"
#include "lib/transport/announce.h"
#include "process.h"

#define GANG_NAME_SIZE 256

struct xs_process xs_process;

static struct xs_mutex connect_lock;
static enum {
	UNREAD,
	UNTRIED,
	CONNECTED,
	UNSCHEDULED
} connection;
/*
 * What the program has chosen by a call, which overrides the environment. A
 * forked child keeps it.
 */
static struct {
	bool given;
	enum xs_scheduler scheduler;
	const char *policy;
} choice;
static bool announced, warned;

/*
 * To be called after a warning that work will run unscheduled. No exit handler
 * runs, since one could submit work, or wait for a lock that the caller holds.
 */
void xs_end_if_strict(void)
{
	struct xs_settings settings = { .strict = xs_process.settings.strict };

	if (READ_ONCE(connection) == UNREAD)
		xs_settings_from_env(&settings, NULL);
	if (!settings.strict)
		return;
	xs_warn("XSCHED_STRICT is on, so the program ends instead");
	_exit(XS_EXIT_UNSCHEDULED);
}

void xs_front_on_miss(void)
{
	xs_end_if_strict();
}

static void fail_because(const char *what, const char *why)
{
	WRITE_ONCE(xs_process.failed, true);
	if (!__atomic_exchange_n(&warned, true, __ATOMIC_SEQ_CST))
		xs_warn("%s: %s; running unscheduled", what, why);
	xs_end_if_strict();
	for (int ticker = 0; ticker < XS_NR_TICKERS; ticker++)
		xs_ticker_set(ticker, 0);
}

/*
 * Stops scheduling this process. The next tick launches all that is kept back.
 */
void xs_fail(const char *what, int err)
{
	fail_because(what, strerror(-err));
}

/*
 * xs_fail() for an error of the transport, which is never called again: the
 * program may have closed our file descriptor and reused its number.
 */
void xs_disconnect(int err)
{
	WRITE_ONCE(xs_process.disconnected, true);
	xs_fail("cannot reach the scheduler", err);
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

static void after_fork_in_child(void)
{
	if (connection == CONNECTED)
		xs_process.transport->forget();
	xs_process.generation++;
	xs_process.gates_given_up = false;
	xs_process.failed = false;
	xs_process.disconnected = false;
	announced = false;
	warned = false;
	connection = UNREAD;
	xs_mutex_unlock(&connect_lock);
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void adopt_choice(struct xs_settings *settings)
{
	if (!choice.given)
		return;
	settings->scheduler = choice.scheduler;
	settings->policy = choice.policy;
}

/* Takes connect_lock, and reads the settings if they have not been read yet. */
static void lock_settings(void)
{
	xs_mutex_lock(&connect_lock);
	if (connection != UNREAD)
		return;
	xs_settings_unknown(complain, NULL, 0);
	xs_settings_from_env(&xs_process.settings, complain);
	adopt_choice(&xs_process.settings);
	connection = UNTRIED;
}

static const struct xs_transport *
transport_for(const struct xs_settings *settings)
{
	if (settings->scheduler == XS_SCHEDULER_GLOBAL)
		return xs_global_transport(settings);
	return &xs_local_transport;
}

static bool is_local(const struct xs_transport *transport)
{
	return transport == &xs_local_transport;
}

void xs_join_gang(u64 name)
{
	int err;

	if (!xs_has_gangs())
		return;
	WRITE_ONCE(xs_process.gates_given_up, true);
	err = xs_process.transport->join(name);
	if (err)
		fail_because("cannot join the job's gang",
			     xs_advise_gang(-err));
}

static void read_gang(void)
{
	char name[GANG_NAME_SIZE];
	bool on;

	xs_process.gangs = XS_GANGS_AUTO;
	if (!xs_settings_path("XSCHED_GANG", name, sizeof(name)))
		return;

	/* Numbers are names: a job's id is the obvious one. */
	if ((name[0] < '0' || name[0] > '9') && xs_parse_bool(name, &on)) {
		xs_process.gangs = on ? XS_GANGS_AUTO : XS_GANGS_OFF;
		return;
	}
	xs_process.gangs = XS_GANGS_NAMED;
	xs_join_gang(xs_hash_string(name));
}

static void try_connect(const char *otherwise)
{
	xs_process.transport = transport_for(&xs_process.settings);
	connection = UNSCHEDULED;
	if (!xs_process.transport->open(&xs_process.settings, otherwise))
		return;
	connection = CONNECTED;
	read_gang();
}

/*
 * Announces the process to the scheduler. A shim whose streams open with their
 * first work calls this when the program starts its runtime. It does not
 * connect, since the program may yet choose another scheduler.
 */
void xs_announce(void)
{
	struct xs_settings settings;

	xs_mutex_lock(&connect_lock);
	if (connection == UNREAD && !announced) {
		xs_settings_from_env(&settings, NULL);
		adopt_choice(&settings);
		xs_announce_with(&settings);
	}
	announced = true;
	xs_mutex_unlock(&connect_lock);
}

/*
 * Whether gates may be used, or only holds. Valid once the process is
 * connected.
 */
bool xs_gates_wanted(void)
{
	return xs_process.settings.method != XS_METHOD_HOLD;
}

/* What runs under the process's own scheduler escapes a cgroup's cap. */
static void check_strictly(void)
{
	if (!xs_process.settings.auto_queue)
		xs_warn("XSCHED_AUTO_XQUEUE is off; running unscheduled");
	else if (xs_process.settings.scheduler != XS_SCHEDULER_GLOBAL)
		xs_warn("the in-process scheduler is chosen; running unseen by other programs");
	else if (connection == CONNECTED)
		return;
	xs_end_if_strict();
}

/* Tells whether new streams are scheduled. The first call finds out. */
bool xs_connect(void)
{
	int saved = errno;
	bool connected;

	lock_settings();
	if (connection == UNTRIED && xs_process.settings.auto_queue)
		try_connect("running unscheduled");
	if (xs_process.settings.strict)
		check_strictly();
	connected = connection == CONNECTED && xs_process.settings.auto_queue;
	xs_mutex_unlock(&connect_lock);
	errno = saved;
	return connected && !xs_failed();
}

/*
 * Like xs_connect(), for queues that the program has named through an API. It
 * may rely on suspending them, so with no module or server they are scheduled
 * in the process.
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
	bool is_global = scheduler == XS_SCHEDULER_GLOBAL;
	int err = 0;

	lock_settings();
	if (connection == CONNECTED &&
	    is_global == is_local(xs_process.transport)) {
		xs_warn("XHintSetScheduler() comes after the first queue, and is ignored; call it earlier, or set XSCHED_SCHEDULER");
		err = -EBUSY;
	} else {
		choice = (typeof(choice)){ true, scheduler, policy };
		adopt_choice(&xs_process.settings);
		if (!is_global && connection == CONNECTED)
			xs_local_adopt_policy(&xs_process.settings);
		else if (!is_global)
			connection = UNTRIED;
	}
	xs_mutex_unlock(&connect_lock);
	return err;
}
