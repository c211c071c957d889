// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Fails each allocation of each call that makes any: first that one alone, and
 * then with all that follow it. A call either gives ENOMEM, changes nothing and
 * can be repeated, or it has found a way round and done all of its work.
 *
 * kmemleak looks for lost objects when the guest ends. It does not see pages
 * and references to cgroups, so those are counted here.
 */
#include <errno.h>
#include <fcntl.h>
#include <kselftest.h>
#include <linux/securebits.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest.h"
#include "pages.h"
#include "policies.h"
#include "selftests/module/telemetry/link.h"
#include "tools/testbed/vaccel/uapi.h"

#define KEY "faults:0"
#define OTHER_KEY "faults:1"
#define OUTER CGROUPS "/faults"
#define INNER OUTER "/inner"
/* A uid whose entry in an xarray needs nodes. */
#define USER 1000

static struct raw_client client = { .fd = -1 };
static struct raw_queue first, second;
static struct link link_;
static int file = -1;
static __u32 stream;
static pid_t child;

static bool reads(const char *path, const char *part)
{
	char text[1024];

	return raw_file_read(path, text, sizeof(text)) > 0 &&
	       strstr(text, part);
}

static bool runs(struct raw_queue *q)
{
	return raw_submit(q) >= 0 &&
	       raw_eventually(raw_flags(q) & XSCHED_GRANT_RUN) &&
	       raw_complete(q) >= 0;
}

static int do_open(void)
{
	return raw_open(&client);
}

static int open_in_cgroup(void)
{
	return guest_join_cgroup(INNER) ?: do_open();
}

static int do_create(void)
{
	return raw_create(&client, &first, KEY, 0);
}

static bool created(void)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", client.fd);
	return reads(path, KEY) && runs(&first);
}

static int with_queues(void)
{
	int err = do_open() ?: do_create();

	return err ?: raw_create(&client, &second, OTHER_KEY, 0);
}

static int do_join(void)
{
	struct xsched_gang arg = { .size = sizeof(arg), .name = 1 };

	return raw_ioctl(&client, XSCHED_IOC_GANG, &arg);
}

/* The device is there already, which keeps the sweep short. */
static int in_gang(void)
{
	return (raw_pin(KEY) ?: do_open()) ?: do_join();
}

/* The first few ids need no memory. */
static int with_fresh_ids(void)
{
	int err = with_queues();

	while (!err && second.id % 64 != 63) {
		raw_destroy(&second);
		err = raw_create(&client, &second, KEY, 0);
	}
	return err;
}

static int do_touch(void)
{
	size_t last = (client.abi.nr_slots - 1UL) * client.abi.progress_stride;

	/* Where the program's own access would be retried, a call gives up. */
	if (getrandom(client.progress + last, 1, GRND_INSECURE) == 1)
		return 0;
	return errno == EFAULT ? -ENOMEM : -errno;
}

static int moved(void)
{
	return with_queues() ?: guest_join_cgroup(INNER);
}

static int do_ring(void)
{
	int flags = raw_submit(&first);

	return flags < 0 ? flags : 0;
}

static int as_user(void)
{
	/* Arming a fault needs root's capabilities. */
	if (prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) || seteuid(USER))
		return -errno;
	return do_open();
}

static int do_focus(void)
{
	struct xsched_focus arg = { .size = sizeof(arg), .pid = getpid() };

	return raw_ioctl(&client, XSCHED_IOC_FOCUS, &arg);
}

/* A new queue ends the announcement of the last attempt. */
static int unannounced(void)
{
	return (do_open() ?: do_create()) ?: raw_destroy(&first);
}

static int do_announce(void)
{
	return raw_announce(&client, 1);
}

/* Only the first hints for a process need memory, so each has a new one. */
static int with_child(void)
{
	child = pages_fork();
	if (!child)
		_exit(pause());
	return child < 0 ? -errno : do_open();
}

static int do_set_descendants(void)
{
	return raw_set(&client, XSCHED_SET_PID | XSCHED_SET_DESCENDANTS, child,
		       XSCHED_HINT_PRIORITY, 1);
}

