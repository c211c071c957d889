// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * usage: policies [ROUNDS [PART PARTS]]
 *
 * Two jobs of four ranks share four devices under each of the module's
 * policies, or under every PARTSth of them, from number PART on.
 */
#include <kselftest.h>
#include <string.h>

#include "job.h"

#define MAX_POLICIES 64
#define DEFAULT_ROUNDS 20

static unsigned int argument(int argc, char **argv, int i,
			     unsigned int otherwise)
{
	return i < argc ? strtoul(argv[i], NULL, 10) : otherwise;
}

static bool start(struct job *jobs)
{
	memset(jobs, 0, 2 * sizeof(*jobs));
	return job_start(&jobs[0]) && job_start(&jobs[1]);
}

int main(int argc, char **argv)
{
	unsigned int rounds = argument(argc, argv, 1, DEFAULT_ROUNDS);
	unsigned int part = argument(argc, argv, 2, 0);
	unsigned int parts = argument(argc, argv, 3, 1) ?: 1;
	char line[512], *rest = line, *names[MAX_POLICIES], *name;
	unsigned int count = 0;
	struct job jobs[2];
	bool running;

	ksft_print_header();
	if (raw_file_read(RAW_CLASS "/policies", line, sizeof(line)) <= 0 ||
	    vaccel_load("records=1048576") ||
	    !devices_set("stall_ms", STALL_MS))
		ksft_exit_fail_msg("cannot set the modules up\n");
	for (unsigned int i = 0; i < MAX_POLICIES && rest; i++) {
		name = strsep(&rest, " ");
		if (i % parts == part)
			names[count++] = name;
	}

	ksft_set_plan(count + 1);
	running = start(jobs);
	for (unsigned int i = 0; i < count; i++) {
		bool ok = running && devices_set("policy", names[i]) &&
			  judge_contest(jobs, "collectives", rounds);

		ksft_test_result(ok, "%u rounds under %s\n", rounds, names[i]);
		if (running && !ok) {
			job_kill(&jobs[0]);
			job_kill(&jobs[1]);
			running = start(jobs);
		}
	}
	running = running && job_finish(&jobs[0]) && job_finish(&jobs[1]);
	ksft_test_result(running, "all ranks exit cleanly\n");
	job_kill(&jobs[0]);
	job_kill(&jobs[1]);
	ksft_finished();
}
