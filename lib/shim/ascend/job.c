// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Jobs that have a rank table or a chief. TensorFlow's graph engine makes their
 * communicators where no shim can see, so they are gangs from their first work.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "ascend.h"
#include "lib/base/file.h"

#define DEVICES_MAX 64

/* What launchers set alike in all ranks of a job. */
static const char *const job_variables[] = {
	"JOB_ID",
	"MINDX_TASK_ID",
	"SLURM_JOB_ID",
	"PBS_JOBID",
	"LSB_JOBID",
	"PMIX_NAMESPACE",
	"TORCHELASTIC_RUN_ID",
	"MASTER_ADDR",
	"MASTER_PORT",
	"CM_CHIEF_IP",
	"CM_CHIEF_PORT",
	"MS_SCHED_HOST",
	"MS_SCHED_PORT",
};

/* Atomic: by device, a reference to the stream that keeps the channel open. */
static struct xs_stream *members[DEVICES_MAX];
/* Ranks and size only name the channels of transfers, and a job has none. */
static struct xs_comm job;

static u64 id_of_pid(pid_t pid)
{
	char space[64] = "";

	if (readlink("/proc/self/ns/pid", space, sizeof(space) - 1) < 0)
		space[0] = '\0';
	return xs_hash_bytes(xs_hash_string(space), &pid, sizeof(pid));
}

static u64 job_id(void)
{
	u64 id = 0;

	for (size_t i = 0; i < ARRAY_SIZE(job_variables); i++) {
		const char *value = getenv(job_variables[i]);

		if (value && *value)
			id = xs_hash_bytes(id + i, value, strlen(value));
	}
	return id ?: id_of_pid(getsid(0));
}

/* From the table's text and its job, since two jobs may have equal tables. */
u64 xs_acl_table_id(const char *path)
{
	int file = path ? xs_open(path, O_RDONLY | O_NONBLOCK, 0) : -1;
	u64 id = job_id();
	char text[4096];
	ssize_t size;

	if (file < 0)
		return id;
	/* A pipe cannot seek, and so is not read: HCCL needs its contents. */
	for (off_t at = 0, end = lseek(file, 0, SEEK_END); at < end;
	     at += size) {
		size = pread(file, text, sizeof(text), at);
		if (size <= 0)
			break;
		id = xs_hash_bytes(id, text, size);
	}
	close(file);
	return id;
}

static void after_fork_in_child(void)
{
	memset(members, 0, sizeof(members));
	job.id = 0;
}

static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, after_fork_in_child);
}

/* The channel on which the runs of the job's graphs are counted, or 0. */
u64 xs_acl_job_channel(void)
{
	return READ_ONCE(job.id);
}

static struct xs_stream **member_for(struct xs_stream *s)
{
	return &members[(unsigned int)xs_polled_of(s)->device % DEVICES_MAX];
}

static bool replace(struct xs_stream **member, struct xs_stream *old,
		    struct xs_stream *s)
{
	return __atomic_compare_exchange_n(member, &old, s, false,
					   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

/* Whether one way of describing a job is in use, for more than one rank. */
static bool is_described_by(const char *name, const char *size_name)
{
	const char *value = getenv(name), *size = getenv(size_name);

	return value && *value && (!size || strtol(size, NULL, 10) > 1);
}

/* Joins the job's gang, if there is one, with a stream that has been opened. */
void xs_acl_job_join(void *handle)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *table = getenv("RANK_TABLE_FILE");
	struct xs_stream *s;

	if (!is_described_by("RANK_TABLE_FILE", "RANK_SIZE") &&
	    !is_described_by("CM_CHIEF_IP", "CM_WORKER_SIZE"))
		return;
	pthread_once(&once, watch_forks);
	if (!xs_acl_job_channel())
		WRITE_ONCE(job.id, xs_hash(xs_acl_table_id(table), 64) | 1);

	s = xs_polled_get(handle);
	if (s && replace(member_for(s), NULL, s))
		xs_comm_open(s, &job);
	else
		xs_stream_put(s);
}

static void leave_if_in(struct xs_stream *s, void *scope)
{
	const struct xs_polled *h = xs_polled_of(s);

	if (!xs_polled_in_scope(scope, h->context, h->device) ||
	    !replace(member_for(s), s, NULL))
		return;
	xs_comm_close(s, &job);
	xs_stream_put(s);
}

/* Closes the job's channel in contexts that are about to be destroyed. */
void xs_acl_job_leave(struct xs_polled_scope *scope)
{
	xs_polled_visit(leave_if_in, scope);
}
