// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reaching the user's server, and having one started.
 */
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "cgroups.h"
#include "control.h"
#include "lib/base/file.h"
#include "lib/config/advice.h"
#include "lib/transport/socket.h"
#include "server.h"
#include "snapshot.h"

#define PROGRAM "xsched-server"

static int ask(__u32 op, void *arg)
{
	struct xs_place place;

	return xs_place_find(&place) ?: xs_server_ask(&place, op, arg);
}

static int connect_to(struct xs_socket *sock)
{
	struct xs_place place;

	*sock = (struct xs_socket){};
	return xs_place_find(&place) ?: xs_server_connect(sock, &place);
}

static _Noreturn void server_explain(int error)
{
	cli_err("%s", xs_advise_server(-error));
}

/* The process that answers, or a negative errno for xs_advise_server(). */
int server_pid(void)
{
	struct xs_hello hello = { .size = sizeof(hello) };

	return ask(XS_OP_HELLO, &hello) ?: hello.pid;
}

/* The server's program is beside this one. For the caller to free. */
static char *program_path(void)
{
	char *self = realpath("/proc/self/exe", NULL), *path;

	if (!self)
		cli_err("cannot find " PROGRAM
			" without /proc/self/exe: %m; mount /proc");
	*strrchr(self, '/') = '\0';
	path = format_text("%s/" PROGRAM, self);
	free(self);
	return path;
}

static char *copy_variable(const char *name)
{
	return format_text("%s=%s", name, getenv(name) ?: "");
}

/*
 * Has a server run for as long as this process does, whatever it goes on to
 * execute. The server gets none of the environment but what says where it is.
 * Failure has a message, and so has success unless @quiet.
 */
static void start(bool quiet)
{
	char *path = program_path();
	char *const argv[] = { path, NULL };
	char *const envp[] = { copy_variable("XSCHED_SERVER_DIR"),
			       copy_variable("XDG_RUNTIME_DIR"),
			       quiet ? "XSCHED_SERVER=on" : NULL, NULL };
	pid_t child;
	int error = posix_spawn(&child, path, NULL, NULL, argv, envp);

	/* Its status is lost if our caller has left SIGCHLD ignored. */
	if (!error)
		waitpid(child, NULL, 0);
	else
		fprintf(stderr,
			"xsched: cannot run xsched-server beside this command: %s; run 'make install' again\n",
			strerror(error));
	free(envp[0]);
	free(envp[1]);
	free(path);
}

/*
 * The first process of a container adopts every orphan, and a program that
 * waits for all its children would wait for the server for ever. So a child
 * that wait() does not report, since it has no exit signal, adopts the server
 * instead. Both end with the container.
 */
static void start_below_init(bool quiet)
{
	int ends[2];
	char byte;

	if (pipe2(ends, O_CLOEXEC))
		cli_err("cannot make a pipe: %m");
	if (!syscall(SYS_clone, 0, 0, 0, 0, 0)) {
		prctl(PR_SET_CHILD_SUBREAPER, 1);
		start(quiet);
		setsid();
		xs_close_from(0);
		while (wait(NULL) > 0)
			;
		_exit(EXIT_SUCCESS);
	}
	close(ends[1]);
	while (read(ends[0], &byte, 1) < 0 && errno == EINTR)
		;
	close(ends[0]);
}

static bool server_is_there(void)
{
	return server_pid() > 0;
}

/*
 * For xsched run. The program runs even if this fails. Otherwise it is told
 * that it has a server, and so waits for the next if this one is killed early.
 */
void server_start_for(const struct xs_settings *settings)
{
	bool quiet = settings->server == XS_SERVER_ON;

	if (settings->scheduler != XS_SCHEDULER_GLOBAL ||
	    !xs_uses_server(settings))
		return;
	if (getpid() == 1)
		start_below_init(quiet);
	else
		start(quiet);
	if (server_is_there() && setenv("XSCHED_SERVER", "on", 1))
		cli_err("cannot set XSCHED_SERVER: %m");
}

/* A new server takes over the last one's settings, so they can be shown. */
static void server_require(void)
{
	static bool started;

	if (started)
		return;
	start(true);
	started = server_is_there();
	if (!started)
		exit(EXIT_FAILURE);
}

