#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A Vulkan and an OpenCL program meet in one run queue, and priority orders them.

. selftests/shim/vulkan/lib.sh

declare -A pid to from

start()
{
	local in out

	mkfifo "$tmp/to-$1" "$tmp/from-$1"
	"$xsched" run "$bin/contender-$1" <"$tmp/to-$1" >"$tmp/from-$1" &
	pid[$1]=$!
	exec {in}>"$tmp/to-$1" {out}<"$tmp/from-$1"
	to[$1]=$in
	from[$1]=$out
	echo 1 >&"$in"
}

# finishes RUNTIME SECONDS
finishes()
{
	read -r -t "$2" -u "${from[$1]}"
}

is()
{
	yields "\"$2\"" ".queues[] | select(.pid == ${pid[$1]}) | .state" \
		"$xsched" list --json
}

is_stopped()
{
	grep -q '^State:.T' "/proc/${pid[$1]}/status"
}

eventually()
{
	local end=$((SECONDS + 30))

	until "$@"; do
		((SECONDS < end)) || return
		sleep 0.1
	done
}

share_a_device()
{
	finishes vulkan 200 && finishes opencl 200 &&
		yields '["cpu","cpu"]' '[.queues[].key]' "$xsched" list --json
}

# On a slow machine, its kernels may all have ended by the time that it stops.
stops_with_a_backlog()
{
	for _ in {1..5}; do
		echo 30 >&"${to[$1]}" && eventually is_stopped "$1" || return
		! is "$1" granted || return 0
		kill -CONT "${pid[$1]}" && finishes "$1" 60 || return
	done
	return 1
}

# The one kernel of $2 waits while $1 has a backlog.
goes_first()
{
	"$xsched" set --pid "${pid[$1]}" --priority 1 &&
		"$xsched" set --pid "${pid[$2]}" --priority 0 &&
		stops_with_a_backlog "$1" &&
		echo 1 >&"${to[$2]}" && eventually is "$2" waiting &&
		! finishes "$2" 0.5 &&
		kill -CONT "${pid[$1]}" && finishes "$2" 60 &&
		finishes "$1" 60 && eventually is "$1" idle
}

# The watchdog would take the device from a stopped program.
echo cpu >/sys/class/xsched/create
device=$(dirname "$(grep -lx cpu /sys/class/xsched/xpu*/key)")
echo 600000 >"$device/stall_ms"
echo hpf >"$device/policy"

start vulkan
start opencl
tap_check share_a_device share_a_device
tap_check vulkan_before_opencl goes_first vulkan opencl
tap_check opencl_before_vulkan goes_first opencl vulkan
kill -KILL "${pid[@]}"
wait "${pid[@]}" 2>/dev/null
echo cpu >/sys/class/xsched/remove
tap_done
