/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a program was built from, and what that lets its kernels notice.
 *
 * There is no preprocessor here. Every word counts that the compiler might see,
 * in the source, the options and each file that an #include could mean.
 */
#ifndef XS_OPENCL_SOURCE_H
#define XS_OPENCL_SOURCE_H

#include "lib/base/base.h"

/**
 * enum xs_cl_trait - what a program's kernels may do
 * @XS_CL_GROUP_ID: read get_group_id()
 * @XS_CL_SIZES: read the other built-ins that differ in a piece
 * @XS_CL_GROUPS: notice how work-items are grouped
 * @XS_CL_ASSEMBLY: contain assembly. Real sources have it under an #if for one
 *	vendor, so the twin's build decides.
 * @XS_CL_NO_TWIN: give other results if they are built a second time
 * @XS_CL_VERSION_2: use all of OpenCL C 2.0, whatever the device says it has
 * @XS_CL_LATE_OPTION: depend on an option that may act only when machine code
 *	is made, and so may be missing from a binary
 * @XS_CL_FLOATS: compute with floating-point numbers
 * @XS_CL_NO_CUT: anything else that could make pieces differ from the whole
 */
enum xs_cl_trait {
	XS_CL_GROUP_ID = 1 << 0,
	XS_CL_SIZES = 1 << 1,
	XS_CL_GROUPS = 1 << 2,
	XS_CL_ASSEMBLY = 1 << 3,
	XS_CL_NO_TWIN = 1 << 4,
	XS_CL_VERSION_2 = 1 << 5,
	XS_CL_LATE_OPTION = 1 << 6,
	XS_CL_FLOATS = 1 << 7,
	XS_CL_NO_CUT = 1 << 8,
};

#define XS_CL_NEEDS_TWIN (XS_CL_GROUP_ID | XS_CL_SIZES | XS_CL_ASSEMBLY)

/**
 * struct xs_cl_source - the input of one build, which never changes
 * @refs: atomic: references to it
 * @traits: the bits of &enum xs_cl_trait that apply
 * @digest: a hash of @text, all options and the included files
 * @text: the source code
 * @options: the build options
 */
struct xs_cl_source {
	u32 refs;
	u32 traits;
	u64 digest;
	char *text;
	char *options;
};

/* Gets the name of an included file, and returns that file's traits. */
typedef u32 xs_cl_include_fn(const char *name, void *data);

/* scan.c */
u32 xs_cl_scan(const char *text, xs_cl_include_fn *include, void *data);
u32 xs_cl_scan_option(const char *option);

/* source.c */
struct xs_cl_source *xs_cl_source_new(const char *text, const char *options);
struct xs_cl_source *xs_cl_source_get(struct xs_cl_source *source);
void xs_cl_source_put(struct xs_cl_source *source);
bool xs_cl_source_is_current(const struct xs_cl_source *source);

#endif /* XS_OPENCL_SOURCE_H */
