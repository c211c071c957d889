#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Real programs give the same results when all that can be cut is cut.

. selftests/shim/opencl/lib.sh

# With more threads PoCL would hold these small launches at once.
export OPENCL_LAYERS=$bin/cut/libmeter.so POCL_MAX_PTHREAD_COUNT=1

commands_in()
{
	awk '{ sum += $1 } END { print sum + 0 }' "$1"
}

# same_when_cut FILTER COMMAND...: what FILTER keeps of its output is not empty
# and does not change, though the runtime gets more commands.
same_when_cut()
{
	local whole cut

	rm -f "$tmp"/{whole,cut}.log
	METER_LOG=$tmp/whole.log "${@:2}" >"$tmp/whole" 2>&1 || return
	METER_LOG=$tmp/cut.log LD_PRELOAD=$shim XSCHED_POLICY=hpf \
		XSCHED_CUT=force "${@:2}" >"$tmp/cut" 2>&1 || return
	whole=$(commands_in "$tmp/whole.log") cut=$(commands_in "$tmp/cut.log")
	echo "$whole commands became $cut"
	grep -qaE "$1" "$tmp/whole" && ((cut > whole)) &&
		diff <(grep -aE "$1" "$tmp/whole") <(grep -aE "$1" "$tmp/cut")
}

piglit=$(echo /usr/lib/*/piglit)
for test in get-global-id get-global-size get-group-id get-num-groups \
	calls-workitem-id; do
	tap_check "piglit.$test" same_when_cut '^PIGLIT' \
		"$piglit/bin/cl-program-tester" \
		"$piglit/tests/cl/program/execute/$test.cl"
done

filters=avgblur_opencl,unsharp_opencl,sobel_opencl,transpose_opencl
tap_check ffmpeg same_when_cut '^0,' \
	ffmpeg -nostdin -v error -init_hw_device opencl=cl -filter_hw_device cl \
	-f lavfi -i 'testsrc2=size=480x320,noise=alls=50:allf=t' -frames:v 8 \
	-vf "format=rgba,hwupload,$filters,hwdownload,format=rgba" -f framemd5 -

for routine in xdot xger; do
	tap_check "clblast.$routine" same_when_cut 'test\(s\)' \
		"clblast_test_$routine" -q
done
tap_done
