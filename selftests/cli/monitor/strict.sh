#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What xsched run --strict refuses, and what it lets start.

. selftests/cli/monitor/lib.sh

strict=("$xsched" run --strict)
queues=$build/selftests/cli/opencl_queues

# refuses PATTERN ARGUMENT...
refuses()
{
	fails 125 "--strict refuses*$1" "${strict[@]}" "${@:2}"
}

# The scheduler is checked last, so this refusal shows that all else is well.
# passes ARGUMENT...
passes()
{
	XSCHED_AUTO_XQUEUE=off refuses "XSCHED_AUTO_XQUEUE is off" "$@"
}

# script NAME FIRST-LINE
script()
{
	printf '%s\necho ran\n' "$2" >"$tmp/$1"
	chmod +x "$tmp/$1"
}

tap_check "a plain program" passes true
tap_check "a static one" refuses "linked statically" "$patient-static"
tap_check "a 32-bit one" refuses "word size" "$patient-32"
tap_check "a musl one" refuses musl "$patient-musl"
tap_check "one that is found in PATH" fails 125 "patient-static*statically" \
	env PATH="/none::${patient%/*}" "${strict[@]}" patient-static
tap_check "one that does not exist" fails 127 "cannot run" \
	"${strict[@]}" "$tmp/none"
printf 'MZ\0\0' >"$tmp/program.exe"
chmod +x "$tmp/program.exe"
tap_check "one of an unknown format" refuses "neither ELF" "$tmp/program.exe"
cp /bin/true "$tmp/sudo"
tap_check sudo refuses "put sudo first" "$tmp/sudo" true

script plain '#!/bin/sh -e'
script bare ''
script by-env '#! /usr/bin/env  sh '
script static "#!$patient-static"
script nested "#!$tmp/static"
script split "#!/usr/bin/env -S A=b PATH=${patient%/*} patient-musl -x"
script loop "#!$tmp/loop"
for name in plain bare by-env; do
	tap_check "a script: $name" passes "$tmp/$name"
done
tap_check "its interpreter" refuses "patient-static" "$tmp/static"
tap_check "and that one's" refuses "patient-static" "$tmp/nested"
tap_check "one behind env -S" refuses "patient-musl" "$tmp/split"
tap_check "one that is its own" refuses "too many" "$tmp/loop"

tap_check "env" passes env -u A B=c -- true
tap_check "env's command" refuses statically env B=c "$patient-static"
tap_check "env -i" refuses "clear it first" env -i true
for change in LD_PRELOAD= --unset=LD_PRELOAD XSCHED_STRICT=off \
	VK_LOADER_LAYERS_DISABLE=~all~ VK_IMPLICIT_LAYER_PATH=/mine; do
	tap_check "env $change" refuses "changes a variable" env "$change" true
done
tap_check "an option of env that is not followed" refuses "cannot be told" \
	env -C / true

tap_check "the shim of its runtime" passes --shim opencl "$queues"
tap_check "another runtime's" refuses "libOpenCL*no libshimopencl" \
	--shim cuda "$queues"
tap_check "the in-process scheduler" fails 125 in-process \
	env XSCHED_POLICY=hpf "${strict[@]}" --cap 20 true
tap_check "the variable, for a run within a run" fails 125 statically \
	env XSCHED_STRICT=on "$xsched" run "$patient-static"
tap_check "a layer that is disabled" fails 125 "no libshimvulkan" \
	env XSCHED_VULKAN_DISABLE=1 "${strict[@]}" true

mkdir "$tmp/bin"
cp "$xsched" "$tmp/bin"
cp -a "$build/lib" "$tmp"
strict[0]=$tmp/bin/xsched
: >"$tmp/lib/libshimhip.so"
run "${strict[@]}" echo ran >/dev/null
tap_check "a shim that does not load" \
	test "$status/$out/$(grep -c 'refuses.*loader cannot load' <<<"$err")" = 125//1
rm "$tmp"/lib/libshim{hip,opencl}.so
tap_check "an installed runtime with no shim" refuses "libOpenCL*--shim" true
tap_check "which it is said not to use" passes --shim cuda true

# ends_late PATTERN VARIABLE...: the library ends it, before it has a queue.
ends_late()
{
	run env XSCHED_STRICT=on LD_PRELOAD="$build/lib/libshimopencl.so" \
		"${@:2}" "$queues" echo ran
	[[ $status = 125 && -z $out && $err = *$1*"program ends instead" ]]
}

strict[0]=$xsched
tap_check "a child that is switched off" \
	ends_late "is off" XSCHED_AUTO_XQUEUE=off
tap_check "a child with its own scheduler" ends_late in-process XSCHED_POLICY=hpf
if [[ -e /sys/module/xsched ]]; then
	tap_skip "no scheduler" "the module is loaded"
else
	tap_check "no scheduler" refuses "not loaded" true
	tap_check "a child that finds none" ends_late "not loaded"
fi
tap_check "a child that finds no server" ends_late "no server" \
	XSCHED_SERVER=on XSCHED_SERVER_DIR="$tmp"

[[ ! -e /sys/module/xsched ]] || tap_done
export XSCHED_SERVER=on XSCHED_SERVER_DIR=$tmp/server
mkdir -m 700 "$tmp/server"
tap_check "a server will do" prints ran "${strict[@]}" --cap 20 echo ran

"${strict[@]}" --priority -256 "$build/selftests/shim/harmless/kernels" \
	2>"$tmp/lost" &
pid=$!
pids+=("$pid")
tap_check "and holds its work" eventually yields true \
	'any(.queues[]; .state == "waiting")' "$xsched" list --json
tap_check "as a doctor that asks elsewhere knows" names "$pid" other-server '' \
	env XSCHED_SERVER=off "$xsched" doctor --json
kill -KILL "$("$xsched" doctor --json | jq -r '.findings[] |
	select(.check == "server").message | scan("[0-9]+$")')"
wait "$pid"
tap_check "its loss ends the program" \
	test "$?/$(grep -m 1 -o "ends instead" "$tmp/lost")" = "125/ends instead"
tap_done
