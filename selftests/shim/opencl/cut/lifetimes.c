// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Twins go when their program does, are few, and are built safely.
 */
#include <sys/wait.h>

#include "kselftest_harness.h"
#include "rig.h"

#define TWINS_MAX 64

static atomic_bool building, may_build, built;
static void (*during_build)(void);

TEST(a_twin_goes_with_the_last_reference)
{
	cl_program program;
	cl_kernel kernel;

	rig_start("force");
	program = program_new(SLOW_SOURCE, NULL);
	OK(clRetainProgram(program));
	kernel = kernel_of(program, 0);
	OK(clRetainKernel(kernel));
	OK(clReleaseKernel(kernel));
	CHECK_CUT(run(kernel));
	OK(clReleaseProgram(program));
	CHECK_CUT(run(kernel));
	CHECK_EQ(meter.builds, 2);
	OK(clReleaseKernel(kernel));
	AWAIT(!meter.programs);
	rig_end();
}

static cl_mem half_of(cl_mem parent, size_t which)
{
	cl_buffer_region region = { which * sizeof(words), sizeof(words) };
	cl_mem half = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
					&region, NULL);

	CHECK(half);
	return half;
}

/* OpenCL does not promise that this works, but on PoCL it does. */
TEST(a_released_sub_buffer_reaches_no_twin)
{
	static cl_uint both[2 * ITEMS] __attribute__((aligned(128)));
	cl_kernel kernel, clone;
	cl_mem parent, half;

	rig_start("force");
	kernel = kernel_of(program_new(SLOW_SOURCE, NULL), 0);
	parent = buffer_over(both, sizeof(both));
	half = half_of(parent, 0);
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &half));
	CHECK_CUT(run(kernel));

	OK(clReleaseMemObject(half));
	/* This may well get the same handle. */
	half = half_of(parent, 1);
	memset(both, 0, sizeof(both));
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_FAILED);
	clone = clCloneKernel(kernel, NULL);
	CHECK_WHOLE(run(clone), XSCHED_WHOLE_FAILED);
	CHECK_EQ(both[ITEMS - 1], ITEMS / GROUP - 1);
	CHECK_EQ(both[2 * ITEMS - 1], 0);

	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &half));
	CHECK_CUT(run(kernel));
	CHECK_EQ(both[2 * ITEMS - 1], ITEMS / GROUP - 1);
}

static cl_int refuse_build(cl_program program, cl_uint count,
			   const cl_device_id *devices, const char *options,
			   void (*notify)(cl_program, void *), void *data)
{
	return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int launch_at(cl_kernel kernel, size_t offset)
{
	return clEnqueueNDRangeKernel(queue, kernel, 1, &offset,
				      &(size_t){ ITEMS }, &(size_t){ GROUP }, 0,
				      NULL, NULL);
}

TEST(the_least_recently_used_twin_makes_room)
{
	cl_kernel kernel;

	rig_start("force");
	kernel = kernel_of(program_new(SLOW_SOURCE, NULL), 0);
	meter.launch = pretend_launch;
	CHECK_CUT(launch_at(kernel, 0));
	meter.build = refuse_build;
	for (size_t offset = 1; offset <= 3 * TWINS_MAX; offset++) {
		CHECK_WHOLE(launch_at(kernel, offset), XSCHED_WHOLE_FAILED);
		CHECK_WHOLE(launch_at(kernel, offset), XSCHED_WHOLE_FAILED);
		CHECK_CUT(launch_at(kernel, 0));
	}
	CHECK_EQ(meter.builds, 2 + 3 * TWINS_MAX);
	CHECK_EQ(meter.programs, TWINS_MAX);
	OK(clReleaseKernel(kernel));
	rig_end();
}

static cl_int build_slowly(cl_program program, cl_uint count,
			   const cl_device_id *devices, const char *options,
			   void (*notify)(cl_program, void *), void *data)
{
	cl_int err;

	if (during_build)
		during_build();
	building = true;
	AWAIT(may_build);
	err = meter.below->clBuildProgram(program, count, devices, options,
					  notify, data);
	built = true;
	return err;
}

/* Returns a kernel whose twin is being built, until may_build is set. */
static cl_kernel start_building(void)
{
	cl_kernel kernel;

	rig_start(NULL);
	rival_new();
	kernel = kernel_of(program_new(SLOW_SOURCE, NULL), SLOW);
	meter.build = build_slowly;
	AWAIT(!run(kernel) && building);
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_NOT_READY);
	return kernel;
}

TEST(release_during_a_build)
{
	OK(clReleaseKernel(start_building()));
	may_build = true;
	AWAIT(built && !meter.programs);
}

TEST(fork_during_a_build)
{
	cl_kernel kernel = start_building();
	pid_t child;
	int status;

	fflush(NULL);
	child = fork();
	if (!child) {
		/* This must not wait for a thread that the child lacks. */
		alarm(50);
		exit(0);
	}
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	may_build = true;
	AWAIT(COMMANDS(run(kernel)) > 1);
}

static void judge_exit(void)
{
	_exit(!built);
}

/* As a compiler does for a static object that it first uses in this build. */
static void register_destructor(void)
{
	OK(atexit(judge_exit));
}

TEST(exit_waits_for_a_build)
{
	during_build = register_destructor;
	start_building();
	may_build = true;
	exit(1);
}

TEST_HARNESS_MAIN
