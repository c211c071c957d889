// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stress run: scheduled programs make and destroy queues on the virtual
 * accelerator, while this upsets them and the module at random.
 *
 * Usage: chaos [--processes N] [--upsets N] [--seed N] [--bpf]
 */
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "kselftest.h"
#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/folder.h"
#include "tools/testbed/vaccel/libvaccel.h"
#include "stress.h"

#define MAX_PROCESSES 1000
#define REPORT_EVERY 500
#define CGROUPS 4
#define CGROUP_DIR "/sys/fs/cgroup/xsched-stress-%d"
#define FIRST_UID 61001
#define DRIVER_LEVEL "/sys/module/vaccel/parameters/level"
#define BPF_POLICY "priority"
/* For the first work or the last, of all the processes on an emulated CPU. */
#define PATIENCE_NS (300000 * RAW_MS)

struct board *board;

static int nr_processes = 16, nr_upsets = 100;
static bool with_bpf;
static char build[PATH_MAX];
static struct raw_client client;
static pid_t pids[MAX_PROCESSES], loader;
static int complaints[2], failures, reloads;

static int below(int n)
{
	return (int)(random() % n);
}

static const char *key_of(int device)
{
	static char key[XSCHED_KEY_SIZE];

	snprintf(key, sizeof(key), "ascend:%d", device);
	return key;
}

static const char *cgroup_file(int cgroup, const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), CGROUP_DIR "/%s", cgroup, name);
	return path;
}

static void spawn(int slot)
{
	long seed = random();

	fflush(stdout);
	pids[slot] = fork();
	MUST(pids[slot] < 0);
	if (pids[slot])
		return;
	srandom(seed);
	MUST(setpriority(PRIO_PROCESS, 0, PRIO_MAX));
	close(client.fd);
	MUST_EQ(dup2(complaints[1], STDERR_FILENO), STDERR_FILENO);
	MUST(raw_file_write(cgroup_file(slot % CGROUPS, "cgroup.procs"), "0"));
	/* It is read at the next exec. */
	MUST(setenv("XSCHED_GANG", slot % 4 ? "off" : below(2) ? "a" : "b", 1));
	work(slot % 2 ? FIRST_UID + slot % 3 : 0, false);
}

/* Orphans come here too. Returns whether any child is left. */
static bool reap(void)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (status && status != SIGKILL) {
			ksft_print_msg("%d ended with %#x\n", pid, status);
			failures++;
		}
		if (pid == loader) {
			reloads += !status;
			loader = 0;
		}
		for (int i = 0; i < nr_processes; i++) {
			if (pids[i] != pid)
				continue;
			pids[i] = 0;
			if (!board->stop)
				spawn(i);
		}
	}
	return !pid;
}

static pid_t any_process(void)
{
	return pids[below(nr_processes)];
}

static void kill_one(void)
{
	MUST(kill(any_process(), SIGKILL));
}

static void stop_one(void)
{
	MUST(kill(any_process(), SIGSTOP));
}

static void continue_all(void)
{
	for (int i = 0; i < nr_processes; i++)
		MUST(pids[i] && kill(pids[i], SIGCONT));
}

static void freeze_or_thaw(void)
{
	MUST(raw_file_write(cgroup_file(below(CGROUPS), "cgroup.freeze"),
			    below(3) ? "0" : "1"));
}

static void move_one(void)
{
	char pid[16];
	int err;

	snprintf(pid, sizeof(pid), "%d", any_process());
	err = raw_file_write(cgroup_file(below(CGROUPS), "cgroup.procs"), pid);
	MUST(err == -ESRCH ? 0 : err);
}

static void hint_one(void)
{
	static const struct {
		enum xsched_hint hint;
		int min, span;
	} hints[] = {
		{ XSCHED_HINT_PRIORITY, -2, 5 },
		{ XSCHED_HINT_SHARE, 20, 81 },
		{ XSCHED_HINT_CAP, 20, 81 },
		{ XSCHED_HINT_LEVEL, 1, 3 },
		{ XSCHED_HINT_DEADLINE, 0, 9999 },
	};
	int i = below(ARRAY_SIZE(hints));
	int err = raw_set(&client, XSCHED_SET_PID, any_process(), hints[i].hint,
			  hints[i].min + below(hints[i].span));

	MUST(err == -ESRCH ? 0 : err);
}

