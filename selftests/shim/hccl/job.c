// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A launcher for the clients, which run under "xsched run". */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "job.h"

/* Only a failing test waits this long for the next answer. */
#define PATIENCE_S 60

static const char *const device_keys[DEVICES] = { "ascend:0", "ascend:1",
						  "ascend:2", "ascend:3" };

static void set_number(const char *name, int value)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", value);
	setenv(name, text, 1);
}

/* Like fork(), with the child's standard input and output joined to @p. */
static pid_t fork_program(struct program *p)
{
	struct timeval patience = { .tv_sec = PATIENCE_S };
	int fds[2];

	fflush(stdout);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds))
		err(1, "socketpair");
	p->pid = fork();
	if (p->pid < 0)
		err(1, "fork");
	if (!p->pid) {
		dup2(fds[1], STDIN_FILENO);
		dup2(fds[1], STDOUT_FILENO);
		return 0;
	}
	close(fds[1]);
	setsockopt(fds[0], SOL_SOCKET, SO_RCVTIMEO, &patience,
		   sizeof(patience));
	p->answers = fdopen(fds[0], "r");
	return p->pid;
}

static void exec_client(const char *name, const char *argument, int priority,
			int level)
{
	const char *out = getenv("O") ?: "build";
	char xsched[PATH_MAX], client[PATH_MAX], hints[2][32];

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	snprintf(xsched, sizeof(xsched), "%s/bin/xsched", out);
	snprintf(client, sizeof(client), "%s/%s", out, name);
	snprintf(hints[0], sizeof(hints[0]), "--priority=%d", priority);
	snprintf(hints[1], sizeof(hints[1]), "--level=%d", level);
	execl(xsched, xsched, "run", "--shim=ascend", hints[0], hints[1], "--",
	      client, argument, NULL);
	warn("%s", xsched);
	_exit(127);
}

bool infer_start(struct program *p, const char *framework, int priority,
		 int level)
{
	if (!fork_program(p))
		exec_client("tools/testbed/workloads/infer", framework,
			    priority, level);
	return p->answers;
}

bool program_tell(struct program *p, const char *line)
{
	if (send(fileno(p->answers), line, strlen(line), MSG_NOSIGNAL) >= 0)
		return true;
	warn("cannot reach process %d", p->pid);
	return false;
}

bool program_expect(struct program *p, const char *answer)
{
	char line[128];

	while (fgets(line, sizeof(line), p->answers))
		if (!strncmp(line, answer, strlen(answer)))
			return true;
	warnx("process %d %s before %s", p->pid,
	      feof(p->answers) ? "ended" : "hung", answer);
	return false;
}

static int reap(struct program *p)
{
	int status = -1;

	waitpid(p->pid, &status, 0);
	fclose(p->answers);
	p->answers = NULL;
	return status;
}

bool program_finish(struct program *p)
{
	shutdown(fileno(p->answers), SHUT_WR);
	while (fgetc(p->answers) != EOF)
		;
	if (!feof(p->answers))
		kill(p->pid, SIGKILL);
	if (!reap(p))
		return true;
	warnx("process %d did not exit cleanly", p->pid);
	return false;
}

void program_kill(struct program *p)
{
	if (!p->answers)
		return;
	kill(p->pid, SIGKILL);
	reap(p);
}

static bool write_table(const struct job *job, const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return false;
	fputs("{\"status\": \"completed\", \"version\": \"1.0\",\n"
	      " \"server_count\": \"1\",\n"
	      " \"server_list\": [{\"server_id\": \"host\", \"device\": [",
	      file);
	for (int i = 0; i < job->size; i++)
		fprintf(file,
			"%s\n{\"device_id\": \"%d\", \"rank_id\": \"%d\"}",
			i ? "," : "", job->first_device + i, i);
	fputs("]}]}\n", file);
	return !fclose(file);
}

static void exec_rank(const struct job *job, int rank, const char *table)
{
	/* The default chip has neither broadcast nor reduce. */
	setenv("STANDIN_SOC", "Ascend910B1", 1);
	set_number("ASCEND_DEVICE_ID", job->first_device + rank);
	set_number("RANK_ID", rank);
	set_number("RANK_SIZE", job->size);
	setenv("JOB_DIR", job->dir, 1);
	if (job->table)
		setenv("RANK_TABLE_FILE", table, 1);
	if (job->chief) {
		setenv("CM_CHIEF_IP", "127.0.0.1", 1);
		setenv("CM_CHIEF_PORT", job->chief, 1);
		set_number("CM_WORKER_SIZE", job->size);
	}
	if (job->id)
		setenv("JOB_ID", job->id, 1);
	if (job->gang)
		setenv("XSCHED_GANG", job->gang, 1);
	if (job->uid && raw_become(job->uid))
		_exit(127);
	exec_client(job->graphs ? "selftests/shim/hccl/graphs" :
				  "selftests/shim/hccl/rank",
		    NULL, 0, 1);
}

bool job_start(struct job *job)
{
	char table[PATH_MAX];

	job->size = job->size ?: DEVICES;
	strcpy(job->dir, "/tmp/hccl-XXXXXX");
	if (!mkdtemp(job->dir) || chown(job->dir, job->uid, -1))
		err(1, "%s", job->dir);
	snprintf(table, sizeof(table), "%s/table.json", job->dir);
	if (job->table && !write_table(job, table))
		err(1, "%s", table);
	for (int i = 0; i < job->size; i++)
		if (!fork_program(&job->ranks[i]))
			exec_rank(job, i, table);
	return job_expect(job, "@ready");
}

bool job_run(struct job *job, const char *what, unsigned int rounds)
{
	char line[64];

	snprintf(line, sizeof(line), "%s %u\n", what, rounds);
	for (int i = 0; i < job->size; i++)
		if (!program_tell(&job->ranks[i], line))
			return false;
	return true;
}

bool job_expect(struct job *job, const char *answer)
{
	for (int i = 0; i < job->size; i++)
		if (!program_expect(&job->ranks[i], answer))
			return false;
	return true;
}

bool job_finish(struct job *job)
{
	bool ok = true;

	for (int i = 0; i < job->size; i++)
		ok &= program_finish(&job->ranks[i]);
	return ok;
}

void job_kill(struct job *job)
{
	char pattern[PATH_MAX];
	glob_t files = {};

	/* All stop first, or the last ones would complain of their peers. */
	for (int i = 0; i < job->size; i++)
		if (job->ranks[i].answers)
			kill(job->ranks[i].pid, SIGSTOP);
	for (int i = 0; i < job->size; i++)
		program_kill(&job->ranks[i]);
	if (!*job->dir)
		return;
	snprintf(pattern, sizeof(pattern), "%s/*", job->dir);
	glob(pattern, 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++)
		unlink(files.gl_pathv[i]);
	globfree(&files);
	rmdir(job->dir);
}

bool devices_set(const char *knob, const char *value)
{
	for (int i = 0; i < DEVICES; i++) {
		raw_pin(device_keys[i]);
		if (raw_attr_write(device_keys[i], knob, value) < 0) {
			warnx("cannot set %s to %s", knob, value);
			return false;
		}
	}
	return true;
}

long long devices_count(const char *counter)
{
	long long total = 0;

	for (int i = 0; i < DEVICES; i++) {
		long long count = raw_attr_get(device_keys[i], counter);

		if (count < 0)
			errx(1, "cannot read %s of %s", counter,
			     device_keys[i]);
		total += count;
	}
	return total;
}
