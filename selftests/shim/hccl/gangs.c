// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Which ranks make a gang, and what being one does. */
#include "job.h"
#include "selftests/module/vaccel/test.h"

#define ROUNDS 4
#define NEVER_MS "600000"
#define USER 1000
#define MAX_QUEUES 8

FIXTURE(gang)
{
	struct job jobs[2];
	struct program urgent;
	struct history history;
	struct raw_client observer;
};

FIXTURE_SETUP(gang)
{
	OK(raw_open(&self->observer));
	ASSERT_TRUE(devices_set("policy", "hpf"));
	ASSERT_TRUE(devices_set("stall_ms", STALL_MS));
}

FIXTURE_TEARDOWN(gang)
{
	job_kill(&self->jobs[0]);
	job_kill(&self->jobs[1]);
	program_kill(&self->urgent);
	free(self->history.records);
}

static bool start_both(struct job *jobs, struct job first, struct job second)
{
	jobs[0] = first;
	jobs[1] = second;
	return job_start(&jobs[0]) && job_start(&jobs[1]);
}

/* Each job outranks the other on half of the devices. */
static bool cross_priorities(struct raw_client *observer, struct job *jobs)
{
	for (int i = 0; i < DEVICES; i++)
		if (raw_set(observer, XSCHED_SET_PID, jobs[i % 2].ranks[i].pid,
			    XSCHED_HINT_PRIORITY, 1))
			return false;
	return true;
}

/* One round makes the queues, so that they can be given hints. */
static bool start_crossed(FIXTURE_DATA(gang) * self, const char *gang)
{
	struct job job = { .gang = gang };
	bool ok = start_both(self->jobs, job, job);

	for (int i = 0; ok && i < 2; i++)
		ok = job_run(&self->jobs[i], "collectives", 1) &&
		     job_expect(&self->jobs[i], "@done");
	return ok && cross_priorities(&self->observer, self->jobs);
}

TEST_F(gang, root_info_keeps_crossed_jobs_from_stalling)
{
	ASSERT_TRUE(start_crossed(self, NULL));
	EXPECT_TRUE(judge_contest(self->jobs, "collectives", ROUNDS));
}

TEST_F(gang, without_gangs_crossed_jobs_stall)
{
	long long stalls;

	ASSERT_TRUE(start_crossed(self, "off"));
	/* Ranks that answer the watchdog stall only after 20 times this. */
	ASSERT_TRUE(devices_set("stall_ms", "500"));
	stalls = devices_count("stalls");
	ASSERT_TRUE(job_run(&self->jobs[0], "collectives", 0));
	ASSERT_TRUE(job_run(&self->jobs[1], "collectives", 0));
	EXPECT_TRUE(raw_eventually(devices_count("stalls") > stalls));
}

TEST_F(gang, different_names_make_two_gangs)
{
	ASSERT_TRUE(start_both(self->jobs, (struct job){ .gang = "one" },
			       (struct job){ .gang = "two" }));
	EXPECT_TRUE(judge_contest(self->jobs, "collectives", ROUNDS));
}

TEST_F(gang, one_name_makes_a_gang_for_each_user)
{
	ASSERT_TRUE(start_both(self->jobs,
			       (struct job){ .gang = "job", .uid = USER },
			       (struct job){ .gang = "job", .uid = USER + 1 }));
	EXPECT_TRUE(judge_contest(self->jobs, "collectives", ROUNDS));
}

TEST_F(gang, equal_tables_make_a_gang_for_each_job)
{
	ASSERT_TRUE(start_both(self->jobs,
			       (struct job){ .table = true, .id = "101" },
			       (struct job){ .table = true, .id = "102" }));
	EXPECT_TRUE(judge_contest(self->jobs, "collectives", ROUNDS));
}

TEST_F(gang, transfers_and_sub_communicators)
{
	ASSERT_TRUE(start_both(self->jobs, (struct job){}, (struct job){}));
	EXPECT_TRUE(judge_contest(self->jobs, "pipeline", ROUNDS));
	ASSERT_TRUE(devices_set("policy", "up"));
	EXPECT_TRUE(judge_contest(self->jobs, "pipeline", ROUNDS));
	EXPECT_TRUE(job_finish(&self->jobs[0]));
	EXPECT_TRUE(job_finish(&self->jobs[1]));
}

static bool goes_on(struct history *h, uint64_t mark, const struct job *job,
		    uint64_t since)
{
	return history_read(h, mark) &&
	       judge_advance(h, job, since, UINT64_MAX);
}

