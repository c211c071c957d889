/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The work that all stand-ins but CANN give to the virtual accelerator. */
#ifndef STANDIN_JOB_H
#define STANDIN_JOB_H

#include <errno.h>
#include <string.h>

#include "tools/testbed/adapters/runtime.h"
#include "tools/testbed/vaccel/libvaccel.h"

enum standin_kind {
	JOB_FOLD, /* @value into the cell at @to */
	JOB_COPY,
	JOB_FILL, /* with @value */
	JOB_SPIN, /* until the word at @to has reached @value */
	JOB_SET, /* the word at @to to @value, where a spin sees it */
	JOB_FAULT, /* fatal to all the process's streams on the device */
};

/* It takes @ns, and has @value for its tag in the record. */
struct standin_job {
	enum standin_kind kind;
	uint32_t value;
	void *to;
	const void *from;
	size_t size;
	uint64_t ns;
};

static inline struct standin_job fold_job(void *cell, uint32_t value,
					  uint64_t ns)
{
	return (struct standin_job){ JOB_FOLD, value, cell, .ns = ns };
}

static inline struct standin_job copy_job(void *to, const void *from,
					  size_t size, uint64_t ns)
{
	return (struct standin_job){ JOB_COPY, 0, to, from, size, ns };
}

static inline struct standin_job fill_job(void *to, uint32_t value, size_t size,
					  uint64_t ns)
{
	return (struct standin_job){ JOB_FILL, value, to, NULL, size, ns };
}

static inline int job_apply(void *arg)
{
	const struct standin_job *job = arg;

	if (job->kind == JOB_FOLD)
		*(uint32_t *)job->to = fold(*(uint32_t *)job->to, job->value);
	else if (job->kind == JOB_COPY)
		memmove(job->to, job->from, job->size);
	else if (job->kind == JOB_FILL)
		memset(job->to, (int)job->value, job->size);
	return 0;
}

static inline int job_submit(struct vaccel_stream *stream,
			     const struct standin_job *job)
{
	const struct vaccel_work work = {
		.ns = job->ns,
		.tag = job->value,
		.fault = job->kind == JOB_FAULT ? EFAULT : 0,
		.fatal = job->kind == JOB_FAULT,
		.effect = job_apply,
		.arg = job,
		.size = sizeof(*job),
	};
	const struct vaccel_word_op op = {
		.op = job->kind == JOB_SPIN ? VACCEL_OP_SPIN : VACCEL_OP_WRITE,
		.value = job->value,
		.word = job->to,
	};
	int err = job->kind == JOB_SPIN ? 0 : vaccel_submit(stream, &work);

	if (!err && (job->kind == JOB_SPIN || job->kind == JOB_SET))
		err = vaccel_word_ops(stream, &op, 1);
	return err;
}

#endif /* STANDIN_JOB_H */
