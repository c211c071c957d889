# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Gives a suspended queue work. Sends itself each named signal once it is stuck."""

import ctypes
import os
import signal
import sys
import threading
import time
from ctypes import byref, c_size_t, c_uint, c_ulong, c_void_p

ALL_DEVICES = c_ulong(0xFFFFFFFF)
COPY_HOST_PTR = c_ulong(1 << 5)
VALUE = 7
# A held thread submits the rest after the signal, for which a slow machine is late.
FILLS = 0 if os.environ.get("XSCHED_METHOD") == "hold" else 40
QUIET_S = 0.2

cl = ctypes.CDLL("libOpenCL.so.1")
rounds = 0


def create(name: str, *args: object) -> c_void_p:
    function = getattr(cl, name)
    function.restype = c_void_p
    return c_void_p(function(*args, None))


def handler_of(number: int) -> int | None:
    """The handler that the kernel has, which comes first in struct sigaction."""
    action = (c_void_p * 32)()
    assert not ctypes.CDLL(None).sigaction(number, None, action)
    return action[0]


def await_standstill(number: int, own_handler: int | None) -> None:
    """Returns once the library watches for the signal, and a timer has no effect."""
    quiet = 0
    while quiet < 3:
        seen = rounds
        time.sleep(QUIET_S)
        watched = handler_of(number) != own_handler
        quiet = quiet + 1 if watched and seen == rounds else 0


def interrupt(number: int, own_handler: int | None, first: bool) -> None:
    await_standstill(number, own_handler)
    if first and rounds:
        os.write(1, b"it ran before the signal\n")
    os.kill(os.getpid(), number)


def work(queue: c_void_p, buffer: c_void_p, number: int) -> None:
    global rounds
    size, word = c_size_t(4), c_uint()
    for _ in range(FILLS):
        fill = byref(c_uint(VALUE)), size, c_size_t(0), size
        assert not cl.clEnqueueFillBuffer(queue, buffer, *fill, 0, None, None)
    # Setting a handler displaces the library's. Either way to wait brings it back.
    blocking = number == signal.SIGINT
    read = int(blocking), c_size_t(0), size, byref(word), 0, None, None
    if blocking:
        signal.signal(number, signal.getsignal(number))
    assert not cl.clEnqueueReadBuffer(queue, buffer, *read)
    if not blocking:
        signal.signal(number, signal.getsignal(number))
        assert not cl.clFinish(queue)
    assert word.value == VALUE
    rounds += 1


def main() -> None:
    platform, device = c_void_p(), c_void_p()
    assert not cl.clGetPlatformIDs(1, byref(platform), None)
    assert not cl.clGetDeviceIDs(platform, ALL_DEVICES, 1, byref(device), None)
    context = create("clCreateContext", None, 1, byref(device), None, None)
    queue = create("clCreateCommandQueue", context, device, c_ulong(0))
    contents = c_size_t(4), byref(c_uint(VALUE))
    buffer = create("clCreateBuffer", context, COPY_HOST_PTR, *contents)

    caught: list[int] = []
    numbers = [signal.Signals[name] for name in sys.argv[1:]]
    for number in numbers:
        signal.signal(number, lambda got, _: caught.append(got))
    own_handler = handler_of(numbers[0])
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)

    for done, number in enumerate(numbers):
        args = number, own_handler, not done
        threading.Thread(target=interrupt, args=args).start()
        while number not in caught:
            work(queue, buffer, number)
            time.sleep(0.01)
        assert handler_of(number) == own_handler
        print("acted", flush=True)
    signal.setitimer(signal.ITIMER_REAL, 0)


if __name__ == "__main__":
    main()
