#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xserver and xcli, with the module.

. selftests/cli/guest.sh

cp "$build"/bin/{xcli,xserver,xsched-server} "$tmp"
xcli=$tmp/xcli
class=/sys/class/xsched

# serves POLICY COMMAND...: it sets the policy, stays, and leaves when asked.
serves()
{
	local line server

	mkfifo "$tmp/said"
	"${@:2}" >"$tmp/said" &
	server=$!
	exec 3<"$tmp/said"
	rm "$tmp/said"
	read -r line <&3 && [[ $line = "Policy set to $1" ]] &&
		! read -r -t 0.3 <&3 && kill "$server" && wait "$server" &&
		timeout 60 cat <&3
}

# changes TEXT FILTER ARGUMENT...
changes()
{
	prints '' "$xcli" "${@:3}" && field "$1" "$pid" "$2"
}

shows()
{
	run "$xcli" "${@:2}"
	[[ $status = 0 && $out = ${1}* ]]
}

shows_a_frame()
{
	"$xcli" top -f 30 | grep -m 1 "$pid"
}

tap_check "xserver needs no root for the policy that is set" \
	serves HPF "${user[@]}" "$tmp/xserver"
tap_check "but does for another" fails 1 "needs root" \
	"${user[@]}" "$tmp/xserver" UP 50000
tap_check "xserver UP 50000" serves UP "$tmp/xserver" UP 50000
tap_check "hint -t with no device" prints '' "$xcli" hint -t $'3000\r'
start "$tmp/raw_queues" test:0 example
tap_check "reaches a later one" prints 3000 cat $class/xpu*/timeslice_us
tap_check "a later device has that policy" prints up cat $class/xpu*/policy
tap_check "policy -s" prints "Policy set to KEDF" "$xcli" policy -s -n KEDF
tap_check "changes that device" prints kedf cat $class/xpu*/policy
tap_check "policy -q" shows $'Current policy:\n  KEDF\nAvailable*\n  MLFQ' \
	policy -q
tap_check "an unknown policy" fails 2 "unknown policy 'x'*hpf" \
	"$xcli" policy -s -n x

tap_check "list" shows "QUEUE*$first*test:0" -a 127.0.0.1 -p 50000 list
tap_check "top" shows_a_frame
tap_check "hint --pid" changes '[-7,20,-7,20]' '.priority, .share' \
	hint --pid "$pid" -p -7 -u 20
tap_check "hint -x" changes '[3,-7]' .priority \
	hint -x "$(printf %#x "$first")" --priority=3
tap_check "hint -t" prints '' "$xcli" hint -t 2000
tap_check "sets the device's" prints 2000 cat $class/xpu*/timeslice_us
tap_check "unless it is too short" fails 2 "'1' for -t*100 to" \
	"$xcli" hint -t 1
tap_check "XSched's longest" prints '' "$xcli" hint -t 10000000
tap_check "is a second" prints 1000000 cat $class/xpu*/timeslice_us
tap_check "config" changes '[1,0,0,2,8,4]' '.level, .threshold, .batch_size' \
	config -x "$second" -l 2 -t 8 -b 4
tap_done
