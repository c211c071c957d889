// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Child processes, and the conversation that tasks.c describes. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* Only for measured runs: a guest's clock leaps while programs start. */
#define RUN_TIMEOUT_S 120

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		err(1, "vasprintf");
	va_end(args);
	return text;
}

/* @fd becomes standard input and output; -1 stands for /dev/null. */
static pid_t spawn(const char *command, int fd)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return pid;

	/* Its own group, so that whatever a prefix starts can be ended. */
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (fd < 0)
		fd = open("/dev/null", O_RDWR | O_CLOEXEC);
	if (dup2(fd, STDIN_FILENO) >= 0 && dup2(fd, STDOUT_FILENO) >= 0)
		execl("/bin/sh", "sh", "-c", command, NULL);
	warn("%s", command);
	_exit(127);
}

/*
 * Reaping spins until the child's last threads have dropped their entries in
 * /proc, which on one CPU they cannot do behind a real-time thread.
 */
static bool succeeds(pid_t pid)
{
	int status;
	bool reaped;

	set_realtime(0, false);
	reaped = waitpid(pid, &status, 0) == pid;
	set_realtime(0, true);
	return reaped && !status;
}

bool command_works(const char *command)
{
	return succeeds(spawn(command, -1));
}

static char process_state(pid_t pid)
{
	char *path = format("/proc/%d/stat", pid);
	FILE *file = fopen(path, "re");
	char line[512], *name_end = NULL;

	free(path);
	if (!file)
		return 'Z';
	if (fgets(line, sizeof(line), file))
		name_end = strrchr(line, ')');
	fclose(file);
	return name_end ? name_end[2] : 'Z';
}

/* A listener or a daemon is taken to be ready once it stays asleep. */
bool companion_start(struct process *p, const char *command)
{
	char *line = format("exec env %s", command);
	char state = 'R';

	p->pid = spawn(line, -1);
	free(line);
	for (int asleep = 0; asleep < 10 && state != 'Z';) {
		sleep_until(now_ns() + NSEC_PER_MSEC);
		state = process_state(p->pid);
		asleep = state == 'S' ? asleep + 1 : 0;
	}
	return state != 'Z';
}

/* False if it did not last, since the figures are then not what they claim. */
bool companion_stop(struct process *p)
{
	bool alive = process_state(p->pid) != 'Z';

	if (!alive)
		warnx("the listener or daemon ended early");
	kill(-p->pid, SIGKILL);
	succeeds(p->pid);
	return alive;
}

void workload_spawn(struct process *p, const char *prefix, const char *program)
{
	char *command = format("%s %s", prefix, program);
	int fds[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds))
		err(1, "socketpair");
	p->pid = spawn(command, fds[1]);
	close(fds[1]);
	free(command);
	p->answers = fdopen(fds[0], "r");
	if (!p->answers)
		err(1, "fdopen");
}

void workload_start(struct process *p, const char *prefix)
{
	char *program;

	if (setup.runtime)
		program =
			format("\"$BENCH_DIR/../tools/testbed/workloads/%s-workload\"",
			       setup.runtime);
	else
		program = format("\"$BENCH_DIR/workload\"");
	workload_spawn(p, prefix, program);
	free(program);
}

/* A failure shows as a missing answer. */
void workload_tell(struct process *p, const char *line)
{
	send(fileno(p->answers), line, strlen(line), MSG_NOSIGNAL);
}

static void add_task(struct trace *trace, const struct task *task)
{
	trace->tasks =
		reallocarray(trace->tasks, trace->count + 1, sizeof(*task));
	if (!trace->tasks)
		err(1, "reallocarray");
	trace->tasks[trace->count++] = *task;
}

/* Reads up to the answer @last, noting what comes before it. */
static bool expect(struct process *p, const char *last, int timeout_s,
		   struct trace *trace)
{
	struct timeval timeout = { .tv_sec = timeout_s };
	const char *name;
	char line[2048];
	int64_t n[4];

	setsockopt(fileno(p->answers), SOL_SOCKET, SO_RCVTIMEO, &timeout,
		   sizeof(timeout));
	while (fgets(line, sizeof(line), p->answers)) {
		if (!strcmp(line, last))
			return true;
		if (trace && scan_line(line, "@task", n, 4))
			add_task(trace,
				 &(struct task){ n[0], n[1], n[2], n[3] });
		if (trace && scan_line(line, "@calls", n, 1))
			trace->driver_calls = n[0];
		if (scan_line(line, "@pid", n, 1))
			p->workload = n[0];
		name = scan_line(line, "@device", n, 1);
		if (name && *name && !setup.device_name) {
			setup.device_name = format("%s", name + 1);
			*strchrnul(setup.device_name, '\n') = '\0';
			setup.realtime = n[0];
		}
	}
	warnx("a workload %s", ferror(p->answers) && errno == EAGAIN ?
				       "does not answer" :
				       "ended early");
	return false;
}

bool workload_ready(struct process *p)
{
	return expect(p, "@ready\n", 0, NULL);
}

bool workload_load(struct process *p, const struct load *load,
		   unsigned int iterations, unsigned int tasks)
{
	char *line = format("load %u %u %u %u %u %d %u %d\n", iterations,
			    load->kernels, tasks, load->gap_us, load->period_us,
			    load->drop, load->step_us, load->fresh);

	workload_tell(p, line);
	free(line);
	return workload_ready(p);
}

void workload_grow(struct process *p, unsigned int iterations,
		   unsigned int from)
{
	char *line = format("grow %u %u\n", iterations, from);

	workload_tell(p, line);
	free(line);
}

bool workload_wait(struct process *p)
{
	return expect(p, "@stopped\n", RUN_TIMEOUT_S, NULL);
}

/* The caller frees trace->tasks, even after a failure. */
bool workload_trace(struct process *p, struct trace *trace)
{
	workload_tell(p, "report\n");
	if (!expect(p, "@done\n", 0, trace))
		return false;
	if (trace->count) {
		trace->from = trace->tasks[0].due;
		trace->to = trace->tasks[trace->count - 1].end;
	}
	return true;
}

bool workload_stop(struct process *p, bool force)
{
	char line[256];
	bool clean;

	if (!p->pid)
		return true;
	if (force)
		kill(-p->pid, SIGKILL);
	shutdown(fileno(p->answers), SHUT_WR);
	while (!force && fgets(line, sizeof(line), p->answers))
		;
	clean = succeeds(p->pid);
	if (!clean && !force)
		warnx("a workload failed as it exited");
	fclose(p->answers);
	p->pid = 0;
	return clean;
}

/* False if it had ended by itself. */
bool workload_kill(struct process *p)
{
	bool alive = process_state(p->pid) != 'Z';

	if (!alive)
		warnx("a workload ended early");
	workload_stop(p, true);
	return alive;
}
