# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make netlink" generates uapi/xsched_netlink.h and
# kmod/telemetry/netlink_ops.h from this file. Entries are numbered by their
# position, so add new ones only at the end of a list.
---
name: xsched
protocol: genetlink
uapi-header: xsched_netlink.h
doc: >-
  Telemetry of the accelerator scheduler.

  Anyone may dump, from any namespace. All devices are shown, and the queues
  that XSCHED_IOC_INFO would show to the process that sent the request, with
  PIDs and uids as its namespaces number them. Each message is a snapshot of one
  object. Times are CLOCK_MONOTONIC of the initial time namespace.

  Attributes, events and reasons are only ever added: ignore unknown ones.
  Strings end in NUL. A process name may hold any other byte.

  The group XSCHED_MCGRP_EVENTS carries one XSCHED_CMD_EVENT for each event, in
  order, some milliseconds late and several to a datagram of at most 8 KiB.
  Joining needs CAP_NET_ADMIN, and only sockets in the initial network namespace
  receive anything. PIDs and uids are those of the initial namespaces.

  Events are recorded, and numbered from 1 without gaps, while anyone listens. A
  gap is a loss, in the kernel's ring or in the socket. To know of losses at
  either end, send XSCHED_CMD_STREAM_GET, best on another socket, after joining
  and again before the last read: each event above the first answer and up to
  the second is then in the socket, or lost.

  A queue holds its device while it is granted or draining, and each instant is
  split equally among a device's holders. That sum over the stream is the
  queue's device time, except that the kernel rounds shared intervals down to
  whole nanoseconds. To start in the middle, join, dump the queues, and apply to
  each the events above its XSCHED_A_QUEUE_SEQ.

definitions:
  - name: max-device
    type: const
    value: 1023
    doc: The highest index that a device can have.
  - name: event
    type: enum
    doc: what happened. Each change of a queue's state has one.
    entries:
      - name: created
        doc: a queue was made
      - name: ready
        doc: it got work, or is no longer stalled
      - name: granted
        doc: it may run
      - name: preempted
        doc: it lost its grant while it had work
      - name: drained
        doc: what it had on the device has finished
      - name: idle
        doc: it has no work, and no grace time
      - name: stalled
        doc: the watchdog gave up on it
      - name: throttled
        doc: it has work, and has reached a cap
      - name: destroyed
        doc: it is gone
      - name: policy
        doc: a device has a new policy
  - name: reason
    type: enum
    doc: what set off the decision that an event is part of
    entries:
      - name: open
        doc: a queue was made
      - name: close
        doc: a queue was destroyed, or its process ended
      - name: submit
        doc: an idle queue got work
      - name: complete
        doc: a queue reported finished work
      - name: hint
        doc: a hint, a ceiling, the focus or a cgroup changed
      - name: timeslice
        doc: a turn ended
      - name: rank
        doc: the policy ranked a queue anew, as time passed
      - name: grace
        doc: a grace time ended unused, or began ahead of expected work
      - name: watchdog
        doc: a holder showed no progress
      - name: cap
        doc: a cap was reached, or allows work again
      - name: floor
        doc: a starving queue's turn began or ended
      - name: policy
        doc: the policy was changed
      - name: gang
        doc: a gang's turn or wait ended, a rank joined or caught up
      - name: eject
        doc: a BPF policy was ejected
  - name: fault
    type: enum
    doc: why a BPF policy was ejected
    entries:
      - name: none
        doc: it was not
      - name: nonsense
        doc: it gave a queue a level, order or time out of range
      - name: starvation
        doc: it passed a ready queue over for its whole time-out
      - name: slowness
        doc: its callbacks kept taking too long
  - name: state
    type: enum
    header: xsched.h
    doc: where a queue stands
    entries: [idle, waiting, granted, draining, stalled]

