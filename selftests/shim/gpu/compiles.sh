#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The code that only a GPU could run compiles, if the CUDA toolkit is there.

# shellcheck disable=SC2317 # tap_check calls the functions.
. selftests/lib/tap.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# The driver compiles it on the first use of level 3.
assemble_trial()
{
	sed -n '/counter_ptx\[\] =/,/;$/s/^[^"]*"\(.*\)\\n";\?$/\1/p' \
		lib/shim/cuda/pause.c >"$tmp/trial.ptx"
	nvcc -cubin -arch=sm_80 -o "$tmp/trial.cubin" "$tmp/trial.ptx" &&
		grep -q xsched_count "$tmp/trial.cubin"
}

if command -v nvcc >/dev/null; then
	tap_check "the programs of make check-gpu" \
		make -s O="${O:-build}" gpu-programs
	tap_check "the shim's trial kernel" assemble_trial
else
	tap_skip "code for the GPU" "there is no nvcc"
fi
tap_done
