# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""CANN's streams as HwQueues. Each is given by its address."""

from typing import Tuple

from ._library import make
from ._types import XResult

AclrtStream = int


class XSchedAscend:
    @staticmethod
    def AclQueueCreate(stream: AclrtStream) -> Tuple[XResult, int]:
        return make("AclQueueCreate", "Q", stream)
