# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""The XQueue API, as <xsched/xqueue.h> and <xsched/hint.h> describe it.

A call returns its XResult. One that gives a value returns both, as a pair.
Streams become HwQueues in xsched.cuda, xsched.opencl and so on.
"""

import ctypes
import itertools
import traceback
from typing import Callable, Dict, Optional, Tuple

from . import _types as _t
from ._library import ask, call, make
from ._types import *  # noqa: F403
from ._types import XResult as XResult

_Launch = Callable[[int], Optional[int]]

# By a number that is passed as the callback's data, and that by its command.
_launches: Dict[int, _Launch] = {}
_numbers: Dict[int, int] = {}
_counter = itertools.count(1)


def _run(hwq: int, number: int) -> int:
    try:
        return XResult(_launches.pop(number)(hwq) or 0)
    except BaseException:
        traceback.print_exc()
        return XResult.kXSchedErrorUnknown


_callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_uint64, ctypes.c_uint64)(_run)
_CALLBACK = ctypes.cast(_callback, ctypes.c_void_p).value or 0


def _use(name: str, queue: int, cmd: int) -> XResult:
    result = call(name, "QQ", queue, cmd)
    if not result or _numbers.get(cmd) not in _launches:
        _numbers.pop(cmd, None)
    return result


class XSched:
    @staticmethod
    def XQueueCreate(hwq: int, level: int, flags: int) -> Tuple[XResult, int]:
        return make("XQueueCreate", "Qqq", hwq, level, flags)

    @staticmethod
    def XQueueGet(hwq: int) -> Tuple[XResult, int]:
        return make("XQueueGet", "Q", hwq)

    @staticmethod
    def XQueueDestroy(xq: int) -> XResult:
        return call("XQueueDestroy", "Q", xq)

    @staticmethod
    def XQueueSetPreemptLevel(xq: int, level: int) -> XResult:
        return call("XQueueSetPreemptLevel", "Qi", xq, level)

    @staticmethod
    def XQueueSetLaunchConfig(xq: int, threshold: int, batch_size: int) -> XResult:
        return call("XQueueSetLaunchConfig", "Qqq", xq, threshold, batch_size)

    @staticmethod
    def XQueueSubmit(xq: int, hw_cmd: int) -> XResult:
        return _use("XQueueSubmit", xq, hw_cmd)

    @staticmethod
    def XQueueWait(xq: int, hw_cmd: int) -> XResult:
        return call("XQueueWait", "QQ", xq, hw_cmd)

    @staticmethod
    def XQueueWaitAll(xq: int) -> XResult:
        return call("XQueueWaitAll", "Q", xq)

    @staticmethod
    def XQueueQuery(xq: int) -> Tuple[XResult, _t.XQueueState]:
        result, state = ask("XQueueQuery", xq, "i")
        return result, _t.XQueueState(state)

    @staticmethod
    def XQueueProfileHwCommandCount(xq: int) -> Tuple[XResult, int]:
        return ask("XQueueProfileHwCommandCount", xq, "q")

    @staticmethod
    def XQueueSuspend(xq: int, flags: int) -> XResult:
        return call("XQueueSuspend", "Qq", xq, flags)

    @staticmethod
    def XQueueResume(xq: int, flags: int) -> XResult:
        return call("XQueueResume", "Qq", xq, flags)

    @staticmethod
    def HwQueueDestroy(hwq: int) -> XResult:
        return call("HwQueueDestroy", "Q", hwq)

    @staticmethod
    def HwQueueLaunch(hwq: int, hw_cmd: int) -> XResult:
        return _use("HwQueueLaunch", hwq, hw_cmd)

    @staticmethod
    def HwQueueSynchronize(hwq: int) -> XResult:
        return call("HwQueueSynchronize", "Q", hwq)

    @staticmethod
    def HwCommandCreateCallback(launch: _Launch) -> Tuple[XResult, int]:
        """launch takes the HwQueue, and returns an XResult or None."""
        number = next(_counter)
        result, cmd = make("HwCommandCreateCallback", "QQ", _CALLBACK, number)
        if not result:
            _launches[number], _numbers[cmd] = launch, number
        return result, cmd

    @staticmethod
    def HwCommandDestroy(hw_cmd: int) -> XResult:
        result = call("HwCommandDestroy", "Q", hw_cmd)
        if not result:
            _launches.pop(_numbers.pop(hw_cmd, 0), None)
        return result

    @staticmethod
    def XHintSetScheduler(scheduler: int, policy: int) -> XResult:
        return call("XHintSetScheduler", "ii", scheduler, policy)

    @staticmethod
    def XHintPriority(xq: int, prio: int) -> XResult:
        return call("XHintPriority", "Qi", xq, prio)

    @staticmethod
    def XHintUtilization(xq: int, util: int) -> XResult:
        return call("XHintUtilization", "Qi", xq, util)

    @staticmethod
    def XHintDeadline(xq: int, ddl_us: int) -> XResult:
        return call("XHintDeadline", "Qq", xq, ddl_us)

    @staticmethod
    def XHintLaxity(xq: int, lax_us: int, lax_prio: int, crit_prio: int) -> XResult:
        return call("XHintLaxity", "Qqii", xq, lax_us, lax_prio, crit_prio)

    @staticmethod
    def XHintTimeslice(ts_us: int) -> XResult:
        return call("XHintTimeslice", "Q", ts_us)

    @staticmethod
    def XHintKDeadline(k: int) -> XResult:
        return call("XHintKDeadline", "Q", k)
