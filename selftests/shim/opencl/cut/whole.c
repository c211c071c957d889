// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * When a launch is cut, and when and why it runs whole.
 */
#include <pthread.h>

#include "kselftest_harness.h"
#include "rig.h"

#define KERNEL(body) "kernel void k(global uint *x, uint v) { " body " }"

static void run_until_cut(cl_kernel kernel)
{
	AWAIT(COMMANDS(run(kernel)) > 1);
	memset(words, 0, sizeof(words));
	OK(run(kernel));
	for (int i = 0; i < ITEMS; i++)
		CHECK_EQ(words[i], i / GROUP);
}

static void check_never_cut(cl_kernel kernel)
{
	for (int i = 0; i < 6; i++)
		CHECK_EQ(COMMANDS(run(kernel)), 1);
	CHECK_EQ(meter.builds, 1);
	CHECK_EQ(meter.programs, 0);
}

static cl_int build_elsewhere(cl_program program, cl_uint count,
			      const cl_device_id *devices, const char *options,
			      void (*notify)(cl_program, void *), void *data)
{
	CHECK(gettid() != getpid());
	return meter.below->clBuildProgram(program, count, devices, options,
					   notify, data);
}

TEST(by_default_only_with_a_rival)
{
	cl_kernel kernel;

	rig_start(NULL);
	kernel = kernel_of(program_new(SLOW_SOURCE, NULL), SLOW);
	check_never_cut(kernel);
	rival_new();
	meter.build = build_elsewhere;
	run_until_cut(kernel);
	CHECK_EQ(meter.builds, 2);
}

TEST(never_when_off)
{
	rig_start("off");
	rival_new();
	check_never_cut(kernel_of(program_new(SLOW_SOURCE, NULL), SLOW));
}

/* As in CLBlast. Each kernel is kept alive below, so no address comes twice. */
TEST(a_new_kernel_has_the_estimate_of_the_last)
{
	cl_program program;
	int commands;

	rig_start(NULL);
	rival_new();
	program = program_new(SLOW_SOURCE, NULL);
	do {
		cl_kernel kernel;

		OK(clRetainProgram(program));
		kernel = kernel_of(program, SLOW);
		commands = COMMANDS(run(kernel));
		OK(meter.below->clRetainKernel(kernel));
		OK(clReleaseKernel(kernel));
	} while (commands == 1);
}

static void start_pretending(void)
{
	rig_start("force");
	meter.launch = pretend_launch;
}

TEST(groups_that_may_wait_for_each_other)
{
	const size_t items = COMPUTE_UNITS * GROUP, group = GROUP;
	cl_kernel kernel;

	start_pretending();
	kernel = kernel_of(program_new(PLAIN_SOURCE, NULL), 0);
	CHECK_EQ(COMMANDS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items,
						 &group, 0, NULL, NULL)),
		 1);
	CHECK_WHOLE(clEnqueueNDRangeKernel(queue, kernel, 1, NULL,
					   &(size_t){ items + group }, &group,
					   0, NULL, NULL),
		    XSCHED_WHOLE_FEW_GROUPS);
}

TEST(features)
{
	const size_t items = 1 << 20, far = INT32_MAX;
	cl_kernel kernel;

	start_pretending();
	kernel = kernel_of(program_new("global uint n;" KERNEL("*x = n++;"),
				       "-cl-std=CL2.0"),
			   0);
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_FEATURE);
	kernel = kernel_of(program_new(PLAIN_SOURCE, "-cl-fast-relaxed-math"),
			   0);
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_FEATURE);
	kernel = kernel_of(program_new("#undef get_group_id\n" SLOW_SOURCE,
				       NULL),
			   0);
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_FEATURE);
	kernel = kernel_of(program_new(SLOW_SOURCE, NULL), 0);
	CHECK_WHOLE(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL,
					   0, NULL, NULL),
		    XSCHED_WHOLE_FEATURE);
	CHECK_WHOLE(clEnqueueNDRangeKernel(queue, kernel, 1, &far, &items,
					   &(size_t){ GROUP }, 0, NULL, NULL),
		    XSCHED_WHOLE_FEATURE);
	CHECK_EQ(meter.builds, 4);
}

TEST(assembly_only_if_it_is_compiled)
{
	const char *source = KERNEL("\n#ifdef WITH\n__asm__(\"\");\n#endif\n");

	start_pretending();
	CHECK_CUT(run(kernel_of(program_new(source, NULL), 0)));
	CHECK_WHOLE(run(kernel_of(program_new(source, "-DWITH"), 0)),
		    XSCHED_WHOLE_FAILED);
}

