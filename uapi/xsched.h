/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/*
 * The interface of /dev/xsched: its ioctls and control pages.
 */
#ifndef _UAPI_XSCHED_DEV_H
#define _UAPI_XSCHED_DEV_H

#include <linux/ioctl.h>
#include <linux/types.h>

/**
 * DOC: Conventions
 *
 * Every ioctl takes a structure that starts with its own size and a flags
 * word, and is laid out alike for 32-bit and 64-bit callers. Structures only
 * grow at the end, and zero in a new field means the old behaviour. Reserved
 * fields must be zero. A call that fails changes nothing.
 *
 * Only the process that opened the file can use it. Its queues go at the last
 * close, or when it exits with the file open, unless another process shares its
 * table of files. Open with O_CLOEXEC so that they go at exec too.
 *
 * Each errno has one meaning:
 *
 * - ENOTTY: no such ioctl.
 * - EFAULT: the structure cannot be read, or written where it has outputs.
 * - EINVAL: a size below the first version's, an unknown flag, a reserved
 *   field that is not zero, a malformed key, or fields that contradict.
 * - E2BIG: a size above 4096, or non-zero bytes past what the module knows.
 * - EOPNOTSUPP: a hint that the module does not know.
 * - ERANGE: a hint or setting outside its range.
 * - EBADF: the file given is not open, or not a cgroup that can have settings.
 * - ENODEV: the file given has no driver that offers preemption levels.
 * - ENXIO: that driver refuses the cookie.
 * - EBUSY: the queue is bound already.
 * - EAGAIN: the collective must wait for the gang's next grant.
 * - ENOENT: no such queue, or none that the caller may see.
 * - ESRCH: no such process, or it must have the device open and does not.
 * - EACCES: the caller is not the process that opened the file.
 * - EPERM: the target belongs to someone else, or the call needs CAP_SYS_NICE.
 * - EDQUOT: a per-user limit is reached.
 * - ENOSPC: the client's slots, the gang, the rank's channels or the machine's
 *   device table are full.
 * - ENOMEM: out of memory.
 * - ETIMEDOUT, EINTR: a wait ended with no change.
 */

#define XSCHED_DEVICE_PATH "/dev/xsched"

/* Rises when something is added. Nothing is ever taken away. */
#define XSCHED_ABI_VERSION 4

#define XSCHED_KEY_SIZE 64
#define XSCHED_COMM_SIZE 16

#define XSCHED_PRIORITY_NEVER (-256)
#define XSCHED_PRIORITY_MAX 255
#define XSCHED_TIME_MAX_US 3600000000LL
#define XSCHED_COUNT_MAX 65536

/**
 * enum xsched_hint - what a queue tells the scheduler about itself
 * @XSCHED_HINT_PRIORITY: -256 to 255. Larger is more urgent, and -256 never
 *	runs. The default is &xsched_group.priority of the process's cgroup.
 * @XSCHED_HINT_INHERITED: -256 to 255, default -256. The priority of the most
 *	urgent queue that waits for this one.
 * @XSCHED_HINT_SHARE: 0 to 100, default 100. The weight of the queue, and of
 *	its process on that device.
 * @XSCHED_HINT_TIMESLICE: 100 to 1000000 microseconds, default 5000. Once set,
 *	it shortens the queue's turns; it never lengthens them.
 * @XSCHED_HINT_DEADLINE: microseconds from becoming ready, up to an hour.
 *	The default, 0, is none.
 * @XSCHED_HINT_LAXITY: microseconds from becoming ready, up to an hour. The
 *	default, -1, is none.
 * @XSCHED_HINT_KDEADLINE: 1 to 65536, default 1. How many queues may run at
 *	once in deadline order. The last that is set holds for the device while
 *	its queue exists. Without CAP_SYS_NICE it counts only while no other
 *	user has a queue there, and nobody with CAP_SYS_NICE has set one.
 * @XSCHED_HINT_LEVEL: 1 to 3, default 1. The deepest preemption level wanted.
 * @XSCHED_HINT_THRESHOLD: most commands in flight, up to 65536. The default,
 *	0, leaves that to their measured time.
 * @XSCHED_HINT_BATCH_SIZE: most commands in a batch, up to 65536. The default,
 *	0, leaves that to their measured time.
 * @XSCHED_HINT_CAP: 1 to 100, default 100. The most that the queue's process
 *	gets of that device, in percent.
 * @XSCHED_HINT_LAX_PRIORITY: -256 to 255, default 0. Stands in for the priority
 *	until the laxity is used up.
 * @XSCHED_HINT_SUSPENDED: 0 or 1, default 0. With 1 the queue runs only while
 *	another waits for it.
 * @XSCHED_NR_HINTS: how many hints this header knows.
 */
