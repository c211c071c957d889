// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the FOCUS and GROUP ioctls and the policy files refuse. A refusal
 * changes nothing.
 */
#include <pthread.h>

#include "cgroup.h"

#define WEIGHT XSCHED_GROUP_WEIGHT
#define CAP XSCHED_GROUP_CAP
#define CEILING XSCHED_GROUP_CEILING
#define FLAT XSCHED_GROUP_FLAT
#define RESET XSCHED_GROUP_RESET

static const struct identity userns_root = { ALICE, 0, CLONE_NEWUSER };
static const struct identity contained_bob = { BOB, 0, CLONE_NEWPID };

/* Each struct is good but for its size, or where it lies. */
static void check_framing(struct __test_metadata *_metadata,
			  const struct raw_client *c, unsigned long cmd,
			  const void *arg, __u32 first_size, __u32 size)
{
	__u32 words[2048] = {};
	pid_t child;

	memcpy(words, arg, size);
	words[0] = first_size - 1;
	EXPECT_EQ(-EINVAL, raw_ioctl(c, cmd, words));
	words[0] = 4097;
	EXPECT_EQ(-E2BIG, raw_ioctl(c, cmd, words));
	words[0] = size + sizeof(*words);
	words[size / sizeof(*words)] = 1;
	EXPECT_EQ(-E2BIG, raw_ioctl(c, cmd, words));
	EXPECT_EQ(-EFAULT, raw_ioctl(c, cmd, NULL));

	words[0] = size;
	child = fork_as(_metadata, USER(0));
	if (!child)
		_exit(raw_ioctl(c, cmd, words) != -EACCES);
	reap(_metadata, child, 0);
}

static void *focus_on_thread(void *c)
{
	return focus_on(c, gettid()) == -ESRCH ? c : NULL;
}

TEST_F(xsched, bad_focus)
{
	struct xsched_focus bad[] = { { .flags = 1 }, { .reserved = 1 } };
	struct xsched_focus none = {};
	struct peer peer = SPAWN(USER(0), 0);
	pthread_t thread;
	void *refused;

	USE_POLICY("awf");
	ASSERT_EQ(0, focus_on(&self->client, peer.pid));
	SUBMIT(&self->low);

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		bad[i].size = sizeof(bad[i]);
		EXPECT_EQ(-EINVAL,
			  raw_ioctl(&self->client, XSCHED_IOC_FOCUS, &bad[i]));
	}
	check_framing(_metadata, &self->client, XSCHED_IOC_FOCUS, &none,
		      sizeof(none), sizeof(none));
	EXPECT_EQ(-ESRCH, focus_on(&self->client, INT_MAX));
	EXPECT_EQ(-ESRCH, focus_on(&self->client, -1));
	ASSERT_EQ(0, pthread_create(&thread, NULL, focus_on_thread,
				    &self->client));
	ASSERT_EQ(0, pthread_join(thread, &refused));
	EXPECT_NE(NULL, refused);
	EXPECT_FALSE(RUNS(&self->low));
}

TEST_F(xsched, users_focus_only_their_own)
{
	struct peer alice = SPAWN(USER(ALICE), 0), bob = SPAWN(USER(BOB), 0);
	struct raw_client c;

	USE_POLICY("awf");
	if (acting_as(_metadata, USER(ALICE), &c)) {
		ASSERT_EQ(0, focus_on(&c, alice.pid));
		ASSERT_EQ(-EPERM, focus_on(&c, bob.pid));
		ASSERT_EQ(-EPERM, focus_on(&c, getppid()));
		_exit(0);
	}
	if (acting_as(_metadata, USER(BOB), &c))
		_exit(focus_on(&c, 0) != 0);
	/* Root of a user namespace is nobody special. */
	if (acting_as(_metadata, userns_root, &c))
		_exit(focus_on(&c, bob.pid) != -EPERM);
	if (acting_as(_metadata, contained_bob, &c))
		_exit(focus_on(&c, bob.pid) != -ESRCH);
	ASSERT_EQ(XSCHED_STATE_GRANTED, STATE(&alice));
	ASSERT_EQ(XSCHED_STATE_WAITING, STATE(&bob));

	if (acting_as(_metadata, NICE_USER(ALICE), &c))
		_exit(focus_on(&c, bob.pid) != 0);
	ASSERT_EQ(XSCHED_STATE_GRANTED, STATE(&bob));
}

