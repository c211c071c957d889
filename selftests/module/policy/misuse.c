// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Under fair, Bob keeps his share and the kernel's log stays quiet, whatever
 * Alice does. selftests/unit/core/misuse.c has the cases that need exact
 * timing.
 */
#include <linux/netlink.h>
#include <sys/socket.h>

#include "cgroup.h"
#include "tools/testbed/raw/gang.h"

#define STALL_MS 80
#define SPAN_NS (10 * STALL_MS * RAW_MS)
#define NR_SPANS 10
#define CROWD 8
#define BALLAST (8 << 20)
#define DEBTORS_MAX 64
#define UEVENT_BURST 64
#define SUBUIDS "0 200000 1000"

typedef void misuse_t(struct __test_metadata *_metadata, struct raw_client *c);

static int open_log(struct __test_metadata *_metadata)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	ASSERT_LE(0, lseek(log, 0, SEEK_END));
	return log;
}

/* A slow guest makes the kernel say a line or two of its own. */
static void expect_quiet(struct __test_metadata *_metadata, int log)
{
	char line[8192];
	int lines = 0;
	ssize_t len;

	while ((len = read(log, line, sizeof(line))) > 0) {
		EXPECT_EQ(NULL, memmem(line, len, "xsched", strlen("xsched")));
		lines++;
	}
	EXPECT_EQ(EAGAIN, errno);
	EXPECT_GT(5, lines);
}

static bool keeps_his_share(struct __test_metadata *_metadata,
			    const struct raw_client *c, struct tenant *bob)
{
	for (int i = 0; i < NR_SPANS; i++) {
		__u64 began = raw_now(), percent;
		__u64 had = describe(_metadata, c, bob->id).device_ns;

		raw_sleep(SPAN_NS);
		percent = (describe(_metadata, c, bob->id).device_ns - had) *
			  100 / (raw_now() - began);
		printf("# Bob got %llu%%\n", percent);
		fflush(stdout);
		if (percent >= 75 - SLACK)
			return true;
	}
	return false;
}

static void withstands(struct __test_metadata *_metadata,
		       const struct raw_client *c, struct identity alice,
		       misuse_t *misuse)
{
	struct cgroup his = CGROUP("his"), hers = CGROUP("hers");
	struct raw_client own;
	struct tenant *bob;
	int log, status;
	pid_t pid;

	USE_POLICY("fair");
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", STALL_MS));
	ASSERT_EQ(0, GROUP_CALL(c, his.fd, .flags = XSCHED_GROUP_WEIGHT,
				.weight = 300));
	log = open_log(_metadata);
	bob = START(.uid = BOB, .cgroup_procs = his.procs);
	pid = fork_as(_metadata, USER(0));
	if (!pid) {
		ASSERT_EQ(0, raw_file_write(hers.procs, "0"));
		assume(_metadata, alice);
		ASSERT_EQ(0, raw_open(&own));
		for (;;)
			misuse(_metadata, &own);
	}
	ASSERT_TRUE(raw_eventually(raw_queues_of(c, pid, NULL, 0) > 0));
	raw_sleep(STALL_MS * RAW_MS);
	EXPECT_TRUE(keeps_his_share(_metadata, c, bob));
	EXPECT_EQ(0, waitpid(pid, &status, WNOHANG));
	expect_quiet(_metadata, log);
}

#define WITHSTANDS(alice, misuse) \
	withstands(_metadata, &self->client, alice, misuse)

static void claim(struct __test_metadata *_metadata, struct raw_client *c,
		  struct raw_queue *queues, int count)
{
	for (int i = 0; i < count; i++) {
		ASSERT_EQ(0,
			  raw_create(c, &queues[i], KEY, XSCHED_PRIORITY_MAX));
		SUBMIT(&queues[i]);
	}
}

static void scribble(struct __test_metadata *_metadata, struct raw_client *c)
{
	struct raw_queue queues[CROWD];

	claim(_metadata, c, queues, CROWD);
	for (;; raw_sleep(RAW_MS)) {
		for (size_t i = 0; i < CROWD * c->abi.progress_stride; i++)
			c->progress[i] = (char)random();
		for (int i = 0; i < CROWD; i++) {
			if (!(raw_flags(&queues[i]) & XSCHED_GRANT_STALLED))
				continue;
			ASSERT_LE(0, raw_ring(&queues[i]));
		}
	}
}