/* Whether the program has a queue in that state. */
static bool has_queue(const struct raw_client *observer,
		      const struct program *p, enum xsched_state state)
{
	struct xsched_info infos[MAX_QUEUES];
	int count = raw_queues_of(observer, p->pid, infos, MAX_QUEUES);

	for (int i = 0; i < count && i < MAX_QUEUES; i++) {
		if (infos[i].state == state)
			return true;
	}
	return false;
}

static bool is_off_its_devices(const struct raw_client *observer,
			       const struct job *job)
{
	for (int i = 0; i < (job->size ?: DEVICES); i++) {
		if (has_queue(observer, &job->ranks[i], XSCHED_STATE_GRANTED) ||
		    has_queue(observer, &job->ranks[i], XSCHED_STATE_DRAINING))
			return false;
	}
	return has_queue(observer, &job->ranks[0], XSCHED_STATE_WAITING);
}

/*
 * Starts the urgent work once the first job has left device 0. A launch that
 * was under way could otherwise land behind all of that work, and then the
 * other ranks would rightly run on for as long. So a queue that launches
 * nothing clears the device first.
 */
static void start_urgent(struct __test_metadata *_metadata,
			 FIXTURE_DATA(gang) * self)
{
	struct raw_client *observer = &self->observer;
	struct raw_queue herald;

	/* It does not answer the watchdog, and a slow gang may take long. */
	ASSERT_TRUE(devices_set("stall_ms", NEVER_MS));
	OK(raw_create(observer, &herald, "ascend:0", 1));
	ASSERT_LE(0, raw_submit(&herald));
	ASSERT_TRUE(raw_eventually(is_off_its_devices(observer, self->jobs)));
	ASSERT_TRUE(program_tell(&self->urgent, "go\n"));
	ASSERT_TRUE(raw_eventually(has_queue(observer, &self->urgent,
					     XSCHED_STATE_GRANTED)));
	OK(raw_destroy(&herald));
}

/*
 * Runs two seconds of urgent work on device 0 beside the jobs. Counts the new
 * collectives of each in its second half, and sees that they go on after it.
 * Those that a slow rank owes its peers are not new, however late they come.
 */
static void interrupt(struct __test_metadata *_metadata,
		      FIXTURE_DATA(gang) * self, int nr_jobs, long *advance)
{
	struct program *urgent = &self->urgent;
	struct history *h = &self->history;
	uint64_t mark, from, to;

	ASSERT_TRUE(infer_start(urgent, "dynamic", 1, 1));
	ASSERT_TRUE(program_tell(urgent, "load 50000 40 1 0 0 0 0 0\n"));
	ASSERT_TRUE(program_expect(urgent, "@ready"));
	/* A first round is slow, and a gang runs on while rank 0 is idle. */
	for (int i = 0; i < nr_jobs; i++) {
		ASSERT_TRUE(job_run(&self->jobs[i], "collectives", 1));
		ASSERT_TRUE(job_expect(&self->jobs[i], "@done"));
	}
	for (int i = 0; i < nr_jobs; i++) {
		ASSERT_TRUE(job_run(&self->jobs[i], "collectives", 0));
		ASSERT_TRUE(job_expect(&self->jobs[i], "@launched"));
	}

	mark = vaccel_record_mark();
	start_urgent(_metadata, self);
	ASSERT_TRUE(program_expect(urgent, "@stopped"));
	ASSERT_TRUE(history_read(h, mark));
	judge_late_span(h, urgent->pid, &from, &to);
	ASSERT_LT(from, to);

	/* A command is recorded only when it ends, so wait for later ones. */
	for (int i = 0; i < nr_jobs; i++) {
		const struct job *job = &self->jobs[i];

		EXPECT_TRUE(raw_eventually(goes_on(h, mark, job, to)));
		advance[i] = judge_advance(h, job, from, to);
	}
}

TEST_F(gang, urgent_work_on_one_device_stops_all_ranks)
{
	long advance;

	ASSERT_TRUE(job_start(&self->jobs[0]));
	interrupt(_metadata, self, 1, &advance);
	EXPECT_EQ(0, advance);
}

/* The second job shares no device with the first, or with the urgent work. */
static void interrupt_halves(struct __test_metadata *_metadata,
			     FIXTURE_DATA(gang) * self, const char *gang,
			     long *advance)
{
	struct job low = { .gang = gang, .size = 2 }, high = low;

	high.first_device = 2;
	ASSERT_TRUE(start_both(self->jobs, low, high));
	interrupt(_metadata, self, 2, advance);
	EXPECT_EQ(0, advance[0]);
}

