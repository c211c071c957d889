# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""module.py INCLUDE: the Python module against the headers there, and PoCL."""

import contextlib
import ctypes
import enum
import io
import pathlib
import re
import sys
import unittest
from ctypes import byref, c_uint64, c_void_p

import xsched
from xsched import XResult, XSched
from xsched.ascend import XSchedAscend
from xsched.cuda import XSchedCuda
from xsched.hip import XSchedHip
from xsched.opencl import XSchedOpenCL

HEADERS = pathlib.Path(sys.argv.pop()) / "xsched"
INVALID = XResult.kXSchedErrorInvalidValue
OUT_OF_ORDER = c_uint64(1)

cl = ctypes.CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = c_void_p
cl.clCreateUserEvent.restype = c_void_p


class Names(unittest.TestCase):
    def test_enums_are_the_header_s(self) -> None:
        text = (HEADERS / "types.h").read_text()
        want = {n: int(v) for n, v in re.findall(r"\t(k\w+) = (-?\d+)", text)}
        kinds = [k for k in vars(xsched).values() if isinstance(k, enum.EnumMeta)]
        got = {n: m for k in kinds for n, m in vars(k)["_member_map_"].items()}
        self.assertEqual(got, want)
        constants = re.findall(r"#define (\w+) \(?(-?\d+)", text)
        self.assertEqual(len(constants), 12)
        for name, value in constants:
            self.assertEqual(getattr(xsched, name), int(value))

    def test_calls_are_the_headers(self) -> None:
        text = (HEADERS / "xqueue.h").read_text() + (HEADERS / "hint.h").read_text()
        got = {name for name in vars(XSched) if name[0] != "_"}
        self.assertEqual(got, set(re.findall(r"XResult (\w+)\(", text)))

    def test_default_streams_are_refused(self) -> None:
        for create in (
            XSchedAscend.AclQueueCreate,
            XSchedCuda.CudaQueueCreate,
            XSchedCuda.CudaQueueGet,
            XSchedHip.HipQueueCreate,
        ):
            self.assertEqual(create(0), (XResult.kXSchedErrorNotSupported, 0))


class Calls(unittest.TestCase):
    def setUp(self) -> None:
        platform, device = c_void_p(), c_void_p()
        cl.clGetPlatformIDs(1, byref(platform), None)
        cl.clGetDeviceIDs(platform, c_uint64(2), 1, byref(device), None)
        context = cl.clCreateContext(None, 1, byref(device), None, None, None)
        self.context = c_void_p(context)
        queue = cl.clCreateCommandQueue(self.context, device, OUT_OF_ORDER, None)
        self.hwq = XSchedOpenCL.OclQueueCreate(queue)[1]
        self.xq = XSched.XQueueCreate(self.hwq, 1, 0)[1]

    def tearDown(self) -> None:
        self.assertEqual(XSched.XQueueDestroy(self.xq), 0)
        self.assertEqual(XSched.HwQueueDestroy(self.hwq), 0)

    def test_hints(self) -> None:
        self.assertEqual(XSched.XQueueGet(self.hwq), (0, self.xq))
        results = [
            XSched.XQueueSetPreemptLevel(self.xq, 2),
            XSched.XQueueSetLaunchConfig(self.xq, 8, -1),
            XSched.XHintPriority(self.xq, -5),
            XSched.XHintUtilization(self.xq, 10),
            XSched.XHintDeadline(self.xq, xsched.NO_DEADLINE),
            XSched.XHintLaxity(self.xq, xsched.NO_LAXITY, -1, 1),
            XSched.XHintTimeslice(xsched.TIMESLICE_UNLIMITED),
            XSched.XHintKDeadline(2),
            XSched.HwQueueSynchronize(self.hwq),
        ]
        self.assertEqual(set(results), {XResult.kXSchedSuccess})

    def test_numbers_are_not_wrapped(self) -> None:
        self.assertEqual(XSched.XHintPriority(self.xq, 2**32 + 1), INVALID)
        self.assertEqual(XSched.XHintPriority(self.xq + 2**64, 1), INVALID)
        self.assertEqual(XSched.XHintPriority(self.xq, 256), INVALID)

    def test_callbacks(self) -> None:
        cmd = XSched.HwCommandCreateCallback(lambda hwq: INVALID)[1]
        self.assertEqual(XSched.XQueueSubmit(0, cmd), XResult.kXSchedErrorNotFound)
        self.assertEqual(XSched.HwQueueLaunch(self.hwq, cmd), INVALID)
        cmd = XSched.HwCommandCreateCallback(lambda hwq: INVALID)[1]
        self.assertEqual(XSched.HwCommandDestroy(cmd), 0)

        cmd = XSched.HwCommandCreateCallback(lambda hwq: hwq // 0)[1]
        with contextlib.redirect_stderr(io.StringIO()) as said:
            XSched.XQueueSubmit(self.xq, cmd)
            result = XSched.XQueueWait(self.xq, cmd)
        self.assertEqual(result, XResult.kXSchedErrorUnknown)
        self.assertIn("ZeroDivisionError", said.getvalue())
        self.assertEqual(XSched.XQueueProfileHwCommandCount(self.xq), (0, 1))

    def test_work_outlasts_its_callback_in_an_unordered_queue(self) -> None:
        event = c_void_p(cl.clCreateUserEvent(self.context, None))

        def launch(hwq: int) -> int:
            wait = cl.clEnqueueMarkerWithWaitList
            return int(wait(c_void_p(hwq), 1, byref(event), None))

        XSched.XQueueDestroy(self.xq)
        blocking = xsched.XQueueCreateFlag.kQueueCreateFlagBlockingSubmit
        self.xq = XSched.XQueueCreate(self.hwq, 1, blocking)[1]
        XSched.XQueueSubmit(self.xq, XSched.HwCommandCreateCallback(launch)[1])
        state = XSched.XQueueQuery(self.xq)[1]
        cl.clSetUserEventStatus(event, 0)
        self.assertEqual(state, xsched.XQueueState.kQueueStateReady)
        self.assertEqual(XSched.XQueueWaitAll(self.xq), 0)
        self.assertEqual(XSched.XQueueQuery(self.xq), (0, 1))


unittest.main()
