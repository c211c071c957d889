#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched policy, group and focus against the module, as root and as a user.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/guest.sh

cgroup=/sys/fs/cgroup/xsched-cli

# lines LINE... -- COMMAND...: it prints just these.
lines()
{
	local text=

	while [[ $1 != -- ]]; do
		text+=${text:+$'\n'}$1
		shift
	done
	prints "$text" "${@:2}"
}

titles="DEVICE POLICY FLOOR SLICE PREEMPT GRACE STALL KEY"
tap_check "no devices" prints "$titles" "$xsched" policy
tap_check "nothing to change" fails 1 "no device*default_policy" \
	"$xsched" policy fair
tap_check "nor any knob" fails 1 "no device*--device" "$xsched" set --grace 0
tap_check "showing creates nothing" fails 1 "no device 'test:0'" \
	"$xsched" policy --device test:0
tap_check "nor does a number" fails 1 "no device '7'" \
	"$xsched" policy --device 7 fair
tap_check "nor an unknown policy" fails 2 "'fifo'*$(</sys/class/xsched/policies)" \
	"$xsched" policy --device test:9 fifo
tap_check "nor a bad key" fails 2 "'a b' for --device" \
	"$xsched" policy --device 'a b' fair
tap_check "a key creates the device" absent test:0 \
	"$xsched" policy --device test:0 FAIR
tap_check "so does a floor" yields \
	'["xpu1","test:1","hpf",5,5000,500,200,500]' '[.devices[][]]' \
	"$xsched" policy --floor 5% --json --device test:1
tap_check "by number" prints '' "$xsched" policy Up --device 1
tap_check "a user cannot change it" fails 1 "needs root" \
	"${user[@]}" "$xsched" policy hpf
tap_check "but can see it" lines "$titles" \
	"xpu0   fair      0% 5.0ms   500us 200us 500ms test:0" \
	"xpu1   up        5% 5.0ms   500us 200us 500ms test:1" -- \
	"${user[@]}" "$xsched" policy
tap_check "all devices" prints '' "$xsched" policy awf --floor 0
tap_check "reaches sysfs" lines awf awf 0 -- \
	cat /sys/class/xsched/{xpu0/policy,xpu1/policy,xpu1/floor_percent}

tap_check "set changes one device's knobs" prints '' "$xsched" set --device 1 \
	--preempt 0.2ms --grace 0 --stall 2s --timeslice 1500 --floor 7%
tap_check "or those of all" prints '' "$xsched" set --grace 30us
tap_check "which reach sysfs" lines 500 30 200 30 2000 1500 7 -- \
	cat /sys/class/xsched/xpu{0,1}/{preempt,grace}_us \
	/sys/class/xsched/xpu1/{stall_ms,timeslice_us,floor_percent}
tap_check "but not for a user" fails 1 "needs root" \
	"${user[@]}" "$xsched" set --device 1 --preempt 1ms

address=$(basename "$(find /sys/bus/pci/devices/* | tail -n 1)")
# The guest has no GPU, so even a device that exists gets the warning.
tap_check "an address as nvidia-smi prints it" absent "pci:$address" \
	"$xsched" policy --device "0000${address^^}" up
tap_check "is the device that shims use" yields "\"pci:$address\"" \
	'.devices[].key' "$xsched" policy --json --device "${address#*:}"
tap_check "an address with no device" absent pci:0000:ca:00.0 \
	"$xsched" policy --device pci:0000:CA:00.0 up

no_stalls
start "$tmp/raw_queues" test:0 editor busy
root_pid=$pid
start "${user[@]}" "$tmp/raw_queues" test:0 game busy
tap_check "focus" prints '' "${user[@]}" "$xsched" focus "$pid"
tap_check "not on root's process" fails 1 "$root_pid belongs to someone else" \
	"${user[@]}" "$xsched" focus "$root_pid"
tap_check "nor on none such" fails 1 "process 2147483647 does not exist" \
	"$xsched" focus 2147483647
tap_check "the focused one runs" states "waiting granted"
tap_check "focus none" prints '' "${user[@]}" "$xsched" focus None
tap_check "then both do" states "granted granted"

mkdir -p $cgroup/a "$cgroup/b c"
tap_check "no groups" yields '{"groups":[]}' . "$xsched" group --json
tap_check "a path under the mount" prints '' \
	"$xsched" group xsched-cli --weight 300 --ceiling -4 --priority 6
tap_check "an absolute path" prints '' "$xsched" group --cap 30% --flat on \
	"$cgroup/b c/"
tap_check "a path from /proc" yields \
	'[{"path":"/xsched-cli/a","weight":100,"cap":100,"priority":6,"ceiling":-4,"flat":false,"given":[]}]' \
	.groups "$xsched" group /xsched-cli/a --json
tap_check "a user cannot change one" fails 1 "needs root" \
	"${user[@]}" "$xsched" group xsched-cli --reset
tap_check "but can list those with settings" lines \
	"WEIGHT   CAP PRIORITY CEILING CGROUP" \
	"   300 (100)        6      -4 /xsched-cli" \
	"  flat    30      (6)    (-4) /xsched-cli/b c" -- \
	"${user[@]}" "$xsched" group
tap_check "reset comes first" yields '[100,9,["cap"]]' \
	'.groups[] | [.weight, .cap, .given]' \
	"$xsched" group xsched-cli --cap 9 --reset --json
mkdir $cgroup/a/.control
for path in a a/.control; do
	# shellcheck disable=SC2016 # for the inner shell
	tap_check "--self in $path" yields '["/xsched-cli/a",-256]' \
		'.groups[] | [.path, .priority]' \
		sh -c 'echo 0 >"$0/cgroup.procs" && exec "$@"' "$cgroup/$path" \
		"$xsched" group --self --priority -256 --json
done
rmdir $cgroup/a/.control
tap_check "no such cgroup" fails 1 "cannot find the cgroup 'none'" \
	"$xsched" group none
for path in / /proc xsched-cli/cgroup.procs; do
	tap_check "$path has no settings" fails 1 "cannot have settings" \
		"$xsched" group $path --weight 5
done
rmdir $cgroup/a "$cgroup/b c" $cgroup
tap_done
