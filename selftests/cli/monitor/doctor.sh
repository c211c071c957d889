#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched doctor on processes that are not scheduled, each for its own reason.

. selftests/cli/monitor/lib.sh

opencl=LD_PRELOAD=libOpenCL.so.1
shim=$build/lib/libshimopencl.so

# of WORD COMMAND...
of()
{
	start "${@:2}"
	diagnoses "$1" "$pid"
}

# finds CHECK VERDICT PATTERN COMMAND...
finds()
{
	run "${@:4}"
	jq -se --arg c "$1" --arg v "$2" --arg p "$3" 'any(.[0].findings[];
		.check == $c and .verdict == $v and (.message | test($p)))' \
		<<<"$out"
}

tap_check "no such process" diagnoses no-process 2147483647
tap_check "no shim" of no-shim env "$opencl" "$patient"
tap_check "a static program" of static "$xsched" run "$patient-static"
tap_check "a 32-bit program" of foreign "$xsched" run "$patient-32"
tap_check "a musl program" of foreign "$patient-musl"
tap_check "a shim that is not there" of preload-failed \
	env LD_PRELOAD="$tmp/libshimopencl.so" "$patient"
tap_check "switched off" of switched-off \
	env XSCHED_AUTO_XQUEUE=' OFF' "$xsched" run "$patient"
tap_check "the in-process scheduler" of in-process \
	env XSCHED_POLICY=hpf "$xsched" run "$patient"
if [[ -e /sys/module/xsched ]]; then
	tap_skip "no module" "it is loaded"
else
	tap_check "no module" of no-module "$xsched" run "$patient"
fi

start env LD_PRELOAD="$shim" XSCHED_METHOD=$'\e[2J' "$patient"
run "$xsched" doctor "$pid" >/dev/null
tap_check "a bad variable of the process, as plain text" has \
	"^note +settings +bad value '\\\\x1b\[2J' for XSCHED_METHOD" \
	'^problem +process' '^ +fix: '
tap_check "a bad variable of the caller" finds settings problem XSCHED_METHOD \
	env XSCHED_METHOD=x "$xsched" doctor --json

tap_check "a runtime and its shim" finds opencl ok 'libOpenCL.*its shim' \
	"$xsched" doctor --json
tap_check "a runtime that does not load" finds opencl problem "$tmp/none" \
	env XSCHED_OPENCL_LIB="$tmp/none" "$xsched" doctor --json
echo '#include <stdlib.h>
	__attribute__((constructor)) static void quit(void) { exit(0); }' |
	${CC:-cc} -shared -fPIC -xc - -o "$tmp/libquits.so"
tap_check "one that ends the process" finds opencl problem libquits \
	env XSCHED_OPENCL_LIB="$tmp/libquits.so" "$xsched" doctor --json
tap_check "a caller that ignores SIGCHLD" finds opencl ok 'its shim' \
	env --ignore-signal=CHLD "$xsched" doctor --json
mkdir "$tmp/bin"
cp "$xsched" "$tmp/bin"
tap_check "no shims" finds shims problem none "$tmp/bin/xsched" doctor --json
mkdir "$tmp/lib"
tap_check "a runtime with no shim" finds opencl note 'no shim' \
	"$tmp/bin/xsched" doctor --json
tap_check "which leaves nothing to schedule" finds runtimes problem none \
	"$tmp/bin/xsched" doctor --json
cp "$shim" "$tmp/lib"
tap_check "a shim without libxsched" finds opencl problem 'libxsched' \
	"$tmp/bin/xsched" doctor --json
tap_done
