# SPDX-License-Identifier: GPL-2.0-only OR MIT
# mypy: ignore-errors
"""For frameworks.py. Triton compiles a kernel's annotations, so it has none."""

from typing import Any

import triton
import triton.language as tl


@triton.jit
def add_one(cell):  # noqa: ANN001, ANN201
    tl.store(cell, tl.load(cell) + 1)


def increment(cell: Any) -> Any:
    add_one[(1,)](cell)
    return cell