static void switch_policy(void)
{
	char text[1024], *rest = text, *names[64];
	int count = 0, err;

	MUST(raw_file_read(RAW_CLASS "/policies", text, sizeof(text)) <= 0);
	while (rest && count < (int)ARRAY_SIZE(names))
		names[count++] = strsep(&rest, " ");
	err = raw_attr_write(key_of(below(DEVICES)), "policy",
			     names[below(count)]);
	/* A BPF policy may be between two of its loads. */
	MUST(with_bpf && err == -EINVAL ? 0 : err);
}

static void unbind_or_offer_driver(void)
{
	MUST(raw_file_write(DRIVER_LEVEL, below(3) ? "3" : "1"));
}

static pid_t run_xsched_bpf(const char *verb, const char *what)
{
	char command[PATH_MAX + 16];
	pid_t pid;

	snprintf(command, sizeof(command), "%s/bin/xsched", build);
	fflush(stdout);
	pid = fork();
	MUST(pid < 0);
	if (pid)
		return pid;
	MUST(unsetenv("LD_PRELOAD"));
	MUST(!freopen("/dev/null", "w", stdout));
	MUST(execl(command, "xsched", "bpf", verb, what, NULL));
	return 0;
}

static void reload_bpf(void)
{
	char object[PATH_MAX + 32];

	if (!with_bpf || loader)
		return;
	snprintf(object, sizeof(object), "%s/bpf/" BPF_POLICY ".bpf.o", build);
	loader = run_xsched_bpf("load", object);
}

/* Until there has been enough of everything, however slow the machine is. */
static bool upset_programs(void)
{
	static void (*const upsets[])(void) = {
		kill_one,	stop_one,      stop_one,
		continue_all,	move_one,      hint_one,
		freeze_or_thaw, switch_policy, unbind_or_offer_driver,
		reload_bpf,
	};
	__u64 end = raw_now() + PATIENCE_NS;

	for (int i = 0;
	     i < nr_upsets || (int)board->rounds < nr_upsets || !board->forks ||
	     !board->execs || (with_bpf && reloads < 3);
	     i++) {
		if (i >= nr_upsets && raw_now() > end)
			return false;
		if (i && !(i % REPORT_EVERY))
			ksft_print_msg("%d upsets, %u rounds\n", i,
				       board->rounds);
		upsets[below(ARRAY_SIZE(upsets))]();
		raw_sleep(below(20) * RAW_MS);
		reap();
	}
	return true;
}

static bool let_finish(void)
{
	__u64 end = raw_now() + PATIENCE_NS;

	board->stop = true;
	for (int i = 0; i < CGROUPS; i++)
		MUST(raw_file_write(cgroup_file(i, "cgroup.freeze"), "0"));
	continue_all();
	while (reap() && raw_now() < end)
		raw_sleep(10 * RAW_MS);
	return !reap();
}

/* The library says so whenever it lets a program run unscheduled. */
static bool nobody_complained(void)
{
	char text[2048] = "";

	if (read(complaints[0], text, sizeof(text) - 1) <= 0)
		return true;
	for (char *rest = text; rest;)
		ksft_print_msg("%s\n", strsep(&rest, "\n"));
	return false;
}

static bool were_scheduled(void)
{
	long long preemptions = 0, stalls = 0, queues = 0;

	for (int i = 0; i < DEVICES; i++) {
		preemptions += raw_attr_get(key_of(i), "preemptions");
		stalls += raw_attr_get(key_of(i), "stalls");
		queues += raw_attr_get(key_of(i), "queues");
	}
	ksft_print_msg("%u programs, %u rounds, %u forks, %u execs\n",
		       board->nr_lives, board->rounds, board->forks,
		       board->execs);
	ksft_print_msg("%lld preemptions, %lld stalls, %d BPF loads\n",
		       preemptions, stalls, reloads);
	return preemptions > 0 && !queues;
}

