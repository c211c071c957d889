/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef TESTBED_TASKS_H
#define TESTBED_TASKS_H

/* What a workload's tasks are made of. Each may exit with a message. */
struct task_ops {
	/* @run now has @kernels kernels, whose length grows with @size. */
	void (*load)(unsigned int size, unsigned int kernels);
	/* Returns when the device has finished. */
	void (*run)(void);
	/* Optional: for tasks with a fresh queue. One is open at the start. */
	void (*open_queue)(void);
	void (*close_queue)(void);
	/* Optional: after the warm-up. */
	void (*warmed)(void);
	/* Optional: how many calls the driver has had. */
	unsigned long (*driver_calls)(void);
};

/* For a run() whose launches never wait, to call when they are all made. */
void tasks_queued(void);

/* Does what a "load" line with these numbers would. */
void tasks_load(const struct task_ops *ops, unsigned int kernel_size,
		unsigned int nr_kernels, unsigned int nr_tasks,
		unsigned int mean_gap_us);

/*
 * Makes each run of @nr_steps tasks one request. Between its steps the program
 * sleeps for @mean_think_us, give or take a tenth, in place of the usual pause.
 */
void tasks_in_steps(unsigned int nr_steps, unsigned int mean_think_us);

/* Obeys standard input until it ends. */
void tasks_serve(const struct task_ops *ops);

#endif
