// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Usage: interfaces [SEED [SECONDS]]
 *
 * Runs rounds, each with the next seed: a few, or as many as fit in SECONDS.
 * A seed repeats a round's choices, but not how its threads interleave.
 */
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz.h"
#include "selftests/robustness/fuzz/policies.h"

#define SHORT_ROUNDS 4
/* A short run goes on until each call has had both outcomes, or this long. */
#define MAX_SHORT_ROUNDS 40

struct board *board;
const char *const keys[NR_KEYS] = { "fuzz:0", "fuzz:1", "fuzz:2" };
const char *const cgroups[NR_CGROUPS] = {
	CGROUPS,
	CGROUPS "/fuzz",
	CGROUPS "/fuzz/a",
	CGROUPS "/fuzz/b",
};

static const char *const limits[] = {
	"user_max_clients",
	"user_max_queues",
	"user_max_devices",
	"user_max_gangs",
};

static unsigned long long seed = 1;

void finding(const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (__atomic_fetch_add(&board->findings, 1, __ATOMIC_RELAXED) < 20)
		ksft_print_msg("seed %llu: %s\n", seed, text);
}

void count(enum call call, int result)
{
	__atomic_add_fetch(&board->outcomes[call][result >= 0], 1,
			   __ATOMIC_RELAXED);
}

/* BPF policies come and go while the workers give them to devices. */
static void change_policies(void)
{
	if (one_in(4))
		policy_detach(below(NR_POLICIES));
	else
		policy_attach(below(NR_POLICIES));
	raw_sleep(below(200 * RAW_MS));
}

static void run_workers(bool has_faults)
{
	int status;
	pid_t pid;

	seed_thread(~seed);
	for (unsigned int i = 0; i < NR_WORKERS; i++) {
		pid = fork();
		if (pid < 0)
			ksft_exit_fail_perror("fork");
		if (!pid)
			work(i, seed * NR_WORKERS + i, has_faults);
		board->pids[i] = pid;
	}
	while ((pid = waitpid(-1, &status, WNOHANG)) >= 0) {
		if (!pid)
			change_policies();
		else if (status && status != SIGKILL)
			finding("a worker ended with status %#x", status);
	}
	for (unsigned int i = 0; i < NR_POLICIES; i++)
		policy_detach(i);
}

/* Whatever state the round has left a device in, a newcomer must get it. */
static void check_recovery(void)
{
	struct raw_queue q;
	struct raw_client c;

	if (raw_open(&c)) {
		finding("the device does not open");
		return;
	}
	if (!raw_eventually(!raw_queues_of(&c, 0, NULL, 0)))
		finding("queues outlived their processes");
	for (int i = 0; i < NR_KEYS; i++) {
		if (raw_create(&c, &q, keys[i], 0) || raw_submit(&q) < 0 ||
		    !raw_eventually(raw_flags(&q) & XSCHED_GRANT_RUN) ||
		    raw_destroy(&q))
			finding("%s grants nothing any more", keys[i]);
	}
	raw_close(&c);
	guest_unpin_devices();
	if (!raw_eventually(!guest_count_devices()))
		finding("devices outlived their queues");
}

static void run_round(bool has_faults)
{
	for (int i = 1; i < NR_CGROUPS; i++)
		mkdir(cgroups[i], 0755);
	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		raw_param_set(limits[i], 1000);

	run_workers(has_faults);
	check_recovery();

	for (int i = NR_CGROUPS - 1; i; i--)
		rmdir(cgroups[i]);
	seed++;
}

static bool has_both_outcomes(void)
{
	for (int i = 0; i < NR_CALLS; i++) {
		if (!board->outcomes[i][false] || !board->outcomes[i][true])
			return false;
	}
	return true;
}

static void print_outcomes(unsigned int rounds)
{
	static const char *const names[] = { "mmap", "netlink", "sysfs" };

	ksft_print_msg("%u rounds\n", rounds);
	for (int i = 0; i < NR_CALLS; i++) {
		char name[16];

		snprintf(name, sizeof(name), "ioctl %d", i);
		ksft_print_msg("%-8s %9lu succeeded %9lu refused\n",
			       i < NR_IOCTLS ? name : names[i - NR_IOCTLS],
			       board->outcomes[i][true],
			       board->outcomes[i][false]);
	}
}

static unsigned long long number(const char *text)
{
	char *end;
	unsigned long long n = strtoull(text, &end, 10);

	if (*text < '0' || *text > '9' || *end)
		ksft_exit_fail_msg("usage: interfaces [SEED [SECONDS]]\n");
	return n;
}

int main(int argc, char **argv)
{
	unsigned int rounds = 0;
	bool has_faults;
	__u64 end = 0;

	ksft_print_header();
	if (argc > 1)
		seed = number(argv[1]);
	if (argc > 2)
		end = raw_now() + number(argv[2]) * 1000 * RAW_MS;
	if (guest_load("VACCEL_KO"))
		ksft_exit_fail_msg("this needs a guest: see tools/vm/run\n");
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (board == MAP_FAILED)
		ksft_exit_fail_perror("mmap");
	has_faults = !fault_setup();
	/* The module has no BTF on a kernel that is too old for them. */
	for (unsigned int i = 0; i < NR_POLICIES; i++) {
		if (!access("/sys/kernel/btf/xsched", F_OK) &&
		    policy_prepare(i))
			finding("BPF policy %u does not load", i);
	}

	ksft_set_plan(3);
	do {
		run_round(has_faults);
	} while (++rounds < SHORT_ROUNDS || raw_now() < end ||
		 (rounds < MAX_SHORT_ROUNDS && !has_both_outcomes()));

	print_outcomes(rounds);
	ksft_test_result(!board->findings, "each answer was an allowed one\n");
	ksft_test_result(has_both_outcomes(),
			 "each call succeeded, and was refused\n");
	ksft_test_result(raw_eventually(!guest_unload("vaccel")),
			 "the driver unloads\n");
	ksft_finished();
}
