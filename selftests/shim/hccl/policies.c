// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * usage: policies [--server] [ROUNDS [POLICY]]
 *
 * Two jobs of four ranks share four devices under each of the module's
 * policies, or under one. With --server, a server stands in for the module.
 */
#include <kselftest.h>
#include <string.h>

#include "job.h"
#include "tools/testbed/raw/server.h"

#define MAX_POLICIES 64
#define DEFAULT_ROUNDS 4

static bool start(struct job *jobs)
{
	memset(jobs, 0, 2 * sizeof(*jobs));
	return job_start(&jobs[0]) && job_start(&jobs[1]);
}

static void contest(int argc, char **argv)
{
	unsigned int rounds = argc > 1 ? strtoul(argv[1], NULL, 10) :
					 DEFAULT_ROUNDS;
	char line[512], *rest = line, *names[MAX_POLICIES];
	unsigned int count = 0;
	struct job jobs[2];
	bool running;

	ksft_print_header();
	if (raw_file_read(RAW_CLASS "/policies", line, sizeof(line)) <= 0 ||
	    vaccel_load("records=1048576") ||
	    !devices_set("stall_ms", STALL_MS))
		ksft_exit_fail_msg("cannot set the modules up\n");
	if (!rounds)
		ksft_exit_fail_msg("usage: policies [--server] [ROUNDS [POLICY]]\n");
	if (argc > 2)
		rest = argv[2];
	while (rest && count < MAX_POLICIES)
		names[count++] = strsep(&rest, " ");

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
}

int main(int argc, char **argv)
{
	bool with_server = argc > 1 && !strcmp(argv[1], "--server");

	if (with_server) {
		raw_server_prepare();
		raw_server_start();
	}
	contest(argc - with_server, argv + with_server);
	if (with_server)
		raw_server_clean();
	ksft_finished();
}
