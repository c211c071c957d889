#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The in-process scheduler and APP mode, on PoCL with no module.

. selftests/cli/lib.sh

# The case $1 under the settings that follow, with its opens in $tmp/opens.
run_case()
{
	timeout 120 strace -f -qq --seccomp-bpf -e trace=/^open -o "$tmp/opens" \
		env LD_PRELOAD="$build/lib/libshimopencl.so" "${@:2}" \
		"$build/selftests/api/local/cases" "$1"
}

keeps_to_itself()
{
	prints '' run_case "$@" && ! grep /dev/xsched "$tmp/opens"
}

# check CASE SETTING..., each without its XSCHED_
check()
{
	local settings=("${@:2}")

	tap_check "$*" keeps_to_itself "$1" "${settings[@]/#/XSCHED_}"
}

default_opens_the_device()
{
	run_case unscheduled
	grep /dev/xsched "$tmp/opens"
}

fails_open()
{
	local said

	said=$(run_case no_threads XSCHED_SCHEDULER=APP "$@" 2>&1) &&
		[[ $said == 'xsched: cannot start a thread: '*unscheduled ]]
}

example_compiles()
{
	sed -n '/^  #include <xsched/,/^  }/p' Documentation/policies.rst |
		cc -Wall -Werror -I. -Ilib/include -shared -fPIC -xc - \
			-o "$tmp/example.so" -Wl,-z,defs -L"$build/lib" -lxsched &&
		grep -q xsched_resume "$tmp/example.so"
}

tap_check "only the default opens /dev/xsched" default_opens_the_device
for policy in hpf hhpf chpf up pup spup kedf lax awf cfs mlfq fair; do
	check results SCHEDULER=LCL POLICY=$policy
done
for policy in hpf up mlfq; do
	check results POLICY=$policy METHOD=hold
done
check priority_orders SCHEDULER=LCL
check priority_orders POLICY=fair
check deadline_orders POLICY=kedf
check laxity_orders POLICY=lax
check share_orders POLICY=up
check cap_limits POLICY=hpf
check is_capped POLICY=cfs AUTO_XQUEUE_CAP=10 METHOD=hold
check is_capped POLICY=spup AUTO_XQUEUE_UTILIZATION=10
check forks POLICY=up

check results SCHEDULER=APP
check priority_is_ignored SCHEDULER=APP
check suspension_holds SCHEDULER=APP
check starts_suspended SCHEDULER=APP AUTO_XQUEUE_SUSPENDED=on METHOD=hold
check waiter_pulls_suspended SCHEDULER=APP
check blocking_read_lets_others_pass SCHEDULER=APP AUTO_XQUEUE_THRESHOLD=1
check errors SCHEDULER=APP
check unscheduled SCHEDULER=APP AUTO_XQUEUE=off
tap_check "with no threads, gates open" fails_open
tap_check "with no threads, holds end" fails_open XSCHED_METHOD=hold
tap_check "the example in policies.rst compiles" example_compiles
tap_done
