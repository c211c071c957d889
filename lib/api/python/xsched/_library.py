# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Finding libxsched, and calling it."""

import ctypes
import os
from typing import Any, Tuple

from ._types import XResult

NAME = "libxsched.so.1"


def _load() -> ctypes.CDLL:
    # A preloaded shim has brought its own copy, which knows the streams.
    try:
        return ctypes.CDLL(NAME, os.RTLD_NOLOAD)
    except OSError:
        pass
    package = os.path.dirname(os.path.realpath(__file__))
    beside = os.path.join(package, os.pardir, os.pardir, NAME)
    try:
        return ctypes.CDLL(beside if os.path.exists(beside) else NAME)
    except OSError as error:
        raise ImportError(f"xsched needs {NAME}: {error}") from error


_library = _load()

# By the letters of the struct module.
_TYPES: Any = {
    "i": ctypes.c_int32,
    "q": ctypes.c_int64,
    "Q": ctypes.c_uint64,
}


def _call(name: str, first: Any, types: str, numbers: Tuple[int, ...]) -> XResult:
    arguments = [_TYPES[letter](n) for letter, n in zip(types, numbers)]
    # ctypes would wrap a number that does not fit.
    if any(argument.value != n for argument, n in zip(arguments, numbers)):
        return XResult.kXSchedErrorInvalidValue
    return XResult(getattr(_library, name)(*first, *arguments))


def call(name: str, types: str, *numbers: int) -> XResult:
    """For a function that takes only numbers."""
    return _call(name, (), types, numbers)


def make(name: str, types: str, *numbers: int) -> Tuple[XResult, int]:
    """For a function that gives a handle through its first parameter."""
    handle = ctypes.c_uint64()
    return _call(name, (ctypes.byref(handle),), types, numbers), handle.value


def ask(name: str, handle: int, letter: str) -> Tuple[XResult, int]:
    """For a function that takes a handle, and a place for its answer."""
    answer = _TYPES[letter]()
    return call(name, "QQ", handle, ctypes.addressof(answer)), answer.value
