/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OPENCL_TWIN_H
#define XS_OPENCL_TWIN_H

#include "grid.h"
#include "kernel.h"
#include "uapi/xsched.h"

/**
 * DOC: Twins
 *
 * A piece of a launch is a smaller launch with a global offset. Its work-items
 * keep their global and local ids, but five built-ins would change:
 * get_group_id(), get_num_groups(), get_global_size(), get_global_offset() and
 * get_global_linear_id().
 *
 * If a program may read one of them, its pieces run a twin: the same source and
 * options, behind a prelude of macros that give the whole launch's values. No
 * argument is added, so the values are part of the code, and a twin serves one
 * geometry. The worker thread builds it, and launches run whole meanwhile.
 */

/**
 * struct xs_cl_geometry - a launch, with 0 or 1 in the dimensions that it lacks
 * @dims: how many dimensions it has
 * @offset: its global offset
 * @global: its global size
 * @local: its local size
 */
struct xs_cl_geometry {
	size_t dims;
	size_t offset[XS_CL_DIMS];
	size_t global[XS_CL_DIMS];
	size_t local[XS_CL_DIMS];
};

/* prelude.c */
char *xs_cl_prelude(const struct xs_cl_geometry *geometry, u32 traits);

/* twin.c */
enum xsched_whole xs_cl_twin_kernel(const struct xs_cl_kernel *kernel,
				    const struct xs_cl_queue *queue,
				    const struct xs_cl_geometry *geometry,
				    cl_kernel *result);
void xs_cl_twins_drop(const struct xs_cl_program *program);

#endif /* XS_OPENCL_TWIN_H */
