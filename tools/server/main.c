// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Starting the server: one for each user, however many programs ask at once.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/os.h"
#include "lib/config/advice.h"
#include "server.h"

#define EXIT_USAGE 2
/* Whoever has the directory locked needs a second at most, unless stopped. */
#define LOCK_TRIES 500
#define LOCK_RETRY_US 10000

static const char usage[] =
	"Usage: xsched-server [--foreground] [POLICY]\n"
	"Schedule your own programs where the xsched module is not loaded.\n"
	"'xsched run' does this for you.\n"
	"\n"
	"Starts a server unless one runs, and returns when that answers. It stays\n"
	"while the caller or a scheduled program lives, and 10 seconds longer.\n"
	"With the module, or with XSCHED_SERVER=off, this does nothing.\n"
	"\n"
	"  POLICY        give every device this policy, also later ones\n"
	"  --foreground  be the server until signalled, even with the module\n";

struct xs_host host;

static struct xs_place place;
static const struct xs_policy *policy;
static bool foreground;

static _Noreturn void fail(int error)
{
	errx(EXIT_FAILURE, "%s", xs_advise_server(-error));
}

static _Noreturn void fail_in_directory(const char *what)
{
	char plain[4 * sizeof(place.directory)];

	err(EXIT_FAILURE, "cannot %s %s", what,
	    xs_plain(place.directory, plain, sizeof(plain)));
}

/* A server that kept a pipe of its starter open would hang the reader. */
static void drop_inherited_files(void)
{
	int fd;

	xs_close_from(STDERR_FILENO + 1);
	/* No file of ours may get the number of a closed standard one. */
	do {
		fd = open("/dev/null", O_RDWR);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

static void raise_limit(int resource)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(resource, &limit);
}

/*
 * The starter may be a niced and pinned background job, and the server is on
 * the path of urgent ones. Whatever needs a privilege that it lacks stays.
 */
static void drop_restraints(void)
{
	int cpu_policy = sched_getscheduler(0);
	cpu_set_t all;

	if (cpu_policy == SCHED_IDLE || cpu_policy == SCHED_BATCH)
		sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){});
	if (getpriority(PRIO_PROCESS, 0) > 0)
		setpriority(PRIO_PROCESS, 0, 0);
	memset(&all, 0xff, sizeof(all));
	sched_setaffinity(0, sizeof(all), &all);
	raise_limit(RLIMIT_CPU);
	/* Each client's slots are a file in memory, which is mapped. */
	raise_limit(RLIMIT_FSIZE);
	raise_limit(RLIMIT_AS);
}

/* Leaves the starter's session, terminal, working directory and signals. */
static void become_daemon(void)
{
	sigset_t none;

	if (daemon(false, false))
		err(EXIT_FAILURE, "cannot start the server");
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	drop_restraints();
}

static int open_directory(void)
{
	struct stat st;
	int fd;

	if (mkdir(place.directory, 0700) && errno != EEXIST)
		fail_in_directory("make the server's directory");
	fd = open(place.directory,
		  O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0 || fstat(fd, &st))
		fail_in_directory("open the server's directory");
	if (!xs_is_private(&st))
		fail(-EACCES);
	return fd;
}

static void lock_directory(int directory)
{
	for (int i = 0; flock(directory, LOCK_EX | LOCK_NB); i++) {
		if (errno != EWOULDBLOCK || i == LOCK_TRIES)
			fail_in_directory("lock the server's directory");
		usleep(LOCK_RETRY_US);
	}
}

/* Takes the name from any server before it, which leaves if it ever notices. */
static int listen_at_place(struct stat *file)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC,
			0);

	unlink(place.address.sun_path);
	if (fd < 0 ||
	    bind(fd, (struct sockaddr *)&place.address,
		 sizeof(place.address)) ||
	    listen(fd, SOMAXCONN) || lstat(place.address.sun_path, file))
		fail_in_directory("make a socket in");
	return fd;
}

