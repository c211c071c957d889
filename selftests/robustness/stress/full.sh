#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The stress run at its full size, with BPF reloads where the kernel has them.

build=${O:-build} bpf=()

if "$build/bin/xsched" bpf list >/dev/null 2>&1; then
	bpf=(--bpf)
fi
exec "$build/selftests/robustness/stress/chaos" --processes 200 --upsets 500 "${bpf[@]}"
