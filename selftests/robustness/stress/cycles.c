// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Loads the module, makes one of each of its objects and unloads it, many
 * times, and watches cgroups and the slab. That shows only large leaks. On the
 * debug kernel a few cycles are enough, since the runner then asks kmemleak.
 */
#include <sys/syscall.h>

#include "tools/testbed/raw/gang.h"
#include "selftests/module/policy/cgroup.h"

#define CYCLES 100
/* These fill the kernel's own caches. */
#define WARM_UP 10
/* A device left behind in each cycle would be more than this. */
#define NOISE_KB 400

#define SLAB_KB() field_of(_metadata, "/proc/meminfo", "SUnreclaim:")

/* It exits with all of that in place. */
static void use_everything(struct __test_metadata *_metadata,
			   const struct cgroup *cgroup)
{
	struct raw_queue q, peer;
	struct raw_client c;

	ASSERT_EQ(0, raw_file_write(cgroup->procs, "0"));
	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, GROUP_CALL(&c, cgroup->fd, .flags = XSCHED_GROUP_CAP,
				.cap = 50));
	ASSERT_EQ(0, focus_on(&c, getpid()));
	ASSERT_EQ(0, raw_join(&c, 1));
	ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
	ASSERT_EQ(0, raw_create(&c, &peer, OTHER_KEY, 0));
	USE_POLICY("fair");
	ASSERT_EQ(0, TELL(&q, OPEN, 1));
	SUBMIT(&q);
	await_flags(_metadata, &q, RUN);
	/* The overrun leaves its cgroup in debt. */
	q.progress->inflight = 1;
	ASSERT_TRUE(raw_eventually(raw_flags(&q) != RUN));
}

static void cycle(struct __test_metadata *_metadata, int module)
{
	struct cgroup cgroup = CGROUP("tenant");
	struct raw_client c;
	struct raw_queue q;
	pid_t pid;

	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
	pid = fork_as(_metadata, USER(0));
	if (!pid) {
		use_everything(_metadata, &cgroup);
		_exit(0);
	}
	reap(_metadata, pid, 0);
	raw_close(&c);
	close(cgroup.fd);
	ASSERT_TRUE(raw_eventually(!rmdir(cgroup.dir)));
	ASSERT_TRUE(raw_eventually(!syscall(SYS_delete_module, "xsched",
					    O_NONBLOCK)));
	ASSERT_EQ(0, syscall(SYS_finit_module, module, "", 0));
}

FIXTURE(module)
{
	int file;
};

FIXTURE_SETUP(module)
{
	/* Only the guest sets this, so the host's modules are safe. */
	self->file = open(getenv("XSCHED_KO") ?: "", O_RDONLY | O_CLOEXEC);
	ASSERT_LE(0, self->file);
}

FIXTURE_TEARDOWN(module)
{
	close(self->file);
}

TEST_F_TIMEOUT(module, cycles_leak_nothing, 1700)
{
	for (int i = 0; i < WARM_UP; i++)
		cycle(_metadata, self->file);

	/* Where kmemleak looks, KASAN holds freed memory back. */
	if (access("/sys/kernel/debug/kmemleak", F_OK)) {
		long long before = SLAB_KB();

		for (int i = 0; i < CYCLES; i++)
			cycle(_metadata, self->file);
		EXPECT_TRUE(raw_eventually(SLAB_KB() - before < NOISE_KB));
		TH_LOG("slab grew by %lld kB", SLAB_KB() - before);
	}
	EXPECT_TRUE(raw_eventually(!DYING_CGROUPS()));
}

TEST_HARNESS_MAIN
