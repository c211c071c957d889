#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Programs that no shim can enter run as they do alone, and the dynamic loader
# treats the others' libraries as it always does.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/shim/front/lib.sh

export XSCHED_POLICY=hpf
one=$bin/libtwin.so two=$tmp/two.so
twin "$one" libtwin.so "$two"
# A copy that is not scheduled waits for ever.
scheduled=(timeout -s KILL "${LIMIT_S:-120}" "$xsched" run)

comes_late()
{
	run "$host" "now:$one" "now:$bin/libapi.so" call:name_stream
	[[ $status = 0 && $out = 0 ]] && complained "hip runtime before*xsched run"
}

# is_missed STATUS WORD...
is_missed()
{
	run "$xsched" run "${@:2}"
	[[ $status = "$1" && $err = */twin-*".so run unscheduled"* ]]
}

for kind in plain musl 32 static address thread; do
	# The script replaces the ASAN_OPTIONS that "xsched run" has set.
	tap_check "child: $kind" prints hello "$xsched" run \
		env ASAN_OPTIONS=detect_leaks=0 "$bin/hello-$kind"
done
# shellcheck disable=SC2016 # for the inner shell
tap_check "a script that expands LD_PRELOAD again" "$xsched" run sh -c \
	'eval "LD_PRELOAD=$LD_PRELOAD grep libshimcuda /proc/self/maps"'
tap_check "no runtime, no names" prints $'cuInit 0\nclFinish 0' \
	"$xsched" run "$host" find:cuInit find:clFinish
tap_check "a private runtime stays private" prints 'hipMemsetAsync 0' \
	"$xsched" run "$host" "now:$one" find:hipMemsetAsync

tap_check "two copies each get their own calls" prints $'scheduled\nscheduled' \
	"${scheduled[@]}" "$host" "now:$one" call:use "lazy:$two" call:use
tap_check "also the second one first" prints $'scheduled\nscheduled' \
	"${scheduled[@]}" "$host" "now:$one" "now:$two" call:use "now:$one" call:use
tap_check "a runtime that is probed and closed is unloaded" \
	prints $'unloaded 1\nscheduled' \
	"${scheduled[@]}" "$host" "now:$two" call:probe close "now:$one" call:use
tap_check "also while another copy stays" prints $'unloaded 1\nscheduled' \
	"${scheduled[@]}" "$host" "now:$one" "now:$two" call:probe close \
	"now:$one" call:use
probes=()
for _ in {1..1100}; do
	probes+=("now:$two" close)
done
tap_check "and leaves nothing behind" \
	prints "$(printf 'unloaded 1\n%.0s' {1..1100})"$'\nscheduled' \
	"${scheduled[@]}" "$host" "${probes[@]}" "now:$one" call:use
tap_check "one that has streams stays" prints $'scheduled\nunloaded 0' \
	"${scheduled[@]}" "$host" "now:$one" call:use close

for kind in sysv gold; do
	tap_check "linked in another way: $kind" prints scheduled \
		"${scheduled[@]}" "$host" "now:$bin/twin-$kind.so" call:use
done
tap_check "a profiler finds the runtime's symbols" prints scheduled \
	"${scheduled[@]}" "$host" "now:$two" "now:$one" profile call:use
tap_check "a forked child can load libraries" "${scheduled[@]}" "$bin/forker"

bare=$bin/twin-bare.so
tap_check "no start-up code, but loaded with the program" prints scheduled \
	env LD_PRELOAD="$bare" "${scheduled[@]}" "$host" "now:$bare" call:use
tap_check "a runtime that was missed is named at exit" \
	is_missed 0 "$host" "now:$bare"
tap_check "or at the next dlopen()" \
	is_missed 0 "$host" "now:$bare" now:libm.so.6
tap_check "so is one with an IFUNC, before any constructor" \
	is_missed 0 env LD_PRELOAD="$build/lib/libshimhip.so:$bin/twin-indirect.so" "$host"
tap_check "a miss ends a strict program" \
	is_missed 125 env XSCHED_STRICT=on "$host" "now:$bare" now:libm.so.6

tap_check "the API before the runtime says nothing" prints 0 \
	"$host" "now:$bin/libapi.so" "now:$one" "now:$bin/libapi.so" call:name_stream
tap_check "the API after the runtime says why it is too late" comes_late
tap_done