attribute-sets:
  - name: device
    doc: a device. Knobs and counters are as in sysfs.
    attributes:
      - name: pad
        type: pad
      - name: index
        type: u32
        doc: The N of /sys/class/xsched/xpuN, reused once the device is gone.
      - name: key
        type: string
      - name: policy
        type: string
      - name: time-ns
        type: u64
        doc: When this snapshot was taken, by CLOCK_MONOTONIC.
      - name: timeslice-us
        type: u32
      - name: preempt-us
        type: u32
      - name: grace-us
        type: u32
      - name: stall-ms
        type: u32
      - name: floor-percent
        type: u32
      - name: queues
        type: u64
        doc: How many it has now, visible or not.
      - name: busy-us
        type: u64
        doc: How long it has had a holder.
      - name: doorbells
        type: u64
      - name: grants
        type: u64
      - name: preemptions
        type: u64
      - name: stalls
        type: u64
      - name: ejected
        type: string
        doc: The BPF policy that was ejected, until a policy is next set.
      - name: fault
        type: u32
        enum: fault
        doc: Why the BPF policy was ejected, until a policy is next set.
  - name: queue
    doc: a queue, as in struct xsched_info
    attributes:
      - name: pad
        type: pad
      - name: id
        type: u32
      - name: device
        type: u32
        checks:
          max: max-device
        doc: The index of its device.
      - name: key
        type: string
        doc: The key of its device.
      - name: pid
        type: u32
        doc: In the requester's PID namespace.
      - name: uid
        type: u32
        doc: In the requester's user namespace.
      - name: comm
        type: string
        doc: The name of its process.
      - name: state
        type: u32
        enum: state
      - name: effective-priority
        type: s32
        doc: Its priority against other owners' queues.
      - name: time-ns
        type: u64
        doc: When this snapshot was taken, by CLOCK_MONOTONIC.
      - name: seq
        type: u64
        doc: The last event recorded by then, or 0.
      - name: device-ns
        type: u64
        doc: Device time charged to it.
      - name: wait-ns
        type: u64
        doc: Time spent waiting, the current spell included.
      - name: preemptions
        type: u64
      - name: hints
        type: binary
        sub-type: s64
        doc: >-
          Indexed by enum xsched_hint. Its length says how many hints the module
          knows.
      - name: wait-histogram
        type: binary
        sub-type: u64
        doc: >-
          How many waits fell into each of 100 buckets, less the empty ones at
          the end. Bucket i starts at i microseconds below 4, and otherwise at
          (4 + i % 4) << (i / 4 - 1).
      - name: delayed-ns
        type: u64
        doc: >-
          Time for which it was granted and had work, while another queue of its
          device was still draining.
      - name: delaying-ns
        type: u64
        doc: >-
          Time for which it was draining while another queue of its device was
          granted and had work.
      - name: longest-us
        type: u32
        doc: Its longest recent command or piece, as its client says.
      - name: whole
        type: u32
        doc: >-
          An enum xsched_whole: why its last long command was not cut, as its
          client says.
      - name: cgroup-id
        type: u64
        doc: >-
          The cgroup that its process counts in. The id is the inode number of
          the cgroup's directory.
  - name: stream
    doc: how far the stream of events has got
    attributes:
      - name: pad
        type: pad
      - name: seq
        type: u64
        doc: The last event recorded. All up to it have been sent, or lost.
      - name: time-ns
        type: u64
        doc: A time at which that was the last event.
  - name: event
    doc: an event
    attributes:
      - name: pad
        type: pad
      - name: seq
        type: u64
        doc: Rises by one. A gap is a loss.
      - name: time-ns
        type: u64
        doc: By CLOCK_MONOTONIC. Never less than that of the event before.
      - name: type
        type: u32
        enum: event
      - name: reason
        type: u32
        enum: reason
      - name: device
        type: u32
        doc: The index of the device.
      - name: queue
        type: u32
        doc: The queue's id. Absent from policy events, as are pid and state.
      - name: pid
        type: u32
        doc: The queue's process, in the initial PID namespace.
      - name: state
        type: u32
        enum: state
        doc: The queue's state afterwards.
      - name: by-queue
        type: u32
        doc: >-
          In preempted events, the queue that was chosen instead. Absent if none
          was, as with a cap on an otherwise idle device.
      - name: by-pid
        type: u32
        doc: In preempted events, the process of the queue chosen instead.
      - name: comm
        type: string
        doc: In created events, the name of the process.
      - name: uid
        type: u32
        doc: In created events, the user of the process.
      - name: key
        type: string
        doc: In created and policy events, the device's key.
      - name: policy
        type: string
        doc: In policy events, the new policy.
      - name: device-ns
        type: u64
        doc: In destroyed events, the queue's device time.
      - name: wait-ns
        type: u64
        doc: In destroyed events, the queue's time spent waiting.
      - name: fault
        type: u32
        enum: fault
        doc: In the policy event of an ejection, what the old policy did.
      - name: effective-priority
        type: s32
        doc: >-
          The queue's priority against other owners' queues. In created events
          it is the default, since hints are applied afterwards.
      - name: cgroup-id
        type: u64
        doc: In created events, the cgroup of the process.

operations:
  list:
    - name: device-get
      doc: Dump the devices. Takes no attribute.
      attribute-set: device
      dump:
        reply:
          attributes: [index, key, policy, time-ns, timeslice-us, preempt-us,
            grace-us, stall-ms, floor-percent, queues, busy-us, doorbells,
            grants, preemptions, stalls, ejected, fault]
    - name: queue-get
      doc: >-
        Dump the queues that the requester may see, by rising id, on every
        device or on the one that XSCHED_A_QUEUE_DEVICE names.
      attribute-set: queue
      dump:
        pre: queue-get-start
        post: queue-get-done
        request:
          attributes: [device]
        reply:
          attributes: [id, device, key, pid, uid, comm, state,
            effective-priority, time-ns, seq, device-ns, wait-ns, preemptions,
            hints, wait-histogram, delayed-ns, delaying-ns, longest-us, whole,
            cgroup-id]
    - name: stream-get
      doc: >-
        Send the events that are recorded, and say how far they go. Takes no
        attribute. Fails with EPERM for a caller who could not receive them.
      attribute-set: stream
      flags: [admin-perm]
      do:
        reply:
          attributes: [seq, time-ns]
    - name: event
      doc: >-
        An event. Listening needs CAP_NET_ADMIN, in the initial network
        namespace.
      attribute-set: event
      mcgrp: events
      event:
        attributes: [seq, time-ns, type, reason, device, queue, pid, state,
          by-queue, by-pid, comm, uid, key, policy, device-ns, wait-ns, fault,
          effective-priority, cgroup-id]

mcast-groups:
  list:
    - name: events
      flags: [admin-perm]
