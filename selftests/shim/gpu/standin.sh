#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make check-gpu" on the stand-in driver. Its figures are not judged here, but
# every step must get as far as they.

# shellcheck disable=SC2317 # tap_check calls the functions.
. selftests/lib/tap.sh

tmp=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$tmp"' EXIT
cp selftests/shim/gpu/{run,step,kernels.cu} "$tmp"
PROBE_DIR=$(realpath "${O:-build}/tools/testbed/gpu")
export PROBE_DIR KERNELS=$tmp/kernels.cu REPORT=$tmp/report.json NVCC=none PYTHON=none
export SAMPLE_MS=10 LIMIT_S=1000000
insmod "$VACCEL_KO" level=1 slice_us=2000 || exit

# results: lists the report's steps in $tmp/results.
results()
{
	jq -r '.steps[] | "\(.name) \(.result) \(.figures | keys | join(","))" +
		" \(.messages | gsub("\n"; " "))"' "$REPORT" >"$tmp/results"
}

# are NAMES COUNT REST: that many steps have such a name, and each such a line.
are()
{
	grep -E "^($1) " "$tmp/results"
	[[ $(grep -cE "^($1) " "$tmp/results") == "$2" &&
		$(grep -cE "^($1) $3" "$tmp/results") == "$2" ]]
}

left_nothing()
{
	local parameters=/sys/module/vaccel/parameters

	(($(<"$parameters/nr_pauses") && !$(<"$parameters/nr_disabled") &&
		!$(<"$parameters/nr_freed_disabled")))
}

"$tmp/run" >"$tmp/log"
status=$?
sed 's/^/# /' "$tmp/log"
tap_check "the report is JSON" results
tap_check "it names the GPU" are device 1 'passed compute_mode,cuda,gpu'
tap_check "work that the shim sees is covered" \
	are 'coverage-(stream|legacy|per-thread|graph|cublas|cudnn)' 6 passed
tap_check "work that goes round it is not" \
	are coverage-cufft 1 'failed .*bypassed'
tap_check "which fails the run" test $status = 1
tap_check "what is missing is absent" are \
	'coverage-(runtime|pytorch|triton|cupy|jax)|harm-operators|.*-resnet.*' 9 absent
tap_check "harm is measured" \
	are 'harm-(overlap|stream|matrices)' 3 '(passed|missed) .*_target'
tap_check "so are gates" \
	are 'gates-(cost|shut)' 2 '(passed|missed|measured) .*_us'
tap_check "which the shim uses" are 'gates-(used|free)' 2 passed
tap_check "urgent tasks are timed" \
	are '(urgent|pause)-(kernels|graphs)' 3 '(passed|missed) .*p99_target'
tap_check "a pause stops the count" are pause-count 1 passed
tap_check "and no channel is left disabled" left_nothing

# VACCEL_PAUSE_IGNORED
echo 3 >/sys/module/vaccel/parameters/pause_fault
STEPS=pause-count "$tmp/run" >/dev/null
results
tap_check "a pause with no effect fails" \
	are pause-count 1 'failed .*staying at level 1.*goes on during a pause'
tap_done
