#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Unscheduled processes in top and doctor, and xsched run --strict, where they
# need the module or root. An empty file stands for an accelerator's.

. selftests/cli/monitor/lib.sh

run_it=("$xsched" run --shim opencl)
strict=("$xsched" run --strict)
opencl=LD_PRELOAD=libOpenCL.so.1
gpu=/dev/nvidia7
share_programs
top=("$xsched" top --count 1 --interval 1ms)
install -m 666 /dev/null $gpu

# holding COMMAND...: starts it with the accelerator open.
holding()
{
	start "$@" 7<$gpu
}

# in_top PID WORD PATTERN: as the frame in $frame has it.
in_top()
{
	names "$@" echo "$frame"
}

mkdir "$tmp/suid"
mount -t tmpfs none "$tmp/suid"
install -m 4755 -o $((uid + 1)) "$patient" "$tmp/suid/setuid"
install "$patient" "$tmp/suid/capable"
setcap cap_net_raw+ep "$tmp/suid/capable"
# The library's folder may be closed to the user.
mkdir "$tmp/bin"
cp "$xsched" "$tmp/bin"
cp -a "$build/lib" "$tmp"
for name in setuid capable; do
	tap_check "--strict refuses a program that is $name" fails 125 setuid \
		"${user[@]}" "$tmp/bin/xsched" run --strict "$tmp/suid/$name"
done

declare -A of
holding "${user[@]}" "$tmp/suid/capable"
of[capable]=$pid
umount -l "$tmp/suid"
for kind in static 32 musl; do
	holding "$patient-$kind"
	of[$kind]=$pid
done
holding "${run_it[@]}" "$patient"
of[opengl]=$pid
holding "$raw_queues" test:a scheduled busy
of[scheduled]=$pid
# shellcheck disable=SC2016 # for the inner shell
no_dev=(unshare --mount sh -c 'mount -t tmpfs none /dev && exec "$@"' -)
holding "${no_dev[@]}" env "$opencl" "$patient"
of[container]=$pid
holding "${no_dev[@]}" env "$opencl" "${run_it[@]}" "$patient"
of[device]=$pid
start "$patient"
of[idle]=$pid

frame=$("${top[@]}" --json)
tap_check "file capabilities" in_top "${of[capable]}" setuid capabilities
tap_check "a static program" in_top "${of[static]}" static statically
tap_check "a 32-bit program" in_top "${of[32]}" foreign 'word size'
tap_check "a musl program" in_top "${of[musl]}" foreign musl
tap_check "a runtime with no shim" in_top "${of[opengl]}" no-runtime OpenGL
tap_check "a plain container" in_top "${of[container]}" no-shim container
tap_check "one without the device" in_top "${of[device]}" no-device namespace
tap_check "not one that has a queue" omits "${of[scheduled]}" echo "$frame"
tap_check "nor one without an accelerator" omits "${of[idle]}" echo "$frame"
tap_check "doctor says the same" yields "$(jq -c .unscheduled <<<"$frame")" \
	.unscheduled "$tmp/bin/xsched" doctor --json
tap_check "a user is not shown root's" omits "${of[static]}" \
	"${user[@]}" "${top[@]}" --json

run "${top[@]}" >/dev/null
tap_check "top's text" has "^Not scheduled: patient-static\[${of[static]}\]$" \
	'^ +cause: it is linked statically' '^ +fix: link it dynamically'
tap_check "fits a terminal" fits_terminal

tmux=(tmux -f /dev/null -S "$tmp/tmux")
on_screen()
{
	out=$("${tmux[@]}" capture-pane -p) && has "$@"
}

"${tmux[@]}" new-session -d -x 80 -y 24 "$xsched top"
tap_check "top's screen" eventually on_screen ' scheduled$' \
	"^Not scheduled: patient-32\[${of[32]}\]$" '^More is not' 'q quit$'
"${tmux[@]}" kill-server
rm $gpu

tap_check "--strict starts what is scheduled" prints ran \
	"${strict[@]}" --cap 20 echo ran
tap_check "not in a container without the device" fails 125 "--device" \
	"${no_dev[@]}" "${strict[@]}" true

limit=/sys/module/xsched/parameters/user_max_queues
echo 1 >$limit
run setpriv --bounding-set -sys_resource "${strict[@]}" \
	"$build/selftests/cli/opencl_queues" echo ran
tap_check "a queue that is refused later ends the program" \
	test "$status/$out/$(grep -c 'too many queues' <<<"$err")" = 125//1
tap_done
