// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Loading, unloading, switching and rmmod, all at once and under load.
 */
#include <fcntl.h>

#include "loaded.h"
#include "selftests/module/policy/tenant.h"

#define NR_RELOADS 60
#define NR_RMMODS 3

static const char *module_path;

static int unload_module(void)
{
	return syscall(SYS_delete_module, "xsched", O_NONBLOCK) ? -errno : 0;
}

static struct bpf_map *load_map(const char *path)
{
	return bpf_object__next_map(load_object(path), NULL);
}

/* A child that repeats @step until it is stopped. */
static struct peer repeat(struct __test_metadata *_metadata,
			  void (*step)(struct __test_metadata *_metadata,
				       unsigned int n))
{
	struct peer peer = { .pid = fork_as(_metadata, USER(0)) };

	for (unsigned int n = 0; !peer.pid; n++) {
		step(_metadata, n);
		raw_sleep(RAW_MS / 4);
	}
	return peer;
}

static void switch_policy(struct __test_metadata *_metadata, unsigned int n)
{
	const char *name = n % 3 ? "bpf:srtf" :
				   policies[n / 3 % ARRAY_SIZE(policies)];
	int err = raw_attr_write(KEY, "policy", name);

	ASSERT_TRUE(!err || (n % 3 && err == -EINVAL));
}

static void try_rmmod(struct __test_metadata *_metadata, unsigned int n)
{
	ASSERT_EQ(-EWOULDBLOCK, unload_module());
}

/* Each is a new device, which gets the default policy of that moment. */
static void come_and_go(struct __test_metadata *_metadata, unsigned int n)
{
	struct raw_queue a, b;
	struct raw_client c;

	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, raw_create(&c, &a, OTHER_KEY, 0));
	ASSERT_EQ(0, raw_create(&c, &b, OTHER_KEY, 1));
	SUBMIT(&a);
	SUBMIT(&b);
	ASSERT_TRUE(raw_eventually(RUNS(&a) || RUNS(&b)));
	raw_close(&c);
}

static void all_progress(struct __test_metadata *_metadata)
{
	for (struct tenant *t = tenants; t < tenants + nr_tenants; t++) {
		__u64 before = t->commands[0];

		ASSERT_TRUE(raw_eventually(t->commands[0] > before + 1));
	}
}

TEST_F_TIMEOUT(xsched, reloads_under_load, 300)
{
	struct bpf_map *map = load_map("bpf/srtf");
	struct peer rivals[3];
	char name[ATTR_SIZE];

	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", 200));
	ASSERT_EQ(0, raw_attr_set(KEY, "floor_percent", 50));
	ASSERT_EQ(0, raw_attr_set(KEY, "timeslice_us", 2000));
	START(.bursts = true, .more_queues = 1);
	START(.bursts = true, .uid = ALICE, .hints = HINT(CAP, 40));
	START(.uid = BOB);
	rivals[0] = repeat(_metadata, switch_policy);
	rivals[1] = repeat(_metadata, try_rmmod);
	rivals[2] = repeat(_metadata, come_and_go);

	for (int i = 0; i < NR_RELOADS; i++) {
		struct bpf_link *link = bpf_map__attach_struct_ops(map);

		ASSERT_NE(NULL, link);
		ASSERT_EQ(0, raw_file_write(RAW_PARAMS "/default_policy",
					    "bpf:srtf"));
		USE("bpf:srtf");
		raw_sleep(i % 8 * RAW_MS);
		ASSERT_EQ(0, bpf_link__detach(link));
		bpf_link__destroy(link);
		ASSERT_STRNE("bpf:srtf", ATTR(KEY, "policy"));
		ASSERT_LT(0, raw_file_read(RAW_PARAMS "/default_policy", name,
					   sizeof(name)));
		ASSERT_STREQ("hpf", name);
	}

	for (size_t i = 0; i < ARRAY_SIZE(rivals); i++)
		stop(_metadata, &rivals[i]);
	all_progress(_metadata);
	EXPECT_EQ(6, raw_attr_get(KEY, "queues"));
}

FIXTURE(module)
{
	int ko;
};

FIXTURE_SETUP(module)
{
	self->ko = open(module_path, O_RDONLY | O_CLOEXEC);
	ASSERT_LE(0, self->ko);
}

FIXTURE_TEARDOWN(module)
{
	close(self->ko);
}

/* Whether it could, which depends on whether the module is still there. */
static bool load_and_use(void)
{
	struct bpf_object *object = open_object("bpf/priority");
	struct bpf_map *map = bpf_object__next_map(object, NULL);

	libbpf_set_print(NULL);
	return !bpf_object__load(object) && bpf_map__attach_struct_ops(map) &&
	       !raw_pin(KEY) && !raw_attr_write(KEY, "policy", "bpf:priority");
}

/* The module goes at some point of a load, or as soon as the loader has. */
TEST_F_TIMEOUT(module, rmmod_against_a_loader, 300)
{
	__u64 took = 0;

	for (int i = 0; i <= NR_RMMODS; i++) {
		__u64 began = raw_now();
		pid_t pid = fork_as(_metadata, USER(0));
		int status;

		if (!pid)
			_exit(!load_and_use());
		if (i) {
			raw_sleep(took * (6 + i) / (6 + NR_RMMODS));
		} else {
			reap(_metadata, pid, 0);
			took = raw_now() - began;
		}
		ASSERT_TRUE(raw_eventually(!unload_module()));
		if (i) {
			ASSERT_EQ(pid, waitpid(pid, &status, 0));
			ASSERT_TRUE(WIFEXITED(status));
		}
		ASSERT_EQ(0, syscall(SYS_finit_module, self->ko, "", 0));
	}
}

int main(int argc, char **argv)
{
	/* Only the guest sets this, so the host's modules are safe. */
	module_path = getenv("XSCHED_KO");
	if (!module_path)
		errx(1, "XSCHED_KO is not set");
	return test_harness_run(argc, argv);
}
