/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the tests of cutting work with. Each test is a process that has the shim
 * linked in, the in-process scheduler above it and the meter below it.
 */
#ifndef SELFTESTS_OPENCL_CUT_RIG_H
#define SELFTESTS_OPENCL_CUT_RIG_H

#include "meter.h"
#include "uapi/xsched.h"

/* PoCL is told to have so many, and so holds so many work-groups at once. */
#define COMPUTE_UNITS 2
#define ITEMS 256
#define GROUP 4

/* Its launches give the same results in any order, and need no twin. */
#define PLAIN_SOURCE                            \
	"kernel void k(global uint *x, uint v)" \
	"{ x[get_global_id(0)] = x[get_global_id(0)] * 31 + v; }"

/* Takes as long as @v says, and needs a twin. */
#define SLOW_SOURCE                                \
	"kernel void k(global uint *x, uint v)"    \
	"{ for (volatile uint i = 0; i < v; i++);" \
	"  x[get_global_id(0)] = get_group_id(0); }"
/* With this, a launch of ITEMS takes at least 20 ms. */
#define SLOW 400000

/* Waits for a state, which may take a compile on a slow machine. */
#define AWAIT(condition)                                                     \
	do {                                                                 \
		for (int polls_ = 0; !(condition); usleep(1000))             \
			check_range(WHERE, #condition, ++polls_ < 200000, 1, \
				    1);                                      \
	} while (0)

/* Makes a call that must succeed, and tells how many commands it became. */
#define COMMANDS(call)                        \
	({                                    \
		int before_ = meter.commands; \
		OK(call);                     \
		meter.commands - before_;     \
	})

#define CHECK_CUT(call) CHECK_IN(COMMANDS(call), 2, 1 << 20)

#define CHECK_WHOLE(call, why)               \
	do {                                 \
		reason = XSCHED_WHOLE_NONE;  \
		CHECK_EQ(COMMANDS(call), 1); \
		CHECK_EQ(reason, why);       \
	} while (0)

extern cl_device_id device;
extern cl_context context;
/* In order, and with profiling. */
extern cl_command_queue queue;
/* A buffer over @words, where PoCL's results show without any call. */
extern cl_mem buffer;
extern cl_uint words[ITEMS];
/* The last that the shim has given for leaving a command whole. */
extern _Atomic enum xsched_whole reason;
/* If not 0, the size of each piece, whatever the engine would choose. */
extern size_t piece_units;

/* Takes the value for XSCHED_CUT, or NULL for the default. */
void rig_start(const char *cut);
/* Releases all of the above, and waits until nothing holds the context. */
void rig_end(void);

cl_command_queue queue_new(cl_command_queue_properties properties);
/* An idle queue that is more urgent than the others. */
cl_command_queue rival_new(void);
cl_mem buffer_over(void *host, size_t size);
cl_program program_new(const char *source, const char *options);
/* Takes over @program. The kernel is "k", with @buffer and @v as arguments. */
cl_kernel kernel_of(cl_program program, cl_uint v);
/* Launches ITEMS in groups of GROUP, behind @after unless that is NULL. */
cl_int launch_on(cl_command_queue on, cl_kernel kernel, cl_event after,
		 cl_event *event);
/* Launches on @queue, and waits. */
cl_int run(cl_kernel kernel);
/* Checks that every word has @value. */
void check_words(cl_uint value);
cl_int status_of(cl_event event);
/* For meter.launch: runs nothing, which spares PoCL a compile. */
typeof(clEnqueueNDRangeKernel) pretend_launch;

/* From @low to @high, both included. $SEED chooses the sequence. */
size_t draw(size_t low, size_t high);
/* $ROUNDS, or @usual. */
int rounds(int usual);

#endif /* SELFTESTS_OPENCL_CUT_RIG_H */
