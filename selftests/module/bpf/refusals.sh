#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Whatever refuses a policy says why, and the one that is loaded stays.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/guest.sh

# refused MISTAKE PATTERN [OPTION]
refused()
{
	run "$xsched" bpf load "$build/selftests/module/bpf/refused-$1.bpf.o" "${@:3}"
	[[ $status = 1 && -z $out && $err = *"xsched: "*$2* ]]
}

cp "$build/bpf/priority.bpf.o" "$tmp" && chmod a+r "$tmp/priority.bpf.o"
tap_check "the example loads" \
	absent test:0 "$xsched" bpf load "$tmp/priority.bpf.o" --device test:0

tap_check "a write just past its data" \
	refused writes_past_data "may write only*now_ns"
tap_check "a write to another type" \
	refused writes_task "may write only*first_word"
tap_check "a read past the queue" refused reads_past_end "beyond struct"
tap_check "a callback that may sleep" refused sleeps "unsupported member rank"
tap_check "--verbose gives the whole log" \
	refused writes_priority "R1=ctx*processed" --verbose
tap_check "no rank" refused no_rank "needs .rank"
tap_check "a bad name" refused name "a .name of 1 to 15"
tap_check "an unknown flag" refused flags "no .flags but"
tap_check "a time-out that is too long" refused timeout "10 to 600000"
tap_check "no such device" fails 1 "no device '7'" \
	"$xsched" bpf load "$tmp/priority.bpf.o" --device 7
tap_check "no such policy" fails 1 "no BPF policy 'hpf'" "$xsched" bpf unload hpf
tap_check "a user cannot load" fails 1 "need root" \
	"${user[@]}" "$xsched" bpf load "$tmp/priority.bpf.o"
tap_check "nor unload" fails 1 "need root" "${user[@]}" "$xsched" bpf unload

tap_check "the example has stayed" \
	prints bpf:priority cat /sys/class/xsched/xpu0/policy
tap_check "and goes with its last device" \
	prints '' "$xsched" bpf unload --device 0
tap_check "so that none is left" yields '[]' .policies "$xsched" bpf list --json
tap_done
