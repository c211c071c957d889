#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The command as a user meets it where there is no module.

. selftests/cli/lib.sh

shim=$build/lib/libshimopencl.so
priority=XSCHED_AUTO_XQUEUE_PRIORITY

# usage PATTERN ARGUMENT...
usage()
{
	tap_check "usage error: ${*@Q}" fails 2 "$1" "$xsched" "${@:2}"
}

# shellcheck disable=SC2317 # tap_check calls these
{
	helps()
	{
		run "$xsched" "$@" --help
		[[ $status = 0 && $out = Usage:*Examples:*"  xsched $*"* ]] &&
			fits_terminal
	}

	has_version()
	{
		run "$xsched" --version
		[[ $status = 0 && $out = "xsched "[0-9]*.*.* ]]
	}

	exits()
	{
		run "${@:2}"
		[[ $status = "$1" ]]
	}

	keeps_pid()
	{
		"$xsched" run sh -c 'echo $$' >"$tmp/pid" &
		wait $! && [[ $(<"$tmp/pid") = "$!" ]]
	}

	to_full_disk()
	{
		"$@" >/dev/full
	}

	runs_natively()
	{
		run "$xsched" run "$build/selftests/cli/opencl_queues" echo ran
		[[ $status = 0 && $out = ran ]] && complained ''
	}

	documented()
	{
		local name

		run "$xsched" "$1" --help
		while read -r name; do
			grep -F -- "${name//-/\\-}" Documentation/man/xsched.8 ||
				return
		done < <(grep -o -- '--[a-z][a-z-]*' <<<"${out%Examples:*}")
	}
}

tap_check "--help" helps
for command in run list set policy group focus; do
	tap_check "$command --help" helps $command
	tap_check "$command's options are in xsched(8)" documented $command
done
tap_check "--version" has_version
tap_check "no arguments" exits 2 "$xsched"
tap_check "lost output" fails 1 "cannot write" to_full_disk "$xsched" --help

usage "unknown command 'lst'" lst
usage "unknown command 'a?x0ab'" $'a\nb'
usage "unknown option '--jsn'*list --help" list --jsn
usage "unknown option '-xy'" list --json -xy
usage "unexpected argument 'all'" list all
usage "name the program" run --priority 1 --
usage "--priority needs a value" run --priority
usage "'abc' for --priority*-256 to 255" run --priority abc echo ran
usage "'' for --priority" run --priority= echo ran
usage "'101%' for --share*0 to 100" run --share 101% echo ran
usage "'opengl' for --shim*opencl" run --shim opengl echo ran
usage "--pid or --queue" set --priority 1
usage "only one" set --pid 1 --queue 1 --priority 1
usage "at least one hint" set --pid 1
usage "only one" set --pid 1 --device 0 --priority 1
usage "at least one knob" set --device 0
usage "--pid or --queue*--device" set --timeslice 1ms
usage "knobs belong to devices" set --pid 1 --preempt 1ms
usage "hints belong to" set --device 0 --preempt 1ms --priority 1
usage "'9us' for --preempt*10us to 1000000us" set --preempt 9us
usage "'500' for --stall*10ms to 600000ms" set --stall 500
usage "'20.5ms' for --stall*whole ms" set --stall 20.5ms
usage "'-1' for --grace" set --grace -1
usage "'51' for --floor*0 to 50" set --floor 51
usage "'0' for --pid" set --pid 0 --priority 1
usage "'4294967297' for --queue" set --queue 4294967297 --priority 1
usage "'0' for --cap*1 to 100" run --cap 0 echo ran
usage "'256' for --lax-priority*-256 to 255" set --pid 1 --lax-priority 256
usage "'maybe' for --suspended*on or off" set --pid 1 --suspended maybe
usage "unknown policy 'fifo'*hpf hhpf * mlfq fair" policy fifo
usage "unknown policy ''" policy ''
usage "unexpected argument 'up'" policy hpf up
usage "unexpected argument '--json'" policy hpf -- --json
usage "only one --device" policy --device a --device b
usage "'a b' for --device" top --device 'a b'
usage "PCI address first" policy --device MIG-1a2b3c4d-0000 fair
usage "'51' for --floor*0 to 50" policy hpf --floor 51
usage "name the cgroup" group --reset
usage "not both" group a --self
usage "'256' for --priority*-256 to 255" group a --priority 256
usage "'maybe' for --flat*on or off" group a --flat maybe
usage "'10001' for --weight*1 to 10000" group a --weight 10001
usage "'0%' for --cap*1 to 100" group --cap 0% a
usage "'-256' for --ceiling*-255 to 255" group a --ceiling -256
usage "name a process, or none" focus
usage "bad process ''*PID, or none" focus ''
usage "bad process '0'" focus 0
usage "bad process '4294967297'" focus 4294967297

