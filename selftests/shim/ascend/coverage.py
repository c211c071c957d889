#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Compare the shim's table with what a released torch_npu calls.

Usage: coverage.py [FOLDER...], with further CANN headers to compare it with.
"""

import fnmatch
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

VERSION = "2.14.0"
PREFIX = r"(?:acl|rts?[A-Z]|Hccl|Lccl)"
DECLARATION = re.compile(
    rf"\b(?:aclError|rtError_t|HcclResult|void|size_t|u?int\w*|acl\w+)[\s*]+"
    rf"({PREFIX}\w+)\s*\(([^;(){{}}]*)\)\s*;"
)
STREAM = re.compile(r"\b(?:aclrtStream|rtStream_t)\b(?!\s*\*)")


def fetch_wheel() -> Path:
    """Download the wheel, unless the cache has it. Nothing in it is run."""
    cache = Path(os.environ.get("XSCHED_CACHE", Path.home() / ".cache/xsched"))
    pattern = f"torch_npu-{VERSION}-*.whl"
    if not any(cache.glob(pattern)):
        with tempfile.TemporaryDirectory() as venv:
            subprocess.run([sys.executable, "-m", "venv", venv], check=True)
            options = (
                "download --quiet --no-deps --only-binary=:all: "
                "--python-version=3.11 --platform=manylinux_2_28_x86_64"
            ).split()
            subprocess.run(
                [f"{venv}/bin/pip", *options, f"--dest={cache}", f"torch-npu=={VERSION}"],
                check=True,
            )
    return next(cache.glob(pattern))


def declarations(header: bytes) -> dict[str, list[str]]:
    """Give each function's parameters, one for each word that they take."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", header.decode(errors="replace"), flags=re.S)
    return {
        name: [
            param
            for param in params.split(",")
            if param.strip() not in ("", "void")
            for _ in range(2 if "dim3" in param else 1)
        ]
        for name, params in DECLARATION.findall(text)
    }


def names_in(library: bytes) -> set[str]:
    """Find what a library imports, and the strings that it may look up."""
    pattern = rf"\0({PREFIX}\w+)(?=\0)".encode()
    return {name.decode() for name in re.findall(pattern, library)}


def read_wheel(path: Path) -> tuple[set[str], dict[str, list[str]]]:
    """Give the names that the wheel uses, and what its headers declare."""
    used: set[str] = set()
    declared: dict[str, list[str]] = {}
    with zipfile.ZipFile(path) as wheel:
        for name in wheel.namelist():
            if name.endswith(".so"):
                used |= names_in(wheel.read(name))
            elif name.endswith(".h") and re.search("third_party/(acl|hccl)/", name):
                declared |= declarations(wheel.read(name))
            elif name.endswith(".py"):
                # The C++ that its compiler generates.
                text = wheel.read(name).decode(errors="replace")
                used |= set(re.findall(r"\b((?:acl)?rts?(?=[A-Z])\w*Launch\w*)\(", text))
    return used, declared


def mismatch(entry: list[str], params: list[str]) -> bool:
    """Tell whether a line of the table has the count or the stream wrong."""
    count, _, *arguments = entry
    streams = [f"a{i}" for i, p in enumerate(params, 1) if STREAM.search(p)]
    return int(count) != len(params) or (
        bool(streams) and arguments[:1] != streams[:1]
    )


def main() -> int:
    """Print TAP."""
    used, declared = read_wheel(fetch_wheel())
    table = Path("lib/shim/ascend/calls.h").read_text()
    wrapped = {
        name: re.split(r",\s*", rest)
        for name, rest in re.findall(r"^WRAP\((\w+), (.*?)\)$", table, re.M | re.S)
    }
    reasons = Path("selftests/shim/ascend/unwrapped.txt").read_text()
    patterns = " ".join(re.findall(r"^\t(.*)", reasons, re.M)).split()

    operators = {name for name in used if f"{name}GetWorkspaceSize" in used}
    # With no declaration, a name might take a stream.
    streamed = {n for n in used if any(map(STREAM.search, declared.get(n, [])))}
    unknown = used - declared.keys() - operators
    written_out = set(re.findall(r"^OWN\((\w+)", table, re.M))
    rest = (streamed | unknown) - wrapped.keys() - written_out
    excused = {n for p in patterns for n in fnmatch.filter(rest, p)}
    for folder in sys.argv[1:]:
        for header in Path(folder).rglob("*.h"):
            declared |= declarations(header.read_bytes())
    checked = wrapped.keys() & declared.keys()

    print("TAP version 13\n1..4")
    print(f"# torch_npu {VERSION}: {len(operators)} operators")
    print(f"# {len(streamed)} declared functions take a stream:", end=" ")
    print(f"{len(streamed & wrapped.keys())} wrapped, {len(streamed & excused)} listed")
    print(f"# {len(checked)} of {len(wrapped)} wrappers have a declaration to match")
    faults = {
        "wheel_was_understood": {"aclnnAdd", "aclopCompileAndExecute", "HcclAllReduce"}
        - operators
        - streamed,
        "every_call_is_wrapped_or_listed": rest - excused,
        "list_has_nothing_stale": {p for p in patterns if not fnmatch.filter(rest, p)},
        "signatures_match": {
            name
            for name in checked
            if mismatch(wrapped[name], declared[name])
            and wrapped[name][1] != "forget_event"
        },
    }
    for number, (name, found) in enumerate(faults.items(), 1):
        for item in sorted(found):
            print(f"# {item}")
        print(f"{'not ok' if found else 'ok'} {number} {name}")
    return any(faults.values())


if __name__ == "__main__":
    sys.exit(main())