TEST(a_header_that_has_changed)
{
	char path[] = "/tmp/xsched-cut-XXXXXX", source[256];
	int fd = mkstemp(path);
	cl_kernel kernel;

	start_pretending();
	CHECK(dprintf(fd, "#define N 1\n") > 0);
	snprintf(source, sizeof(source), "#include \"%s\"\n%s", path,
		 KERNEL("*x = N + get_group_id(0);"));
	kernel = kernel_of(program_new(source, NULL), 0);
	CHECK_EQ(pwrite(fd, "2", 1, strlen("#define N ")), 1);
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_FAILED);
	OK(unlink(path));
}

TEST(separate_compile_and_link)
{
	const char *source = PLAIN_SOURCE;
	cl_program object, linked;

	start_pretending();
	object = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
	linked = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL,
			       NULL);
	CHECK_WHOLE(run(kernel_of(linked, 0)), XSCHED_WHOLE_NO_SOURCE);
}

static cl_kernel from_binary(const unsigned char *binary, size_t size,
			     const char *options)
{
	cl_program program = clCreateProgramWithBinary(context, 1, &device,
						       &size, &binary, NULL,
						       NULL);

	OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
	return kernel_of(program, 0);
}

TEST(binaries_only_from_this_process)
{
	unsigned char *binary;
	cl_program program;
	size_t size;

	rig_start("force");
	program = program_new(SLOW_SOURCE, NULL);
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size),
			    &size, NULL));
	binary = malloc(size);
	OK(meter.below->clGetProgramInfo(program, CL_PROGRAM_BINARIES,
					 sizeof(binary), &binary, NULL));
	CHECK_WHOLE(run(from_binary(binary, size, NULL)),
		    XSCHED_WHOLE_NO_SOURCE);

	OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary),
			    &binary, NULL));
	OK(clReleaseProgram(program));
	run_until_cut(from_binary(binary, size, NULL));
	CHECK_WHOLE(run(from_binary(binary, size, "-cl-mad-enable")),
		    XSCHED_WHOLE_NO_SOURCE);
	free(binary);
}

/* A runtime may take such an option from the last build alone. */
TEST(a_binary_built_without_its_options)
{
	const char *options = "-cl-mad-enable";
	unsigned char *binary;
	cl_program program;
	size_t size;

	start_pretending();
	program = program_new(PLAIN_SOURCE, options);
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size),
			    &size, NULL));
	binary = malloc(size);
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary),
			    &binary, NULL));
	CHECK_WHOLE(run(from_binary(binary, size, NULL)),
		    XSCHED_WHOLE_NO_SOURCE);
	CHECK_CUT(run(from_binary(binary, size, options)));
	free(binary);
}

TEST(a_rebuilt_program_gets_a_new_twin)
{
	const char *source =
		KERNEL("x[get_global_id(0)] = N + get_group_id(1);");
	cl_program program;

	rig_start("force");
	program = program_new(source, "-DN=1");
	for (cl_uint n = 1; n <= 2; n++) {
		cl_kernel kernel;

		OK(clRetainProgram(program));
		kernel = kernel_of(program, 0);
		CHECK_CUT(run(kernel));
		check_words(n);
		OK(clReleaseKernel(kernel));
		/* PoCL's commands hold the kernel a little past their end. */
		AWAIT(!clBuildProgram(program, 0, NULL, "-DN=2", NULL, NULL));
	}
}

static atomic_bool in_call, may_return;

static cl_int linger_once(void)
{
	if (!atomic_exchange(&in_call, true))
		AWAIT(may_return);
	return CL_SUCCESS;
}

static void *fill(void *unused)
{
	OK(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 1, 0, NULL, NULL));
	return NULL;
}

TEST(another_thread_in_a_call_on_the_queue)
{
	cl_kernel kernel;
	pthread_t thread;

	start_pretending();
	kernel = kernel_of(program_new(PLAIN_SOURCE, NULL), 0);
	meter.before_command = linger_once;
	OK(pthread_create(&thread, NULL, fill, NULL));
	AWAIT(in_call);
	CHECK_WHOLE(launch_on(queue, kernel, NULL, NULL), XSCHED_WHOLE_SHARED);
	may_return = true;
	OK(pthread_join(thread, NULL));
	CHECK_CUT(run(kernel));
}

TEST_HARNESS_MAIN