/* Only the first debt on a device needs memory, so each has a new one. */
static int in_debt(void)
{
	struct xsched_hints cap = raw_hint(XSCHED_HINT_CAP, 1);
	static unsigned int devices;
	char key[32];
	int err;

	snprintf(key, sizeof(key), "faults:debt:%u", devices++);
	err = do_open() ?: raw_create_hinted(&client, &first, key, &cap);
	if (err)
		return err;
	first.progress->inflight = 1;
	err = do_ring();
	raw_sleep(100 * RAW_MS);
	return err;
}

static int do_destroy(void)
{
	return raw_destroy(&first);
}

static int set_group(__u32 flags)
{
	struct xsched_group arg = { .size = sizeof(arg), .flags = flags };

	arg.cgroup_fd = file;
	arg.cap = flags & XSCHED_GROUP_CAP ? 50 : 0;
	return raw_ioctl(&client, XSCHED_IOC_GROUP, &arg);
}

static int with_cgroup(void)
{
	file = open(INNER, O_RDONLY | O_CLOEXEC);
	return do_open() ?: set_group(XSCHED_GROUP_RESET);
}

static int do_group(void)
{
	return set_group(XSCHED_GROUP_CAP);
}

static int with_stream(void)
{
	struct vaccel_create arg = {};

	file = open("/dev/vaccel", O_RDWR | O_CLOEXEC);
	if (ioctl(file, VACCEL_IOC_CREATE, &arg))
		return -errno;
	stream = arg.stream;
	return with_queues();
}

static int do_bind(void)
{
	struct xsched_bind arg = {
		.size = sizeof(arg),
		.id = first.id,
		.fd = file,
		.cookie = stream,
	};

	return raw_ioctl(&client, XSCHED_IOC_BIND, &arg);
}

static int unregistered(void)
{
	return raw_file_write(VACCEL_LEVEL, "1");
}

static int do_register(void)
{
	return raw_file_write(VACCEL_LEVEL, "3");
}

static int do_pin(void)
{
	return raw_pin(KEY);
}

static bool pinned(void)
{
	return raw_attr_get(KEY, "queues") == 0;
}

static int with_link(void)
{
	return link_open(&link_) ?: with_queues();
}

static int do_dump(void)
{
	return link_ask(&link_, XSCHED_CMD_QUEUE_GET, NLM_F_DUMP);
}

static bool dumped(void)
{
	return link_.count == 2;
}

static int listening(void)
{
	static struct link listener;

	return (listener.sock ? 0 : link_listen(&listener, 0)) ?: with_link();
}

/* The request sends the events that the doorbell has just recorded. */
static int do_flush(void)
{
	return do_ring() ?: link_ask(&link_, XSCHED_CMD_STREAM_GET, NLM_F_ACK);
}

static int with_policy(void)
{
	return policy_prepare(0);
}

static int do_attach(void)
{
	return policy_attach(0);
}

static bool attached(void)
{
	return reads(RAW_CLASS "/policies", "bpf:");
}

static int unloaded(void)
{
	guest_unload("vaccel");
	return raw_eventually(!guest_unload("xsched")) ? 0 : -EBUSY;
}

static int do_load(void)
{
	return guest_load("XSCHED_KO");
}

static bool loaded(void)
{
	return !do_open() && !do_create() && created();
}

/**
 * struct scenario - a call that allocates
 * @name: for the report
 * @prepare: what comes before it, from a module with no clients; or NULL
 * @act: the call
 * @is_done: whether all of its work is there; NULL if success says so
 * @defers: it succeeds anyway, and does without or allocates in a later call
 */
struct scenario {
	const char *name;
	int (*prepare)(void);
	int (*act)(void);
	bool (*is_done)(void);
	bool defers;
};

