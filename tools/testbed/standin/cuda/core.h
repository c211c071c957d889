/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_CUDA_CORE_H
#define STANDIN_CUDA_CORE_H

#include <stdlib.h>
#include <string.h>

#include "cuda.h"
#include "tools/testbed/standin/calls.h"
#include "tools/testbed/standin/job.h"
#include "tools/testbed/standin/order.h"

enum {
	CONTEXT = VACCEL_FIRST_HANDLE,
	STREAM,
	EVENT,
	GRAPH,
	MODULE
};

#define MAX_CHANNELS 32

/* The default of CUDA_DEVICE_MAX_CONNECTIONS. */
#define CONNECTIONS 8

/* What a context has in the kernel's driver; all zero while it has nothing. */
struct channels {
	uint32_t client;
	uint32_t group;
	uint32_t copy_group;
	struct channel {
		uint32_t handle;
		uint32_t id;
	} channels[CONNECTIONS];
	unsigned int nr_attached;
};

struct context {
	int device;
	bool green;
	struct stream *streams;
	struct event *events;
	struct stream *legacy;
	struct order *unordered;
	struct region *registered;
	struct channels hardware;
	struct vaccel_stream *shared[MAX_CHANNELS];
	unsigned int nr_streams_made;
	unsigned int nr_destroyed;
};

/* A destroyed stream stays on its context's list while it has work. */
struct stream {
	struct stream *next;
	struct context *context;
	struct vaccel_stream *queue;
	struct graph *capture;
	uint64_t thread;
	struct order order;
	bool shares_queue;
	bool blocking;
	bool destroyed;
};

struct event {
	struct event *next;
	struct context *context;
	struct vaccel_event point;
	struct graph *capture;
};

/*
 * One command: a job; or on the job's memory, with @comm a collective, and with
 * @counter a kernel that counts.
 */
struct node {
	struct node *next;
	struct standin_job job;
	struct vaccel_comm *comm;
	enum vaccel_pattern pattern;
	int peer;
	void *counter;
};

struct graph {
	struct graph *next;
	struct node *nodes;
	struct stream *origin;
	uint64_t thread;
	int mode;
	bool spoilt;
};

/* What the environment asked for at the last cuInit(). */
extern struct quirks {
	bool no_memory_ops;
	bool waits_ignored;
	bool waits_deaf;
	unsigned int channels; /* 0 for one to each stream */
} quirks;

/* Whether the call came through a _ptsz or _ptds twin. */
extern __thread bool per_thread;

/* One lock covers everything, to the end of the block. Waits are outside it. */
#define LOCKED int held __attribute__((cleanup(unlock), unused)) = lock()
int lock(void);
void unlock(int *held);

uint64_t this_thread(void);
struct context *current(void);
void *live(void *handle, int kind);

int sticky_error(int device);
void expect_fault(struct stream *s);
void unregister_all(struct context *context);

void channels_init(int nr_devices);
void channels_open(struct context *context);
void channels_attach(struct context *context, struct vaccel_stream *queue);
void channels_close(struct context *context);

struct stream *stream_of(void *handle);
int stream_order(struct stream *s);
void context_clear(struct context *context);

int capture_spoil(struct graph *capture, int err);
int capture_check_unsafe(void);
struct graph *blocking_capture(const struct context *context);
int issue(struct stream *s, const struct node *node);

#pragma GCC visibility push(default)

/* For the other libraries. */
int standin_submit(void *stream, const struct node *node);

#pragma GCC visibility pop

#endif /* STANDIN_CUDA_CORE_H */