/* Whether a server answers. One that is stopped is as good as none. */
static bool greet(void)
{
	struct xs_hello hello = { .size = sizeof(hello),
				  .flags = foreground ? 0 : XS_HELLO_KEEP };
	int error = xs_server_ask(&place, XS_OP_HELLO, &hello);

	if (error == -EPROTO || (error && !xs_server_is_lost(error)))
		fail(error);
	if (!error && foreground)
		errx(EXIT_FAILURE, "a server is running already, as process %d",
		     hello.pid);
	return !error;
}

/* @access makes the request: of a server, or in the server itself. */
static void set_policy(int (*access)(u32 op, void *arg))
{
	struct xs_device_report device = { .size = sizeof(device) };
	struct xs_file file = { .size = sizeof(file),
				.flags = XS_FILE_WRITE,
				.device = XS_PARAMETER_FILES,
				.name = "default_policy" };
	int error;

	snprintf(file.text, sizeof(file.text), "%s", policy->name);
	error = access(XS_OP_FILE, &file);
	snprintf(file.name, sizeof(file.name), "policy");
	for (; !error && !access(XS_OP_DEVICE, &device); device.index++) {
		file.device = (s32)device.index;
		access(XS_OP_FILE, &file);
	}
	if (error)
		fail(error);
}

static int ask_server(u32 op, void *arg)
{
	return xs_server_ask(&place, op, arg);
}

static int ask_self(u32 op, void *arg)
{
	return op == XS_OP_FILE ? file_access(arg) : device_report(arg);
}

static _Noreturn void be_server(int directory, int listener,
				const struct stat *socket)
{
	raise_limit(RLIMIT_NOFILE);
	xs_host_init(&host, &host_ops);
	queues_init();
	xs_sched_begin(&host.sched, xs_clock_ns());
	files_load(directory);
	if (policy && foreground)
		set_policy(ask_self);
	xs_sched_end(&host.sched);
	serve(listener, &place, socket, !foreground);
}

/* Returns when a server answers, unless this process is to be the server. */
static void start_unless_running(void)
{
	int directory = open_directory(), listener;
	struct stat socket;
	pid_t child;

	lock_directory(directory);
	if (greet())
		return;
	/* From here on, other starters connect and wait for their answer. */
	listener = listen_at_place(&socket);
	flock(directory, LOCK_UN);
	if (foreground)
		be_server(directory, listener, &socket);

	child = fork();
	if (child < 0)
		err(EXIT_FAILURE, "cannot start the server");
	if (!child) {
		become_daemon();
		be_server(directory, listener, &socket);
	}
	close(listener);
	waitpid(child, NULL, 0);
	if (!greet())
		errx(EXIT_FAILURE, "the new server does not answer");
}

static void read_arguments(char **argv)
{
	for (; *argv; argv++) {
		if (!strcmp(*argv, "-h") || !strcmp(*argv, "--help")) {
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		} else if (!strcmp(*argv, "--foreground")) {
			foreground = true;
		} else if (policy || **argv == '-') {
			errx(EXIT_USAGE,
			     "unexpected '%s'; see 'xsched-server --help'",
			     xs_echo(*argv));
		} else {
			policy = xs_policy_find(*argv);
			if (!policy)
				errx(EXIT_USAGE,
				     "unknown policy '%s'; see xsched(8)",
				     xs_echo(*argv));
		}
	}
}

int main(int argc, char **argv)
{
	struct xs_settings settings;
	int error;

	/* Messages start as the command's and the library's do. */
	program_invocation_short_name = "xsched";
	read_arguments(argv + 1);
	xs_settings_from_env(&settings, NULL);
	if (!foreground && !xs_uses_server(&settings))
		return EXIT_SUCCESS;
	error = xs_place_find(&place);
	if (error)
		fail(error);

	drop_inherited_files();
	umask(077);
	/* Ask before taking the lock, which a stopped starter may hold. */
	if (!greet())
		start_unless_running();
	if (policy)
		set_policy(ask_server);
	if (settings.server == XS_SERVER_AUTO)
		warnx("without the module, a server orders your own programs; other users' are not covered");
	return EXIT_SUCCESS;
}
