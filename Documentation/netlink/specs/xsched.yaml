# SPDX-License-Identifier: GPL-2.0-only OR MIT
---
name: xsched
protocol: genetlink
uapi-header: xsched_netlink.h
doc: >-
  Telemetry of the accelerator scheduler. uapi/xsched_netlink.h explains each
  event and reason, and how to sum device time from the stream.

definitions:
  - name: event
    type: enum
    doc: What happened.
    entries: [created, ready, granted, preempted, drained, idle, stalled,
      throttled, destroyed, policy]
  - name: reason
    type: enum
    doc: What set off the decision that an event is part of.
    entries: [open, close, submit, complete, hint, timeslice, rank, grace,
      watchdog, cap, floor, policy, gang, eject]
  - name: state
    type: enum
    doc: Where a queue stands.
    entries: [idle, waiting, granted, draining, stalled]
  - name: fault
    type: enum
    doc: Why a BPF policy was ejected.
    entries: [none, nonsense, starvation, slowness]

attribute-sets:
  - name: device
    attributes:
      - name: pad
        type: pad
      - name: index
        type: u32
        doc: The N of /sys/class/xsched/xpuN.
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
        doc: The BPF policy that it has lost, until a policy is next set.
      - name: fault
        type: u32
        enum: fault
        doc: Why it did.
  - name: queue
    attributes:
      - name: pad
        type: pad
      - name: id
        type: u32
      - name: device
        type: u32
        checks:
          max: 1023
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
        doc: Indexed by enum xsched_hint.
      - name: wait-histogram
        type: binary
        sub-type: u64
        doc: >-
          How many waits fell into each of 100 buckets, less the empty ones at
          the end. Bucket i starts at i microseconds below 4, and otherwise at
          (4 + i % 4) << (i / 4 - 1).
  - name: stream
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
    attributes:
      - name: pad
        type: pad
      - name: seq
        type: u64
        doc: Rises by one. A gap is a loss.
      - name: time-ns
        type: u64
        doc: By CLOCK_MONOTONIC.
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
        doc: Absent from policy events, as are pid and state.
      - name: pid
        type: u32
        doc: In the initial PID namespace.
      - name: state
        type: u32
        enum: state
        doc: The queue's state afterwards.
      - name: by-queue
        type: u32
        doc: In preempted events, the queue chosen instead, if any.
      - name: by-pid
        type: u32
        doc: The process of that queue.
      - name: comm
        type: string
        doc: In created events.
      - name: uid
        type: u32
        doc: In created events.
      - name: key
        type: string
        doc: In created and policy events.
      - name: policy
        type: string
        doc: In policy events.
      - name: device-ns
        type: u64
        doc: In destroyed events, the queue's device time.
      - name: wait-ns
        type: u64
        doc: In destroyed events, its time spent waiting.
      - name: fault
        type: u32
        enum: fault
        doc: In the policy event of an ejection, what the old policy did.

operations:
  list:
    - name: device-get
      doc: Dump the devices. Knobs and counters are as in sysfs.
      attribute-set: device
      dump:
        reply:
          attributes: [index, key, policy, time-ns, timeslice-us, preempt-us,
            grace-us, stall-ms, floor-percent, queues, busy-us, doorbells,
            grants, preemptions, stalls, ejected, fault]
    - name: queue-get
      doc: >-
        Dump the queues that the requester may see, by rising id, on every
        device or on one.
      attribute-set: queue
      dump:
        request:
          attributes: [device]
        reply:
          attributes: [id, device, key, pid, uid, comm, state,
            effective-priority, time-ns, seq, device-ns, wait-ns, preemptions,
            hints, wait-histogram]
    - name: stream-get
      doc: >-
        Send the events that are recorded, and say how far they go. Only in the
        initial network namespace.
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
          by-queue, by-pid, comm, uid, key, policy, device-ns, wait-ns, fault]

mcast-groups:
  list:
    - name: events