TEST_F(xsched, lying_on_the_control_page)
{
	WITHSTANDS(USER(ALICE), scribble);
}

TEST_F(xsched, lying_as_root_of_a_user_namespace)
{
	WITHSTANDS(USER(ALICE, .namespaces = CLONE_NEWUSER), scribble);
}

static void ring(struct __test_metadata *_metadata, struct raw_client *c)
{
	struct raw_queue q;

	claim(_metadata, c, &q, 1);
	for (;;) {
		COMPLETE(&q);
		SUBMIT(&q);
	}
}

TEST_F(xsched, ringing_in_a_loop)
{
	WITHSTANDS(USER(ALICE), ring);
}

static void overrun_and_leave(struct __test_metadata *_metadata,
			      struct raw_client *c)
{
	struct raw_queue q;

	claim(_metadata, c, &q, 1);
	q.progress->inflight = 1;
	await_flags(_metadata, &q, XSCHED_GRANT_STALLED);
	ASSERT_EQ(0, raw_destroy(&q));
}

TEST_F(xsched, leaving_after_each_overrun)
{
	WITHSTANDS(USER(ALICE), overrun_and_leave);
}

/* Each leaves owing its siblings time that they never come back for. */
TEST_F_TIMEOUT(xsched, leaving_debts_in_many_cgroups, 300)
{
	struct cgroup cgroups[DEBTORS_MAX + 16];
	struct raw_queue q;
	char name[16];

	USE_POLICY("fair");
	START(.uid = BOB);
	for (size_t i = 0; i < ARRAY_SIZE(cgroups); i++) {
		snprintf(name, sizeof(name), "%zu", i);
		cgroups[i] = CGROUP(name);
		ASSERT_EQ(0, raw_file_write(cgroups[i].procs, "0"));
		ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 0));
		q.progress->inflight = 1;
		SUBMIT(&q);
		ASSERT_TRUE(raw_eventually(INFO(&q).device_ns));
		ASSERT_EQ(0, raw_destroy(&q));
	}
	ASSERT_EQ(0, raw_file_write(CGROUP_ROOT "/cgroup.procs", "0"));
	for (size_t i = 0; i < ARRAY_SIZE(cgroups); i++) {
		close(cgroups[i].fd);
		ASSERT_EQ(0, rmdir(cgroups[i].dir));
	}
	/* The module still takes this process to be in the last. */
	EXPECT_TRUE(raw_eventually(DYING_CGROUPS() <= DEBTORS_MAX + 1));
}

/* One rank claims to be in a collective for ever, so the other may run on. */
static void never_stop(struct __test_metadata *_metadata, struct raw_client *c)
{
	struct raw_queue queues[CROWD], peer;

	ASSERT_EQ(0, raw_join(c, 1));
	ASSERT_EQ(0, raw_create(c, &peer, OTHER_KEY, 0));
	ASSERT_LE(0, raw_submit(&peer));
	ASSERT_TRUE(raw_launch(&peer));
	claim(_metadata, c, queues, CROWD);
	for (;; raw_sleep(RAW_MS)) {
		peer.progress->progress++;
		for (int i = 0; i < CROWD; i++) {
			raw_land(&queues[i]);
			if (raw_flags(&queues[i]) & XSCHED_GRANT_STALLED)
				ASSERT_LE(0, raw_ring(&queues[i]));
		}
	}
}

TEST_F(xsched, never_stopping_a_gang)
{
	WITHSTANDS(USER(ALICE), never_stop);
}

/* Makes a queue on one new device after another, and returns the error. */
static int fill_devices(struct raw_client *c, int *made)
{
	struct raw_queue q;
	char key[32];
	int err;

	for (*made = 0;; ++*made) {
		snprintf(key, sizeof(key), "test:%d:%d", getpid(), *made);
		err = raw_create(c, &q, key, 0);
		if (err)
			return err;
	}
}

static void exceed_limits(struct __test_metadata *_metadata,
			  struct raw_client *c)
{
	struct raw_queue q;
	int made, err;