enum xsched_hint {
	XSCHED_HINT_PRIORITY,
	XSCHED_HINT_INHERITED,
	XSCHED_HINT_SHARE,
	XSCHED_HINT_TIMESLICE,
	XSCHED_HINT_DEADLINE,
	XSCHED_HINT_LAXITY,
	XSCHED_HINT_KDEADLINE,
	XSCHED_HINT_LEVEL,
	XSCHED_HINT_THRESHOLD,
	XSCHED_HINT_BATCH_SIZE,
	XSCHED_HINT_CAP,
	XSCHED_HINT_LAX_PRIORITY,
	XSCHED_HINT_SUSPENDED,
	XSCHED_NR_HINTS
};

#define XSCHED_MAX_HINTS 32
#define XSCHED_HINT_BIT(hint) (1ULL << (hint))

/**
 * struct xsched_hints - a set of hints
 * @mask: XSCHED_HINT_BIT() of each hint that is given
 * @value: indexed by &enum xsched_hint; zero where the hint is not given
 */
struct xsched_hints {
	__aligned_u64 mask;
	__s64 value[XSCHED_MAX_HINTS];
};

/**
 * DOC: Control pages
 *
 * A client maps two arrays, each with one slot per queue: grants, which only
 * the kernel writes, and progress, which only the client writes. Both must be
 * MAP_SHARED, and neither is inherited by fork().
 *
 * To start work, the client raises @inflight, issues a full barrier and reads
 * @flags. Without XSCHED_GRANT_RUN it lowers @inflight again and starts
 * nothing. To withdraw a grant, the kernel clears XSCHED_GRANT_RUN, issues a
 * full barrier and reads @inflight. So either the client sees that it must
 * stop, or the kernel sees work on the device and lets the queue drain.
 *
 * After it lowers @inflight, the client issues a full barrier and reads
 * @flags. It rings the doorbell if it has no work left, if @inflight is zero
 * and XSCHED_GRANT_RUN is clear, or if XSCHED_GRANT_STALLED is set. It also
 * rings when an idle queue gets work, before it starts any.
 *
 * While XSCHED_GRANT_LINGER is set, nobody loses if the client puts off the
 * doorbell for having no work left. The queue stays granted, and is charged.
 *
 * When a queue that holds the device has finished nothing for a while, the
 * kernel wakes its client, which raises @answers. A queue that answers is
 * running, however long its command: it keeps the device, is charged and is
 * waited for. One that does not is stalled after the module's stall_ms. So is
 * one that finishes nothing for 20 times as long, since its command may be
 * spinning for work that the scheduler keeps back.
 */

/* The queue may start work. */
#define XSCHED_GRANT_RUN (1U << 0)
/*
 * The queue's work stands still, and the watchdog has given up on it or its
 * gang may be waiting for it. XSCHED_GRANT_RUN then only lets it add to that
 * work. A doorbell that shows progress ends this.
 */
