// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Kernel launches: whether a long one can be cut, and into what.
 */
#include "pieces.h"
#include "twin.h"

/* Some runtimes keep global offsets in 32 bits. */
#define ID_MAX INT32_MAX
/* No GPU's compute unit is known to hold more at once. */
#define UNIT_ITEMS_MAX 4096
#define UNIT_GROUPS_MAX 64
/* The largest work-group that is chosen for a launch that leaves it open. */
#define CHOSEN_GROUP_MAX 256
#define DEVICE_DIMS_MAX 16

/**
 * struct launch - a call to clEnqueueNDRangeKernel()
 * @queue: the queue, as the runtime knows it
 * @handle: the kernel, as the runtime knows it
 * @kernel: what the shim knows of the kernel, or NULL
 * @dims: the number of dimensions
 * @offset: the global offset, or NULL
 * @global: the global size
 * @local: the local size, or NULL
 * @tries_ragged: set if the launch runs whole to see whether the runtime takes
 *	a global size that is no multiple of the local size
 */
struct launch {
	cl_command_queue queue;
	cl_kernel handle;
	struct xs_cl_kernel *kernel;
	cl_uint dims;
	const size_t *offset;
	const size_t *global;
	const size_t *local;
	bool tries_ragged;
};

/* Returns 0 if the sizes are missing or absurd. */
static u64 product(cl_uint dims, const size_t *sizes)
{
	u64 items = 1;

	if (!sizes || !dims || dims > XS_CL_DIMS)
		return 0;
	for (cl_uint d = 0; d < dims; d++)
		if (__builtin_mul_overflow(items, sizes[d], &items))
			return 0;
	return items;
}

/*
 * How many work-items the device may hold at once. Their groups could wait for
 * one another, so they must stay in one piece.
 */
static u64 resident_items(const struct xs_cl_queue *q, u64 group)
{
	u64 groups = (UNIT_ITEMS_MAX + group - 1) / group;

	if (q->type & CL_DEVICE_TYPE_CPU)
		groups = 1;
	return q->compute_units * clamp_t(u64, groups, 1, UNIT_GROUPS_MAX) *
	       group;
}

static bool ask_kernel(cl_kernel handle, cl_device_id device, cl_uint param,
		       size_t *value)
{
	return !REAL(clGetKernelWorkGroupInfo)(handle, device, param,
					       sizeof(*value), value, NULL);
}

/*
 * A twin would have its own copies of the variables outside functions. PoCL 3
 * even has separate copies for launches with an offset, and does not report
 * that the program has such variables.
 */
static bool may_have_variables(const struct xs_cl_kernel *kernel,
			       cl_device_id device)
{
	const cl_uint total = CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE;
	size_t size;

	if (!GET(Device, device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size) ||
	    !size)
		return kernel->source->traits & XS_CL_VERSION_2;
	return REAL(clGetProgramBuildInfo)(kernel->program->handle, device,
					   total, sizeof(size), &size, NULL) ||
	       size;
}

/*
 * Whether cutting could change floating-point results. If the compiler
 * evaluates a * b + c, it rounds once, but at run time a CPU with no fused
 * multiply-add rounds twice. PoCL can evaluate less at compile time for a piece
 * than for the whole launch. It uses fused multiply-add only on CPUs that also
 * have AVX2.
 */
static bool rounds_pieces_differently(const struct xs_cl_queue *q)
{
#ifdef __x86_64__
	return (q->type & CL_DEVICE_TYPE_CPU) &&
	       !(__builtin_cpu_supports("fma") &&
		 __builtin_cpu_supports("avx2"));
#else
	return false;
#endif
}

static bool is_safe_to_cut(const struct launch *launch,
			   const struct xs_cl_queue *q)
{
	u32 traits = launch->kernel->source->traits;

	/* An FPGA's kernels may feed each other while they run. */
	if (!(q->type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)))
		return false;
	if ((traits & XS_CL_NO_CUT) ||
	    ((traits & XS_CL_NEEDS_TWIN) && (traits & XS_CL_NO_TWIN)))
		return false;
	if ((traits & XS_CL_FLOATS) && rounds_pieces_differently(q))
		return false;
	/* OpenCL does not tell which local size the runtime would choose. */
	if (!launch->local && (traits & XS_CL_GROUPS))
		return false;
	return !may_have_variables(launch->kernel, q->device);
}

/* Left to itself, a runtime might compile the kernel anew for each piece. */
static bool choose_local(struct xs_cl_geometry *g, cl_kernel handle,
			 cl_device_id device)
{
	size_t room, limits[DEVICE_DIMS_MAX];

	if (!ask_kernel(handle, device, CL_KERNEL_WORK_GROUP_SIZE, &room) ||
	    !GET(Device, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, limits))
		return false;
	room = min_t(size_t, room, CHOSEN_GROUP_MAX);
	for (size_t d = 0; d < g->dims; d++) {
		size_t side = max_t(size_t, min(room, limits[d]), 1);

		while (g->global[d] % side)
			side--;
		g->local[d] = side;
		room /= side;
	}
	return true;
}

static bool read_geometry(const struct launch *launch, cl_device_id device,
			  struct xs_cl_geometry *g)
{
	g->dims = launch->dims;
	for (cl_uint d = 0; d < XS_CL_DIMS; d++) {
		bool given = d < launch->dims;

		g->offset[d] = given && launch->offset ? launch->offset[d] : 0;
		g->global[d] = given ? launch->global[d] : 1;
		g->local[d] = given && launch->local ? launch->local[d] : 1;
		if (g->global[d] > ID_MAX ||
		    g->offset[d] > ID_MAX - g->global[d])
			return false;
	}
	return launch->local || choose_local(g, launch->handle, device);
}

