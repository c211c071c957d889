/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdio.h>
#include <sys/types.h>

#include "tools/testbed/workloads/host.h"

#define MAX_TENANTS 2
#define MAX_FIGURES 16
#define MAX_COLUMNS 8
#define XSCHED_COMMAND "\"$BENCH_DIR/../bin/xsched\""

/* What one program does. A task is some launches followed by clFinish. */
struct load {
	unsigned int kernel_us; /* with the launch's cost; 0 is empty */
	unsigned int kernels; /* per task */
	unsigned int tasks; /* when it runs alone, or sets a run's length */
	unsigned int gap_us; /* mean of a random pause before each task */
	unsigned int period_us; /* or a task is due this often */
	bool drop; /* a due task is dropped once a newer one is due */
	unsigned int step_us; /* host work after a wait for each kernel */
	bool fresh; /* each task has a new queue, and none exists in between */
	const struct load *grown; /* gives the kernels from task @grown_from */
	unsigned int grown_from;
	const char *framework; /* of an Ascend case; see infer.c */
};

/* A load and what the scheduler is told about it. */
struct tenant {
	const struct load *load;
	bool idle; /* warms up, then only keeps its queue open */
	int priority;
	unsigned int share, cap; /* per cent; 0 if not set */
	unsigned int laxity_us; /* the priority is 0 until this is used up */
	unsigned int level; /* of preemption; 0 if not set */
};

struct task {
	int64_t due, start, end;
	int64_t queued; /* when its last launch returned, or 0 */
};

/* What a tenant did in one run. Figures cover the time from..to. */
struct trace {
	struct task *tasks;
	size_t count;
	int64_t from, to;
	/* Of a metered case: all programs together, in the first trace. */
	double helper_ns, idle_wakeups, system_calls;
	double driver_calls; /* that a stand-in counted */
};

/* One way to run a case. */
struct column {
	const char *name;
	enum {
		ALONE,
		UNSCHEDULED,
		XSCHED,
		OTHER
	} kind;
	const char *prefix; /* OTHER: starts each tenant */
	const char *companion; /* runs for as long as the tenants do */
	bool server; /* OTHER: it is our own server */
	unsigned int threshold; /* OTHER: for {threshold} */
	unsigned int preempt_us; /* XSCHED: unless 0, replaces the default */
};

struct figure {
	const char *name, *unit;
	bool ratio; /* shown, and judged, as a ratio to the baseline */
	double min, max; /* the target; 0 where there is no bound */
	bool zero; /* the target is exactly 0 */
	int baseline; /* a column; the first three are in the order of kinds */
};

struct bench_case {
	const char *name, *title;
	const char *policy; /* NULL leaves the device as it is */
	struct tenant tenants[MAX_TENANTS];
	unsigned int run_ms; /* 0: until the first tenant has done its tasks */
	bool metered; /* see struct trace */
	const struct figure *figures; /* ends with a nameless one */

	/* Fills in one value per figure, from one trace per tenant. */
	void (*derive)(const struct bench_case *c, const struct trace *traces,
		       double *values);
	/* Or does so without tenants. False, after a message, on failure. */
	bool (*measure)(const struct bench_case *c, const struct column *col,
			double *values);
	/* Optional: why it cannot run on this machine, or NULL. */
	const char *(*lacks)(void);
	const struct habit *habit; /* its first row, if it is from habits[] */
};

struct result {
	enum {
		MEASURED,
		SKIPPED,
		FAILED
	} state;
	const char *why; /* of a skip */
	double values[MAX_FIGURES];
};

struct setup {
	const char *device_key, *where;
	const char *runtime; /* its adapter, or NULL for the OpenCL workload */
	char *device_name;
	FILE *spans; /* for tools/bench/profile, or NULL */
	bool realtime;
	struct column columns[MAX_COLUMNS];
	int nr_columns;
};

extern struct setup setup;

/* ascend.c */
extern const struct load ascend_aclnn, ascend_aclop, ascend_static,
	ascend_dynamic;
extern const struct figure ascend_figures[], ascend_delay_figures[];

const char *ascend_lacks(void);
bool ascend_measure(const struct bench_case *c, const struct column *col,
		    double *values);
bool ascend_delay_measure(const struct bench_case *c, const struct column *col,
			  double *values);

/* bpf.c */
extern const struct figure bpf_srtf_figures[], bpf_closed_figures[],
	bpf_pocl_figures[], bpf_latency_figures[];

const char *bpf_lacks(void);
const char *bpf_vaccel_lacks(void);
bool bpf_load(const char *name);
bool bpf_unload(const char *name);
bool bpf_measure(const struct bench_case *c, const struct column *col,
		 double *values);

