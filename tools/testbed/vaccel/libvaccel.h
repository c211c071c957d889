/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The virtual accelerator for stand-in runtimes and for the tests that judge by
 * its record. Any thread may call anything. What returns an int fails with a
 * negative errno. A forked child starts with no streams, and must open again.
 */
#ifndef LIBVACCEL_H
#define LIBVACCEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tools/testbed/vaccel/uapi.h"

#pragma GCC visibility push(default)

#define VACCEL_FOREVER (-1LL)

struct vaccel_stream;
struct vaccel_gate;
struct vaccel_comm;

/* For tests, as root: (re)load $VACCEL_KO with these parameters. */
int vaccel_load(const char *parameters);
int vaccel_unload(void);
/* As root: files take turns of this length, or with 0 are served in order. */
int vaccel_set_slice(unsigned int us);
/* Any parameter of the module. Only root can set one. */
int vaccel_set(const char *parameter, unsigned int value);
long vaccel_get(const char *parameter);

/* Comes first, and may be repeated. Returns the number of devices. */
int vaccel_open(void);
uint64_t vaccel_now(void);

/*
 * What a command does to memory. Effects are applied in the order in which
 * their commands ended, by the next thread that submits, queries or waits. They
 * may call vaccel_kind() and nothing else here. An error fails the stream.
 */
struct vaccel_work {
	uint64_t ns;
	uint64_t tag;
	int fault; /* a positive errno to end with, without the effect */
	int (*effect)(void *arg);
	const void *arg; /* copied */
	size_t size;
	bool fatal; /* see VACCEL_FATAL */
};

/*
 * What the device does with a word of the process's memory, by itself. A write
 * applies no effects: only a query or a wait shows those of earlier commands.
 */
struct vaccel_word_op {
	enum vaccel_op op; /* a write, a wait or a spin */
	uint32_t value; /* also a spin's tag in the record */
	uint32_t *word;
	uint64_t deaf_ns; /* how long a wait takes between looks, at least */
	bool counts; /* see VACCEL_COUNTS */
};

int vaccel_stream_create(int device, struct vaccel_stream **stream);
/* Cancels what is left: synchronise first to keep it. */
void vaccel_stream_destroy(struct vaccel_stream *stream);
/* What a runtime's xpusched_stream_binding() returns. */
int vaccel_stream_binding(struct vaccel_stream *stream, int *fd,
			  uint64_t *cookie);
/* Puts it on a channel of /dev/vaccelctl, which can stop it. */
int vaccel_stream_attach(struct vaccel_stream *stream, uint32_t channel);
int vaccel_submit(struct vaccel_stream *stream, const struct vaccel_work *work);
/* At most VACCEL_MAX_BATCH, with one system call. */
int vaccel_word_ops(struct vaccel_stream *stream,
		    const struct vaccel_word_op *ops, unsigned int count);
/* Like vaccel_event_sync() at the stream's end. */
int vaccel_stream_sync(struct vaccel_stream *stream, int64_t timeout_ns);
/* The first failure of a command that has ended. Later commands still run. */
int vaccel_stream_error(struct vaccel_stream *stream, bool clear);
/* Calls @fn on a thread of the library. The stream waits for its return. */
int vaccel_host_call(struct vaccel_stream *stream, void (*fn)(void *arg),
		     void *arg);

/* A plain value, which outlives its stream. All zero, it is complete. */
struct vaccel_event {
	struct vaccel_point point;
	uint64_t recorded;
};

/* Complete when all that the stream has now has ended. */
struct vaccel_event vaccel_event_record(struct vaccel_stream *stream);
/* 0 or -ETIME; with a time-out of 0 it is a query, with no system call. */
int vaccel_event_sync(struct vaccel_event event, int64_t timeout_ns);
/* When a complete event became so. */
uint64_t vaccel_event_time(struct vaccel_event event);
int vaccel_stream_wait(struct vaccel_stream *stream, struct vaccel_event event);

