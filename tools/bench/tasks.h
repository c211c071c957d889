/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef BENCH_TASKS_H
#define BENCH_TASKS_H

/* What a workload's tasks are made of. Either may exit with a message. */
struct task_ops {
	/* A task is now @kernels kernels, whose length grows with @size. */
	void (*load)(unsigned int size, unsigned int kernels);
	/* Returns when the device has finished. */
	void (*run)(void);
	/* Optional: after the warm-up. */
	void (*warmed)(void);
};

/* Obeys standard input until it ends. */
void tasks_serve(const struct task_ops *ops);

#endif
