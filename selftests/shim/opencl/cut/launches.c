// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A cut launch computes what the runtime computes for the whole launch.
 */
#include <pthread.h>

#include "kselftest_harness.h"
#include "rig.h"

#define SIDE_MAX 40
#define RECORD 40
#define OUT_WORDS ((size_t)SIDE_MAX * SIDE_MAX * SIDE_MAX * RECORD + 1)

/* Also asks about dimensions that the launch lacks. */
static const char header[] =
	"uint ids(uint d)\n"
	"{ return get_group_id(d) * 1000 + get_num_groups(d); }\n";

static const char every_builtin[] =
	"#include \"ids.h\"\n"
	"#define GET(what) get_##what\n"
	"uint helper(uint d) { return get_global_offset(d); }\n"
	"kernel void k(global uint *out, local uint *shared) {\n"
	"  global uint *at = out + 1 + get_global_linear_id() * RECORD;\n"
	"  uint n = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
	"  for (uint d = 0; d < 4; d++) {\n"
	"    *at++ = ids(d); *at++ = helper(d); *at++ = GET(global_size)(d);\n"
	"    *at++ = get_global_id(d); *at++ = get_local_id(d);\n"
	"    *at++ = get_local_size(d); *at++ = get_enqueued_local_size(d);\n"
	"  }\n"
	"  *at++ = get_work_dim(); *at++ = __LINE__;\n"
	"  *at++ = as_uint(native_sin((float)get_global_size(0)));\n"
	"  shared[get_local_linear_id()] = get_global_linear_id();\n"
	"  barrier(CLK_LOCAL_MEM_FENCE);\n"
	"  *at++ = shared[n - 1 - get_local_linear_id()];\n"
	"  atomic_add(out, get_group_id(0) + 3 * get_group_id(1) + 1);\n"
	"}\n";

/* Needs no twin, and cannot tell how it is grouped. */
static const char ids_only[] =
	"kernel void k(global uint *out) {\n"
	"  atomic_inc(out + (get_global_id(2) * 64 + get_global_id(1)) * 64 +\n"
	"             get_global_id(0));\n"
	"}\n";

struct geometry {
	cl_uint dims;
	size_t offset[3];
	size_t global[3];
	size_t local[3];
};

static cl_uint out[OUT_WORDS] __attribute__((aligned(128)));
static cl_uint expected[OUT_WORDS];

/* PoCL compiles a kernel for each local size, so those are given. */
static struct geometry draw_geometry(cl_uint dims, const size_t *local)
{
	struct geometry g = { .dims = dims };
	size_t groups;

	do {
		groups = 1;
		for (cl_uint d = 0; d < dims; d++) {
			size_t n = draw(1, SIDE_MAX / local[d]);

			g.local[d] = local[d];
			g.global[d] = n * local[d];
			g.offset[d] = draw(0, 20);
			groups *= n;
		}
	} while (groups < 4 * COMPUTE_UNITS);
	return g;
}

static cl_kernel kernel_on_out(const char *source, const char *options)
{
	cl_kernel kernel =
		clCreateKernel(program_new(source, options), "k", NULL);
	cl_mem mem = buffer_over(out, sizeof(out));

	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &mem));
	return kernel;
}

static void compare(cl_command_queue on, cl_kernel kernel,
		    const struct geometry *g, const size_t *local)
{
	cl_event event;

	memset(out, 0, sizeof(out));
	OK(meter.below->clEnqueueNDRangeKernel(on, kernel, g->dims, g->offset,
					       g->global, local, 0, NULL,
					       NULL));
	OK(clFinish(on));
	memcpy(expected, out, sizeof(out));
	memset(out, 0, sizeof(out));
	CHECK(memcmp(out, expected, sizeof(out)));

	CHECK_CUT(clEnqueueNDRangeKernel(on, kernel, g->dims, g->offset,
					 g->global, local, 0, NULL, &event));
	OK(clWaitForEvents(1, &event));
	OK(clReleaseEvent(event));
	for (size_t i = 0; i < OUT_WORDS; i++)
		CHECK_EQ(out[i], expected[i]);
}

