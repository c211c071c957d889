# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Measures an urgent program beside one of backgrounds.py.

Usage: beside.py BACKGROUND WARM_STEPS [URGENT...]

URGENT is a command that obeys the lines of tools/testbed/workloads/tasks.c.
Prints, in milliseconds: its P50 and P99 while the background is idle, the same
while that is busy, and the background's median step while URGENT is idle, with
the CPU time of its own thread in that step.
Without URGENT it only warms up, which fills the caches of kernels.
"""

import math
import os
import select
import subprocess
import sys
import time

from backgrounds import BACKGROUNDS, Step

TIMED_STEPS = 3


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def time_step(step: Step) -> tuple[float, float]:
    start, cpu = time.monotonic(), time.thread_time()
    step()
    return 1000 * (time.monotonic() - start), 1000 * (time.thread_time() - cpu)


class Urgent:
    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe)
        assert self.process.stdin and self.process.stdout
        self.orders, self.answers = self.process.stdin, self.process.stdout
        self.read_until(b"@ready\n")

    def read_until(self, last: bytes) -> list[bytes]:
        lines: list[bytes] = []
        while (line := self.answers.readline()) != last:
            if not line:
                sys.exit("the urgent program ended early")
            lines.append(line)
        return lines

    def run(self, meanwhile: Step | None) -> list[float]:
        self.orders.write(b"go\n")
        while meanwhile and not select.select([self.answers], [], [], 0)[0]:
            meanwhile()
        self.read_until(b"@stopped\n")
        self.orders.write(b"report\n")
        rows = [line.split() for line in self.read_until(b"@done\n")]
        ms = [(int(r[3]) - int(r[2])) / 1e6 for r in rows if r[:1] == [b"@task"]]
        return [percentile(ms, 50), percentile(ms, 99)]

    def stop(self) -> None:
        # Reaping spins until the last threads have ended, and they need the CPU.
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        self.orders.close()
        if self.process.wait():
            sys.exit("the urgent program failed")


def main() -> None:
    urgent = Urgent(sys.argv[3:]) if sys.argv[3:] else None
    step = BACKGROUNDS[sys.argv[1]]()
    for _ in range(int(sys.argv[2])):
        step()
    if not urgent:
        return
    step_ms = sorted(time_step(step) for _ in range(TIMED_STEPS))[TIMED_STEPS // 2]
    print(*urgent.run(None), *urgent.run(step), *step_ms)
    urgent.stop()


main()