#define XSCHED_GRANT_STALLED (1U << 1)
/* No queue that exists now could preempt this one. */
#define XSCHED_GRANT_UNRIVALLED (1U << 2)
/* The queue has asked to linger, and nobody loses by that. */
#define XSCHED_GRANT_LINGER (1U << 3)

/* The largest count in &xsched_grant_slot.holders. */
#define XSCHED_HOLDERS_MAX 16

/**
 * struct xsched_grant_slot - what the kernel tells a queue
 * @flags: XSCHED_GRANT_*; ignore bits that you do not know
 * @batch_us: the device time that one batch of commands should take
 * @depth: 1 while there is a reason to restrain the queue, which should then
 *	keep little more than a batch in flight; 0 while it may run far ahead
 * @priority: the queue's XSCHED_HINT_PRIORITY, or -256 while it is suspended
 * @threshold: the queue's XSCHED_HINT_THRESHOLD
 * @batch_size: the queue's XSCHED_HINT_BATCH_SIZE; or 1 while its gang has been
 *	preempted, and runs only until its ranks can stop
 * @level: the preemption level that it has
 * @apart: non-zero while the queues of its process on this device do not go
 *	together; see XSCHED_CREATE_TOGETHER
 * @holders: how many queues hold the device, granted or draining, this one
 *	included; at most XSCHED_HOLDERS_MAX
 * @holders_seq: changes whenever another queue begins to hold the device while
 *	this one does, unless @holders was at its maximum already
 * @shared: non-zero if the holders belong to more than one process; it may be
 *	out of date while @holders is at its maximum
 * @wanted_level: the queue's XSCHED_HINT_LEVEL, for a client that can stop its
 *	own work. It then lowers &xsched_progress_slot.inflight, as for a drain.
 *
 * A queue is restrained for a cap. Under a policy of priorities, it is also
 * restrained for a queue or an announcement that could preempt it, whether or
 * not that has work. Under any other policy, or with a floor, it is restrained
 * for any queue that does not go together with it, and for the announcement of
 * any other process. A gang's queues are all restrained if one is, or if one
 * shares its device with another rank.
 *
 * @depth, @holders, @holders_seq and @shared are current while the queue holds
 * the device. @apart is always current.
 */
struct xsched_grant_slot {
	__u32 flags;
	__u32 batch_us;
	__u32 depth;
	__s32 priority;
	__u32 threshold;
	__u32 batch_size;
	__u32 level;
	__u32 apart;
	__u32 holders;
	__u32 holders_seq;
	__u32 shared;
	__u32 wanted_level;
};

/**
 * enum xsched_whole - why a long command was not cut into pieces
 * @XSCHED_WHOLE_NONE: none has run whole, or the queue does not say
 * @XSCHED_WHOLE_OFF: the program has cutting turned off
 * @XSCHED_WHOLE_RUNTIME: no command of its sort can be cut in its runtime
 * @XSCHED_WHOLE_UNTIMED: it was not known to be long
 * @XSCHED_WHOLE_FEW_GROUPS: the device holds most of its work at once
 * @XSCHED_WHOLE_NOT_READY: the variant of its code for pieces was being built
 * @XSCHED_WHOLE_NO_SOURCE: its code came as a binary
 * @XSCHED_WHOLE_FEATURE: it uses a feature that pieces would disturb
 * @XSCHED_WHOLE_RENDER_PASS: it is inside a render pass, a query or the like
 * @XSCHED_WHOLE_INDIRECT: only the device knows its size
 * @XSCHED_WHOLE_UNKNOWN_COMMAND: its buffer has a command that is not known
 * @XSCHED_WHOLE_FAILED: the runtime refused something that pieces need
 * @XSCHED_WHOLE_SHARED: another thread was submitting to its queue
 * @XSCHED_NR_WHOLE: how many reasons this header knows
 */