/*
 * A cell is a work-group. A smaller group at the end of a side stays with its
 * neighbour, so cutting along any lower dimension would run it out of turn.
 * Returns whether there is such a ragged group.
 */
static bool lay_out(struct xs_cl_grid *grid, const struct xs_cl_geometry *g)
{
	bool ragged = false;

	*grid = (struct xs_cl_grid){};
	for (int d = XS_CL_DIMS - 1; d >= 0; d--) {
		grid->size[d] = g->global[d];
		grid->cell[d] = ragged ? g->global[d] :
					 min(g->local[d], g->global[d]);
		ragged |= g->global[d] % g->local[d] != 0;
	}
	return ragged;
}

/*
 * A twin may be compiled with another sub-group size, which could change
 * results.
 */
static bool same_width(cl_kernel a, cl_kernel b, cl_device_id device)
{
	const cl_uint param = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
	size_t width_a, width_b;

	return ask_kernel(a, device, param, &width_a) &&
	       ask_kernel(b, device, param, &width_b) && width_a == width_b;
}

static bool submit_pieces(struct xs_cl_cut *cut, const struct launch *launch,
			  cl_kernel handle, const struct xs_cl_geometry *g)
{
	__auto_type real = REAL(clEnqueueNDRangeKernel);

	while (xs_cl_next_piece(cut)) {
		size_t offset[XS_CL_DIMS];

		for (int d = 0; d < XS_CL_DIMS; d++)
			offset[d] = g->offset[d] + cut->piece.at[d];
		cut->err = real(launch->queue, handle, launch->dims, offset,
				cut->piece.size, g->local,
				XS_CL_EVENTS_OF(&cut->sub));
	}
	return cut->first;
}

static bool submit_twin(struct xs_cl_cut *cut, const struct launch *launch,
			const struct xs_cl_geometry *g)
{
	const struct xs_cl_queue *q = xs_cl_queue(cut->whole->stream);
	enum xsched_whole reason;
	cl_kernel twin;
	bool done;

	reason = xs_cl_twin_kernel(launch->kernel, q, g, &twin);
	if (reason)
		return xs_cl_leave_whole(cut, reason);
	if (same_width(launch->handle, twin, q->device))
		done = submit_pieces(cut, launch, twin, g);
	else
		done = xs_cl_leave_whole(cut, XSCHED_WHOLE_FAILED);
	REAL(clReleaseKernel)(twin);
	return done;
}

/*
 * To launch a kernel of another context is an error. A twin is made in the
 * queue's context, so it would run instead of failing.
 */
static bool in_context(cl_kernel handle, cl_context context)
{
	cl_context own;

	return GET(Kernel, handle, CL_KERNEL_CONTEXT, own) && own == context;
}

/* Returns false if the launch is still to be submitted. */
static __attribute__((noinline)) bool
cut_launch(struct xs_cl_cut *cut, const struct xs_cl_submission *whole,
	   struct launch *launch)
{
	const struct xs_cl_queue *q = xs_cl_queue(whole->stream);
	u64 group = launch->local ? product(launch->dims, launch->local) :
				    CHOSEN_GROUP_MAX;
	struct xs_cl_kernel *kernel = launch->kernel;
	struct xs_cl_geometry g;

	if (!group || group > ID_MAX ||
	    !xs_cl_is_long(cut, whole, resident_items(q, group)))
		return false;
	if (cut->left / 2 < cut->least)
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_FEW_GROUPS);
	if (!kernel || !kernel->source)
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_NO_SOURCE);
	if (!in_context(launch->handle, q->context) ||
	    !is_safe_to_cut(launch, q) || !read_geometry(launch, q->device, &g))
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_FEATURE);

	/* If ragged groups are an error, only the last piece would get it. */
	launch->tries_ragged = lay_out(&cut->grid, &g) &&
			       READ_ONCE(kernel->ragged_on) != q->device;
	if (launch->tries_ragged)
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_NOT_READY);
	if (kernel->source->traits & XS_CL_NEEDS_TWIN)
		return submit_twin(cut, launch, &g);
	return submit_pieces(cut, launch, launch->handle, &g);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle,
			      cl_uint dims, const size_t *offset,
			      const size_t *global, const size_t *local,
			      XS_CL_EVENTS)
{
	__auto_type real = REAL(clEnqueueNDRangeKernel);
	struct xs_cl_kernel *kernel = xs_cl_kernel_find(handle);
	cl_device_id ragged_on = NULL;
	struct xs_cl_submission sub;
	cl_int err;

	if (!real)
		return CL_INVALID_OPERATION;
	xs_cl_prepare(&sub, queue,
		      kernel ? kernel->signature :
			       xs_hash((uintptr_t)handle, 64),
		      false, count, list, event);
	sub.call.units = product(dims, global);
	if (sub.stream && sub.call.units && xs_may_cut(sub.stream, &sub.call)) {
		struct launch launch = { queue,	 handle, kernel, dims,
					 offset, global, local,	 false };
		struct xs_cl_cut cut;

		if (cut_launch(&cut, &sub, &launch))
			return cut.err;
		if (launch.tries_ragged)
			ragged_on = xs_cl_queue(sub.stream)->device;
	}

	xs_cl_begin(&sub);
	err = real(queue, handle, dims, offset, global, local,
		   XS_CL_EVENTS_OF(&sub));
	if (!err && kernel && ragged_on)
		WRITE_ONCE(kernel->ragged_on, ragged_on);
	return xs_cl_end(&sub, err);
}
