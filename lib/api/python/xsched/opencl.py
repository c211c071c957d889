# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""OpenCL's command queues as HwQueues. Each is given by its address."""

from typing import Tuple

from ._library import make
from ._types import XResult

cl_command_queue = int


class XSchedOpenCL:
    @staticmethod
    def OclQueueCreate(queue: cl_command_queue) -> Tuple[XResult, int]:
        return make("OclQueueCreate", "Q", queue)