	ASSERT_EQ(-EDQUOT, fill_devices(c, &made));
	ASSERT_EQ(-EDQUOT, raw_create(c, &q, KEY, 0));
	ASSERT_EQ(-EINVAL, raw_create(c, &q, "%s", 0));
	ASSERT_EQ(-EFAULT, raw_ioctl(c, XSCHED_IOC_CREATE, NULL));
	do
		err = raw_create(c, &q, OTHER_KEY, 0);
	while (err == -EDQUOT);
	ASSERT_EQ(-EDQUOT, err);
}

TEST_F(xsched, filling_the_device_table)
{
	struct raw_client c;
	struct raw_queue q;

	WITHSTANDS(USER(ALICE), exceed_limits);
	if (acting_as(_metadata, USER(BOB), &c)) {
		EXPECT_EQ(0, raw_create(&c, &q, OTHER_KEY, 0));
		_exit(0);
	}
}

/* Counts the uevents that have come, and tells whether one added @key. */
static bool hears_of(int sock, const char *key, int *count)
{
	char text[4096], wanted[64];
	bool added = false;
	ssize_t len;

	snprintf(wanted, sizeof(wanted), "add@/devices/virtual/xsched/xpu%d",
		 raw_device(key));
	while ((len = recv(sock, text, sizeof(text) - 1, MSG_DONTWAIT)) > 0) {
		text[len] = '\0';
		*count += !!strstr(text, "/xsched/");
		/* An earlier device of that number has been removed since. */
		if (strstr(text, strchr(wanted, '@')))
			added = !strcmp(text, wanted);
	}
	return added;
}

TEST_F_TIMEOUT(xsched, making_devices_in_a_loop, 300)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int sock = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT);
	int log = open_log(_metadata), count = 0;
	__u64 began = raw_now(), seconds;
	struct raw_queue q;

	ASSERT_EQ(0, bind(sock, (struct sockaddr *)&kernel, sizeof(kernel)));
	for (int i = 0; i < 10 * UEVENT_BURST; i++) {
		ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 0));
		ASSERT_EQ(0, raw_destroy(&q));
		hears_of(sock, KEY, &count);
	}
	/* Each that is announced is also removed, and one may come late. */
	seconds = (raw_now() - began) / (1000 * RAW_MS) + 2;
	EXPECT_GE(seconds * 2 * (UEVENT_BURST + 1), count);

	/* One that stays is announced all the same. */
	ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 0));
	EXPECT_TRUE(raw_eventually(hears_of(sock, OTHER_KEY, &count)));
	expect_quiet(_metadata, log);
}

/* A user namespace of @owner's with many uids, as newuidmap(1) would give. */
static int make_user_ns(struct __test_metadata *_metadata, uid_t owner)
{
	pid_t pid = fork_as(_metadata, USER(owner));
	char path[64];
	int status, fd;

	if (!pid) {
		ASSERT_EQ(0, unshare(CLONE_NEWUSER));
		raise(SIGSTOP);
	}
	ASSERT_EQ(pid, waitpid(pid, &status, WUNTRACED));
	snprintf(path, sizeof(path), "/proc/%d/uid_map", pid);
	ASSERT_EQ(0, raw_file_write(path, SUBUIDS));
	snprintf(path, sizeof(path), "/proc/%d/gid_map", pid);
	ASSERT_EQ(0, raw_file_write(path, SUBUIDS));
	snprintf(path, sizeof(path), "/proc/%d/ns/user", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	ASSERT_LT(0, fd);
	stop(_metadata, &(struct peer){ .pid = pid });
	return fd;
}

TEST_F(xsched, the_uids_of_a_namespace_have_one_share)
{
	int user_ns = make_user_ns(_metadata, ALICE);

	USE_POLICY("fair");
	START(.uid = BOB);
	START(.uid = 1, .user_ns = user_ns);
	START(.uid = 2, .user_ns = user_ns);
	SPLIT(50, 25, 25);
}

/* What a second uid of a namespace gets, when each user may have one queue. */
static void expect_second_queue(struct __test_metadata *_metadata, uid_t owner,
				int expected)
{
	int user_ns = make_user_ns(_metadata, owner);
	struct raw_client c;
	struct raw_queue q;
	pid_t pid;

	ASSERT_EQ(0, raw_param_set("user_max_queues", 1));
	START(.uid = 1, .user_ns = user_ns);
	pid = fork_as(_metadata, USER(0));
	if (!pid) {
		ASSERT_EQ(0, setns(user_ns, CLONE_NEWUSER));
		ASSERT_EQ(0, raw_become(2));
		ASSERT_EQ(0, raw_open(&c));
		EXPECT_EQ(expected, raw_create(&c, &q, KEY, 0));
		_exit(0);
	}
	reap(_metadata, pid, 0);
}

TEST_F(xsched, the_uids_of_a_namespace_have_one_limit)
{
	expect_second_queue(_metadata, ALICE, -EDQUOT);
}

TEST_F(xsched, a_container_made_by_root_has_users_of_its_own)
{
	expect_second_queue(_metadata, 0, 0);
}

/* In the cgroup that is @up levels above @g. */
static void control(struct __test_metadata *_metadata, const struct cgroup *g,
		    int up, const char *change)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s%.*s/cgroup.subtree_control", g->dir,
		 3 * up, "/../../..");
	ASSERT_EQ(0, raw_file_write(path, change));
}

