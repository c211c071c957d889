// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The text in front of a twin's source; see twin.h. The macros take no
 * arguments, so they replace a name however it is written or pasted together.
 */
#include <stdio.h>
#include <stdlib.h>

#include "twin.h"

/* The twin fails to build if the preprocessor leaves any of these. */
static const char *const forbidden[] = {
	"asm",
	"__asm",
	"__asm__",
	"enqueue_kernel",
	"enqueue_marker",
	"read_pipe",
	"write_pipe",
};

/* A dimension that the launch lacks keeps whatever the runtime answers. */
#define FUNCTION(name, value)                     \
	"size_t __xs_" name "(unsigned __xs_d)\n" \
	"{ return __xs_d < __xs_dims ? " value " : " name "(__xs_d); }\n"

#define REPLACE(name) "#undef " name "\n#define " name " __xs_" name "\n"

/* clang-format off */
/*
 * The sum comes before the division. In a narrow launch, PoCL lets the compiler
 * assume that the offset fits 16 bits, and it would divide only those.
 */
static const char group_id[] =
	"size_t __xs_group_in_piece(void) { return get_group_id(0); }\n"
	"#define __xs_skipped(d) (get_global_offset(d) - __xs_offset(d))\n"
	"#define __xs_before(d) (get_group_id(d) * __xs_local(d))\n"
	"#define __xs_first(d) (__xs_skipped(d) + __xs_before(d))\n"
	FUNCTION("get_group_id", "__xs_first(__xs_d) / __xs_local(__xs_d)")
	REPLACE("get_group_id");

/*
 * No piece has more groups than the launch, so __xs_zero is 0. The compiler
 * cannot know that. Given constants, it would do arithmetic on them itself, and
 * might round otherwise than the device.
 */
static const char sizes[] =
	"#define __xs_zero (__xs_group_in_piece() / __xs_groups(0))\n"
	"#define __xs_groups(d) ((__xs_global(d) - 1) / __xs_local(d) + 1)\n"
	FUNCTION("get_global_size", "__xs_global(__xs_d) + __xs_zero")
	FUNCTION("get_global_offset", "__xs_offset(__xs_d) + __xs_zero")
	FUNCTION("get_num_groups", "__xs_groups(__xs_d) + __xs_zero")
	/* If an older version has this built-in, the twin fails to build. */
	"#if __OPENCL_C_VERSION__ >= 200\n"
	"#define __xs_id(d) (get_global_id(d) - __xs_offset(d))\n"
	"size_t __xs_get_global_linear_id(void)\n"
	"{ return (__xs_id(2) * __xs_global(1) + __xs_id(1)) *\n"
	"         __xs_global(0) + __xs_id(0); }\n"
	"#endif\n"
	REPLACE("get_global_size")
	REPLACE("get_global_offset")
	REPLACE("get_num_groups")
	REPLACE("get_global_linear_id");
/* clang-format on */

static void define_triple(FILE *out, const char *name, const size_t *values)
{
	fprintf(out,
		"#define __xs_%s(d) ((size_t)(d == 0 ? %zu : d == 1 ? %zu : %zu))\n",
		name, values[0], values[1], values[2]);
}

/* Returns a string to be freed, or NULL. */
char *xs_cl_prelude(const struct xs_cl_geometry *geometry, u32 traits)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	bool failed;

	if (!out)
		return NULL;
	fprintf(out, "#define __xs_dims %zu\n", geometry->dims);
	define_triple(out, "offset", geometry->offset);
	define_triple(out, "global", geometry->global);
	define_triple(out, "local", geometry->local);
	fputs(group_id, out);
	if (traits & XS_CL_SIZES)
		fputs(sizes, out);
	for (size_t i = 0; i < ARRAY_SIZE(forbidden); i++)
		fprintf(out, "#undef %s\n#define %s @\n", forbidden[i],
			forbidden[i]);
	fputs("#line 1\n", out);

	failed = ferror(out);
	if (!fclose(out) && !failed)
		return text;
	free(text);
	return NULL;
}