enum xsched_whole {
	XSCHED_WHOLE_NONE,
	XSCHED_WHOLE_OFF,
	XSCHED_WHOLE_RUNTIME,
	XSCHED_WHOLE_UNTIMED,
	XSCHED_WHOLE_FEW_GROUPS,
	XSCHED_WHOLE_NOT_READY,
	XSCHED_WHOLE_NO_SOURCE,
	XSCHED_WHOLE_FEATURE,
	XSCHED_WHOLE_RENDER_PASS,
	XSCHED_WHOLE_INDIRECT,
	XSCHED_WHOLE_UNKNOWN_COMMAND,
	XSCHED_WHOLE_FAILED,
	XSCHED_WHOLE_SHARED,
	XSCHED_NR_WHOLE
};

/**
 * struct xsched_progress_slot - what a queue tells the kernel
 * @inflight: non-zero while work of the queue is on the device
 * @progress: changes whenever work finishes; defers the stall watchdog
 * @linger: non-zero to ask for XSCHED_GRANT_LINGER at the next doorbell
 * @answers: changes whenever the client is woken; shows that it is not stopped
 * @whole: &enum xsched_whole, for the last long command that ran whole
 * @longest_us: the least that the queue's longest recent command or piece took
 *
 * The last two are only passed on, as telemetry.
 */
struct xsched_progress_slot {
	__u32 inflight;
	__u32 progress;
	__u32 linger;
	__u32 answers;
	__u32 whole;
	__u32 longest_us;
};

/**
 * struct xsched_query - XSCHED_IOC_QUERY: describe the interface
 * @size: sizeof(struct xsched_query)
 * @flags: must be 0
 * @abi_version: out: the module's XSCHED_ABI_VERSION
 * @nr_slots: out: slots in each array, and so the most queues per client
 * @grant_stride: out: bytes from one grant slot to the next
 * @progress_stride: out: bytes from one progress slot to the next
 * @grant_offset: out: mmap() offset of the grant slots, which are read-only
 * @progress_offset: out: mmap() offset of the progress slots
 * @known_hints: out: XSCHED_HINT_BIT() of each hint that the module knows
 */
struct xsched_query {
	__u32 size;
	__u32 flags;
	__u32 abi_version;
	__u32 nr_slots;
	__u32 grant_stride;
	__u32 progress_stride;
	__aligned_u64 grant_offset;
	__aligned_u64 progress_offset;
	__aligned_u64 known_hints;
};

/*
 * While all of a process's queues on a device have this flag and equal hints,
 * XSCHED_HINT_INHERITED aside, they go together under every policy: when one is
 * chosen, the others that have work are granted with it. They never wait for,
 * restrain or preempt each other.
 */
#define XSCHED_CREATE_TOGETHER (1U << 0)
/*
 * The device switches between processes in the middle of a command, so nothing
 * that one of them launches can block another. A rank whose queues all have
 * this flag neither waits for other gangs to leave, nor makes them wait.
 */
#define XSCHED_CREATE_TIMESLICED (1U << 1)

/**
 * struct xsched_create - XSCHED_IOC_CREATE: make an idle queue
 * @size: sizeof(struct xsched_create)
 * @flags: XSCHED_CREATE_*
 * @id: out: names the queue, machine-wide; never 0
 * @slot: out: its index in the control pages
 * @key: the device: 1 to 63 of ``A-Z a-z 0-9 : . _ - /``, padded with zeros
 * @hints: those that differ from the default
 */
struct xsched_create {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 slot;
	char key[XSCHED_KEY_SIZE];
	struct xsched_hints hints;
};

/**
 * struct xsched_destroy - XSCHED_IOC_DESTROY: remove one of the client's queues
 * @size: sizeof(struct xsched_destroy)
 * @flags: must be 0
 * @id: the queue
 * @reserved: must be 0
 */
struct xsched_destroy {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 reserved;
};

