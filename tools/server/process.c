// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the module would read from a task, as user space can learn it.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "kmod/core/request.h"
#include "server.h"

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
	STAT_STATE = 3,
	STAT_PARENT = 4,
	STAT_THREADS = 20,
	STAT_STARTED = 22,
};

struct proc_stat {
	char comm[XSCHED_COMM_SIZE];
	char state;
	long long field[STAT_STARTED + 1];
};

/* All zero for a process that has gone. */
static struct proc_stat stat_of(pid_t pid)
{
	char path[32], text[1024] = "", *name, *at;
	struct proc_stat st = {};
	ssize_t len;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return st;
	len = read(fd, text, sizeof(text) - 1);
	close(fd);

	/* The name may hold any character, brackets included. */
	name = strchr(text, '(');
	at = strrchr(text, ')');
	if (len <= 0 || !name || !at || strlen(at) < strlen(") S"))
		return st;
	snprintf(st.comm, sizeof(st.comm), "%.*s", (int)(at - name - 1),
		 name + 1);
	at += strlen(") ");
	st.state = *at++;
	for (int i = STAT_STATE + 1; i <= STAT_STARTED; i++)
		st.field[i] = strtoll(at, &at, 10);
	return st;
}

/* A main thread that has ended is a zombie while the other threads run on. */
static u64 start_if_alive(pid_t pid)
{
	struct proc_stat st = stat_of(pid);

	if (!st.state || (st.state == 'Z' && st.field[STAT_THREADS] <= 1))
		return 0;
	return st.field[STAT_STARTED] + 1;
}

struct process process_of(pid_t pid)
{
	return (struct process){ pid, start_if_alive(pid) };
}

bool process_is_alive(const struct process *process)
{
	return process->started &&
	       start_if_alive(process->pid) == process->started;
}

/* Returns 0 if there is none, or it is not known. */
pid_t process_parent(pid_t pid)
{
	return (pid_t)stat_of(pid).field[STAT_PARENT];
}

void process_name(pid_t pid, char comm[XSCHED_COMM_SIZE])
{
	struct proc_stat st = stat_of(pid);

	memcpy(comm, st.comm, XSCHED_COMM_SIZE);
	xs_comm_trim(comm);
}

/* Asked at every doorbell under chpf, so this does without /proc. */
s32 process_cpu_priority(pid_t pid)
{
	struct sched_param param;

	if (!pid || sched_getparam(pid, &param))
		return 0;
	return xs_cpu_priority((sched_getscheduler(pid) &
				~SCHED_RESET_ON_FORK) == SCHED_IDLE,
			       param.sched_priority,
			       getpriority(PRIO_PROCESS, pid));
}
