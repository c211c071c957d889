# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# For "promtool test rules". Counters of seconds rise once a minute, so 60 is
# all of the time.
rule_files:
  - ../../Documentation/examples/service/xsched-alerts.yml
tests:
  - name: each kind of wait alone is too short, and batch work may wait
    interval: 1m
    input_series:
      - series: xsched_queue_priority{instance="a",key="gpu",queue="1",tenant="infer"}
        values: 10x60
      - series: xsched_queue_effective_priority{instance="a",key="gpu",queue="1",tenant="infer"}
        values: 10x60
      - series: xsched_queue_wait_seconds_sum{instance="a",key="gpu",queue="1",tenant="infer"}
        values: 0+4.5x60
      - series: xsched_queue_delayed_seconds_total{instance="a",key="gpu",queue="1",tenant="infer"}
        values: 0+4.5x60
      - series: xsched_queue_priority{instance="a",key="gpu",queue="2",tenant="train"}
        values: -10+0x60
      - series: xsched_queue_effective_priority{instance="a",key="gpu",queue="2",tenant="train"}
        values: -10+0x60
      - series: xsched_queue_wait_seconds_sum{instance="a",key="gpu",queue="2",tenant="train"}
        values: 0+50x60
      - series: xsched_queue_delayed_seconds_total{instance="a",key="gpu",queue="2",tenant="train"}
        values: 0+0x60
      - series: xsched_queue_priority{instance="a",key="gpu",queue="3",tenant="healthy"}
        values: 10x60
      - series: xsched_queue_effective_priority{instance="a",key="gpu",queue="3",tenant="healthy"}
        values: 10x60
      - series: xsched_queue_wait_seconds_sum{instance="a",key="gpu",queue="3",tenant="healthy"}
        values: 0+0x60
      - series: xsched_queue_delayed_seconds_total{instance="a",key="gpu",queue="3",tenant="healthy"}
        values: 0+3x60
    alert_rule_test:
      - alertname: XschedUrgentWorkWaits
        eval_time: 9m
      - alertname: XschedUrgentWorkWaits
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, key: gpu, tenant: infer, severity: warning}
            exp_annotations:
              summary: infer waits for gpu 15% of the time
              description: >-
                Something more urgent has the device, or long commands are in
                the way. Run "xsched doctor" as root, which names their program.
      - alertname: XschedTenantStarves
        eval_time: 50m
      - alertname: XschedPriorityDoesNotCount
        eval_time: 50m

  - name: a paused queue neither starves nor is above its ceiling
    interval: 1m
    input_series:
      - series: xsched_queue_priority{instance="a",key="gpu",queue="1",tenant="train"}
        values: 5x60
      - series: xsched_queue_effective_priority{instance="a",key="gpu",queue="1",tenant="train"}
        values: 0x60
      - series: xsched_queue_wait_seconds_sum{instance="a",key="gpu",queue="1",tenant="train"}
        values: 0+60x60
      - series: xsched_queue_delayed_seconds_total{instance="a",key="gpu",queue="1",tenant="train"}
        values: 0+0x60
      - series: xsched_queue_priority{instance="a",key="gpu",queue="2",tenant="paused"}
        values: 0x60
      - series: xsched_queue_effective_priority{instance="a",key="gpu",queue="2",tenant="paused"}
        values: -256+0x60
      - series: xsched_queue_wait_seconds_sum{instance="a",key="gpu",queue="2",tenant="paused"}
        values: 0+60x60
      - series: xsched_queue_delayed_seconds_total{instance="a",key="gpu",queue="2",tenant="paused"}
        values: 0+0x60
    alert_rule_test:
      - alertname: XschedTenantStarves
        eval_time: 29m
      - alertname: XschedTenantStarves
        eval_time: 40m
        exp_alerts:
          - exp_labels: {instance: a, key: gpu, tenant: train, severity: warning}
            exp_annotations:
              summary: train gets almost none of gpu
              description: >-
                More urgent work fills the device. Cap that work, or keep a part
                for the others with "xsched set --floor".
      - alertname: XschedPriorityDoesNotCount
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: a, key: gpu, tenant: train, severity: info}
            exp_annotations:
              summary: train asks for priority 5, which is above its ceiling
              description: >-
                Against other users it counts as the ceiling. Raise that with
                "xsched group --ceiling".

  - name: only a recent stall counts
    interval: 1m
    input_series:
      - series: xsched_device_stalls_total{instance="a",key="gpu"}
        values: 3x20 4x40
    alert_rule_test:
      - alertname: XschedHolderStalled
        eval_time: 15m
      - alertname: XschedHolderStalled
        eval_time: 25m
        exp_alerts:
          - exp_labels: {instance: a, key: gpu, severity: warning}
            exp_annotations:
              summary: A program stalled while it held gpu
              description: >-
                It was stopped, or one of its commands did not end. Others had
                to wait until the watchdog gave up on it.
      - alertname: XschedHolderStalled
        eval_time: 40m

  - name: only our file counts
    interval: 1m
    input_series:
      - series: node_textfile_mtime_seconds{file="/var/xsched.prom"}
        values: 0+60x20 1200x40
      - series: node_textfile_mtime_seconds{file="/var/apt.prom"}
        values: 0x60
    alert_rule_test:
      - alertname: XschedMetricsAreStale
        eval_time: 24m
      - alertname: XschedMetricsAreStale
        eval_time: 30m
        exp_alerts:
          - exp_labels: {file: /var/xsched.prom, severity: warning}
            exp_annotations:
              summary: xsched's metrics are no longer written
              description: >-
                The other alerts cannot fire. See "systemctl status
                xsched-metrics", and whether the module is loaded.