/**
 * struct xsched_doorbell - XSCHED_IOC_DOORBELL: report work, and get a decision
 * @size: sizeof(struct xsched_doorbell)
 * @flags: must be 0
 * @id: one of the client's queues
 * @reserved: must be 0
 * @submitted: units of work that the queue has ever been given
 * @completed: how many of them have finished; at most @submitted
 *
 * The kernel keeps the highest value of each count, so threads may report in
 * any order. The queue is idle while the two are equal.
 *
 * The ioctl returns the queue's XSCHED_GRANT_* flags.
 */
struct xsched_doorbell {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 reserved;
	__aligned_u64 submitted;
	__aligned_u64 completed;
};

#define XSCHED_WAIT_FOREVER (~0ULL)

/**
 * struct xsched_wait - XSCHED_IOC_WAIT: sleep until a grant changes
 * @size: sizeof(struct xsched_wait)
 * @flags: must be 0
 * @seq: in: the last sequence number seen, at first 0; out: the current one
 * @timeout_ns: absolute CLOCK_MONOTONIC time, or XSCHED_WAIT_FOREVER
 *
 * The client's sequence number rises when one of its queues gains or loses
 * XSCHED_GRANT_RUN or XSCHED_GRANT_STALLED, loses XSCHED_GRANT_LINGER, has its
 * hints set, or is asked to answer. It stays as it is when a doorbell takes its
 * own queue from or to idle, since the caller has the answer. The wait ends
 * once the number differs from @seq, and poll() reports POLLIN while it differs
 * from the last that a wait returned. One waiting thread is woken at once;
 * further ones, and those that poll, are woken through a work item.
 */
struct xsched_wait {
	__u32 size;
	__u32 flags;
	__aligned_u64 seq;
	__aligned_u64 timeout_ns;
};

/* @id is a process, in the caller's PID namespace. */
#define XSCHED_SET_PID (1U << 0)
/* With XSCHED_SET_PID: its descendants too, present and future. */
#define XSCHED_SET_DESCENDANTS (1U << 1)
/* Not with XSCHED_SET_PID: withdraws the queue's own values of the hints. */
#define XSCHED_SET_RESET (1U << 2)
/* Descendants are reached down to this many generations. */
#define XSCHED_GENERATIONS_MAX 64

/**
 * struct xsched_set - XSCHED_IOC_SET: change hints
 * @size: sizeof(struct xsched_set)
 * @flags: XSCHED_SET_*
 * @id: a queue, or a process: then all its queues, and those it makes later
 * @reserved: must be 0
 * @hints: the hints to change
 *
 * Without CAP_SYS_NICE the target must be the caller's own process, or one of
 * the same user and PID namespace that did not have CAP_SYS_NICE itself.
 *
 * With XSCHED_SET_DESCENDANTS the target need not have the device open. Until
 * it exits, the hints also go to itself or any descendant that opens the device
 * later, and count as one open file towards the caller's limit. Descendants
 * that the caller may not change are left out. The ioctl then returns how many
 * processes with queues it has changed.
 *
 * With XSCHED_SET_RESET only the mask counts, and every value must be 0. Each
 * of those hints takes the value that was set for the queue's process, or else
 * its default. A default priority follows the cgroup's again. As with any other
 * change, that of a share or a cap holds for the whole process on that device.
 */
struct xsched_set {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 reserved;
	struct xsched_hints hints;
};

/**
 * enum xsched_state - where a queue stands
 * @XSCHED_STATE_IDLE: it has no work
 * @XSCHED_STATE_WAITING: it has work, and no grant
 * @XSCHED_STATE_GRANTED: it holds the device, with work or in its grace time
 * @XSCHED_STATE_DRAINING: its grant is withdrawn, with work still on the device
 * @XSCHED_STATE_STALLED: it showed no progress, and no longer excludes others
 *
 * ::
 *
 *	IDLE --gets work--> WAITING <---------------------+
 *	                     |   ^                        | its work has
 *	              chosen |   | preempted, with        | left the device
 *	                     v   | nothing in flight      |
 *	     +------------> GRANTED ----preempted----> DRAINING
 *	     |               |       <--chosen again--    |
 *	     | progress      | no progress                | no progress
 *	     |               v                            |
 *	     +------------- STALLED <---------------------+
 *
 * An idle queue that is chosen at once does not wait first. A stalled one that
 * shows progress and is not chosen drains or waits. Every state leads to IDLE
 * when the work runs out: GRANTED after its grace time, the others at once.
 * An idle queue whose work is expected soon may be GRANTED another grace time.
 */
