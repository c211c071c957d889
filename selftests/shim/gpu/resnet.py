#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Usage: resnet.py result|suspend|time|p99

Does what check.cu does, with one inference of ResNet-152 as the task.
"""

import ctypes
import hashlib
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

torch = import_module("torch")
models = import_module("torchvision.models")

BATCH = 32
SAMPLES = 200
SAMPLING_S = 5
HINT_PRIORITY = 0


class Lane:
    """A stream and a network with seeded weights."""

    def __init__(self) -> None:
        torch.manual_seed(0)
        self.stream = torch.cuda.Stream()
        self.model = models.resnet152().cuda().eval()
        self.images = torch.rand(BATCH, 3, 224, 224).cuda()
        self.output = self.images
        torch.cuda.synchronize()
        self.task()

    def task(self) -> int:
        began = time.perf_counter_ns()
        with torch.cuda.stream(self.stream), torch.no_grad():
            self.output = self.model(self.images)
        self.stream.synchronize()
        return time.perf_counter_ns() - began

    def percentile(self, percent: int, pause: bool) -> int:
        samples: list[int] = []
        until = time.monotonic() + SAMPLING_S
        while len(samples) < SAMPLES and time.monotonic() < until:
            samples.append(self.task())
            time.sleep(samples[-1] / 1e9 if pause else 0)
        return sorted(samples)[(len(samples) - 1) * percent // 100]

    def steer(self, function: str, *arguments: object) -> None:
        """Calls the libxsched that the shim has brought."""
        call = getattr(ctypes.CDLL(None), function)
        if error := call(ctypes.c_void_p(self.stream.cuda_stream), *arguments):
            sys.exit(f"{function}: {error}")


def stands_still(lane: Lane, pool: ThreadPoolExecutor) -> bool:
    lane.steer("xsched_suspend")
    task = pool.submit(lane.task)
    time.sleep(2)
    ran = task.done()
    lane.steer("xsched_resume")
    task.result()
    return not ran


def p99(urgent: Lane, pool: ThreadPoolExecutor) -> float:
    background, done = Lane(), threading.Event()

    def keep_busy() -> None:
        while not done.is_set():
            background.task()

    if "XSCHED_METHOD" in os.environ:
        urgent.steer("xsched_set_hint", HINT_PRIORITY, ctypes.c_int64(1))
    alone = urgent.percentile(99, True)
    busy = pool.submit(keep_busy)
    try:
        beside = urgent.percentile(99, True)
    finally:
        done.set()
    busy.result()
    return beside / alone


def main(what: str) -> int:
    torch.backends.cudnn.deterministic = True
    lane = Lane()
    with ThreadPoolExecutor() as pool:
        if what == "suspend":
            return not stands_still(lane, pool)
        if what == "p99":
            print(f"{p99(lane, pool):.3f}")
        elif what == "time":
            print(lane.percentile(50, False))
        elif not lane.output.isfinite().all():
            sys.exit("the network overflows, so its result would prove nothing")
        else:
            print(hashlib.sha256(str(lane.output.tolist()).encode()).hexdigest())
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
