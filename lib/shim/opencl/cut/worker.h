/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A thread for calls to the runtime that must not be made where they come up:
 * builds, which are slow, and whatever a callback leaves to do. It runs only
 * while it has jobs.
 */
#ifndef XS_OPENCL_WORKER_H
#define XS_OPENCL_WORKER_H

#include "lib/base/base.h"

#include "kmod/core/base/list.h"

/**
 * struct xs_cl_job - something for the worker to do
 * @link: its place in the queue of jobs; must start as an empty list
 * @run: does it, and may free the job
 */
struct xs_cl_job {
	struct xs_list link;
	void (*run)(struct xs_cl_job *job);
};

bool xs_cl_job_add(struct xs_cl_job *job);
bool xs_cl_job_cancel(struct xs_cl_job *job);

#endif /* XS_OPENCL_WORKER_H */
