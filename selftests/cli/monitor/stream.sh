#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched monitor and xsched trace, all watching the same scenes.

. selftests/cli/monitor/lib.sh

share_programs
start "$raw_queues" test:old veteran busy
old_pid=$pid old_queue=$first

listen all monitor --json
listen text monitor
listen filtered monitor --json --device test:b --event preempted,policy
listen process monitor --json --pid "$old_pid" --count 1
listen trace trace -o "$tmp/timeline"

read -r pid queue urgent_pid urgent_queue < <("$scene" test:a "$odd_name")
"$scene" test:b other >/dev/null
echo cfs >"$(dirname "$(grep -lx test:b /sys/class/xsched/*/key)")/policy"
"$xsched" set --queue "$old_queue" --priority -256

tap_check "--count ends the monitor" ends process
tap_check "so does SIGINT" ends all INT
tap_check "and SIGTERM" ends text TERM
ends filtered INT >/dev/null
tap_check "SIGINT ends the trace" ends trace INT

tap_check "a queue's life, with no gap in the sequence" holds all "
	(.[-1].seq - .[0].seq + 1 == length) and
	[.[] | select(.queue == $queue) | .event] == [\"created\", \"ready\",
		\"granted\", \"preempted\", \"drained\", \"granted\", \"idle\",
		\"destroyed\"] and
	(map(select(.event == \"preempted\"))[0] | .pid == $pid and
		.key == \"test:a\" and .reason == \"submit\" and
		.command == \"a\\\"\\n\\u001b[2J\\\\\\ufffd\" and
		.by_pid == $urgent_pid and .by_queue == $urgent_queue and
		.by_command == \"urgent\" and .state == \"draining\" and
		.was == \"granted\" and .was_ns >= 5e6 and
		(.unix_us / 1e6 - now | fabs) < 600)"
tap_check "its waits add up to the kernel's counter" holds all "
	map(select(.queue == $queue)) | .[-1].wait_ns >= 5e6 and
	.[-1].wait_ns == (map(select(.was == \"waiting\").was_ns) | add)"
tap_check "a line has nothing left from an earlier one" holds all '
	map(select(.event == "preempted") | [.key, .by_command, .was]) ==
	[["test:a", "urgent", "granted"], ["test:b", "urgent", "granted"],
	 ["test:old", null, null]] and
	all(has("uid") == (.event == "created") and
	    has("wait_ns") == (.event == "destroyed") and
	    (.event == "preempted" or (has("by_pid") | not)))'
tap_check "--device and --event" holds filtered '
	map([.event, .key, .command // .policy]) ==
	[["preempted", "test:b", "other"], ["policy", "test:b", "cfs"]]'
tap_check "--pid, of a process that was there before" holds process '
	map([.event, .command, .key, .reason, .was_ns]) ==
	[["preempted", "veteran", "test:old", "hint", null]]'

out=$(<"$tmp/text")
time='[0-9.]+(ms|s)'
tap_check "readable lines" has \
	"^[0-9:]{8}\.[0-9]{6} test:a .*\[$pid\]/$queue created \(open\)\$" \
	"preempted by urgent\[$urgent_pid\]/$urgent_queue \(submit\) after $time granted\$" \
	"/$queue granted \(complete\) after $time waiting\$" \
	"/$queue destroyed \(close\), held $time, waited $time\$" \
	' test:b policy cfs \(policy\)$'
tap_check "where a name is plain text" grep -F " ${odd_plain}[$pid]" "$tmp/text"

tap_check "the trace has a track per queue, and says who preempted" \
	holds timeline ".[0] | map(select(.tid == $queue)) as \$q |
	(\$q | map(select(.ph == \"X\") | [.name, .args.by_command])) ==
		[[\"granted\", null], [\"draining\", \"urgent\"],
		 [\"waiting\", \"urgent\"], [\"granted\", null]] and
	(\$q | map(select(.ph == \"i\").args.by_pid)) == [$urgent_pid] and
	(\$q[0].args.name | test(\"^a[ -~]*.$pid.\$\")) and
	any(.name == \"process_name\" and .pid == \$q[0].pid and
		(.args.name | endswith(\" test:a\")))"
tap_check "and the slices that were open at its start and end" holds timeline "
	.[0] | map(select(.tid == $old_queue and .ph == \"X\")) |
	map(.name) == [\"granted\", \"waiting\"] and
	(.[0].ts + .[0].dur - .[1].ts | fabs) < 0.001"
tap_check "a record has nothing left from an earlier one" holds timeline "
	.[0] | map(select(.ph == \"i\") | .args | keys - [\"reason\"] | length) ==
		[3, 3, 1, 0] and
	map(select(.tid == $old_queue and .ph == \"X\").args | keys) ==
		[[\"effective_priority\"], [\"effective_priority\", \"reason\"]]"

tap_check "--duration" run "$xsched" trace --duration 10ms -o -
tap_check "leaves a whole file" test "$status${out:0:1}${out: -1}" = "0[]"
echo precious >"$tmp/kept"
chmod 666 "$tmp/kept"
tap_check "a user is told what monitor needs" fails 1 "needs root*xsched top" \
	"${user[@]}" "$xsched" monitor
tap_check "so is a container's root, of trace" fails 1 "network namespace" \
	unshare --net "$xsched" trace -o "$tmp/kept"
tap_check "which leaves the file alone" test "$(<"$tmp/kept")" = precious
run "$xsched" trace --duration 10s -o /dev/full >/dev/null
tap_check "a full disk" test "$status ${err##*: }" = "1 No space left on device"
tap_done
