/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A host for the core, with a fake clock, devices that run one command at a
 * time, and clients that follow the protocol of the control pages.
 *
 * Like the module, it frees each object with its last member, so that the
 * sanitizers see any pointer left behind. Every step ends with sim_check().
 */
#ifndef SELFTESTS_CORE_SIM_H
#define SELFTESTS_CORE_SIM_H

#include "kmod/core/gang/gang.h"
#include "kmod/core/internal.h"
#include "kmod/core/request.h"
#include "kmod/policy/policy.h"

#define US 1000ULL
#define MS 1000000ULL
#define SEC 1000000000ULL

#define SIM_OWNERS 3
#define SIM_FOREVER U32_MAX

struct sim_owner {
	struct xs_owner core;
	int members;
};

struct sim_device {
	struct xs_rq rq;
	struct sim_owner *owners[SIM_OWNERS];
	/* Queues with a command here, in order of arrival. */
	struct xs_list line;
	struct sim_queue *running;
	/* What the events imply. */
	u64 busy_ns;
	u64 count[XS_NR_COUNTERS];
};

struct sim_group {
	struct xs_group core;
	struct xs_vclock vclock;
	int members;
	/* What the events imply. */
	double held_ns;
};

/* Of a process with this id, and from one of the SIM_OWNERS. */
struct sim_announcement {
	struct xs_announcement core;
	struct xs_list link;
	int owner;
	s32 priority, ceiling;
};

struct sim_job {
	u64 id;
	u32 size, users;
	/* Its collectives no longer wait for anyone. */
	bool failed;
};

struct sim_queue {
	struct xs_queue core;
	struct xs_list link;
	struct xsched_grant_slot grant;
	struct xsched_progress_slot progress;
	int owner;
	s32 cpu_priority;

	/* The client, which looks at its grant only while @awake. */
	u64 submitted, launched, completed;
	u64 command_ns;
	bool awake, stopped;
	/* Whether it never answers the watchdog. */
	bool silent;
	/* Whether it may wait with work in flight: it lies, or had stalled. */
	bool unwatched;
	/* Device time of its finished commands, since sim_measure() began. */
	u64 ran_ns;
	struct sim_job *job;
	u32 rank;
	bool connected;

	/* Its command on the device, and what the driver knows. */
	struct xs_list line_link;
	u64 left_ns, done_at;
	u32 offered, parked, parks;

	/* What the events imply. */
	enum xsched_state state;
	/* Whether another has begun to hold the device since @holders_seq. */
	bool joined;
	u32 holders_seq;
	double held_ns;
	u64 wait_ns;
	u64 delayed_ns;
	u64 delaying_ns;
	u64 waits[XSCHED_WAIT_BUCKETS];
};

struct sim {
	struct xs_sched sched;
	struct xs_list queues, announcements;
	struct sim_owner *owners[SIM_OWNERS];
	u64 now, deadline;
	/* Bounds what rounding can have taken from a charge. */
	u64 steps;
	u64 jobs, processes;
	/* Printed when a check fails. */
	char context[128];
};

extern struct sim sim;

#define sim_for_each(q) xs_list_for_each(q, &sim.queues, link)
#define sim_device_of(q) container_of((q)->core.rq, struct sim_device, rq)
#define sim_group_of(g) container_of(g, struct sim_group, core)
#define sim_gang_of(q) ((q)->core.process->rank->gang)

#define sim_assert(cond) \
	((cond) ? (void)0 : sim_fail(__FILE__, __LINE__, #cond))

/* Calls into the core, as a host would under its lock. */
#define sim_call(call) (xs_sched_begin(&sim.sched, sim.now), call, sim_unlock())

/* sim.c */
void sim_fail(const char *file, int line, const char *what);
void *sim_zalloc(size_t size);
void sim_unlock(void);
void sim_advance(u64 to);
/* Starts the scheduler too, if need be. */
struct sim_device *sim_device(const char *policy);
/* Removes its queues first. */
void sim_device_free(struct sim_device *dev);
void sim_policy(struct sim_device *dev, const char *policy);
void sim_knob(struct sim_device *dev, enum xs_knob knob, u32 value);
struct sim_group *sim_cgroup(struct sim_device *dev, struct sim_group *up,
			     u32 weight);
struct sim_group *sim_process(struct sim_device *dev, struct sim_group *up);
void sim_group_put(struct sim_group *group);
void sim_move(struct sim_group *process, struct sim_group *up);
struct sim_queue *sim_queue_in(struct sim_group *process, int owner);
/* The same with XSCHED_CREATE_TOGETHER. */
struct sim_queue *sim_stream_in(struct sim_group *process, int owner);
/* In a process of its own, with no ceiling. */
struct sim_queue *sim_queue(struct sim_device *dev, s32 priority);
void sim_remove(struct sim_queue *q);
void sim_reset_hints(struct sim_queue *q, u64 mask);
void sim_hint_as(struct sim_queue *q, enum xsched_hint hint, s64 value,
		 bool trusted);
#define sim_hint(q, hint, value) \
	sim_hint_as(q, XSCHED_HINT_##hint, value, false)
/* Gives every queue of @process a hint, one by one, as the module does. */
void sim_hint_process(struct sim_group *process, enum xsched_hint hint,
		      s64 value);
struct sim_announcement *sim_announce(u64 process_id, int owner, s32 priority,
				      s32 ceiling);
void sim_announcement_end(struct sim_announcement *announcement);

/* client.c */
void sim_ring(struct sim_queue *q);
/* Returns @q. */
struct sim_queue *sim_submit(struct sim_queue *q, u32 commands);
/* Drops the commands that are not on the device yet. */
void sim_cancel(struct sim_queue *q);
void sim_run(u64 ns);
void sim_measure(u64 ns);

/* device.c */
void sim_park(struct xs_queue *core, u32 level);
void sim_offer(struct sim_queue *q, u32 level);
bool sim_is_running(const struct sim_queue *q);
void sim_enqueue(struct sim_queue *q);
void sim_dequeue(struct sim_queue *q);
void sim_devices_end(void);
u64 sim_devices_start(void);

/* job.c */
/* Puts the queue's process in @gang, or with NULL in a new one. */
void sim_join(struct sim_queue *q, struct xs_gang *gang);
void sim_merge(struct xs_gang *into, struct xs_gang *from);
void sim_rank_remove(struct xs_rank *rank);
int sim_tell(struct sim_queue *q, enum xsched_collective_op op, u64 channel);
void sim_job(struct sim_queue **ranks, u32 size);
void sim_job_follow(struct sim_queue *q);
void sim_job_leave(struct sim_queue *q);
bool sim_job_launch(struct sim_queue *q);
bool sim_job_has_met(const struct sim_queue *q);
bool sim_job_owes(const struct sim_queue *q);

/* gang_invariants.c */
void sim_check_gangs(void);

/* invariants.c */
void sim_check(void);

/* model.c */
/* Whether two queues, or with @a as @b those of its process, go together. */
bool sim_go_together(const struct sim_queue *a, const struct sim_queue *b);
bool sim_has_reason_to_restrain(const struct sim_queue *q);
void sim_check_choice(void);

#endif /* SELFTESTS_CORE_SIM_H */