TEST(every_builtin_keeps_its_value)
{
	char dir[] = "/tmp/xsched-cut-XXXXXX";
	size_t local[] = { 4, 3, 2 };
	cl_kernel kernel;
	FILE *file;

	CHECK(mkdtemp(dir));
	OK(chdir(dir));
	file = fopen("ids.h", "w");
	CHECK(file && fputs(header, file) >= 0 && !fclose(file));
	rig_start("force");
	kernel =
		kernel_on_out(every_builtin, "-cl-std=CL3.0 -I . -D RECORD=40");

	for (int i = 0; i < rounds(3); i++) {
		struct geometry g = draw_geometry(1 + i % 3, local);

		OK(clSetKernelArg(kernel, 1,
				  sizeof(cl_uint) * local[0] * local[1] *
					  local[2],
				  NULL));
		compare(queue, kernel, &g, g.local);
		for (int d = 0; i >= 2 && d < 3; d++)
			local[d] = draw(1, 5);
	}
	OK(unlink("ids.h"));
	OK(rmdir(dir));
}

TEST(random_geometries_run_each_item_once)
{
	const size_t local[] = { 2, 1, 1 };
	cl_command_queue unordered;
	cl_kernel kernel;

	rig_start("force");
	unordered = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	kernel = kernel_on_out(ids_only, NULL);
	for (int i = 0; i < rounds(30); i++) {
		struct geometry g = draw_geometry(1 + i % 3, local);

		compare(i % 2 ? queue : unordered, kernel, &g, g.local);
	}
	CHECK_EQ(meter.builds, 1);
}

/* PoCL lets the compiler assume that a narrow launch has a 16-bit offset. */
TEST(narrow_pieces_at_large_offsets)
{
	const char *source = "kernel void k(global uint *out) {\n"
			     "  if (!get_local_id(0))\n"
			     "    out[get_global_id(0) / 100] = VALUE;\n"
			     "}\n";
	const struct geometry g = { 1, { 0 }, { 20000000 }, { 100 } };

	rig_start("force");
	piece_units = 60000;
	compare(queue, kernel_on_out(source, "-DVALUE=get_group_id(0)"), &g,
		g.local);
	compare(queue, kernel_on_out(source, "-DVALUE=(int)get_global_id(0)/7"),
		&g, g.local);
}

TEST(local_size_left_open)
{
	const struct geometry g = { 3, { 1, 2, 3 }, { 35, 33, 7 }, {} };

	rig_start("force");
	compare(queue, kernel_on_out(ids_only, NULL), &g, NULL);
}

static int cover[SIDE_MAX][SIDE_MAX];

/* A runtime that takes ragged groups, which PoCL does not. */
static cl_int launch_ragged(cl_command_queue on, cl_kernel kernel, cl_uint dims,
			    const size_t *offset, const size_t *global,
			    const size_t *local, cl_uint count,
			    const cl_event *list, cl_event *event)
{
	for (int d = 0; d < 2; d++) {
		CHECK_EQ(local[d], 3);
		CHECK_EQ(offset[d] % 3, 0);
		CHECK(global[d] >= 3);
	}
	for (size_t y = 0; y < global[1]; y++)
		for (size_t x = 0; x < global[0]; x++)
			cover[offset[1] + y][offset[0] + x]++;
	return pretend_launch(on, kernel, dims, offset, global, local, count,
			      list, event);
}

TEST(ragged_groups_stay_last)
{
	const size_t zero[2] = {}, local[] = { 3, 3 };
	size_t global[] = { 20, 20 };
	cl_kernel kernel;

	rig_start("force");
	kernel = kernel_on_out(ids_only, NULL);
	meter.launch = launch_ragged;
	CHECK_WHOLE(clEnqueueNDRangeKernel(queue, kernel, 2, zero, global,
					   local, 0, NULL, NULL),
		    XSCHED_WHOLE_NOT_READY);
	for (int i = 0; i < 100; i++) {
		global[0] = draw(12, SIDE_MAX);
		global[1] = draw(12, SIDE_MAX);
		memset(cover, 0, sizeof(cover));
		CHECK_CUT(clEnqueueNDRangeKernel(queue, kernel, 2, zero, global,
						 local, 0, NULL, NULL));
		for (size_t y = 0; y < SIDE_MAX; y++)
			for (size_t x = 0; x < SIDE_MAX; x++)
				CHECK_EQ(cover[y][x],
					 x < global[0] && y < global[1]);
	}
}

