#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Compares the shims with the toolkit in $CUDA_HOME, and with CUDA 11 to 13."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")) / "include"
OLDER = Path(os.environ.get("XSCHED_CACHE", Path.home() / ".cache/xsched")) / "headers"
NEWEST = OLDER.parent / "cuda13/include"
CC = [os.environ.get("CC", "cc"), "-I.", "-xc", "-isystem"]
STREAM = r"\b(CUstream|cudaStream_t)\b"
HAS_STREAM = r"CUlaunchConfig|cudaLaunchConfig_t|CUDA_LAUNCH_PARAMS"
# The handlers whose first argument is a stream.
ON_STREAM = (
    "command blocking graph sync_stream record wait wait_for_host "
    "begin_capture end_capture destroy_stream collective transfer one_sided"
)
# Functions of NCCL that a toolkit may be too old for.
NCCL_SINCE = {
    "nccl(CommGrow|(Put|Wait)?Signal)": 23000,
    r"nccl(?!Comm)\w+Config": 23200,
}
FACTS = """
#include <cuda.h>
#include "lib/shim/cuda/types.h"
#define SAME(a, b) _Static_assert((long)(a) == (long)(b), #a);
#define OURS(name) SAME(name, XS_##name)
#define AT(a, x, b, y) SAME(offsetof(a, x), offsetof(struct xs_cu_##b, y))
AT(CUlaunchConfig, gridDimZ, config, grid[2])
AT(CUlaunchConfig, hStream, config, stream)
AT(CUDA_LAUNCH_PARAMS, gridDimX, params, config.grid)
AT(CUDA_LAUNCH_PARAMS, hStream, params, config.stream)
AT(CUDA_MEMCPY2D, WidthInBytes, copy2d, width)
AT(CUDA_MEMCPY2D, Height, copy2d, height)
AT(CUDA_MEMCPY3D, WidthInBytes, copy3d, width)
AT(CUDA_MEMCPY3D, Depth, copy3d, depth)
AT(CUDA_MEMCPY3D_PEER, Depth, copy3d, depth)
AT(CUstreamBatchMemOpParams, waitValue.address, mem_op, address)
AT(CUstreamBatchMemOpParams, waitValue.value, mem_op, value)
AT(CUstreamBatchMemOpParams, waitValue.flags, mem_op, flags)
AT(CUstreamBatchMemOpParams, writeValue.address, mem_op, address)
AT(CUstreamBatchMemOpParams, writeValue.value, mem_op, value)
AT(CUstreamBatchMemOpParams, writeValue.flags, mem_op, flags)
SAME(sizeof(CUstreamBatchMemOpParams), sizeof(struct xs_cu_mem_op))
SAME(sizeof(CUuuid), sizeof(struct xs_cu_uuid))
SAME(sizeof(CUmemLocation), sizeof(void *))
"""
RUNTIME_FACTS = """
#include <driver_types.h>
AT(cudaLaunchConfig_t, stream, config, stream)
SAME(CU_DEVICE_ATTRIBUTE_MPS_ENABLED, XS_MPS_ENABLED)
SAME(cudaErrorNotReady, XS_CUDA_ERROR_NOT_READY)
SAME(cudaErrorNotSupported, XS_CUDA_ERROR_NOT_SUPPORTED)
"""
NCCL_FACTS = """
#include <nccl.h>
SAME(sizeof(ncclUniqueId), sizeof(struct xs_nccl_id))
SAME(ncclSystemError, XS_NCCL_SYSTEM_ERROR)
SAME(ncclInProgress, XS_NCCL_IN_PROGRESS)
OURS(NCCL_SPLIT_NOCOLOR)
"""


def preprocess(include: Path, source: str) -> str:
    command = [*CC, str(include), "-E", "-P", "-"]
    return subprocess.check_output(command, input=source, text=True)


@cache
def version_of(include: Path) -> int:
    text = (include / "cuda.h").read_text(errors="replace")
    return int(re.findall(r"define CUDA_VERSION (\d+)", text)[0])


def prototypes(include: Path, source: str, pattern: str) -> dict[str, list[str]]:
    found = re.findall(pattern + r"\s*\(([^;{]*)\)\s*;", preprocess(include, source))
    return {
        name: [p for p in params.split(",") if p.strip() not in ("", "void")]
        for name, params in found
    }


@cache
def declared(include: Path, header: str) -> dict[str, list[str]]:
    """Every version and twin of each function, with its parameters."""
    functions = {}
    for macro in "__CUDA_API_VERSION_INTERNAL", "CUDA_API_PER_THREAD_DEFAULT_STREAM":
        source = f"#define {macro}\n#include <{header}>\n"
        functions.update(prototypes(include, source, r"\b(?:CUresult|\w+_t)\s+(\w+)"))
    return functions


@cache
def table(prefix: str) -> dict[str, list[str]]:
    """The rows of calls.h. Those of written wrappers have only a version."""
    source = """
#define ROW(name, symbol, ...) @name, __VA_ARGS__
#define OWN(name, since) @name, since
#define USED(name)
#define XS_CU_MORE_CALLS "lib/shim/corex/calls.h"
#define XS_CALLS "lib/shim/cuda/calls.h"
#include "lib/shim/interpose/table.h"
"""
    rows = [re.split(r",\s*", r.strip()) for r in preprocess(Path(), source).split("@")]
    return {r[0]: r[1:] for r in rows if re.match(prefix + "[A-Z]", r[0])}