enum xsched_state {
	XSCHED_STATE_IDLE,
	XSCHED_STATE_WAITING,
	XSCHED_STATE_GRANTED,
	XSCHED_STATE_DRAINING,
	XSCHED_STATE_STALLED,
};

/**
 * DOC: The wait histogram
 *
 * A queue's histogram counts each spell of waiting when it ends, and a wait of
 * zero each time that the queue gets to run without one. Bucket i holds waits
 * from XSCHED_WAIT_BUCKET_US(i) microseconds up to, but not including, the next
 * bucket's bound: 0, 1, 2 ... 8, 10, 12, 14, 16, 20 and so on, four to each
 * doubling. The last bucket starts at 59 seconds and has no end.
 */
#define XSCHED_WAIT_BUCKETS 100
#define XSCHED_WAIT_BUCKET_US(i) \
	((i) < 4 ? 0ULL + (i) : (4ULL + (i) % 4) << (i) / 4 >> 1)

/* Describe the first visible queue whose id is above @id. */
#define XSCHED_INFO_NEXT (1U << 0)

/**
 * struct xsched_info - XSCHED_IOC_INFO: describe a queue
 * @size: sizeof(struct xsched_info)
 * @flags: XSCHED_INFO_*
 * @id: in and out: the queue
 * @device: out: the N of /sys/class/xsched/xpuN
 * @pid: out: its process, in the caller's PID namespace
 * @uid: out: its user, in the caller's user namespace
 * @state: out: &enum xsched_state
 * @effective_priority: out: its priority against other owners' queues
 * @device_ns: out: device time charged to it
 * @wait_ns: out: time that it has spent waiting
 * @preemptions: out: how often it lost a grant while it had work
 * @key: out: the device's key
 * @comm: out: the name of its process
 * @hints: out: all its hints
 *
 * A caller sees queues whose process is in its PID namespace or below: with
 * CAP_SYS_NICE all of them, and otherwise those of its own user.
 */
struct xsched_info {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 device;
	__s32 pid;
	__u32 uid;
	__u32 state;
	__s32 effective_priority;
	__aligned_u64 device_ns;
	__aligned_u64 wait_ns;
	__aligned_u64 preemptions;
	char key[XSCHED_KEY_SIZE];
	char comm[XSCHED_COMM_SIZE];
	struct xsched_hints hints;
};

/**
 * struct xsched_focus - XSCHED_IOC_FOCUS: say whose window has the focus
 * @size: sizeof(struct xsched_focus)
 * @flags: must be 0
 * @pid: a process in the caller's PID namespace, which need not have the device
 *	open yet; or 0 for none of the caller's
 * @reserved: must be 0
 *
 * Each user has at most one focused process. Without CAP_SYS_NICE, it must be
 * one of the caller's own user.
 */
struct xsched_focus {
	__u32 size;
	__u32 flags;
	__s32 pid;
	__u32 reserved;
};

#define XSCHED_WEIGHT_DEFAULT 100
#define XSCHED_WEIGHT_MAX 10000
/* Cgroups below this depth count as their ancestor at it. */
#define XSCHED_CGROUP_DEPTH_MAX 12

#define XSCHED_GROUP_WEIGHT (1U << 0)
#define XSCHED_GROUP_CAP (1U << 1)
#define XSCHED_GROUP_CEILING (1U << 2)
/* Return every setting to its default first. */
#define XSCHED_GROUP_RESET (1U << 3)
#define XSCHED_GROUP_PRIORITY (1U << 4)
#define XSCHED_GROUP_FLAT (1U << 5)

