// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the shim concludes from source code, options and included files.
 */
#include <sys/stat.h>

#include "lib/shim/opencl/cut/source.h"

#include "kselftest_harness.h"

#define GROUP_ID (XS_CL_GROUP_ID | XS_CL_GROUPS)
#define PASTED (XS_CL_NEEDS_TWIN | XS_CL_GROUPS | XS_CL_FLOATS)

static const struct {
	const char *text;
	const char *options;
	u32 traits;
} cases[] = {
	{ "x[get_global_id(0)] = get_work_dim();", "", 0 },
	{ "get_group_id(0)", "", GROUP_ID },
	{ "get_num_groups(0)", "", XS_CL_SIZES | XS_CL_GROUPS },
	{ "get_global_size", "", XS_CL_SIZES },
	{ "get_global_offset", "", XS_CL_SIZES },
	{ "get_global_linear_id", "", XS_CL_SIZES },
	{ "get_local_id(0)", "", XS_CL_GROUPS },
	{ "__local int x;", "", XS_CL_GROUPS },
	{ "sub_group_reduce_add(x)", "", XS_CL_GROUPS },
	{ "forget_global_size locale", "", 0 },

	{ "convert_double4(x)", "", XS_CL_FLOATS },
	{ "x * 2.", "", XS_CL_FLOATS },
	{ "x * .5", "", XS_CL_FLOATS },
	{ "x * 1e3", "", XS_CL_FLOATS },
	{ "x * 0x1p-3", "", XS_CL_FLOATS },
	{ "x * M_PI", "", XS_CL_FLOATS },
	{ "", "-DREAL=float", XS_CL_FLOATS },
	{ "v.s0 * 0xbeef + 17UL + e1.x", "", 0 },

	{ "// get_global_size\n/* local\n */ \"barrier\"", "", 0 },
	{ "\"//\" get_global_size", "", XS_CL_SIZES },
	{ "\"\\\"/*\" get_global_size /**/", "", XS_CL_SIZES },
	{ "'\"' get_global_size", "", XS_CL_SIZES },
	{ "#error don't\nget_global_size", "", XS_CL_SIZES },
	{ "// comment\rget_global_size", "", XS_CL_SIZES },
	{ "/*/ local */ get_global_size", "", XS_CL_SIZES },
	{ "get_glo\\\nbal_\\ \r\nsize", "", XS_CL_SIZES },
	{ "#define F(a) get_ ## a", "", PASTED },
	{ "#define F(a) get_ #\\\n# a", "", PASTED },
	{ "#define F(a) get_ %:%: a", "", XS_CL_NO_CUT },
	{ "#define F(a) get_ ?\?=?\?= a", "", XS_CL_NO_CUT },

	{ "#undef get_global_size", "", XS_CL_SIZES | XS_CL_NO_TWIN },
	{ "#if defined(get_global_size)", "", XS_CL_SIZES | XS_CL_NO_TWIN },
	{ "#define N get_global_size", "", XS_CL_SIZES },
	{ "__TIME__", "", XS_CL_NO_TWIN },
	{ "asm(\"mov.u32 %0, %ctaid.x;\")", "", XS_CL_ASSEMBLY | XS_CL_GROUPS },
	{ "enqueue_kernel(q, f, r, b)", "", XS_CL_NO_CUT },
	{ "read_pipe(p, &x)", "", XS_CL_NO_CUT },
	{ "__builtin_amdgcn_workgroup_id_x()", "", XS_CL_NO_CUT },
	{ "__nvvm_read_ptx_sreg_ctaid_x()", "", XS_CL_NO_CUT },
	{ "#include HEADER", "", XS_CL_NO_CUT },
	{ "# /**/ include \"no such file\"", "", XS_CL_NO_CUT },
	{ "#include <", "", XS_CL_NO_CUT },
	{ "int include;", "", 0 },

	{ "", " -D A=1 -DB -I /usr/include -w -Werror -cl-std=CL1.2 ", 0 },
	{ "", "-cl-denorms-are-zero", XS_CL_NO_CUT },
	{ "", "-cl-mad-enable", XS_CL_LATE_OPTION },
	{ "", "-I //x -D \"N=1 + get_global_size(0)\"", XS_CL_SIZES },
	{ "", "-Dget_global_id=f", XS_CL_NO_CUT },
	{ "", "-include x.h", XS_CL_NO_CUT },
	{ "", "-Wp,-include,x.h", XS_CL_NO_CUT },
	{ "", "-cl-std=CLC++", XS_CL_NO_CUT },
	{ "", "-cl-std=CL2.0", XS_CL_VERSION_2 },
	{ "", "-cl-fast-relaxed-math", XS_CL_NO_CUT },
	{ "", "\"\"", XS_CL_NO_CUT },
};

TEST(words_and_options)
{
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct xs_cl_source *source =
			xs_cl_source_new(cases[i].text, cases[i].options);

		EXPECT_EQ(source->traits, cases[i].traits)
		TH_LOG("%s [%s]", cases[i].text, cases[i].options);
		xs_cl_source_put(source);
	}
}

TEST(options_from_the_environment)
{
	struct xs_cl_source *source;

	ASSERT_EQ(setenv("POCL_EXTRA_BUILD_FLAGS", "-DG=get_group_id", 1), 0);
	source = xs_cl_source_new("G(0)", "-w");
	EXPECT_EQ(source->traits, GROUP_ID);
	ASSERT_EQ(setenv("POCL_EXTRA_BUILD_FLAGS", "-DH=get_group_id", 1), 0);
	EXPECT_FALSE(xs_cl_source_is_current(source));
	xs_cl_source_put(source);
}

static bool put(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	return file && fputs(text, file) >= 0 && !fclose(file);
}

TEST(included_files)
{
	char dir[] = "/tmp/xsched-cut-XXXXXX";
	struct xs_cl_source *source;

	ASSERT_TRUE(mkdtemp(dir) && !chdir(dir) && !mkdir("a b", 0700));
	ASSERT_TRUE(put("a b/one.h", "#include \"two.h\""));
	ASSERT_TRUE(put("a b/two.h", "#include \"one.h\"\nget_global_size"));
	source = xs_cl_source_new("#include <one.h>", "-I \"a b\"");
	EXPECT_EQ(source->traits, XS_CL_SIZES);
	EXPECT_TRUE(xs_cl_source_is_current(source));

	/* A compiler might now find this file first. */
	ASSERT_TRUE(put("one.h", ""));
	EXPECT_FALSE(xs_cl_source_is_current(source));
	ASSERT_EQ(unlink("one.h"), 0);
	EXPECT_TRUE(xs_cl_source_is_current(source));

	ASSERT_TRUE(put("a b/two.h", "#include \"one.h\"\nget_global_size;"));
	EXPECT_FALSE(xs_cl_source_is_current(source));
	xs_cl_source_put(source);
	EXPECT_FALSE(unlink("a b/one.h") || unlink("a b/two.h") ||
		     rmdir("a b") || rmdir(dir));
}

TEST_HARNESS_MAIN