static bool modules_unload(void)
{
	int module = open(getenv("XSCHED_KO") ?: "", O_RDONLY | O_CLOEXEC);

	if (with_bpf)
		MUST(waitpid(run_xsched_bpf("unload", NULL), NULL, 0) < 0);
	raw_close(&client);
	return !vaccel_unload() &&
	       raw_eventually(!syscall(SYS_delete_module, "xsched",
				       O_NONBLOCK)) &&
	       !syscall(SYS_finit_module, module, "", 0);
}

/* In a child, since to read the record keeps the accelerator open. */
static bool audit_passes(void)
{
	int status;
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (!pid)
		exit(!ran_exactly_once());
	return waitpid(pid, &status, 0) == pid && !status;
}

static void map_board(void)
{
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED,
		     STDIN_FILENO, 0);
	MUST(board == MAP_FAILED);
}

static void set_up(void)
{
	MUST(dup2(memfd_create("board", MFD_CLOEXEC), STDIN_FILENO));
	MUST(ftruncate(STDIN_FILENO, sizeof(*board)));
	map_board();
	MUST(pipe2(complaints, O_CLOEXEC | O_NONBLOCK));
	MUST(prctl(PR_SET_CHILD_SUBREAPER, 1));
	/* Or this and the BPF loader would each be one among hundreds. */
	MUST(setpriority(PRIO_PROCESS, 0, PRIO_MIN));
	MUST(vaccel_load("records=1048576"));
	MUST(raw_open(&client));
	for (int i = 0; i < DEVICES; i++) {
		MUST(raw_pin(key_of(i)));
		MUST(raw_attr_set(key_of(i), "stall_ms", 50));
	}
	for (int i = 0; i < CGROUPS; i++)
		MUST(mkdir(cgroup_file(i, ""), 0755));
}

/* The programs are forked from here, so they need the shim from the start. */
static void preload(char **argv)
{
	char shim[PATH_MAX + 32];

	snprintf(shim, sizeof(shim), "%s/lib/libshimascend.so", build);
	if (!strcmp(getenv("LD_PRELOAD") ?: "", shim))
		return;
	MUST(setenv("LD_PRELOAD", shim, 1));
	MUST(setenv("XSCHED_AUTO_XQUEUE_LEVEL", "3", 1));
	MUST(execv("/proc/self/exe", argv));
}

static void parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "processes", required_argument, NULL, 'p' },
		{ "upsets", required_argument, NULL, 'u' },
		{ "seed", required_argument, NULL, 's' },
		{ "bpf", no_argument, NULL, 'b' },
		{ "work", no_argument, NULL, 'w' },
		{ "work-once", no_argument, NULL, 'o' },
		{},
	};
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
		int value = optarg ? (int)strtol(optarg, NULL, 0) : 0;

		if (option == 'w' || option == 'o') {
			map_board();
			work(0, option == 'o');
		} else if (option == 'p' && value > 0 &&
			   value <= MAX_PROCESSES) {
			nr_processes = value;
		} else if (option == 'u' && value > 0) {
			nr_upsets = value;
		} else if (option == 's') {
			srandom(value);
		} else if (option == 'b') {
			with_bpf = true;
		} else {
			ksft_exit_fail_msg("bad option; see chaos.c\n");
		}
	}
}

int main(int argc, char **argv)
{
	bool busy, finished;

	parse_options(argc, argv);
	/* Only the guest sets this, so the host's modules are safe. */
	MUST(!getenv("XSCHED_KO"));
	build_folder(build);
	preload(argv);

	ksft_print_header();
	ksft_set_plan(6);
	set_up();
	for (int i = 0; i < nr_processes; i++)
		spawn(i);
	busy = upset_programs();
	finished = let_finish();
	for (int i = 0; i < CGROUPS; i++) {
		MUST(raw_file_write(cgroup_file(i, "cgroup.kill"), "1"));
		MUST(!raw_eventually(!rmdir(cgroup_file(i, ""))));
	}

	ksft_test_result(busy && finished, "work goes on, and ends\n");
	ksft_test_result(!failures, "every result is right\n");
	ksft_test_result(nobody_complained(), "nobody runs unscheduled\n");
	ksft_test_result(were_scheduled(), "queues are preempted, and go\n");
	ksft_test_result(audit_passes(), "every command runs exactly once\n");
	ksft_test_result(modules_unload(), "the modules unload\n");
	ksft_finished();
}
