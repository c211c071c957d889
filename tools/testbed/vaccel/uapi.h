/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The interface of /dev/vaccel, the virtual accelerator. Times are nanoseconds
 * of CLOCK_MONOTONIC. Streams belong to the open file and end with it.
 */
#ifndef VACCEL_UAPI_H
#define VACCEL_UAPI_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define VACCEL_MAX_DEVICES 16
#define VACCEL_MAX_STREAMS 4096
/* Of one file, over all its streams. More give EAGAIN. */
#define VACCEL_MAX_COMMANDS 65536
#define VACCEL_MAX_BATCH 256
#define VACCEL_MAX_NS (1ULL << 60)

/* The device of a gate: a stream whose count only VACCEL_IOC_SIGNAL raises. */
#define VACCEL_HOST 0xffffffffU

/**
 * struct vaccel_create - a new stream
 * @device: where it runs, or %VACCEL_HOST
 * @stream: out: its id, which is also its cookie for xsched
 * @count: out: the count that it starts from. Each command that ends adds one.
 *	A reused id counts on, so a point of an earlier stream stays reached.
 */
struct vaccel_create {
	__u32 device;
	__u32 stream;
	__u64 count;
};

/* Reached once the stream has counted this far; a count of 0 always is. */
struct vaccel_point {
	__u64 count;
	__u32 stream;
	__u32 reserved;
};

/**
 * enum vaccel_op - what a command does
 * @VACCEL_OP_RUN: takes the device for its time
 * @VACCEL_OP_WAIT: stops the stream until its point and its word are reached,
 *	without taking the device
 * @VACCEL_OP_COLLECTIVE: takes the device, waits for all ranks, then runs
 * @VACCEL_OP_WRITE: stores to its word, without taking the device
 * @VACCEL_OP_SPIN: takes the device until its point and its word are reached,
 *	but lets the other streams of its file run
 */
enum vaccel_op {
	VACCEL_OP_RUN,
	VACCEL_OP_WAIT,
	VACCEL_OP_COLLECTIVE,
	VACCEL_OP_WRITE,
	VACCEL_OP_SPIN,
};

/*
 * The command's fault also ends, unrun and with the same error, all present and
 * future commands of the streams that its file then has on the device.
 */
#define VACCEL_FATAL (1U << 0)
/* While a spin runs, it counts up in the 32 bits after its word. */
#define VACCEL_COUNTS (1U << 1)

/**
 * struct vaccel_submit - a command
 * @stream: whose
 * @op: an &enum vaccel_op
 * @ns: how long it runs; a collective, once all its ranks are there. A wait
 *	that finds its word too low does not look again for this long.
 * @tag: goes into the record
 * @after: the point of a wait or spin. A collective counts as there only from
 *	this point on.
 * @group: of a collective: one that the file has joined
 * @match: the same for all ranks of one collective
 * @timeout_ns: how long it waits for them, then ETIMEDOUT; 0 for ever
 * @ranks: how many they are
 * @fault: an errno to end with
 * @word: the address of 32 aligned bits, or 0. Their page is pinned until the
 *	command ends. They are reached when (__s32)(word - @value) >= 0.
 * @value: what is written or waited for
 * @flags: %VACCEL_FATAL or %VACCEL_COUNTS
 */
struct vaccel_submit {
	__u32 stream;
	__u32 op;
	__u64 ns;
	__u64 tag;
	struct vaccel_point after;
	__u64 group;
	__u64 match;
	__u64 timeout_ns;
	__u32 ranks;
	__u32 fault;
	__u64 word;
	__u32 value;
	__u32 flags;
};

/* An array of struct vaccel_submit. All are taken, or none. */
struct vaccel_batch {
	__u64 commands;
	__u64 count;
};

/* The stream stands still while this channel of /dev/vaccelctl is disabled. */
struct vaccel_attach {
	__u32 stream;
	__u32 channel;
};

/* Gives ETIMEDOUT at the deadline. */
struct vaccel_wait {
	struct vaccel_point point;
	__u64 deadline;
};

/* What a file maps, read-only: its commands in the order that they ended. */
struct vaccel_ring {
	__u32 head;
	struct vaccel_end {
		__u16 stream;
		__u16 error;
	} ends[VACCEL_MAX_COMMANDS];
};

/**
 * struct vaccel_record - a command that had a device, written when it ends
 * @tag: as submitted
 * @count: its stream's, with it
 * @submit: when it was submitted
 * @start: when it first got the device
 * @end: when it last left it
 * @busy_ns: how long it had it
 * @pid: who opened the file, in the first PID namespace
 * @stream: the id in that file
 * @interruptions: how often xsched or the end of a turn took it off the device
 * @device: which
 * @op: an &enum vaccel_op
 * @error: 0 or an errno
 */
struct vaccel_record {
	__u64 tag;
	__u64 count;
	__u64 submit;
	__u64 start;
	__u64 end;
	__u64 busy_ns;
	__u32 pid;
	__u32 stream;
	__u32 interruptions;
	__u8 device;
	__u8 op;
	__u16 error;
};

/**
 * struct vaccel_read - read the record; EOVERFLOW if @next is overwritten
 * @next: the number of the first entry wanted
 * @records: where to put them
 * @count: room there; out: how many were put
 */
struct vaccel_read {
	__u64 next;
	__u64 records;
	__u64 count;
};

/* @records is the number of the next entry of the record. */
struct vaccel_info {
	__u64 devices;
	__u64 records;
};

#define VACCEL_IOC_INFO _IOR(0xe7, 0, struct vaccel_info)
#define VACCEL_IOC_CREATE _IOWR(0xe7, 1, struct vaccel_create)
/* Ends the commands of the point's stream with ECANCELED, and frees the id. */
#define VACCEL_IOC_DESTROY _IOW(0xe7, 2, struct vaccel_point)
#define VACCEL_IOC_SUBMIT _IOW(0xe7, 3, struct vaccel_submit)
#define VACCEL_IOC_WAIT _IOW(0xe7, 4, struct vaccel_wait)
#define VACCEL_IOC_SIGNAL _IOW(0xe7, 5, struct vaccel_point)
#define VACCEL_IOC_READ _IOWR(0xe7, 6, struct vaccel_read)
#define VACCEL_IOC_JOIN _IOW(0xe7, 7, __u64)
/* When a member leaves or dies, collectives that lack a rank get ECONNRESET. */
#define VACCEL_IOC_LEAVE _IOW(0xe7, 8, __u64)
#define VACCEL_IOC_BATCH _IOW(0xe7, 9, struct vaccel_batch)
#define VACCEL_IOC_ATTACH _IOW(0xe7, 10, struct vaccel_attach)

#endif /* VACCEL_UAPI_H */