/* Makes the deepest cgroup that counts, below one with a limit on memory. */
static struct cgroup make_deep(struct __test_metadata *_metadata,
			       struct cgroup *top)
{
	char name[2 * XSCHED_CGROUP_DEPTH_MAX] = "a";
	struct cgroup deep = *top = CGROUP(name);

	for (int up = CGROUP_FIRST_DEPTH; up; up--)
		control(_metadata, top, up, "+memory");
	for (int i = CGROUP_FIRST_DEPTH; i < XSCHED_CGROUP_DEPTH_MAX; i++) {
		memcpy(strchr(name, '\0'), "/a", sizeof("/a"));
		deep = CGROUP(name);
	}
	return deep;
}

static void take_memory(struct __test_metadata *_metadata)
{
	ASSERT_NE(MAP_FAILED,
		  mmap(NULL, BALLAST, PROT_READ | PROT_WRITE,
		       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
}

/* Her doorbell has to make a group for each level on each device. */
static void ring_over_the_limit(struct __test_metadata *_metadata,
				const struct cgroup *deep)
{
	struct raw_client c;
	struct raw_queue q;
	char key[16];

	ASSERT_EQ(0, raw_open(&c));
	for (int i = 0; i < 32; i++) {
		snprintf(key, sizeof(key), "many:%d", i);
		ASSERT_EQ(0, raw_create(&c, &q, key, 0));
	}
	ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
	SUBMIT(&q);
	COMPLETE(&q);
	ASSERT_EQ(0, raw_file_write(deep->procs, "0"));
	take_memory(_metadata);
	raise(SIGSTOP);
	raw_submit(&q);
	/* She stays throttled, however late the test looks. */
	for (;;)
		take_memory(_metadata);
}

/* Where she sleeps for it before her doorbell has rung, all others wait too. */
TEST_F(xsched, memory_high_throttles_outside_the_module)
{
	struct cgroup top, deep = make_deep(_metadata, &top);
	pid_t pid = fork_as(_metadata, USER(0));
	char path[PATH_MAX], where[64];
	long long rung;
	int status;

	if (!pid)
		ring_over_the_limit(_metadata, &deep);
	ASSERT_EQ(pid, waitpid(pid, &status, WUNTRACED));
	ASSERT_TRUE(WIFSTOPPED(status));
	rung = raw_attr_get(KEY, "doorbells");
	snprintf(path, sizeof(path), "%s/memory.high", top.dir);
	ASSERT_EQ(0, raw_file_write(path, "4096"));
	ASSERT_EQ(0, kill(pid, SIGCONT));

	snprintf(path, sizeof(path), "/proc/%d/wchan", pid);
	EXPECT_TRUE(raw_eventually(raw_file_read(path, where, sizeof(where)) >
					   0 &&
				   strstr(where, "over_high")));
	EXPECT_EQ(rung + 1, raw_attr_get(KEY, "doorbells"));
	stop(_metadata, &(struct peer){ .pid = pid });
	/* Or the page cache could hold on to later tests' cgroups. */
	for (int up = 1; up <= CGROUP_FIRST_DEPTH; up++)
		control(_metadata, &top, up, "-memory");
}

TEST_HARNESS_MAIN
