/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The one piece of work that the small stand-ins know. */
#ifndef STANDIN_FOLD_H
#define STANDIN_FOLD_H

#include "selftests/runtimes/runtime.h"
#include "selftests/vaccel/libvaccel.h"

/* Takes @ns, and folds @value into *@cell. */
struct fold_job {
	uint32_t *cell;
	uint32_t value;
	uint64_t ns;
};

static inline int fold_effect(void *arg)
{
	const struct fold_job *job = arg;

	*job->cell = fold(*job->cell, job->value);
	return 0;
}

static inline int fold_submit(struct vaccel_stream *stream,
			      const struct fold_job *job)
{
	const struct vaccel_work work = {
		.ns = job->ns,
		.effect = fold_effect,
		.arg = job,
		.size = sizeof(*job),
	};

	return vaccel_submit(stream, &work);
}

#endif /* STANDIN_FOLD_H */
