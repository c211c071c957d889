// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The shim's table of channels, with this file in place of the kernel's driver.
 */
#include <stdarg.h>
#include <sys/wait.h>

#include "lib/shim/cuda/rm.h"

/* Last, since it defines ARRAY_SIZE() only if nothing else has. */
#include <kselftest_harness.h>

#define NOT_SUPPORTED 0x56

static u32 pause_status, resume_status, nr_failing_resumes;
static bool disabled;

/* A pause that times out has stopped the channel all the same. */
int ioctl(int fd, unsigned long request, ...)
{
	const struct xs_rm_disable *params;
	struct xs_rm_control *args;
	va_list list;

	va_start(list, request);
	args = va_arg(list, struct xs_rm_control *);
	va_end(list);
	params = args->params;
	if (params->disable) {
		args->status = pause_status;
		disabled = pause_status != NOT_SUPPORTED;
	} else if (nr_failing_resumes) {
		nr_failing_resumes--;
		args->status = resume_status;
	} else {
		disabled = false;
	}
	return 0;
}

static u64 group_new(void)
{
	const struct xs_rm_group_params params = { .engine = 1 };
	const struct xs_rm_object objects[] = {
		{ 1, 2, 3, XS_RM_CLASS_SUBDEVICE, NULL },
		{ 1, 2, 4, XS_RM_CLASS_GROUP, &params },
		{ 1, 4, 5, 0xc56f, NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		xs_rm_allocated(-1, &objects[i]);
	return xs_rm_group_before(U64_MAX);
}

TEST(a_failed_pause_is_undone_however_long_the_driver_times_out)
{
	pause_status = XS_RM_TIMEOUT;
	resume_status = XS_RM_TIMEOUT;
	nr_failing_resumes = 20;
	EXPECT_EQ(XS_RM_TIMEOUT, xs_rm_pause(group_new()));
	EXPECT_FALSE(disabled);
}

TEST(a_driver_that_refuses_for_good_hangs_nothing)
{
	pause_status = NOT_SUPPORTED;
	resume_status = NOT_SUPPORTED;
	nr_failing_resumes = 100;
	EXPECT_EQ(NOT_SUPPORTED, xs_rm_pause(group_new()));
	EXPECT_LT(0, nr_failing_resumes);
}

TEST(nor_does_one_that_times_out_at_exit)
{
	ASSERT_EQ(0, xs_rm_pause(group_new()));
	resume_status = XS_RM_TIMEOUT;
	nr_failing_resumes = 100;
	xs_rm_resume_for_good();
	EXPECT_LT(0, nr_failing_resumes);
}

TEST(a_child_that_exits_resumes_nothing)
{
	pid_t child;
	int status;

	ASSERT_EQ(0, xs_rm_pause(group_new()));
	child = fork();
	if (!child) {
		xs_rm_resume_for_good();
		_exit(!disabled);
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
