# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""CUDA's streams as HwQueues. Each is given by its address."""

from typing import Tuple

from ._library import make
from ._types import XResult

CUstream = int


class XSchedCuda:
    @staticmethod
    def CudaQueueCreate(stream: CUstream) -> Tuple[XResult, int]:
        return make("CudaQueueCreate", "Q", stream)

    @staticmethod
    def CudaQueueGet(stream: CUstream) -> Tuple[XResult, int]:
        return make("CudaQueueGet", "Q", stream)
