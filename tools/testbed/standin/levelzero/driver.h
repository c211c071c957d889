/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A Level Zero driver on the virtual accelerator, for the real loader to find
 * through ZE_ENABLE_ALT_DRIVERS.
 *
 * There is one kernel, whatever is named. Its arguments are a pointer to a
 * 32-bit cell and a value, which it folds into the cell and which is its tag in
 * the record. It takes a nanosecond for each group after the first.
 *
 * Device N is at the PCI address 0000:dN:00.0. What the specification leaves
 * undefined ends the process: a dead handle, two threads in one list, or the
 * end or reset of something that the device has yet to use.
 */
#ifndef STANDIN_ZE_DRIVER_H
#define STANDIN_ZE_DRIVER_H

#include <level_zero/ze_ddi.h>

#include "tools/testbed/standin/job.h"

enum {
	KIND_OTHER = VACCEL_FIRST_HANDLE,
	KIND_STREAM,
	KIND_EVENT,
	KIND_KERNEL,
};

/*
 * An event or a fence. @gate exists once something has waited too early. @graph
 * is the last whose capture signalled it.
 */
struct event {
	bool set;
	struct vaccel_event point;
	struct vaccel_gate *gate;
	struct stream *graph;
};

struct command {
	enum {
		JOB,
		WAIT,
		SIGNAL
	} op;
	struct standin_job job;
	void *event;
};

/*
 * A queue, a list or a graph. A regular list and a graph have no @queue. A list
 * is captured while its @graph is not closed.
 */
struct stream {
	struct vaccel_stream *queue;
	struct stream *graph;
	bool synchronous;
	bool closed;
	bool in_use;
	struct command *commands;
	size_t count;
};

#define REQUIRE(condition) require(condition, #condition)

/* Defines the getter of one of the loader's tables, given its members. */
#define DDI_TABLE(name, type, ...)                                            \
	ze_result_t zeGet##name##ProcAddrTable(ze_api_version_t version,      \
					       ze_##type##_dditable_t *table) \
	{                                                                     \
		*table = (typeof(*table)){ __VA_ARGS__ };                     \
		return 0;                                                     \
	}

/* tables.c */
void require(bool holds, const char *what);
void *handle_new(size_t size, int kind);
void *checked(void *handle, int kind);
int device_index(ze_device_handle_t device);

/* list.c */
ze_result_t get_extension(ze_driver_handle_t driver, const char *name,
			  void **function);

/* event.c */
void event_signal(struct event *event, struct vaccel_stream *queue);
void event_wait(struct event *event, struct vaccel_stream *queue);
ze_result_t await(struct vaccel_event point, uint64_t ns);

#endif /* STANDIN_ZE_DRIVER_H */
