#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched top --batch and xsched metrics, as root, a user and a container.

. selftests/cli/monitor/lib.sh

share_programs
prom=$tmp/out/xsched.prom
mkdir "$tmp/out"

# frame NAME [PREFIX...]: one frame of JSON in $tmp/NAME.
frame()
{
	"${@:2}" "$xsched" top --json --count 1 --interval 50ms >"$tmp/$1"
}

# blames PATTERN [PREFIX...]: the doctor finds one delay, which matches.
blames()
{
	run "${@:2}" "$xsched" doctor --json
	jq -e --arg p "$1" '[.findings[] | select(.check == "delay").message |
		test($p)] == [true]' <<<"$out"
}

start "$raw_queues" test:a holder busy
holder_pid=$pid holder=$first
start "${user[@]}" "$raw_queues" test:b "$odd_name" busy
waiter=$first
"$xsched" set --queue "$waiter" --priority -256

run "$xsched" top --count 1 --interval 50ms >/dev/null
tap_check "top prints text into a pipe" has \
	' 1 waiting, 1 granted, 0 draining, 0 stalled, 2 idle$' \
	'^xpu[0-9] +test:a +hpf +2 +0 +100.0% \[\|{25}\]$' \
	'^xpu[0-9] +test:b +hpf +2 +0 +0.0% \[ {25}\]$' \
	"^ *$holder xpu[0-9] +$holder_pid root +0 granted +100.0% +0.0% +- +0 holder\$" \
	"^ *$waiter .* $uid +-256 waiting +0.0% +100.0% +>[0-9.]+m?s +0 a\"\\\\x0a"
tap_check "that fits a terminal" fits_terminal

frame user "${user[@]}"
tap_check "a user sees every device, and their own queues" holds user "
	.[0] | (.devices | map(.busy_percent | round)) == [100, 0] and
	(.queues | map([.uid, .wait_percent, .share_percent])) ==
		[[$uid, 100, 0], [$uid, 0, 0]]"
# shellcheck disable=SC2016 # for the inner shell
frame container "${user[@]}" unshare --user --map-root-user --net --pid --fork \
	bash -c 'read -r _ < <(exec "$0" test:a inmate); exec "$@"' "$raw_queues"
tap_check "a container sees its own, by its own numbers" holds container '
	.[0].queues | map([.command, .pid, .uid]) | unique == [["inmate", 2, 0]]'

# The wait of the paused queue ends within one of these frames.
"$xsched" top --json --device test:b --interval 100ms >"$tmp/frames" &
pids+=($!)
eventually test -s "$tmp/frames"
"$xsched" set --queue "$waiter" --priority 0
eventually grep -q wait_p99_us "$tmp/frames"
kill $!
tap_check "the P99 bounds the interval's only wait" holds frames '
	(map(.devices[].key) | unique) == ["test:b"] and
	(map(.queues[] | select(.wait_p99_us)) | length == 1 and
	 (.[0].wait_p99_us * 1000 / .[0].wait_ns | . >= 1 and . <= 1.25))'

echo old >"$prom"
exec 3<"$prom"
tap_check "metrics -o" prints '' "$xsched" metrics -o "$prom"
tap_check "replaces the file, which a reader never sees half written" test \
	"$(cat <&3) $(stat -c '%a %n' "$tmp"/out/*)" = "old 644 $prom"
out=$(<"$prom")
labels="\{key=\"test:b\",queue=\"$waiter\",pid=\"$pid\",uid=\"$uid\",tenant=\"$uid\",command=\"[^,]*\""
tap_check "with devices, queues and a histogram" has \
	'^xsched_device_info\{key="test:a",device="xpu[0-9]",policy="hpf"\} 1$' \
	'^xsched_device_busy_seconds_total\{key="test:a"\} [0-9]+\.[0-9]+$' \
	'^xsched_device_preemptions_total\{key="test:b"\} 1$' \
	"^xsched_queue_state$labels,state=\"granted\"\} 1\$" \
	"^xsched_queue_state$labels,state=\"waiting\"\} 0\$" \
	"^xsched_queue_wait_seconds_bucket$labels,le=\"0.065536\"\} 1\$" \
	"^xsched_queue_wait_seconds_bucket$labels,le=\"\+Inf\"\} 2\$" \
	"^xsched_queue_wait_seconds_count$labels\} 2\$"
