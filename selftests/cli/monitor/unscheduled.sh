#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched doctor finds programs that use PoCL and have no queue, unasked.

. selftests/cli/monitor/lib.sh

doctor=("$xsched" doctor --json)
# It has its queues once its child speaks, and ends when that is killed.
# shellcheck disable=SC2016 # for the inner shell
program=("$build/selftests/cli/opencl_queues" /bin/sh -c
	'echo $PPID $$; exec /bin/sleep 600')

# finds WORD PATTERN PREFIX...
finds()
{
	local status

	start "${@:3}" "${program[@]}"
	names "$first" "$1" "$2" "${doctor[@]}"
	status=$?
	kill "$second"
	return "$status"
}

tap_check "a plain start" finds no-shim 'no shim loaded' env
tap_check "after env -i" finds no-shim 'env -i' "$xsched" run env -i
tap_check "after sudo" finds no-shim sudo env SUDO_UID=1000
tap_check "hints without the shims" finds no-shim 'replaces LD_PRELOAD' \
	"$xsched" run --cap 20 env -u LD_PRELOAD
tap_check "a launch script that replaces LD_PRELOAD" \
	finds no-shim 'replaces LD_PRELOAD' \
	"$xsched" run sh -c 'LD_PRELOAD= "$@"; exit' -
tap_check "another runtime's shim" finds wrong-shim 'no shim for' \
	"$xsched" run --shim cuda
tap_check "switched off" finds switched-off XSCHED_AUTO_XQUEUE \
	env XSCHED_AUTO_XQUEUE=off "$xsched" run

start env LD_PRELOAD=libOpenCL.so.1 "$patient"
tap_check "a runtime that is loaded and unused" omits "$pid" "${doctor[@]}"

cp "${program[0]}" "$tmp/$odd_name"
start "$tmp/$odd_name" "${program[@]:1}"
pids+=("$second")
run "$xsched" doctor >/dev/null
tap_check "as plain text, with the fix" has \
	"^note +process +$pid \(a\"\\\\x0a.*\) uses" "fix: start it with"
tap_done
