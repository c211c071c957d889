/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Cases: tests that run inside a process that has the shim preloaded.
 *
 * Starting PoCL takes seconds in a guest, so cases share a worker process until
 * one fails. The watchdog is off unless a case turns it on: work that only the
 * watchdog would free makes the case time out.
 */
#ifndef SELFTESTS_OPENCL_CASE_H
#define SELFTESTS_OPENCL_CASE_H

#include <pthread.h>

#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/opencl/common.h"

enum mode {
	GATE = 1,
	HOLD = 2,
	/* With no scheduler, to show that the runtime itself behaves so. */
	NATIVE = 4,
	SHIM = GATE | HOLD,
	ALL = SHIM | NATIVE,
};

struct test_case {
	const char *name;
	void (*run)(void);
	unsigned int modes;
	/* NAME=VALUE words, which earn the case a worker of its own. */
	char *setting;
	struct test_case *next;
};

void case_add(struct test_case test);
/* For a case with its own worker that leaves nothing to tidy up with. */
void pass_and_exit(void);

#define CASE_WITH(fn, in_modes, variable)                                 \
	static void fn(void);                                             \
	static void __attribute__((constructor)) add_##fn(void)           \
	{                                                                 \
		case_add((struct test_case){ #fn, fn, in_modes, variable, \
					     NULL });                     \
	}                                                                 \
	static void fn(void)

#define CASE(fn, in_modes) CASE_WITH(fn, in_modes, NULL)

#define RIVAL_PRIORITY 100

struct queue {
	cl_command_queue cl;
	/* The module's name for it, or 0 if it has none. */
	__u32 id;
};

extern enum mode mode;
extern struct raw_client module;
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_program program;

/* Made anew for each case: an in-order queue, and a buffer over @word. */
extern struct queue q;
extern cl_mem buffer;
extern cl_uint word;

void rig_start(void);
void rig_run(const struct test_case *test);

/* The queue is finished, seen to go idle and released after the case. */
struct queue queue_new(cl_command_queue_properties properties);
/* The same for a queue that the case releases itself. */
struct queue queue_unowned(cl_command_queue_properties properties);
__u32 newest_queue(void);
void set_priority(struct queue queue, int priority);
void await_state(struct queue queue, enum xsched_state state);
long long counter(const char *name);

/* Have an urgent rival take the device, and give it back. */
void suspend(void);
void resume(void);
/* The queue has work, and still waits a moment later. */
void check_held(struct queue queue);

/* Run @fn in a thread, since it may block. */
void start(void (*fn)(void));
bool has_returned(void);
void join(void);
/* Suspend, start @fn, and see that it leaves @q waiting and @word alone. */
void start_held(void (*fn)(void));
/* Resume, join and finish @q. */
void let_go(void);

cl_mem buffer_over(void *host, size_t size);
cl_event user_event(void);
cl_int status_of(cl_event event);
cl_uint peek(const cl_uint *p);
/* Launch on @mem, behind @after unless that is NULL. */
void fold_on(struct queue queue, cl_mem mem, cl_uint v, cl_event after,
	     cl_event *event);
/* Launch on @q and @buffer, once for each v in the range. */
void fold(cl_uint first, cl_uint last);
/* For start(): fold(1, 10), and a wait for it. */
void fold_and_finish(void);
/* Enqueue a host function as a command. */
void call_on(struct queue queue, void (*fn)(void *unused), cl_event *event);
/* Hold and then run one launch, on a @word that is still zero. */
void check_scheduled(void);

#endif /* SELFTESTS_OPENCL_CASE_H */