tap_check "a name is escaped" grep -qF \
	'command="a\"\\x0a\\x1b[2J\\x5c\\xff"' "$prom"
tap_check "every line is in the format" test -z "$(grep -vE \
	'^(# (HELP|TYPE) xsched_|xsched_\w+\{(\w+="([^"\\]|\\.)*",?)+\} [-0-9.e]+$)' \
	"$prom")"
tap_check "metrics --json has the whole histogram" yields '[0,1,true,1]' \
	".queues[] | select(.id == $waiter).waits |
	[.[0][], .[1].from_us > 65536, .[1].count]" "$xsched" metrics --json
run "$xsched" metrics --no-queues >/dev/null
tap_check "--no-queues" test -z "${out/*xsched_device_*}" -a -n "${out/*_queue_*}"
mkfifo "$tmp/fifo"
tap_check "only a regular file is replaced" fails 1 "not a regular file" \
	"$xsched" metrics -o "$tmp/fifo"

long_key=pci:0000:3b:00.0/mig-instance-11
start "$raw_queues" $long_key tenant busy
run "$xsched" top --count 1 --interval 1ms --device $long_key >/dev/null
tap_check "a long key shortens the bar" has " $long_key .* \[\|{10}\]\$"

run "$build/bin/xsched" doctor "$holder_pid" >/dev/null
tap_check "the doctor finds a scheduled process" has '^ok +module' \
	'^ok +device' '^ok +telemetry' \
	"^ok +process +$holder_pid \(holder\) is scheduled" \
	"^ok +queue +$holder on test:a is granted"
tap_check "and no problem" test "$status" = 0
tap_check "and no delay" test -z "$(grep '^note  *delay' <<<"$out")"

# A command that never ends, and a more urgent program behind it.
echo test:c >/sys/class/xsched/create
echo 600000 >"$(dirname "$(grep -lx test:c /sys/class/xsched/xpu*/key)")/stall_ms"
start "$raw_queues" test:c hog long
hog_pid=$pid hog=$first
"$xsched" set --queue "$hog" --priority -1
start "${user[@]}" "$raw_queues" test:c victim busy
sleep 0.01
tap_check "the time behind a drain is counted on both sides" yields \
	'[false,true,146000,"no-source",true,false,0,"none"]' \
	"[.queues[] | select(.id == $hog or .id == $first) |
	.delayed_ns > 1e7, .delaying_ns > 1e7, .longest_us, .whole]" \
	"$xsched" list --json
run "$xsched" list >/dev/null
tap_check "list has it, and the longest command" has \
	' granted( +[1-9][0-9.]*(ms|s)){2} +0 victim$' ' 0 +146ms hog$'
run "$xsched" top --count 1 --interval 1ms --device test:c >/dev/null
tap_check "so has top" has ' granted +50.0% +100.0% +- +0 victim$' ' 146ms hog$'
run "$xsched" metrics >/dev/null
tap_check "and so have the metrics" has \
	'^xsched_queue_delayed_seconds_total.*"victim"\} [0-9]+\.[0-9]+$' \
	'^xsched_queue_delaying_seconds_total.*"hog"\} [0-9]+\.[0-9]+$' \
	'^xsched_queue_longest_command_seconds.*"hog"\} 0.146$'
tap_check "and fdinfo" grep -qE '^xsched-wait-time:.[0-9]{8,} ns$' \
	/proc/"$pid"/fdinfo/*
tap_check "the doctor names the program, and why it is not cut" \
	blames "^$hog_pid .hog. delays .* as a binary"
tap_check "but not to another user" \
	blames "^$pid .victim. has spent .* not yours" "${user[@]}"
echo test:c >/sys/class/xsched/remove
tap_done