/**
 * struct xsched_group - XSCHED_IOC_GROUP: change and read a cgroup's settings
 * @size: sizeof(struct xsched_group)
 * @flags: XSCHED_GROUP_*: what to change. Any of them needs CAP_SYS_NICE.
 * @cgroup_fd: a cgroup v2 directory, not the root, and at most
 *	XSCHED_CGROUP_DEPTH_MAX deep
 * @given: out: XSCHED_GROUP_* of the settings that the cgroup has
 * @weight: in and out: 1 to 10000, default 100; against its siblings
 * @cap: in and out: 1 to 100, default 100; percent of each device
 * @ceiling: in and out: -255 to 255; the highest priority that counts against
 *	others. The default is that of the parent, and at the top the module's
 *	user_priority_max.
 * @reserved: must be 0
 * @priority: in and out: -256 to 255; the priority of queues that have been
 *	given none. The default is that of the parent, and at the top 0.
 * @flat: in and out: 0 or 1, default 0. With 1 its children compete as if they
 *	were its parent's, and @weight has no effect.
 *
 * A value whose flag is clear must be zero on the way in.
 *
 * A @priority that has been set counts in full, also when one queue lends it to
 * another. Only a @ceiling that is set further down the tree lowers it.
 */
struct xsched_group {
	__u32 size;
	__u32 flags;
	__s32 cgroup_fd;
	__u32 given;
	__u32 weight;
	__u32 cap;
	__s32 ceiling;
	__u32 reserved;
	__s32 priority;
	__u32 flat;
};

/**
 * struct xsched_bind - XSCHED_IOC_BIND: tie a queue to a stream of a driver
 * @size: sizeof(struct xsched_bind)
 * @flags: must be 0
 * @id: one of the client's queues
 * @fd: an open file of the accelerator's driver
 * @cookie: names the stream to that driver
 * @level: out: the deepest preemption level that the driver offers
 * @reserved: must be 0
 *
 * The queue then has the best level up to its XSCHED_HINT_LEVEL, until it is
 * destroyed or the driver leaves. The queues of a gang stay at level 1.
 */
struct xsched_bind {
	__u32 size;
	__u32 flags;
	__u32 id;
	__s32 fd;
	__aligned_u64 cookie;
	__u32 level;
	__u32 reserved;
};

/* A gang that is given more names than this forgets its oldest. */
#define XSCHED_GANG_NAMES_MAX 256
/* A rank is a process on one device. These bound the cost of a decision. */
#define XSCHED_GANG_RANKS_MAX 64
#define XSCHED_GANG_QUEUES_MAX 2048

/**
 * struct xsched_gang - XSCHED_IOC_GANG: join a gang
 * @size: sizeof(struct xsched_gang)
 * @flags: must be 0
 * @name: any number that the ranks of a job agree on; each user has their own
 *
 * All the queues of the calling process, and those that it makes later, are
 * granted and preempted together with the gang's. If the process is in a gang
 * already, the two become one. After ENOMEM only some of its devices may have
 * joined, and the call can be repeated.
 */
struct xsched_gang {
	__u32 size;
	__u32 flags;
	__aligned_u64 name;
};

/* How many channels a process may have open on one device. */
#define XSCHED_CHANNELS_MAX 80

/**
 * enum xsched_collective_op - what a rank does on a channel
 * @XSCHED_COLLECTIVE_OPEN: it will take part. If a rank with an open channel
 *	loses its last queue on the device while it has work or owes a
 *	collective, nobody waits for what its peers have in flight.
 * @XSCHED_COLLECTIVE_CLOSE: it no longer takes part
 * @XSCHED_COLLECTIVE_LAUNCH: it asks to launch the next collective, and must do
 *	so unless it gets EAGAIN
 * @XSCHED_COLLECTIVE_ADD: it launches another as part of the same call
 * @XSCHED_COLLECTIVE_UNDO: the last collective that it counted has failed to
 *	launch
 */