while read -r option text variable value; do
	tap_check "--$option $text" prints "$value" "$xsched" run \
		"--$option" "$text" -- printenv "XSCHED_AUTO_XQUEUE_$variable"
done <<END
priority -5 PRIORITY -5
share 75% UTILIZATION 75
timeslice 2ms TIMESLICE 2000
deadline 1.5s DEADLINE 1500000
laxity 200us LAXITY 200
kdeadline 2 KDEADLINE 2
level 3 LEVEL 3
threshold 16 THRESHOLD 16
batch-size +4 BATCH_SIZE 4
cap 30% CAP 30
lax-priority -1 LAX_PRIORITY -1
suspended ON SUSPENDED 1
END

tap_check "a variable is inherited" prints 7 \
	env $priority=7 "$xsched" run --share 5 printenv $priority
tap_check "a bad variable stops the run" fails 2 "'fifo' for XSCHED_POLICY" \
	env XSCHED_POLICY=fifo "$xsched" run echo ran
tap_check "an option replaces a bad variable" prints 3 \
	env $priority=abc "$xsched" run --priority 3 printenv $priority

# warns PATTERN VARIABLE...: one line, though a child uses the library too.
# shellcheck disable=SC2317 # tap_check calls it
warns()
{
	run env XSCHED_POLICY=hpf "${@:2}" "$build/selftests/cli/opencl_queues" \
		echo ran
	[[ $status = 0 && $out = ran ]] && complained "$1"
}

while read -r typed meant; do
	tap_check "XSCHED_$typed" warns "XSCHED_$typed is ignored*$meant" \
		"XSCHED_$typed=5" "$xsched" run "$xsched" run
done <<END
AUTO_XQUEUE_SHARE mean XSCHED_AUTO_XQUEUE_UTILIZATION
AUTO_XQUEUE_PRIORTY mean XSCHED_AUTO_XQUEUE_PRIORITY
PRIORITY mean XSCHED_AUTO_XQUEUE_PRIORITY
opencl_lib mean XSCHED_OPENCL_LIB
FLAVOUR list it in XSCHED_IGNORE
END
tap_check "the library names one too" warns "XSCHED_POLCY*XSCHED_POLICY" \
	XSCHED_POLCY=up LD_PRELOAD="$shim"
tap_check "but none that is listed, empty or XSched's" prints '' env \
	XSCHED_A=1 XSCHED_B=1 XSCHED_IGNORE=XSCHED_A,XSCHED_B XSCHED_C= \
	XSCHED_CUDA_LV3_IMPL=TSG XSCHED_CUDART_LIB=/a "$xsched" run true
mapfile -t ours < <(grep -rIhoP '("|\$\{?)\KXSCHED_\w*[A-Z]\b' lib tools |
	sort -u | sed 's/$/=x/')
run env "${ours[@]}" "$xsched" run true >/dev/null
tap_check "nor any that our sources use" \
	test "${#ours[@]}" -gt 20 -a "$err" = "${err/unknown variable/}"

tap_check "the program keeps its options" prints "--help||a b|" \
	"$xsched" run printf '%s|' --help '' 'a b'
tap_check "its exit status" exits 42 "$xsched" run sh -c 'exit 42'
tap_check "its signal" exits 143 "$xsched" run sh -c 'kill -TERM $$'
tap_check "its process" keeps_pid
tap_check "no such program" fails 127 "cannot run" "$xsched" run "$tmp/none"
tap_check "not executable" fails 126 "cannot run" "$xsched" run ./Makefile

tap_check "the shim is loaded" \
	"$xsched" run grep -F "$shim" /proc/self/maps
tap_check "LD_PRELOAD is kept, and nesting adds nothing" \
	prints "libm.so.6:$build/lib/xsched/preload/\$PLATFORM/libshimopencl.so" \
	env LD_PRELOAD=libm.so.6 \
	"$xsched" run --shim opencl "$xsched" run --shim OpenCL \
	printenv LD_PRELOAD

if [[ -e /sys/module/xsched ]]; then
	tap_skip "without the module" "it is loaded"
else
	tap_check "list needs the module" fails 1 "not loaded*modprobe" \
		"$xsched" list --json
	tap_check "set needs the module" fails 1 "not loaded*modprobe" \
		"$xsched" set --pid 1 --priority 0
	for line in policy "policy --device cpu FAIR" group "group a --cap 5" \
		"focus none"; do
		# shellcheck disable=SC2086 # several words
		tap_check "$line needs the module" \
			fails 1 "not loaded*modprobe" "$xsched" $line
	done
	tap_check "run does not" runs_natively
fi
tap_done
