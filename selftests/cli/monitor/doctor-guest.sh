#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The diagnoses of xsched doctor that need the module, or root.

. selftests/cli/monitor/lib.sh

opencl=LD_PRELOAD=libOpenCL.so.1
run_it=("$xsched" run --shim opencl)

tap_check "a sound installation" yields 0 .problems "$xsched" doctor --json
share_programs

start "${run_it[@]}" "$patient"
tap_check "no runtime" diagnoses no-runtime "$pid"
tap_check "another user's process" diagnoses hidden "$pid" "${user[@]}"
start env "$opencl" "${run_it[@]}" "$patient"
tap_check "no queue yet" diagnoses no-queue "$pid"
cp "$build/lib/libxsched.so" "$tmp"
cp "$(ldd "$xsched" | awk '/libjson/ { print $3 }')" "$tmp/libcuda.so.1"
start env LD_PRELOAD="$tmp/libcuda.so.1" "${run_it[@]}" "$patient"
tap_check "the shim of another runtime" diagnoses wrong-shim "$pid"
tap_check "a kernel thread" diagnoses no-program 2

# shellcheck disable=SC2016 # for the inner shell
no_dev=(unshare --mount sh -c 'mount -t tmpfs none /dev && exec "$@"' -)
start "${no_dev[@]}" env "$opencl" "${run_it[@]}" "$patient"
tap_check "a container without the device" diagnoses no-device "$pid"
run "${no_dev[@]}" "$xsched" doctor >/dev/null
tap_check "as seen from inside" has '^problem +device' "fix: .*'--device"

mkdir "$tmp/suid"
mount -t tmpfs none "$tmp/suid"
install -m 4755 -o $((uid + 1)) "$patient" "$tmp/suid"
start "${user[@]}" env LD_PRELOAD="$tmp/libxsched.so" "$tmp/suid/patient"
umount -l "$tmp/suid"
tap_check "a setuid program" diagnoses setuid "$pid"
tap_check "also for the user who ran it" diagnoses setuid "$pid" "${user[@]}"

start "$raw_queues" test:a "$odd_name" busy
"$xsched" set --queue "$first" --priority -256
run "$xsched" doctor "$pid" >/dev/null
tap_check "a paused queue" has "$pid \(a\"\\\\x0a.*\) is scheduled" \
	"^note +queue +$first on test:a is waiting" 'fix: .*never runs'
run "$xsched" doctor $$ >/dev/null
tap_check "the parent of a scheduled process" has "descendant $pid is sched"

chmod 600 /dev/xsched
run "${user[@]}" "$xsched" doctor >/dev/null
tap_check "a device that users may not open" has '^problem +device' \
	'fix: .*chmod 666' '^note +telemetry'
chmod 666 /dev/xsched
tap_done