/* cases.c */
enum {
	LATENCY_P50,
	LATENCY_P99,
	LATENCY_MAX,
	LATENCY_FIRST,
	LATENCY_BACKGROUND,
	LATENCY_TOGETHER,
	NR_LATENCY_FIGURES
};

extern const struct bench_case cases[], demo_case;

/* contention.c */
extern const struct figure contention_figures[];

const char *contention_lacks(void);
bool contention_measure(const struct bench_case *c, const struct column *col,
			double *values);

/* doorbell.c */
extern const struct figure doorbell_waiters_figures[],
	doorbell_grants_figures[], doorbell_bpf_figures[],
	doorbell_memory_figures[];

bool doorbell_measure(const struct bench_case *c, const struct column *col,
		      double *values);

struct process;

/* figures.c */
typedef void derive_fn(const struct bench_case *c, const struct trace *traces,
		       double *values);
derive_fn derive_latency, derive_limit, derive_backlog, derive_growth,
	derive_tradeoff, derive_per_kernel, derive_median, derive_calls,
	derive_cpu, derive_split, derive_cap, derive_video;

/* habits.c */
void habits_choose_places(char *names);
void habits_choose_wait(const char *name);
void habits_list(void (*add)(const struct bench_case *c));

/* main.c */
bool name_matches(const char *full, const char *name);

/* meter.c */
void meter_start(const struct process *procs, int count);
void meter_stop(const struct process *procs, int count, struct trace *trace);
void meter_idle(const struct process *procs, int count, struct trace *trace);

/* process.c */
struct process {
	pid_t pid;
	pid_t workload; /* differs if the prefix forks */
	FILE *answers;
};

char *format(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
bool command_works(const char *command);
bool companion_start(struct process *p, const char *command);
bool companion_stop(struct process *p);
void workload_spawn(struct process *p, const char *prefix, const char *program);
void workload_start(struct process *p, const char *prefix);
bool workload_ready(struct process *p);
bool workload_load(struct process *p, const struct load *load,
		   unsigned int iterations, unsigned int tasks);
void workload_tell(struct process *p, const char *line);
void workload_grow(struct process *p, unsigned int iterations,
		   unsigned int from);
bool workload_wait(struct process *p);
bool workload_trace(struct process *p, struct trace *trace);
bool workload_stop(struct process *p, bool force);
bool workload_kill(struct process *p);

/* raw.c */
long long must(long long result, const char *what);
long long slab_bytes(void);
bool isolate(void (*work)(const struct column *col, double *values),
	     const struct column *col, double *values);
void quiet_device(const char *key, const char *policy);

/* run.c */
const struct trace *run_alone(const struct load *load);
unsigned int run_iterations(const struct load *load);
bool run_case(const struct bench_case *c, const struct column *col,
	      double *values);
void run_exit(void);

/* runtimes.c */
char *const *runtime_choose(const char *name);
const struct bench_case *runtime_case(const struct bench_case *c);

/* scale.c */
extern const struct figure scale_queues_figures[], scale_processes_figures[];

bool scale_measure(const struct bench_case *c, const struct column *col,
		   double *values);

/* scheduler.c */
#define LINE_MAX_LEN 256

struct column server_column(void);
bool read_line(const char *dir, const char *name, char *line);
bool write_line(const char *dir, const char *name, const char *line);
const char *scheduler_lacks(const struct bench_case *c,
			    const struct column *col);
char *scheduler_prefix(const struct bench_case *c, const struct column *col,
		       const struct tenant *tenant);
char *scheduler_companion(const struct bench_case *c, const struct column *col);
bool scheduler_set(const char *knob, const char *value);
void scheduler_restore(void);
bool scheduler_is_at_work(const struct column *col, int programs);

/* sweep.c */
extern const struct figure sweep_figures[];

bool sweep_measure(const struct bench_case *c, const struct column *col,
		   double *values);

/* wake.c */
extern const struct figure wake_figures[];

bool wake_measure(const struct bench_case *c, const struct column *col,
		  double *values);

/* trace.c */
void trace_copy(struct trace *to, const struct trace *from);
double trace_latency(const struct trace *t, int percentile);
double trace_interval(const struct trace *t, int percentile);
double trace_mean_interval(const struct trace *t);
double trace_task_ns(const struct trace *t);
double trace_tasks_within(const struct trace *t, int64_t from, int64_t to);

/* report.c */
void report_spans(const struct bench_case *c, const struct column *col,
		  const struct trace *t);
void report_case(const struct bench_case *c, const struct result *results,
		 bool table);
void report_end(bool table, FILE *json);
void report_demo(const struct result *results);

#endif
