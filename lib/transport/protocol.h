/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_PROTOCOL_H
#define XS_PROTOCOL_H

#include "kmod/core/knobs.h"
#include "uapi/xsched.h"

/**
 * DOC: The server's protocol
 *
 * A client sends one packet on a SOCK_SEQPACKET socket, and gets one back. Each
 * is a &struct xs_head and then a structure that starts with a size and flags.
 * A request is one of the ioctls of uapi/xsched.h, which means what it does to
 * the module, or one of the XS_OP_* below. Two things differ:
 *
 * - The client chooses the slot of a new queue. A queue can then keep its
 *   address when it moves to the next server.
 * - In place of XSCHED_IOC_WAIT, the client reads a second socket, to which the
 *   server writes a byte.
 *
 * This is no stable interface. Both ends must have the same version, and only
 * the head will stay as it is.
 */

#define XS_SERVER_VERSION (1U << 16 | XSCHED_ABI_VERSION)

/* Wake the client too, as if one of its grants had changed. */
#define XS_HEAD_WAKE (1U << 0)

/**
 * struct xs_head - the start of every packet
 * @version: the sender's XS_SERVER_VERSION
 * @op: XSCHED_IOC_* or XS_OP_*
 * @flags: in a request, XS_HEAD_*
 * @result: in a reply, what the ioctl would return, or a negative errno
 */
struct xs_head {
	__u32 version;
	__u32 op;
	__u32 flags;
	__s32 result;
};

#define XS_OP(nr) _IO(XSCHED_IOC_TYPE + 1, nr)
/* Only asks for an answer. */
#define XS_OP_HELLO XS_OP(0)
/* Like XS_OP_HELLO, but prepares for queues: the reply brings two files. */
#define XS_OP_ATTACH XS_OP(1)
/* Reads or writes what the module has as a file in sysfs. */
#define XS_OP_FILE XS_OP(2)
/* Describes the first device in use from the given index on. */
#define XS_OP_DEVICE XS_OP(3)
/* Describes the first queue whose id is above the given one. */
#define XS_OP_QUEUE XS_OP(4)

/* The files that XS_OP_ATTACH brings. */
enum {
	XS_FILE_SLOTS,
	XS_FILE_WAKEUPS,
	XS_NR_FILES
};

/* Keep the server from leaving while the sender's parent lives. */
#define XS_HELLO_KEEP (1U << 0)

/**
 * struct xs_hello - XS_OP_HELLO and XS_OP_ATTACH
 * @size: sizeof(struct xs_hello)
 * @flags: XS_HELLO_*
 * @pid: out: the server
 */
struct xs_hello {
	__u32 size;
	__u32 flags;
	__s32 pid;
};

#define XS_SERVER_SLOTS 4096
/* A cache line each, so that queues on different CPUs do not share one. */
#define XS_SLOT_STRIDE 64

/**
 * struct xs_slots - the memory that a client shares with the server
 * @grants: written by the server
 * @progress: written by the client
 * @hints: every hint that each queue has been given, by anyone. The server
 *	writes them, for the client to tell the next server.
 */
struct xs_slots {
	union {
		struct xsched_grant_slot slot;
		char line[XS_SLOT_STRIDE];
	} grants[XS_SERVER_SLOTS];
	union {
		struct xsched_progress_slot slot;
		char line[XS_SLOT_STRIDE];
	} progress[XS_SERVER_SLOTS];
	struct xsched_hints hints[XS_SERVER_SLOTS];
};

/* In place of a device's index: the files of /sys/class/xsched itself. */
#define XS_CLASS_FILES (-1)
/* The module's parameters: "default_" and the name of a device's file. */
#define XS_PARAMETER_FILES (-2)

#define XS_FILE_WRITE (1U << 0)

/**
 * struct xs_file - XS_OP_FILE
 * @size: sizeof(struct xs_file)
 * @flags: XS_FILE_WRITE or 0
 * @device: the N of xpuN, XS_CLASS_FILES or XS_PARAMETER_FILES
 * @name: the file
 * @text: what to write, or out: what was read; with no newline
 */
struct xs_file {
	__u32 size;
	__u32 flags;
	__s32 device;
	char name[32];
	char text[256];
};

/**
 * struct xs_device_report - XS_OP_DEVICE
 * @size: sizeof(struct xs_device_report)
 * @flags: must be 0
 * @index: in and out: the N of xpuN
 * @key: out: its key
 * @policy: out: the name of its policy
 * @time_ns: out: when this was so
 * @knob: out: by &enum xs_knob
 * @count: out: by &enum xs_counter
 */
struct xs_device_report {
	__u32 size;
	__u32 flags;
	__u32 index;
	char key[XSCHED_KEY_SIZE];
	char policy[32];
	__aligned_u64 time_ns;
	__u32 knob[XS_NR_KNOBS];
	__aligned_u64 count[XS_NR_COUNTERS];
};

/**
 * struct xs_queue_report - XS_OP_QUEUE; the rest is as in the netlink dump
 * @size: sizeof(struct xs_queue_report)
 * @flags: must be 0
 * @info: its id goes in and out; out: as for XSCHED_IOC_INFO
 * @time_ns: out: when this was so
 * @waits: out: its wait histogram
 * @delayed_ns: out: its time granted while another queue drained
 * @delaying_ns: out: its time draining while another queue was granted
 * @longest_us: out: from its progress slot
 * @whole: out: from its progress slot
 */
struct xs_queue_report {
	__u32 size;
	__u32 flags;
	struct xsched_info info;
	__aligned_u64 time_ns;
	__aligned_u64 waits[XSCHED_WAIT_BUCKETS];
	__aligned_u64 delayed_ns;
	__aligned_u64 delaying_ns;
	__u32 longest_us;
	__u32 whole;
};

#endif /* XS_PROTOCOL_H */
