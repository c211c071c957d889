#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Usage: frameworks.py WORK

Does what probe.c does, and obeys the same lines, for work that needs Python.
"""

from __future__ import annotations

import os
import select
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module, metadata, util
from typing import Any, NamedTuple, NoReturn

ABSENT = 77
WARM_TASKS = 3


class Work(NamedTuple):
    """A task is submit() and wait(). At the end, is_right() must hold."""

    submit: Callable[[], object]
    wait: Callable[[], object]
    is_right: Callable[[], bool]


def absent(why: str) -> NoReturn:
    print(why, file=sys.stderr)
    sys.exit(ABSENT)


def need(name: str) -> Any:
    """A package that is there and fails to load is a failure, not absent."""
    if not util.find_spec(name):
        absent(f"{sys.executable} has no {name}")
    module = import_module(name)
    print(name, getattr(module, "__version__", ""), file=sys.stderr)
    return module


def need_torch() -> Any:
    torch = need("torch")
    if not torch.version.cuda:
        absent("this PyTorch was built without CUDA")
    return torch


def counting(
    cell: Any, increment: Callable[[Any], Any], wait: Callable[[Any], object], calls: int
) -> Work:
    """Each call of increment() is one kernel, with no copy before it."""
    tasks = 0

    def submit() -> None:
        nonlocal cell, tasks
        tasks += 1
        for _ in range(calls):
            cell = increment(cell)

    return Work(submit, lambda: wait(cell), lambda: int(cell[0]) == tasks * calls)


def torch_counting(torch: Any, increment: Callable[[Any], Any], calls: int) -> Work:
    cell = torch.zeros(1, dtype=torch.int32, device="cuda")
    return counting(cell, increment, lambda _: torch.cuda.synchronize(), calls)


def operators(calls: int) -> Work:
    """On PyTorch's default stream."""
    return torch_counting(need_torch(), lambda cell: cell.add_(1), calls)


def triton() -> Work:
    need("triton")
    torch = need_torch()
    sys.dont_write_bytecode = True
    return torch_counting(torch, import_module("triton_kernel").increment, 1)


def cupy() -> Work:
    cp = need("cupy")
    return counting(
        cp.zeros(1, dtype="int32"),
        lambda cell: cp.add(cell, 1, out=cell),
        lambda _: cp.cuda.runtime.deviceSynchronize(),
        1,
    )


def jax() -> Work:
    module = need("jax")
    names = [f"{d.metadata['Name']} {d.version}" for d in metadata.distributions()]
    if not any(name.startswith("jax") and "cuda" in name for name in names):
        absent("this JAX has no plugin for CUDA")
    zeros = import_module("numpy").zeros(1, dtype="int32")
    return counting(
        module.device_put(zeros, module.devices("gpu")[0]),
        module.jit(lambda cell: cell + 1),
        lambda cell: cell.block_until_ready(),
        1,
    )


def resnet152(nn: Any) -> tuple[Any, Callable[[Any], Any]]:
    """Its layers, and a function that applies them. It needs no torchvision."""

    def conv(inputs: int, outputs: int, size: int, stride: int = 1) -> Any:
        layer = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
        return nn.Sequential(layer, nn.BatchNorm2d(outputs))

    stem = nn.Sequential(conv(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
    branches, shortcuts, inputs = nn.ModuleList(), nn.ModuleList(), 64
    for width, count in (64, 3), (128, 8), (256, 36), (512, 3):
        for i in range(count):
            stride = 2 if i == 0 and width > 64 else 1
            narrow = conv(inputs, width, 1), nn.ReLU(), conv(width, width, 3, stride)
            branches.append(nn.Sequential(*narrow, nn.ReLU(), conv(width, 4 * width, 1)))
            shortcuts.append(nn.Identity() if i else conv(inputs, 4 * width, 1, stride))
            inputs = 4 * width
    head = nn.Linear(inputs, 1000)

    def forward(images: Any) -> Any:
        x = stem(images)
        for i, branch in enumerate(branches):
            x = (branch(x) + shortcuts[i](x)).relu()
        return head(x.mean((2, 3)))

    return nn.ModuleList([stem, branches, shortcuts, head]), forward


def as_graph(torch: Any, step: Callable[[], None]) -> Callable[[], object]:
    """PyTorch asks for a warm-up on another stream before a capture."""
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        for _ in range(WARM_TASKS):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        step()
    # The graph uses the tensors that only step() refers to.
    graph.step = step
    replay: Callable[[], object] = graph.replay
    return replay


def inference(graphs: bool) -> Work:
    torch = need_torch()
    torch.set_grad_enabled(False)
    torch.backends.cudnn.deterministic = True
    layers, forward = resnet152(torch.nn)
    layers.cuda().eval()
    images = torch.rand(8, 3, 224, 224, device="cuda")
    output = torch.zeros(8, 1000, device="cuda")

    def step() -> None:
        output.copy_(forward(images))

    submit = as_graph(torch, step) if graphs else step
    submit()
    first = output.clone()
    output.zero_()
    return Work(submit, torch.cuda.synchronize, lambda: bool(output.equal(first)))


def training(graphs: bool) -> Work:
    torch = need_torch()
    layers, forward = resnet152(torch.nn)
    optimizer = torch.optim.SGD(layers.cuda().parameters(), lr=1e-4)
    images = torch.rand(16, 3, 224, 224, device="cuda")
    labels = torch.arange(16, device="cuda")
    last = torch.zeros((), device="cuda")

    def step() -> None:
        loss = torch.nn.functional.cross_entropy(forward(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad(set_to_none=True)
        last.copy_(loss.detach())

    submit = as_graph(torch, step) if graphs else step
    return Work(submit, torch.cuda.synchronize, lambda: bool(last.isfinite()))


WORKS: dict[str, Callable[[], Work]] = {
    "operator": partial(operators, 1),
    "operators": partial(operators, 10000),
    "triton": triton,
    "cupy": cupy,
    "jax": jax,
    "inference": partial(inference, False),
    "inference-graph": partial(inference, True),
    "training": partial(training, False),
    "training-graph": partial(training, True),
}


def run_task(work: Work) -> tuple[int, int]:
    """Returns its time, and the time until its calls had returned."""
    began = time.perf_counter_ns()
    work.submit()
    submitted = time.perf_counter_ns()
    work.wait()
    return time.perf_counter_ns() - began, submitted - began


def run_tasks(work: Work, ms: int, rests: bool) -> str:
    until = time.monotonic() + ms / 1000
    times: list[int] = []
    while True:
        last, submit = run_task(work)
        times.append(last)
        if time.monotonic() >= until or select.select([0], [], [], 0)[0]:
            break
        if rests:
            time.sleep(last * (8 + len(times) * 7 % 17) / 8e9)
    times.sort()
    count = len(times)
    return f"{times[count // 2]} {times[count * 99 // 100]} {sum(times) // count} {submit}"


def main(name: str) -> None:
    # What a framework prints must not pass for an answer.
    answers = os.fdopen(os.dup(1), "w", 1)
    os.dup2(2, 1)
    work = WORKS[name]()
    for _ in range(WARM_TASKS):
        run_task(work)
    print("ready", file=answers)
    for line in os.fdopen(0, "rb", 0, closefd=False):
        if line == b"end\n":
            break
        if line != b"stop\n":
            print(run_tasks(work, int(line.split()[0]), b"rest" in line), file=answers)
    if not work.is_right():
        sys.exit("wrong result")


if __name__ == "__main__":
    main(sys.argv[1])