static const char arguments[] =
	"typedef struct { uint v[9]; } big;\n"
	"kernel void k(global uint *x, uint v, big b, global uint *none)\n"
	"{ x[get_global_id(0)] += get_group_id(0) + v + b.v[8] + !none; }\n";

static void check_sums(const cl_uint *x, cl_uint launches, cl_uint sum)
{
	for (int i = 0; i < ITEMS; i++)
		CHECK_EQ(x[i], launches * (i / GROUP + 1) + sum);
}

static cl_kernel informed;
static void *info;

static cl_int note_info(cl_kernel kernel, cl_uint name, size_t size,
			const void *value)
{
	CHECK_EQ(name, CL_KERNEL_EXEC_INFO_SVM_PTRS);
	CHECK_EQ(size, sizeof(info));
	informed = kernel;
	info = *(void *const *)value;
	return CL_SUCCESS;
}

TEST(twins_get_the_settings_of_the_moment)
{
	cl_uint big[9] = { [8] = 100 }, v = 10, *svm, *list[1];
	cl_kernel kernel, clone;
	cl_program program;
	cl_event start;

	rig_start("force");
	program = program_new(arguments, NULL);
	OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
	OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
	OK(clSetKernelArg(kernel, 2, sizeof(big), big));
	CHECK_EQ(run(kernel), CL_INVALID_KERNEL_ARGS);
	OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), NULL));
	CHECK_EQ(clSetKernelArg(kernel, 1, 1, big), CL_INVALID_ARG_SIZE);
	clone = clCloneKernel(kernel, NULL);

	start = clCreateUserEvent(context, NULL);
	big[8] = 200;
	CHECK_CUT(launch_on(queue, kernel, start, NULL));
	OK(clSetKernelArg(kernel, 2, sizeof(big), big));
	CHECK_CUT(launch_on(queue, kernel, NULL, NULL));
	OK(clReleaseKernel(kernel));
	OK(clSetUserEventStatus(start, CL_COMPLETE));
	CHECK_CUT(run(clone));
	check_sums(words, 3, 110 + 210 + 110);

	svm = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(words), 0);
	CHECK(svm);
	list[0] = memset(svm, 0, sizeof(words));
	meter.set_info = note_info;
	OK(clSetKernelArgSVMPointer(clone, 0, svm));
	OK(clSetKernelExecInfo(clone, CL_KERNEL_EXEC_INFO_SVM_PTRS,
			       sizeof(list), list));
	list[0] = NULL;
	CHECK_CUT(run(clone));
	check_sums(svm, 1, 110);
	CHECK(informed != clone && info == svm);
	CHECK_EQ(meter.builds, 2);
}

static void *add_ones(void *kernel)
{
	for (int i = 0; i < 200; i++)
		OK(launch_on(queue, kernel, NULL, NULL));
	return NULL;
}

/* Another thread's read would otherwise see some words ahead of the others. */
TEST(no_command_comes_between_the_pieces)
{
	static cl_uint seen[200][ITEMS];
	pthread_t thread;
	cl_kernel kernel;

	rig_start("force");
	kernel = kernel_of(program_new(PLAIN_SOURCE, NULL), 1);
	CHECK_CUT(run(kernel));
	meter.before_command = sched_yield;
	OK(pthread_create(&thread, NULL, add_ones, kernel));
	for (int i = 0; i < 200; i++) {
		OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0,
				       sizeof(words), seen[i], 0, NULL, NULL));
		usleep(100);
	}
	OK(pthread_join(thread, NULL));
	OK(clFinish(queue));
	for (int i = 0; i < 200; i++)
		CHECK_EQ(seen[i][0], seen[i][ITEMS - 1]);
}

TEST_HARNESS_MAIN