static int server_request(unsigned long command, void *arg, const char **why)
{
	const struct xsched_set *set = arg;
	struct xs_socket sock;
	int unreachable, ret;

	/* Hints for descendants may come before any program is scheduled. */
	if (command == XSCHED_IOC_SET && (set->flags & XSCHED_SET_DESCENDANTS))
		server_require();
	unreachable = connect_to(&sock);
	ret = unreachable ?: xs_server_call(&sock, command, 0, arg);
	xs_socket_close(&sock);
	if (ret >= 0)
		return ret;
	if (unreachable || xs_server_is_lost(ret))
		*why = xs_advise_server(-ret);
	errno = -ret;
	return -1;
}

static struct xs_file file_of(int device, const char *name)
{
	struct xs_file file = { .size = sizeof(file), .device = device };

	if (device == NO_DEVICE)
		file.device = XS_CLASS_FILES;
	else if (device == PARAMETERS)
		file.device = XS_PARAMETER_FILES;
	snprintf(file.name, sizeof(file.name), "%s", name);
	return file;
}

static char *server_read(int device, const char *name)
{
	struct xs_file file = file_of(device, name);

	if (ask(XS_OP_FILE, &file))
		return NULL;
	return must(strndup(file.text, sizeof(file.text)));
}

static bool server_write(int device, const char *name, const char *text)
{
	struct xs_file file = file_of(device, name);

	file.flags = XS_FILE_WRITE;
	snprintf(file.text, sizeof(file.text), "%s", text);
	return !control_request(XS_OP_FILE, &file);
}

static int dump_devices(const struct xs_socket *sock, struct snapshot *snapshot)
{
	struct xs_device_report r = { .size = sizeof(r) };
	int error;

	for (; !(error = xs_server_call(sock, XS_OP_DEVICE, 0, &r));
	     r.index++) {
		struct device *device = snapshot_add_device(snapshot);

		*device = (struct device){
			.index = r.index,
			.time_ns = r.time_ns,
			.preempt_us = r.knob[XS_KNOB_PREEMPT_US],
			.queues = r.count[XS_COUNT_QUEUES],
			.busy_us = r.count[XS_COUNT_BUSY_US],
			.doorbells = r.count[XS_COUNT_DOORBELLS],
			.grants = r.count[XS_COUNT_GRANTS],
			.preemptions = r.count[XS_COUNT_PREEMPTIONS],
			.stalls = r.count[XS_COUNT_STALLS],
		};
		memcpy(device->key, r.key, sizeof(r.key));
		memcpy(device->policy, r.policy, sizeof(r.policy));
	}
	return error == -ENOENT ? 0 : error;
}

static int dump_queues(const struct xs_socket *sock, struct snapshot *snapshot)
{
	struct xs_queue_report r = { .size = sizeof(r) };
	int error;

	while (!(error = xs_server_call(sock, XS_OP_QUEUE, 0, &r))) {
		struct queue *queue = snapshot_add_queue(snapshot);

		*queue = (struct queue){
			.info = r.info,
			.time_ns = r.time_ns,
			.delayed_ns = r.delayed_ns,
			.delaying_ns = r.delaying_ns,
			.longest_us = r.longest_us,
			.whole = r.whole,
			.cgroup_id = cgroup_id_of(r.info.pid),
		};
		memcpy(queue->waits, r.waits, sizeof(r.waits));
	}
	return error == -ENOENT ? 0 : error;
}

/* A server leaves when it has nothing to schedule, so none is no error. */
static int server_dump(struct snapshot *snapshot)
{
	struct xs_socket sock;
	int error = connect_to(&sock);

	error = error ?: dump_queues(&sock, snapshot);
	error = error ?: dump_devices(&sock, snapshot);
	xs_socket_close(&sock);
	return error == -ECONNREFUSED || error == -ECONNRESET ? 0 : error;
}

static int *server_devices(void)
{
	struct snapshot snapshot;
	int *devices;

	snapshot_take(&snapshot);
	devices = must(calloc(snapshot.nr_devices + 1, sizeof(*devices)));
	for (size_t i = 0; i < snapshot.nr_devices; i++)
		devices[i] = (int)snapshot.devices[i].index;
	devices[snapshot.nr_devices] = NO_DEVICE;
	snapshot_free(&snapshot);
	return devices;
}

const struct control server_control = {
	.is_there = server_is_there,
	.require = server_require,
	.request = server_request,
	.read = server_read,
	.write = server_write,
	.devices = server_devices,
	.dump = server_dump,
	.explain = server_explain,
};
