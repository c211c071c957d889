# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""A program holds its own background work back while it does something urgent.

The work is submitted as callbacks, so this needs no shim and no module:

    PYTHONPATH=$(pkg-config --variable=pythondir xsched) python3 suspend.py

It reaches OpenCL through ctypes to need nothing else. With PyOpenCL, a queue's
address is queue.int_ptr; with PyTorch, a stream's is stream.cuda_stream.
"""

import ctypes
from ctypes import byref, c_size_t, c_uint, c_uint64, c_void_p
from typing import Tuple

from xsched import XPolicyType, XPreemptLevel, XSched, XSchedulerType
from xsched.opencl import XSchedOpenCL

CL_DEVICE_TYPE_ALL = c_uint64(0xFFFFFFFF)
WORD = c_size_t(4)
START = c_size_t(0)

cl = ctypes.CDLL("libOpenCL.so.1")
for maker in cl.clCreateContext, cl.clCreateCommandQueue, cl.clCreateBuffer:
    maker.restype = c_void_p


def check(result: int) -> None:
    if result:
        raise RuntimeError(f"a call has failed: {result!r}")


def value(answer: Tuple[int, int]) -> int:
    check(answer[0])
    return answer[1]


def main() -> None:
    check(
        XSched.XHintSetScheduler(
            XSchedulerType.kSchedulerAppManaged, XPolicyType.kPolicyUnknown
        )
    )

    platform, device, word = c_void_p(), c_void_p(), c_uint()
    check(cl.clGetPlatformIDs(1, byref(platform), None))
    check(cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, byref(device), None))
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    buffer = c_void_p(cl.clCreateBuffer(context, c_uint64(0), WORD, None, None))
    urgent, background = (
        cl.clCreateCommandQueue(context, device, c_uint64(0), None) for _ in range(2)
    )

    def fill(queue: int, number: int) -> None:
        pattern = byref(c_uint(number))
        check(
            cl.clEnqueueFillBuffer(
                c_void_p(queue), buffer, pattern, WORD, START, WORD, 0, None, None
            )
        )

    def read() -> int:
        check(
            cl.clEnqueueReadBuffer(
                c_void_p(urgent), buffer, 1, START, WORD, byref(word), 0, None, None
            )
        )
        return word.value

    hwq = value(XSchedOpenCL.OclQueueCreate(background))
    xq = value(XSched.XQueueCreate(hwq, XPreemptLevel.kPreemptLevelBlock, 0))

    check(XSched.XQueueSuspend(xq, 0))
    command = value(XSched.HwCommandCreateCallback(lambda queue: fill(queue, 2)))
    check(XSched.XQueueSubmit(xq, command))
    fill(urgent, 1)
    print("while suspended, the buffer holds", read())

    check(XSched.XQueueResume(xq, 0))
    check(XSched.XQueueWaitAll(xq))
    print("once resumed, it holds", read())

    check(XSched.XQueueDestroy(xq))
    check(XSched.HwQueueDestroy(hwq))


if __name__ == "__main__":
    main()
