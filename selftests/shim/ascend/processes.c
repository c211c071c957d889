// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Several processes, their devices and settings, and other releases of CANN. */
#include <signal.h>
#include <sys/prctl.h>

#include "table.h"
#include "fixture.h"

#define NOBODY 65534

/* The child launches kernels of @ns on @device until it is killed. */
static pid_t spawn(struct __test_metadata *_metadata, int device, uint64_t ns,
		   const char *variable, const char *value)
{
	pid_t pid = fork();

	ASSERT_LE(0, pid);
	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setenv(variable, value, 1);
	use_device(_metadata, device);
	while (!launch(stream, ns))
		;
	_exit(1);
}

static void end(struct __test_metadata *_metadata, pid_t pid)
{
	int status;

	OK(kill(pid, SIGKILL));
	ASSERT_EQ(pid, waitpid(pid, &status, 0));
	EXPECT_EQ(SIGKILL, status);
}

/* What the record has of a process on a device. */
static uint64_t busy_ns(pid_t pid, int device)
{
	struct vaccel_record *records = NULL;
	uint64_t ns = 0;

	for (long i = vaccel_record_read(record_mark, &records); i-- > 0;) {
		if ((pid_t)records[i].pid == pid && records[i].device == device)
			ns += records[i].busy_ns;
	}
	free(records);
	return ns;
}

/* Two reach one device by different ids, and two call different devices 0. */
TEST(identity_processes_meet_on_the_physical_device)
{
	const char *visible = "ASCEND_RT_VISIBLE_DEVICES";
	pid_t first, second, elsewhere;

	rival_on(_metadata, "ascend:2");
	rival_arrives(_metadata);
	first = spawn(_metadata, 0, MS, visible, "2,3");
	second = spawn(_metadata, 1, MS, visible, "1,2");
	elsewhere = spawn(_metadata, 0, MS, visible, "3");
	ASSERT_TRUE(raw_eventually(count_in_state(first,
						  XSCHED_STATE_WAITING) &&
				   count_in_state(second,
						  XSCHED_STATE_WAITING) &&
				   busy_ns(elsewhere, 3)));
	EXPECT_EQ(0, busy_ns(first, 2) + busy_ns(second, 2));
	rival_leaves(_metadata);
	EXPECT_TRUE(raw_eventually(busy_ns(first, 2) && busy_ns(second, 2)));
	end(_metadata, first);
	end(_metadata, second);
	end(_metadata, elsewhere);
	OK(raw_unpin("ascend:2"));
}

FIXTURE(release)
{
	int unused;
};

FIXTURE_VARIANT(release)
{
	const char *lacks;
	const char *container; /* its physical devices */
	const char *visible;
};

#define BY_USER "aclrtGetPhyDevIdByUserDevId "
#define BY_LOGICAL "aclrtGetPhyDevIdByLogicDevId "
#define BY_INDEX "rtGetDevicePhyIdByIndex "
#define STREAM_CALLS "aclrtCtxGetCurrentDefaultStream aclrtStreamQuery "
#define OTHER_CALLS "aclrtCreateEventExWithFlag xpusched_stream_binding"

/* clang-format off */
FIXTURE_VARIANT_ADD(release, newest) { BY_LOGICAL BY_INDEX, "1,2,3", "1,2" };

FIXTURE_VARIANT_ADD(release, by_logical) { BY_USER BY_INDEX, "1,2,3", "1,2" };

FIXTURE_VARIANT_ADD(release, by_index) { BY_USER BY_LOGICAL, "1,2,3", "1,2" };

FIXTURE_VARIANT_ADD(release, oldest) {
	BY_USER BY_LOGICAL BY_INDEX STREAM_CALLS OTHER_CALLS, "0,1,2,3", "0,3"
};

/* clang-format on */

FIXTURE_SETUP(release)
{
	hide_functions(variant->lacks);
	OK(setenv("STANDIN_PHYSICAL_DEVICES", variant->container, 1));
	OK(setenv("ASCEND_RT_VISIBLE_DEVICES", variant->visible, 1));
	rival_on(_metadata, "ascend:3");
}

FIXTURE_TEARDOWN(release)
{
	OK(raw_unpin("ascend:3"));
}

TEST_F(release, identity_and_default_stream)
{
	use_device(_metadata, 1);
	held(_metadata, launch_on, NULL, 1);
	EXPECT_EQ(3, recorded(_metadata, record_mark, 1)->device);

	OK(launch(NULL, HOUR));
	raw_sleep(10 * MS);
	EXPECT_FALSE(all_idle());
}

TEST_F(npu, new_hardware_falls_back_to_level_1)
{
	OK(setenv("STANDIN_SOC", "Ascend9999", 1));
	hide_functions("xpusched_stream_binding");
	OK(setenv("XSCHED_AUTO_XQUEUE_LEVEL", "3", 1));
	held(_metadata, launch_on, stream, 1);
}

