#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched bpf with a module: what it does, or on an old kernel what it lacks.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/guest.sh

bpf=("$xsched" bpf)
default=/sys/module/xsched/parameters/default_policy

# policies TEXT: those of the devices, in order.
policies()
{
	prints "$1" xargs < <(cat /sys/class/xsched/xpu*/policy)
}

# lists LINE...: the table has these, with single spaces.
lists()
{
	run "${bpf[@]}" list
	[[ $(tail -n +2 <<<"$out" | tr -s ' ') = "$(printf '%s\n' "$@")" ]]
}

# Newer verifiers add a line of their own to the module's.
refusal_is_short()
{
	run "${bpf[@]}" load "$build/selftests/module/bpf/refused-writes_priority.bpf.o"
	[[ $status = 1 && $err = *"may write only level"* &&
		$err = *"refused.bpf.c:"[0-9]*": q->effective_priority = 255;"* &&
		$(wc -l <<<"$err") = [45] ]]
}

if [[ $(uname -r) = @(5.10|6.1).* ]]; then
	for action in "load $build/bpf/priority.bpf.o" list unload; do
		# shellcheck disable=SC2086 # An action and its file.
		tap_check "${action%% *} says what is missing" fails 1 \
			"Linux 6.12 or later; this is $(uname -r)" \
			"${bpf[@]}" $action
	done
	tap_done
fi

"$xsched" policy --device test:0 lax
start "$tmp/raw_queues" test:0 example busy
no_stalls

tap_check "load on a new device" absent test:1 \
	"${bpf[@]}" load "$build/bpf/srtf.bpf.o" --device test:1
tap_check "leaves the others" policies "lax bpf:srtf"
tap_check "load on all" prints '' "${bpf[@]}" load "$build/bpf/priority.bpf.o"
"$xsched" policy --device test:2 --floor 0
tap_check "reaches a later device too" \
	policies "bpf:priority bpf:priority bpf:priority"
"$xsched" policy --device test:1 bpf:srtf
tap_check "the verifier's refusal is short" refusal_is_short
tap_check "a reload" absent test:2 \
	"${bpf[@]}" load "$build/bpf/srtf.bpf.o" --device test:2
tap_check "takes over where the old one was" lists \
	"bpf:priority - default -" "bpf:priority xpu0 running test:0" \
	"bpf:srtf xpu1 running test:1" "bpf:srtf xpu2 running test:2"

tap_check "an ejection is reported" fails 1 "xpu0 has ejected it for nonsense" \
	"${bpf[@]}" load --device 0 "$build/selftests/module/bpf/refused-nonsense.bpf.o"
tap_check "and listed, to anyone" yields '[["lax","bpf:nonsense","nonsense"]]' \
	'[.policies[].devices[] | [.policy, .ejected, .fault]]' \
	"${user[@]}" "${bpf[@]}" list --json --device 0

tap_check "unload from one device" prints '' "${bpf[@]}" unload --device test:2
tap_check "leaves it to the other" policies "lax bpf:srtf hpf"
tap_check "unload by name" prints '' "${bpf[@]}" unload srtf
tap_check "leaves the rest" lists "bpf:priority - default -" \
	"bpf:nonsense xpu0 ejected for nonsense test:0"
tap_check "unload all" prints '' "${bpf[@]}" unload
tap_check "brings the built-in policies back" policies "lax hpf hpf"
tap_check "and the default" prints hpf cat $default
tap_check "with the queues" field '["test:0","test:0"]' "$pid" .key
tap_check "then there is none" fails 1 "no BPF policy" "${bpf[@]}" unload
tap_done
