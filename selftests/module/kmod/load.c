// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Loading and unloading. Each test leaves the module loaded, with defaults.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "tools/testbed/raw/client.h"

static int load(int fd, const char *args)
{
	return syscall(SYS_finit_module, fd, args, 0) ? -errno : 0;
}

static int unload(void)
{
	return syscall(SYS_delete_module, "xsched", O_NONBLOCK) ? -errno : 0;
}

FIXTURE(unloaded)
{
	int ko;
};

FIXTURE_SETUP(unloaded)
{
	/* Only the guest sets this, so the host's modules are safe. */
	const char *path = getenv("XSCHED_KO");

	ASSERT_NE(NULL, path);
	self->ko = open(path, O_RDONLY | O_CLOEXEC);
	ASSERT_LE(0, self->ko);
	ASSERT_EQ(0, unload());
}

FIXTURE_TEARDOWN(unloaded)
{
	unload();
	EXPECT_EQ(0, load(self->ko, ""));
}

TEST_F(unloaded, bad_parameters_fail_and_leave_nothing)
{
	EXPECT_EQ(-EINVAL, load(self->ko, "default_policy=nonesuch"));
	EXPECT_EQ(-ERANGE, load(self->ko, "user_priority_max=256"));
	EXPECT_EQ(-1, access(XSCHED_DEVICE_PATH, F_OK));
	EXPECT_EQ(-1, access(RAW_CLASS, F_OK));
}

TEST_F(unloaded, good_parameters_apply)
{
	long long ceiling;
	char policy[32];
	struct stat st;

	ASSERT_EQ(0, load(self->ko, "default_policy=hpf user_priority_max=3"));
	ASSERT_EQ(0, stat(XSCHED_DEVICE_PATH, &st));
	EXPECT_EQ(S_IFCHR | 0666, st.st_mode);
	ASSERT_EQ(0, raw_param_get("user_priority_max", &ceiling));
	EXPECT_EQ(3, ceiling);
	ASSERT_LT(0, raw_file_read(RAW_PARAMS "/default_policy", policy,
				   sizeof(policy)));
	EXPECT_STREQ("hpf", policy);
}

TEST_F(unloaded, mappings_keep_it_and_pinned_devices_do_not)
{
	struct raw_queue low, high;
	struct raw_client c;

	ASSERT_EQ(0, load(self->ko, ""));
	ASSERT_EQ(0, raw_pin("test:0"));
	ASSERT_EQ(0, raw_open(&c));
	/* With a waiter, the device's timer is armed. */
	EXPECT_EQ(0, raw_create(&c, &high, "test:0", 1) ?:
			     raw_create(&c, &low, "test:0", 0));
	EXPECT_LE(0, raw_submit(&high));
	EXPECT_LE(0, raw_submit(&low));

	close(c.fd);
	c.fd = -1;
	EXPECT_EQ(-EWOULDBLOCK, unload());
	raw_close(&c);
	EXPECT_TRUE(raw_eventually(!unload()));
	EXPECT_EQ(-1, access(RAW_CLASS, F_OK));
}

TEST_HARNESS_MAIN
