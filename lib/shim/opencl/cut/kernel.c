// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follows kernels from their creation to their release.
 */
#include <stdlib.h>

#include "kernel.h"
#include "lib/base/fork.h"
#include "lib/shim/common/notes.h"

#define RECENT_BITS 3
#define NAMESAKES_MAX 64

/**
 * struct recent - a thread's copy of a look-up, which spares it a lock
 * @handle: what was looked up
 * @kernel: what was found
 * @epoch: the epoch at that time
 */
struct recent {
	cl_kernel handle;
	struct xs_cl_kernel *kernel;
	u64 epoch;
};

static struct xs_notes kernels, signatures;
/* Atomic: rises whenever a kernel is forgotten. */
static u64 epoch = 1;
static __thread struct recent recents[1 << RECENT_BITS];

static __attribute__((noinline)) struct xs_cl_kernel *
look_up(cl_kernel handle, struct recent *recent)
{
	u64 before = READ_ONCE(epoch);
	struct xs_note note;

	if (!xs_note_get(&kernels, handle, &note))
		return NULL;
	*recent = (struct recent){ handle, note.pointer, before };
	return note.pointer;
}

/* The result, which may be NULL, lasts while the program holds @handle. */
struct xs_cl_kernel *xs_cl_kernel_find(cl_kernel handle)
{
	struct recent *recent =
		&recents[xs_hash((uintptr_t)handle, RECENT_BITS)];

	if (recent->handle == handle && recent->epoch == READ_ONCE(epoch))
		return recent->kernel;
	return look_up(handle, recent);
}

static void expire_recents(void)
{
	__atomic_add_fetch(&epoch, 1, __ATOMIC_RELAXED);
}

XS_RESET_ON_FORK(expire_recents)

static void *as_handle(u64 signature)
{
	return (void *)(uintptr_t)signature;
}

/*
 * CLBlast and PyOpenCL create a kernel for each launch, so its address cannot
 * carry an estimate. Its function can. But objects of one function that exist
 * together usually have different jobs, so those are numbered.
 */
static u64 claim_signature(cl_kernel handle, const struct xs_cl_kernel *kernel,
			   cl_program program)
{
	u64 from = kernel->source ? kernel->source->digest : (uintptr_t)program;
	u64 first = xs_hash_bytes(from, kernel->name, strlen(kernel->name));

	for (u64 i = 0; i < NAMESAKES_MAX; i++) {
		u64 signature = xs_hash(first + i, 64);

		if (!xs_note_get(&signatures, as_handle(signature), NULL) &&
		    xs_note_put(&signatures, as_handle(signature),
				(struct xs_note){}))
			return signature;
	}
	return xs_hash((uintptr_t)handle, 64);
}

static void forget(cl_kernel handle, struct xs_cl_kernel *kernel)
{
	xs_note_take(&kernels, handle, NULL);
	expire_recents();
	xs_note_take(&signatures, as_handle(kernel->signature), NULL);
	xs_cl_settings_free(&kernel->settings);
	xs_cl_source_put(kernel->source);
	xs_cl_program_put(kernel->program);
	free(kernel);
}

/* Starts to follow a new kernel, which may be a clone of @original. */
static void follow(cl_kernel handle, const struct xs_cl_kernel *original)
{
	__auto_type ask = REAL(clGetKernelInfo);
	struct xs_cl_kernel *kernel;
	cl_program program;
	size_t size;

	if (!ask || !GET(Kernel, handle, CL_KERNEL_PROGRAM, program) ||
	    ask(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size))
		return;
	kernel = calloc(1, sizeof(*kernel) + size + 1);
	if (!kernel ||
	    ask(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->name, NULL)) {
		free(kernel);
		return;
	}

	kernel->refs = 1;
	kernel->program = xs_cl_program_get(program);
	kernel->source = xs_cl_program_source(kernel->program);
	kernel->signature = claim_signature(handle, kernel, program);
	if (original)
		xs_cl_settings_copy(&kernel->settings, &original->settings);
	else if (kernel->source && (kernel->source->traits & XS_CL_NEEDS_TWIN))
		xs_cl_settings_init(&kernel->settings, handle);
	if (!xs_note_put(&kernels, handle, (struct xs_note){ kernel, 0 }))
		forget(handle, kernel);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
	__auto_type real = REAL(clCreateKernel);
	cl_kernel handle;

	if (!real) {
		xs_cl_set_error(error, CL_INVALID_OPERATION);
		return NULL;
	}
	handle = real(program, name, error);
	if (handle)
		follow(handle, NULL);
	return handle;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room,
				cl_kernel *handles, cl_uint *count)
{
	__auto_type real = REAL(clCreateKernelsInProgram);
	cl_uint own_count;
	cl_int err;

	if (!real)
		return CL_INVALID_OPERATION;
	if (handles && !count)
		count = &own_count;
	err = real(program, room, handles, count);
	for (cl_uint i = 0; !err && handles && i < min(room, *count); i++)
		follow(handles[i], NULL);
	return err;
}

cl_kernel clCloneKernel(cl_kernel from, cl_int *error)
{
	const struct xs_cl_kernel *original = xs_cl_kernel_find(from);
	__auto_type real = REAL(clCloneKernel);
	cl_kernel handle;

	if (!real) {
		xs_cl_set_error(error, CL_INVALID_OPERATION);
		return NULL;
	}
	handle = real(from, error);
	if (handle && original)
		follow(handle, original);
	return handle;
}

cl_int clRetainKernel(cl_kernel handle)
{
	struct xs_cl_kernel *kernel = xs_cl_kernel_find(handle);
	__auto_type real = REAL(clRetainKernel);

	if (kernel)
		__atomic_add_fetch(&kernel->refs, 1, __ATOMIC_RELAXED);
	return real ? real(handle) : CL_INVALID_OPERATION;
}

cl_int clReleaseKernel(cl_kernel handle)
{
	struct xs_cl_kernel *kernel = xs_cl_kernel_find(handle);
	__auto_type real = REAL(clReleaseKernel);

	if (kernel && !__atomic_sub_fetch(&kernel->refs, 1, __ATOMIC_ACQ_REL))
		forget(handle, kernel);
	return real ? real(handle) : CL_INVALID_OPERATION;
}
