#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# No test of piglit's OpenCL api and custom groups changes its result under the
# shim.
#
# In the guest, the tests that use a queue and compile little run beside a rival
# that keeps taking the device. With --local all of them run, on the host, and
# a cap of the in-process scheduler keeps taking it.

. selftests/shim/opencl/lib.sh

chosen='/cl-(api-enqueue-|api-.*-command-queue|api-.*-event|custom-run-simple-kernel)'
scheduled=(beside_rival flicker 10)
if [ "${1-}" = --local ]; then
	chosen=.
	scheduled=(env LD_PRELOAD="$shim" XSCHED_SCHEDULER=LCL
		XSCHED_AUTO_XQUEUE_CAP=50)
fi
mapfile -t tests < <(printf '%s\n' /usr/lib/*/piglit/bin/cl-{api,custom}-* |
	grep -E "$chosen")

# Leaves each test's exit status and verdicts in the directory $1.
# shellcheck disable=SC2016 # For the inner shell.
run_all='mkdir "$0" && for test; do
	"$test" >"$0/log" 2>&1
	{ echo "status $?"; grep -aE "^(PIGLIT|xsched):" "$0/log"; } >"$0/${test##*/}"
done; grep -q "\"result\": \"pass\"" "$0"/cl-*'

tap_check native_results sh -c "$run_all" "$tmp/native" "${tests[@]}"
for method in gate hold; do
	tap_check "$method.preempted" "${scheduled[@]}" \
		XSCHED_METHOD=$method \
		sh -c "$run_all" "$tmp/$method" "${tests[@]}"
	for test in "${tests[@]##*/}"; do
		tap_check "$method.$test" diff "$tmp"/{native,$method}/"$test"
	done
done
tap_done