enum xsched_collective_op {
	XSCHED_COLLECTIVE_OPEN,
	XSCHED_COLLECTIVE_CLOSE,
	XSCHED_COLLECTIVE_LAUNCH,
	XSCHED_COLLECTIVE_ADD,
	XSCHED_COLLECTIVE_UNDO,
};

/**
 * struct xsched_collective - XSCHED_IOC_COLLECTIVE: count a gang's collectives
 * @size: sizeof(struct xsched_collective)
 * @flags: must be 0
 * @id: one of the client's queues; its process on its device is the rank
 * @op: &enum xsched_collective_op
 * @channel: names a sequence of collectives that each of some ranks launches
 *
 * When a gang must stop, a rank that has launched fewer than a peer keeps its
 * grant to catch up. Counts start afresh whenever the gang is off all its
 * devices, so wrong ones only cost time. Nothing is counted on a channel that
 * is not open, or outside a gang.
 */
struct xsched_collective {
	__u32 size;
	__u32 flags;
	__u32 id;
	__u32 op;
	__aligned_u64 channel;
};

/* A @priority of 0 is the process's own choice, and not its cgroup's. */
#define XSCHED_ANNOUNCE_ZERO (1U << 0)

/**
 * struct xsched_announce - XSCHED_IOC_ANNOUNCE: expect to use a device soon
 * @size: sizeof(struct xsched_announce)
 * @flags: XSCHED_ANNOUNCE_*
 * @priority: the XSCHED_HINT_PRIORITY that the calling process will use, or 0
 *	if it will give none
 * @reserved: must be 0
 *
 * On every device, queues that the process could preempt are restrained as if
 * it had a queue there, so their backlog is gone by its first request. Its
 * cgroup, CAP_SYS_NICE and XSCHED_SET_DESCENDANTS count as for a queue.
 *
 * The announcement belongs to the process, and survives close() and exec(). It
 * ends with the next queue that the process makes, or a descendant of the same
 * user within 8 generations; about 100 ms after its exit; or after 60 s. A
 * second announcement replaces the first. Each counts as one open file towards
 * its user's limit.
 */
struct xsched_announce {
	__u32 size;
	__u32 flags;
	__s32 priority;
	__u32 reserved;
};

#define XSCHED_IOC_TYPE 0xbd

#define XSCHED_IOC_QUERY _IO(XSCHED_IOC_TYPE, 0)
#define XSCHED_IOC_CREATE _IO(XSCHED_IOC_TYPE, 1)
#define XSCHED_IOC_DESTROY _IO(XSCHED_IOC_TYPE, 2)
#define XSCHED_IOC_DOORBELL _IO(XSCHED_IOC_TYPE, 3)
#define XSCHED_IOC_WAIT _IO(XSCHED_IOC_TYPE, 4)
#define XSCHED_IOC_SET _IO(XSCHED_IOC_TYPE, 5)
#define XSCHED_IOC_INFO _IO(XSCHED_IOC_TYPE, 6)
#define XSCHED_IOC_FOCUS _IO(XSCHED_IOC_TYPE, 7)
#define XSCHED_IOC_GROUP _IO(XSCHED_IOC_TYPE, 8)
#define XSCHED_IOC_BIND _IO(XSCHED_IOC_TYPE, 9)
#define XSCHED_IOC_GANG _IO(XSCHED_IOC_TYPE, 10)
#define XSCHED_IOC_COLLECTIVE _IO(XSCHED_IOC_TYPE, 11)
#define XSCHED_IOC_ANNOUNCE _IO(XSCHED_IOC_TYPE, 12)

#endif /* _UAPI_XSCHED_DEV_H */
