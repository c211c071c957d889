#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched list and xsched set against the module, as root and as a user.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/guest.sh

long_key=pci:0000:3b:00.0/a-partition-with-a-name-that-fills-the-key-012

# shows PATTERN: a row of the table matches, and all rows are aligned.
shows()
{
	run "$xsched" list
	fits_terminal && grep -E "$1" <<<"$out" &&
		awk 'NR == 1 { at = index($0, "STATE"); next }
			match($0, /idle|waiting/) != at { exit 1 }' <<<"$out"
}

valid_utf8()
{
	"$xsched" list --json | iconv -f UTF-8 -t UTF-16 >/dev/null
}

tap_check "no queues" yields '{"queues":[]}' . "$xsched" list --json

start "$tmp/raw_queues" test:0 trainer
root_pid=$pid root_queue=$first
tap_check "the table" shows \
	"^ *$first test:0 +$pid root +0 +0 idle +0 +0 +0 trainer\$"
tap_check "every JSON field" yields "$(jq -c . <<END
{ "id": $first, "device": true, "key": "test:0", "pid": $pid, "uid": 0,
  "command": "trainer", "tenant": "root", "cgroup": "/",
  "state": "idle", "effective_priority": 0,
  "device_ns": 0, "wait_ns": 0, "delayed_ns": 0, "delaying_ns": 0,
  "longest_us": 0, "whole": "none", "preemptions": 0, "priority": 0, "share": 100,
  "timeslice_us": 5000, "deadline_us": 0, "laxity_us": -1, "kdeadline": 1,
  "level": 1, "threshold": 0, "batch_size": 0, "cap": 100, "lax_priority": 0,
  "suspended": 0 }
END
)" '.queues[0] | .device |= test("^xpu[0-9]+$")' "$xsched" list --json

tap_check "set --pid" prints '' \
	"$xsched" set --pid "$pid" --priority 9 --share 75% --deadline 5ms
tap_check "changes all its queues" field '[9,75,5000,9,75,5000]' "$pid" \
	'.effective_priority, .share, .deadline_us'
tap_check "set --queue" prints '' "$xsched" set --queue "$second" --priority -3
tap_check "changes one hint of one queue" field '[9,75,-3,75]' "$pid" \
	'.priority, .share'
tap_check "no such queue" fails 1 "queue 4000000000 does not exist" \
	"$xsched" set --queue 4000000000 --priority 0
tap_check "a process with no queues" fails 1 "process $$ *not scheduled" \
	"$xsched" set --pid $$ --no-descendants --priority 0

start "${user[@]}" "$tmp/raw_queues" "$long_key" $'"\n\e[2J\xff\xc2\x9bé\xe4\xb8'
tap_check "an odd name and a long key in the table" shows \
	"pci:0000:[^ ]*\+ +$pid $uid .* \"\\\\x0a"
tap_check "and in JSON" field '[true,true]' "$pid" \
	".key == \"$long_key\" and .uid == $uid and
	.command == \"\\\"\\n\\u001b[2J\\ufffd\\ufffd\\ufffdé\\ufffd\\ufffd\""
tap_check "which is valid UTF-8" valid_utf8

tap_check "a user lists only their own" yields "[$first,$second]" \
	'[.queues[].id]' "${user[@]}" "$xsched" list --json
tap_check "a user sets their own" prints '' \
	"${user[@]}" "$xsched" set --pid "$pid" --priority 5
tap_check "up to the ceiling" field '[5,0,5,0]' "$pid" \
	'.priority, .effective_priority'
tap_check "but not root's process" fails 1 "process $root_pid " \
	"${user[@]}" "$xsched" set --pid "$root_pid" --priority -9
tap_check "nor root's queue" fails 1 "queue $root_queue " \
	"${user[@]}" "$xsched" set --queue "$root_queue" --priority -9
tap_check "which stay as they were" field '[9,-3]' "$root_pid" .priority
tap_check "root sets a user's" prints '' \
	"$xsched" set --queue "$first" --priority 7
tap_check "above the ceiling" field '[7,0]' "$pid" .effective_priority

start "$tmp/raw_queues" test:1 worker busy
tap_check "a busy queue" field '["granted",true,"idle",false]' "$pid" \
	'.state, .device_ns > 0'
tap_check "is paused by priority -256" prints '' \
	"$xsched" set --queue "$first" --priority -256
tap_check "and then waits" field '["waiting",1,true]' "$pid" \
	"select(.id == $first) | .state, .preemptions, .wait_ns > 0"
tap_check "with its times in the table" shows \
	" -256 +-256 waiting( +[1-9][0-9.]*(us|ms|s|min)){2} +0 worker\$"
tap_check "set --suspended on" prints '' \
	"$xsched" set --pid "$pid" --priority 0 --suspended on
tap_check "keeps it waiting" field '["waiting","idle"]' "$pid" .state
tap_check "set --suspended off" prints '' \
	"$xsched" set --pid "$pid" --suspended off
tap_check "lets it go" field '[true,true]' "$pid" '.state != "waiting"'

# Of 16 bytes, the kernel keeps 15.
start "$tmp/raw_queues" test:2 обучение
run "$xsched" list >/dev/null
tap_check "a name in UTF-8 stays text" grep -E ' об[^\]*$' <<<"$out"
tap_check "and is cut between characters" field '["обучени","обучени"]' \
	"$pid" .command

tap_done