def uncovered(header: str, prefix: str, include: Path) -> Iterator[str]:
    lines = Path("selftests/shim/cuda/unwrapped.txt").read_text().splitlines()
    excused = "|".join(line.split("\t")[0] for line in lines if "\t" in line)
    work = [
        name
        for name, params in declared(include, header).items()
        if re.match(prefix + "[A-Z]", name)
        and (
            re.search(f"{STREAM}|{HAS_STREAM}", ",".join(params))
            or re.match("cu(Memcpy|Memset|Launch)", name)
        )
    ]
    if not work:
        yield f"{header} has no function that takes a stream"
    for name in work:
        if name not in table(prefix) and not re.fullmatch(
            excused, name.removesuffix("_ptsz")
        ):
            yield f"{name} is neither wrapped nor in unwrapped.txt"


def words(params: list[str]) -> list[str]:
    return [w for p in params for w in [p] * (2 if "dim3" in p else 1)]


def is_newer_nccl(name: str, include: Path) -> bool:
    since = [v for names, v in NCCL_SINCE.items() if re.fullmatch(names, name)]
    if not since:
        return False
    text = (include / "nccl.h").read_text(errors="replace")
    return int(re.findall(r"define NCCL_VERSION_CODE (\d+)", text)[0]) < since[0]


def mismatches(header: str, prefix: str, include: Path) -> Iterator[str]:
    for name, row in table(prefix).items():
        if name not in declared(include, header):
            if int(row[0]) <= version_of(include) and not is_newer_nccl(name, include):
                yield f"{name} is not declared"
            continue
        if len(row) == 1:
            continue
        params = words(declared(include, header)[name])
        streams = [f"a{i}" for i, p in enumerate(params, 1) if re.search(STREAM, p)]
        if len(params) != int(row[1]) or re.search("float|double", str(params)):
            yield f"{name} does not take {row[1]} words"
        if row[2] in ON_STREAM.split() and [row[3]] != (streams or ["NULL"]):
            yield f"the stream of {name} is {streams}, not {row[3]}"


def wrong_versions(include: Path) -> Iterator[str]:
    source = "#define __CUDA_API_VERSION_INTERNAL\n#include <cudaTypedefs.h>\n"
    types = prototypes(include, source, r"\*\s*PFN_(\w+)\)")
    for name, row in table("cu").items():
        if int(row[0]) > version_of(include):
            continue
        base = name.split("_")[0]
        known = sorted(
            int(m[1]) for t in types if (m := re.fullmatch(base + r"_v(\d+)", t))
        )
        version = 2 if "_v2" in name else 1
        if known[version - 1 : version] != [int(row[0])]:
            yield f"{name} is not from {row[0]}: its versions are {known}"
        newer = f"{base}_v{len(known)}" if len(known) > 1 else base
        if newer not in table("cu"):
            yield f"{newer} has no wrapper"


def wrong_facts(more: str, include: Path) -> Iterator[str]:
    types = Path("lib/shim/cuda/types.h").read_text()
    ours = "".join(f"OURS({n})\n" for n in re.findall(r"define XS_(CU\w+) ", types))
    command = [*CC, str(include), "-fsyntax-only", "-"]
    result = subprocess.run(
        command, input=FACTS + ours + more, text=True, capture_output=True, check=False
    )
    if result.returncode:
        yield from result.stderr.splitlines()


Check = Callable[[Path], Iterator[str]]
DRIVER: list[tuple[str, str, Check]] = [
    ("driver_coverage", "cuda.h", partial(uncovered, "cuda.h", "cu")),
    ("driver_signatures", "cuda.h", partial(mismatches, "cuda.h", "cu")),
    ("driver_versions", "cudaTypedefs.h", wrong_versions),
    ("driver_constants", "cuda.h", partial(wrong_facts, "")),
]
RUNTIME = "cuda_runtime_api.h"
LIBRARIES: list[tuple[str, str, Check]] = [
    ("runtime_signatures", RUNTIME, partial(mismatches, RUNTIME, "cuda")),
    ("runtime_constants", RUNTIME, partial(wrong_facts, RUNTIME_FACTS)),
    ("nccl_coverage", "nccl.h", partial(uncovered, "nccl.h", "nccl")),
    ("nccl_signatures", "nccl.h", partial(mismatches, "nccl.h", "nccl")),
    ("nccl_constants", "nccl.h", partial(wrong_facts, NCCL_FACTS)),
]


def lack(include: Path, header: str) -> str:
    """Why a header cannot be used, or nothing."""
    if not (include / header).exists() or not (include / "cuda.h").exists():
        return f"{include} has no {header}"
    # Only the driver's functions say in the table how old they are.
    if header in (RUNTIME, "nccl.h") and version_of(include) < 13000:
        return "the toolkit is older than CUDA 13"
    return ""


def main() -> int:
    cases = [("toolkit", TOOLKIT, case) for case in DRIVER + LIBRARIES]
    cases += [(old, OLDER / old, case) for old in ("cuda11", "cuda12") for case in DRIVER]
    cases += [("newest", NEWEST, case) for case in DRIVER]
    failed = False
    print(f"TAP version 13\n1..{len(cases)}")
    for number, (source, include, (what, header, check)) in enumerate(cases, 1):
        name = f"{source}.{what}"
        if why := lack(include, header):
            print(f"ok {number} {name} # SKIP {why}")
            continue
        faults = list(check(include))
        failed |= bool(faults)
        print("".join(f"# {fault}\n" for fault in faults), end="")
        print(f"{'not ok' if faults else 'ok'} {number} {name}")
    return failed


if __name__ == "__main__":
    sys.exit(main())