TEST_F(gang, one_name_stops_two_communicators_together)
{
	long advance[2];

	interrupt_halves(_metadata, self, "job", advance);
	EXPECT_EQ(0, advance[1]);
}

TEST_F(gang, a_gang_on_other_devices_goes_on)
{
	long advance[2];

	interrupt_halves(_metadata, self, NULL, advance);
	EXPECT_LT(0, advance[1]);
}

static bool run_graphs(struct job *job)
{
	return job_run(job, "graphs", ROUNDS) && job_expect(job, "@done");
}

/* The chief's graphs count as collectives, which its peer never matches. */
TEST_F(gang, a_chief_evaluates_while_its_peer_waits_on_the_host)
{
	struct job job = { .table = true, .graphs = true, .size = 2 };
	struct job *first = &self->jobs[0], *second = &self->jobs[1];
	struct program *chief = &first->ranks[0];
	long long stalls = devices_count("stalls");

	*first = job;
	first->id = "101";
	*second = job;
	second->id = "102";
	ASSERT_TRUE(job_start(first) && job_start(second));
	ASSERT_TRUE(run_graphs(first) && run_graphs(second));

	ASSERT_TRUE(program_tell(chief, "graphs 20\n"));
	ASSERT_TRUE(program_expect(chief, "@launched"));
	EXPECT_TRUE(run_graphs(second));
	ASSERT_TRUE(program_expect(chief, "@done"));
	EXPECT_TRUE(run_graphs(second) && run_graphs(first));
	EXPECT_EQ(stalls, devices_count("stalls"));
	EXPECT_TRUE(job_finish(first) && job_finish(second));
}

static bool is_waiting(struct raw_client *observer, pid_t pid)
{
	struct xsched_info infos[8];
	int count = raw_queues_of(observer, pid, infos, ARRAY_SIZE(infos));

	for (int i = 0; i < count && i < (int)ARRAY_SIZE(infos); i++)
		if (infos[i].state == XSCHED_STATE_WAITING)
			return true;
	return false;
}

/* Nothing connects to the chief: its address only names the job. */
TEST_F(gang, a_chief_makes_a_gang_for_each_job)
{
	struct job job = { .graphs = true, .size = 2, .chief = "6000" };
	struct job *first = &self->jobs[0], *second = &self->jobs[1];
	struct job other = job;
	struct raw_queue urgent;

	other.chief = "6001";
	other.first_device = 2;
	ASSERT_TRUE(start_both(self->jobs, job, other));
	ASSERT_TRUE(devices_set("stall_ms", NEVER_MS));
	OK(raw_create(&self->observer, &urgent, "ascend:0", 1));
	ASSERT_LE(0, raw_submit(&urgent));
	ASSERT_TRUE(job_run(first, "graphs", 0));
	ASSERT_TRUE(raw_eventually(is_waiting(&self->observer,
					      first->ranks[0].pid)));
	EXPECT_TRUE(raw_eventually(is_waiting(&self->observer,
					      first->ranks[1].pid)));
	EXPECT_TRUE(run_graphs(second));
}

/*
 * Three ranks wait on their devices for the last, which never comes. They are
 * stopped and the watchdog is off, so only its death can free the other job.
 */
TEST_F(gang, killing_a_rank_frees_the_other_job)
{
	struct job *stuck = &self->jobs[0], *other = &self->jobs[1];

	ASSERT_TRUE(devices_set("stall_ms", NEVER_MS));
	ASSERT_TRUE(start_both(self->jobs, (struct job){}, (struct job){}));
	for (int i = 0; i < DEVICES - 1; i++) {
		ASSERT_TRUE(program_tell(&stuck->ranks[i], "collectives 1\n"));
		ASSERT_TRUE(program_expect(&stuck->ranks[i], "@launched"));
	}
	for (int i = 0; i < DEVICES - 1; i++)
		OK(kill(stuck->ranks[i].pid, SIGSTOP));
	ASSERT_TRUE(job_run(other, "collectives", 2));
	for (int i = 0; i < DEVICES; i++)
		ASSERT_TRUE(raw_eventually(is_waiting(&self->observer,
						      other->ranks[i].pid)));

	program_kill(&stuck->ranks[DEVICES - 1]);
	EXPECT_TRUE(job_expect(other, "@done"));
}

VACCEL_TEST_MAIN("")