static pid_t *keeper;

/* A process that shares the table of files keeps the queues alive. */
static void clone_a_keeper(struct raw_queue *q)
{
	pid_t pid = syscall(SYS_clone, SIGCHLD | CLONE_FILES, 0, 0, 0, 0);

	__atomic_store_n(keeper, pid ?: getpid(), __ATOMIC_SEQ_CST);
}

TEST_F(xsched, queues_that_outlive_their_process_lose_the_focus)
{
	struct peer peer;

	keeper = mmap(NULL, sizeof(*keeper), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, keeper);
	peer = spawn_then(_metadata, USER(0), 0, clone_a_keeper);
	ASSERT_TRUE(raw_eventually(__atomic_load_n(keeper, __ATOMIC_SEQ_CST) >
				   0));
	USE_POLICY("awf");
	EXPECT_EQ(0, focus_on(&self->client, peer.pid));
	stop(_metadata, &peer);

	SUBMIT(&self->low);
	EXPECT_FALSE(RUNS(&self->low));
	EXPECT_EQ(0, focus_on(&self->client, getpid()));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&peer));
	ASSERT_EQ(0, kill(*keeper, SIGKILL));
}

static pid_t fork_contained(void)
{
	return syscall(SYS_clone, SIGCHLD | CLONE_NEWPID, 0, 0, 0, 0);
}

/* Each holds on to its PID namespace, of which a user may have only so many. */
TEST_F(xsched, a_focus_goes_with_its_process)
{
	static const char limit[] = "/proc/sys/user/max_pid_namespaces";
	struct raw_client c;
	char saved[32];
	pid_t pid = 0;
	int status;

	ASSERT_LT(0, raw_file_read(limit, saved, sizeof(saved)));
	ASSERT_EQ(0, raw_file_write(limit, "3"));
	for (uid_t uid = ALICE; pid >= 0 && uid < ALICE + 6; uid++) {
		EXPECT_TRUE(raw_eventually((pid = fork_contained()) >= 0));
		if (!pid)
			_exit(raw_become(uid) || raw_open(&c) ||
			      focus_on(&c, getpid()));
		if (pid > 0)
			EXPECT_TRUE(waitpid(pid, &status, 0) == pid && !status);
	}
	ASSERT_EQ(0, raw_file_write(limit, saved));
}

static const struct {
	int err;
	struct xsched_group arg;
} bad_groups[] = {
	{ EINVAL, { .flags = FLAT << 1 } },
	{ EINVAL, { .flags = RESET, .reserved = 1 } },
	{ EINVAL, { .flags = RESET, .weight = 1 } },
	{ EINVAL, { .flags = RESET, .cap = 1 } },
	{ EINVAL, { .flags = RESET, .ceiling = 1 } },
	{ EINVAL, { .flags = RESET, .priority = 1 } },
	{ EINVAL, { .flags = RESET, .flat = 1 } },
	{ ERANGE, { .flags = RESET | WEIGHT } },
	{ ERANGE, { .flags = XSCHED_GROUP_PRIORITY, .priority = -257 } },
	{ ERANGE, { .flags = XSCHED_GROUP_PRIORITY, .priority = 256 } },
	{ ERANGE, { .flags = FLAT, .flat = 2 } },
	{ ERANGE, { .flags = WEIGHT, .weight = XSCHED_WEIGHT_MAX + 1 } },
	{ ERANGE, { .flags = WEIGHT | CAP, .weight = 1 } },
	{ ERANGE, { .flags = CAP, .cap = 101 } },
	{ ERANGE, { .flags = CAP, .cap = -1U } },
	{ ERANGE, { .flags = CEILING, .ceiling = -256 } },
	{ ERANGE, { .flags = CEILING | CAP, .cap = 1, .ceiling = 256 } },
};

