/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the shim knows of the program's cl_program and cl_kernel objects. It
 * holds no reference to either, and counts the program's own references.
 */
#ifndef XS_OPENCL_KERNEL_H
#define XS_OPENCL_KERNEL_H

#include "lib/shim/opencl/opencl.h"
#include "source.h"

struct xs_cl_setting;

/**
 * struct xs_cl_program - a cl_program made from source, or from a known binary
 * @handle: the runtime's name for it
 * @refs: atomic: the program's references to @handle, and one for each kernel
 * @text: its source code, or NULL if it was made from binaries
 * @origin: what those binaries were built from, or NULL
 * @lock: covers @source and @built
 * @source: what its executable was built from; NULL if that is not known
 * @built: whether there has been an attempt to build it
 */
struct xs_cl_program {
	cl_program handle;
	u32 refs;
	char *text;
	struct xs_cl_source *origin;
	struct xs_mutex lock;
	struct xs_cl_source *source;
	bool built;
};

/**
 * struct xs_cl_settings - the arguments and execution info of a kernel
 * @slots: one for each argument, then some for execution info. NULL unless a
 *	twin may need them, or if one of them could not be kept.
 * @nr_args: how many arguments the kernel has
 *
 * There is no lock: OpenCL lets only one thread at a time change a kernel.
 */
struct xs_cl_settings {
	struct xs_cl_setting *slots;
	cl_uint nr_args;
};

/**
 * struct xs_cl_kernel - a cl_kernel
 * @refs: atomic: the program's references to it
 * @signature: what the engine knows its launches by
 * @program: holds a reference to its program, or NULL if that is unknown
 * @source: holds a reference to what it was built from, or NULL
 * @settings: a copy of what the program has set
 * @ragged_on: atomic: a device that has accepted a launch of it whose global
 *	size was no multiple of the local size
 * @name: its function's name
 */
struct xs_cl_kernel {
	u32 refs;
	u64 signature;
	struct xs_cl_program *program;
	struct xs_cl_source *source;
	struct xs_cl_settings settings;
	cl_device_id ragged_on;
	char name[];
};

/* binary.c */
void xs_cl_binary_remember(cl_device_id device, const void *bytes, size_t size,
			   struct xs_cl_source *source);
struct xs_cl_source *xs_cl_binary_source(cl_device_id device, const void *bytes,
					 size_t size);

/* program.c */
struct xs_cl_program *xs_cl_program_get(cl_program handle);
void xs_cl_program_put(struct xs_cl_program *program);
struct xs_cl_source *xs_cl_program_source(struct xs_cl_program *program);

/* kernel.c */
struct xs_cl_kernel *xs_cl_kernel_find(cl_kernel handle);

/* sub_buffer.c */
u64 xs_cl_sub_buffer_id(cl_mem handle);

/* settings.c */
void xs_cl_settings_init(struct xs_cl_settings *settings, cl_kernel handle);
void xs_cl_settings_copy(struct xs_cl_settings *to,
			 const struct xs_cl_settings *from);
void xs_cl_settings_free(struct xs_cl_settings *settings);
bool xs_cl_settings_apply(const struct xs_cl_settings *settings, cl_kernel to,
			  cl_device_id device);

#endif /* XS_OPENCL_KERNEL_H */