/* A counter from 0 that the host raises. Destroying it frees its waiters. */
int vaccel_gate_create(struct vaccel_gate **gate);
void vaccel_gate_destroy(struct vaccel_gate *gate);
int vaccel_gate_signal(struct vaccel_gate *gate, uint64_t value);
/* Complete once the gate has reached @value. */
struct vaccel_event vaccel_gate_event(struct vaccel_gate *gate, uint64_t value);

/*
 * Zeroed memory that knows its kind, for buffers and for a runtime's handles. A
 * freed block is poisoned and its address is not reused soon.
 */
enum {
	VACCEL_NOT_OURS,
	VACCEL_DEVICE,
	VACCEL_PINNED,
	VACCEL_FIRST_HANDLE
};

void *vaccel_alloc(size_t size, int kind);
/* -EINVAL unless a live block of that kind begins at @start. */
int vaccel_free(const void *start, int kind);
/* The kind of the live block that has all these bytes. */
int vaccel_kind(const void *start, size_t size);

/*
 * The record of all processes, in the order that commands ended. Reading
 * returns how many there are from @mark on, in an array to free().
 */
uint64_t vaccel_record_mark(void);
long vaccel_record_read(uint64_t mark, struct vaccel_record **records);

enum vaccel_pattern {
	VACCEL_ALLREDUCE,
	VACCEL_BROADCAST,
	VACCEL_ALLGATHER, /* count is what each sends */
	VACCEL_REDUCE_SCATTER, /* count is what each gets */
	VACCEL_REDUCE,
	VACCEL_SCATTER, /* count is what each gets */
	VACCEL_ALLTOALLV,
	VACCEL_REDUCE_SCATTERV, /* uses sends, and count is what it gets */
	VACCEL_SEND, /* to root, which calls VACCEL_RECV */
	VACCEL_RECV,
};

enum vaccel_type {
	VACCEL_I8,
	VACCEL_I16,
	VACCEL_I32,
	VACCEL_I64,
	VACCEL_U8,
	VACCEL_U16,
	VACCEL_U32,
	VACCEL_U64,
	VACCEL_F16,
	VACCEL_BF16,
	VACCEL_F32,
	VACCEL_F64,
};

enum vaccel_reduction {
	VACCEL_SUM,
	VACCEL_PROD,
	VACCEL_MAX,
	VACCEL_MIN
};

/* In elements. */
struct vaccel_span {
	uint64_t offset;
	uint64_t count;
};

/* A rank sends at most 16 MiB, from and to blocks of vaccel_alloc(). */
struct vaccel_collective {
	enum vaccel_pattern pattern;
	enum vaccel_type type;
	enum vaccel_reduction reduction;
	unsigned int root;
	const void *send;
	void *recv;
	uint64_t count;
	struct vaccel_span sends[VACCEL_MAX_DEVICES];
	struct vaccel_span recvs[VACCEL_MAX_DEVICES];
	uint64_t ns;
	uint64_t tag;
	uint64_t timeout_ns; /* 0 for none */
};

size_t vaccel_type_size(enum vaccel_type type);
/* Returns when all ranks have given this @name, or with -ETIMEDOUT. */
int vaccel_comm_join(const void *name, size_t size, unsigned int ranks,
		     unsigned int rank, int64_t timeout_ns,
		     struct vaccel_comm **comm);
/* Fails the collectives that still wait for a rank, its own and its peers'. */
void vaccel_comm_leave(struct vaccel_comm *comm);
/*
 * Those of one communicator run in the order of the calls. The stream fails
 * with -ETIMEDOUT, with -ECONNRESET once a peer has left or died, or with
 * -EPROTO if the ranks disagree about the pattern or the sizes.
 */
int vaccel_collective(struct vaccel_comm *comm, struct vaccel_stream *stream,
		      const struct vaccel_collective *collective);

/* Every stand-in runtime exports this for the shims. 0 on success. */
int xpusched_stream_binding(void *stream, int *fd, uint64_t *cookie);

#pragma GCC visibility pop

#endif /* LIBVACCEL_H */