TEST_F(xsched, bad_group_settings)
{
	struct cgroup a = CGROUP("a");
	struct xsched_group reset = { .flags = RESET, .cgroup_fd = a.fd };
	struct xsched_group before, after;
	struct raw_client c;

	CHANGE(a, WEIGHT | CAP | CEILING, .weight = 7, .cap = 8, .ceiling = -9);
	before = SETTINGS(a);
	ASSERT_EQ(WEIGHT | CAP | CEILING, before.given);

	for (size_t i = 0; i < ARRAY_SIZE(bad_groups); i++) {
		struct xsched_group arg = bad_groups[i].arg;

		EXPECT_EQ(-bad_groups[i].err,
			  group_call(&self->client, a.fd, &arg));
	}
	check_framing(_metadata, &self->client, XSCHED_IOC_GROUP, &reset,
		      offsetof(struct xsched_group, priority), sizeof(reset));

	/* Not even in a cgroup that is delegated to them. */
	ASSERT_EQ(0, fchown(a.fd, ALICE, ALICE));
	if (acting_as(_metadata, USER(ALICE), &c)) {
		ASSERT_EQ(-EPERM, GROUP_CALL(&c, a.fd, .flags = RESET));
		ASSERT_EQ(-EPERM, GROUP_CALL(&c, a.fd, .flags = CEILING));
		ASSERT_EQ(7, settings_of(_metadata, &c, a.fd).weight);
		_exit(0);
	}
	if (acting_as(_metadata, userns_root, &c))
		_exit(GROUP_CALL(&c, a.fd, .flags = RESET) != -EPERM);

	after = SETTINGS(a);
	ASSERT_EQ(0, memcmp(&before, &after, sizeof(after)));
	if (acting_as(_metadata, NICE_USER(ALICE), &c))
		_exit(GROUP_CALL(&c, a.fd, .flags = RESET) != 0);
	ASSERT_EQ(0, SETTINGS(a).given);
}

TEST_F(xsched, a_result_that_cannot_be_written_changes_nothing)
{
	struct xsched_group *arg = mmap(NULL, sizeof(*arg),
					PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct cgroup a = CGROUP("a");

	ASSERT_NE(MAP_FAILED, arg);
	*arg = (struct xsched_group){
		.size = sizeof(*arg),
		.flags = CAP,
		.cgroup_fd = a.fd,
		.cap = 5,
	};
	ASSERT_EQ(0, mprotect(arg, sizeof(*arg), PROT_READ));
	ASSERT_EQ(-EFAULT, raw_ioctl(&self->client, XSCHED_IOC_GROUP, arg));
	ASSERT_EQ(0, SETTINGS(a).given);
}

TEST_F(xsched, files_that_cannot_have_settings)
{
	struct cgroup a = CGROUP("a");
	int fds[] = { -1,
		      INT_MAX,
		      self->client.fd,
		      open("/", O_RDONLY),
		      open(CGROUP_ROOT, O_RDONLY),
		      open(a.procs, O_RDONLY) };
	char name[2 * XSCHED_CGROUP_DEPTH_MAX] = "a";
	char *end = name + 1;

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		EXPECT_EQ(-EBADF, GROUP_CALL(&self->client, fds[i]));

	for (int i = CGROUP_FIRST_DEPTH; i <= XSCHED_CGROUP_DEPTH_MAX; i++) {
		CHANGE(a, CEILING, .ceiling = i);
		end = stpcpy(end, "/a");
		a = CGROUP(name);
	}
	EXPECT_EQ(-EBADF, GROUP_CALL(&self->client, a.fd, .flags = RESET));

	/* Its processes count in the deepest ancestor that can. */
	START(.cgroup_procs = a.procs, .uid = ALICE,
	      .hints = HINT(PRIORITY, 99));
	EXPECT_EQ(XSCHED_CGROUP_DEPTH_MAX, INFO(tenants).effective_priority);
}

TEST_F(xsched, bad_policy_and_floor)
{
	static const char *const bad[] = { "\n", "hp", "app", "fair hpf" };
	char text[128], all[128] = "", *end = all;

	USE_POLICY(" Fair\n");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_EQ(-EINVAL, raw_attr_write(KEY, "policy", bad[i]));
	ASSERT_LT(0, raw_attr_read(KEY, "policy", text, sizeof(text)));
	EXPECT_STREQ("fair", text);

	EXPECT_EQ(-ERANGE, raw_attr_set(KEY, "floor_percent", 51));
	EXPECT_EQ(0, raw_attr_get(KEY, "floor_percent"));

	for (size_t i = 0; i < ARRAY_SIZE(policies); i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), policies[i]);
	ASSERT_LT(0, raw_file_read(RAW_CLASS "/policies", text, sizeof(text)));
	EXPECT_STREQ(all, text);
}

TEST_HARNESS_MAIN
