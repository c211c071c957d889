# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Alert rules for Prometheus, on what xsched-metrics.timer writes. A priority of
# -256 means that a queue is paused on purpose.
groups:
  - name: xsched
    rules:
      - alert: XschedUrgentWorkWaits
        expr: |
          max by (instance, key, tenant) (
            rate(xsched_queue_wait_seconds_sum[5m])
              + rate(xsched_queue_delayed_seconds_total[5m])
            and xsched_queue_effective_priority > 0
          ) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.tenant }} waits for {{ $labels.key }}
            {{ $value | humanizePercentage }} of the time
          description: >-
            Something more urgent has the device, or long commands are in the
            way. Run "xsched doctor" as root, which names their program.

      - alert: XschedTenantStarves
        expr: |
          max by (instance, key, tenant) (
            rate(xsched_queue_wait_seconds_sum[5m])
            and xsched_queue_effective_priority > -256
          ) > 0.99
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.tenant }} gets almost none of {{ $labels.key }}"
          description: >-
            More urgent work fills the device. Cap that work, or keep a part for
            the others with "xsched set --floor".

      - alert: XschedPriorityDoesNotCount
        expr: |
          max by (instance, key, tenant) (
            xsched_queue_priority > xsched_queue_effective_priority
            and xsched_queue_effective_priority > -256
          )
        for: 10m
        labels:
          severity: info
        annotations:
          summary: >-
            {{ $labels.tenant }} asks for priority {{ $value }}, which is above
            its ceiling
          description: >-
            Against other users it counts as the ceiling. Raise that with
            "xsched group --ceiling".

      - alert: XschedHolderStalled
        expr: increase(xsched_device_stalls_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "A program stalled while it held {{ $labels.key }}"
          description: >-
            It was stopped, or one of its commands did not end. Others had to
            wait until the watchdog gave up on it.

      - alert: XschedMetricsAreStale
        expr: |
          time() - node_textfile_mtime_seconds{file=~"(.*/)?xsched.prom"} > 300
        labels:
          severity: warning
        annotations:
          summary: xsched's metrics are no longer written
          description: >-
            The other alerts cannot fire. See "systemctl status xsched-metrics",
            and whether the module is loaded.
