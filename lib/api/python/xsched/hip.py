# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""HIP's streams as HwQueues. Each is given by its address."""

from typing import Tuple

from ._library import make
from ._types import XResult

hipStream_t = int


class XSchedHip:
    @staticmethod
    def HipQueueCreate(stream: hipStream_t) -> Tuple[XResult, int]:
        return make("HipQueueCreate", "Q", stream)