static const struct scenario scenarios[] = {
	{ "open", NULL, do_open },
	{ "a first queue", open_in_cgroup, do_create, created },
	{ "a queue in a gang", in_gang, do_create, created },
	{ "a queue whose id needs memory", with_fresh_ids, do_create, created },
	{ "a control page", do_open, do_touch },
	{ "a doorbell in a new cgroup", moved, do_ring, created, true },
	{ "joining a gang", with_queues, do_join, created },
	{ "the focus", as_user, do_focus },
	{ "an announcement", unannounced, do_announce },
	{ "hints for descendants", with_child, do_set_descendants },
	{ "a debt", in_debt, do_destroy, NULL, true },
	{ "a cgroup's settings", with_cgroup, do_group },
	{ "binding", with_stream, do_bind, created },
	{ "registering a driver", unregistered, do_register },
	{ "pinning a device", NULL, do_pin, pinned },
	{ "a dump of queues", with_link, do_dump, dumped },
	{ "sending events", listening, do_flush },
	{ "loading", unloaded, do_load, loaded },
	/* Last, because the policy keeps the module loaded. */
	{ "a BPF policy", with_policy, do_attach, attached },
};

static bool clean_up(void)
{
	struct xsched_focus nobody = { .size = sizeof(nobody) };

	raw_ioctl(&client, XSCHED_IOC_FOCUS, &nobody);
	raw_close(&client);
	policy_detach(0);
	link_close(&link_);
	if (file >= 0)
		close(file);
	file = -1;
	if (child > 0 && !kill(child, SIGKILL))
		waitpid(child, NULL, 0);
	child = 0;
	if (seteuid(0) || guest_join_cgroup(CGROUPS))
		return false;
	raw_unpin(KEY);
	return !guest_count_devices();
}

/* One number for what a call that fails must leave as it was. */
static int census(void)
{
	int queues = client.fd < 0 ? 0 : raw_queues_of(&client, 0, NULL, 0);

	return queues << 16 | guest_count_devices() << 1 |
	       !access(XSCHED_DEVICE_PATH, F_OK);
}

struct tally {
	bool lasting;
	unsigned int failed;
	unsigned int refused;
};

/* Returns what went wrong, or NULL. */
static const char *attempt(const struct scenario *s, unsigned int nth,
			   struct tally *tally)
{
	int before, err;

	if (s->prepare && s->prepare())
		return "the preparation failed";
	before = census();
	if (fault_arm(nth, tally->lasting))
		return "the fault cannot be armed";
	err = s->act();
	tally->failed += fault_disarm();

	if (err) {
		tally->refused++;
		if (err != -ENOMEM || tally->failed < nth)
			return strerror(-err);
		if (census() != before)
			return "the failed call changed something";
		if (s->act())
			return "the call cannot be repeated";
	}
	return !s->is_done || s->is_done() ? NULL : "its work is incomplete";
}

static bool sweep(const struct scenario *s, bool lasting)
{
	struct tally tally = { .lasting = lasting };
	unsigned int nth = 0;
	bool good = true;

	while (tally.failed == nth) {
		const char *wrong = attempt(s, ++nth, &tally);

		if (!clean_up())
			wrong = wrong ?: "a device was left behind";
		if (wrong)
			ksft_print_msg("allocation %u: %s\n", nth, wrong);
		good &= !wrong;
	}
	ksft_print_msg("%u allocations failed, and %u calls\n", tally.failed,
		       tally.refused);
	return good && tally.failed && (tally.refused || s->defers || !lasting);
}

static bool cgroups_are_freed(void)
{
	return !rmdir(INNER) && !rmdir(OUTER) &&
	       raw_eventually(reads(CGROUPS "/cgroup.stat",
				    "nr_dying_descendants 0"));
}

int main(void)
{
	ksft_print_header();
	if (guest_load("VACCEL_KO") || fault_setup() || pages_watch())
		ksft_exit_fail_msg("this needs tools/vm/run --kernel debug\n");
	ksft_set_plan(ARRAY_SIZE(scenarios) + 2);
	mkdir(OUTER, 0755);
	mkdir(INNER, 0755);

	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++) {
		const struct scenario *s = &scenarios[i];
		bool good = sweep(s, false);

		/* Loading is slow, and retries nothing. */
		if (s->act != do_load)
			good &= sweep(s, true);
		ksft_test_result(good, "%s\n", s->name);
	}
	ksft_test_result(pages_are_freed(), "no page is left\n");
	ksft_test_result(cgroups_are_freed(), "no cgroup is left\n");
	ksft_finished();
}