TEST_F(npu, fork_child_schedules_its_own)
{
	pid_t pid;

	held(_metadata, launch_on, stream, 1);
	pid = spawn(_metadata, 1, MS, "XSCHED_AUTO_XQUEUE", "ON");
	EXPECT_TRUE(raw_eventually(busy_ns(pid, 1) && queues_of(pid, NULL)));
	end(_metadata, pid);

	held(_metadata, launch_on, stream, 1);
}

static void exit_at_once(void)
{
	_exit(0);
}

TEST(exit_with_work_in_flight)
{
	/* Runs after the shim's handler, and before that of the harness. */
	OK(atexit(exit_at_once));
	use_device(_metadata, 1);
	OK(launch(stream, HOUR));
	raw_sleep(5 * MS);
	exit(KSFT_FAIL);
}

TEST_F(npu, exec_drops_the_queues)
{
	pid_t pid = fork();

	if (!pid) {
		use_device(_metadata, 1);
		OK(launch(stream, HOUR));
		raise(SIGSTOP);
		execlp("sleep", "sleep", "60", NULL);
		_exit(1);
	}
	ASSERT_EQ(pid, waitpid(pid, NULL, WUNTRACED));
	EXPECT_EQ(1, queues_of(pid, NULL));
	OK(kill(pid, SIGCONT));
	EXPECT_TRUE(raw_eventually(!queues_of(pid, NULL)));
	end(_metadata, pid);
}

/* The urgent process is in a long kernel, so it certainly holds the device. */
static void outlast_holder(struct __test_metadata *_metadata, int signal,
			   int stall_ms)
{
	struct attempt attempt = { .call = launch_on };
	pid_t pid;

	rival_on(_metadata, "ascend:0");
	pid = spawn(_metadata, 0, HOUR, "XSCHED_AUTO_XQUEUE_PRIORITY", "1");
	ASSERT_TRUE(raw_eventually(count_in_state(pid, XSCHED_STATE_GRANTED)));
	use_device(_metadata, 0);
	begin_held(_metadata, &attempt);
	OK(kill(pid, signal));
	OK(raw_attr_set("ascend:0", "stall_ms", stall_ms));
	OK(pthread_join(attempt.thread, NULL));
	OK(attempt.result);
	end(_metadata, pid);
	OK(aclrtSynchronizeDevice());
	EXPECT_LT(0, busy_ns(getpid(), 0));
	OK(raw_unpin("ascend:0"));
}

TEST(killed_holder_frees_the_device)
{
	outlast_holder(_metadata, SIGKILL, 600000);
}

TEST(stopped_holder_starves_nobody)
{
	outlast_holder(_metadata, SIGSTOP, 50);
}

/* With no scheduler, the longer kernels would get four fifths. */
TEST(shares_follow_the_request)
{
	const char *share = "XSCHED_AUTO_XQUEUE_UTILIZATION";
	pid_t large, small;

	rival_on(_metadata, "ascend:1");
	OK(raw_attr_write("ascend:1", "policy", "up"));
	large = spawn(_metadata, 1, 5 * MS, share, "75");
	small = spawn(_metadata, 1, 20 * MS, share, "25");
	ASSERT_TRUE(raw_eventually(busy_ns(large, 1) && busy_ns(small, 1)));
	record_mark = vaccel_record_mark();
	/* A pause of the machine is charged to one, and evens out with time. */
	EXPECT_TRUE(raw_eventually(busy_ns(small, 1) >= 200 * MS &&
				   busy_ns(large, 1) > busy_ns(small, 1)));
	end(_metadata, large);
	end(_metadata, small);
	OK(raw_unpin("ascend:1"));
}

TEST(permission_a_user_cannot_outrank_root)
{
	rival_on(_metadata, "ascend:0");
	use_device(_metadata, 0);
	OK(raw_unpin("ascend:0"));
	OK(raw_become(NOBODY));
	OK(setenv("XSCHED_AUTO_XQUEUE_PRIORITY", "100", 1));
	held(_metadata, launch_on, stream, 1);
}

TEST_F(npu, settings_that_are_wrong_are_reported)
{
	int saved = dup(STDERR_FILENO), ends[2];
	char text[256] = "";

	OK(setenv("XSCHED_AUTO_XQUEUE_PRIORITY", "4294967298", 1));
	OK(pipe(ends));
	dup2(ends[1], STDERR_FILENO);
	launch(stream, US);
	dup2(saved, STDERR_FILENO);
	close(ends[1]);
	EXPECT_LT(0, read(ends[0], text, sizeof(text) - 1));
	EXPECT_NE(NULL, strstr(text, "for XSCHED_AUTO_XQUEUE_PRIORITY"));
	OK(aclrtSynchronizeStream(stream));
	held(_metadata, launch_on, stream, 1);
}

TEST_F(npu, settings_can_turn_it_off)
{
	OK(setenv("XSCHED_AUTO_XQUEUE", "OFF", 1));
	rival_arrives(_metadata);
	OK(launch(stream, US));
	OK(aclrtSynchronizeStream(stream));
	EXPECT_EQ(1, peek());
}

ASCEND_TEST_MAIN
