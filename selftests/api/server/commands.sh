#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The commands with a server in a private directory, on PoCL.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/api/server/lib.sh

export XSCHED_SERVER=on XSCHED_SERVER_DIR=$tmp/server
xcli=$build/bin/xcli

# field TEXT FILTER: FILTER makes TEXT of the queues.
field()
{
	yields "$1" "[.queues[] | $2]" "$xsched" list --json
}

shows()
{
	run "${@:2}"
	[[ $status = 0 && -z $err && $out = *$1* ]]
}

# The program stays, and so does the server that it has started.
starts_from_a_mess()
{
	start prlimit --fsize=100000: \
		env --ignore-signal=HUP,USR1 --block-signal=USR2 SECRET=1 \
		LD_PRELOAD=libm.so.6 "$xsched" run "$patient" 9>"$tmp/inherited"
	server_of
}

has_inherited_nothing()
{
	local proc=/proc/$server

	cat "$proc/status"
	! readlink "$proc"/fd/* | grep inherited &&
		! grep -a 'SECRET\|LD_PRELOAD' "$proc/environ" &&
		! grep 'libshim\|libm\.so' "$proc/maps" &&
		! grep -E '^Sig(Blk|Ign):.*[1-9a-f][0-9a-f]{0,6}$' "$proc/status" &&
		[[ $(readlink "$proc"/{cwd,fd/[012]} | xargs) = \
		"/ /dev/null /dev/null /dev/null" ]] &&
		[[ $(cut -d ' ' -f 5,6 "$proc/stat") = "$server $server" ]]
}

# Each starter runs a doctor, which names the server that it reaches.
starters_agree()
{
	local -x XSCHED_SERVER_DIR=$tmp/race
	local starters=() i

	for i in {1..8}; do
		"$xsched" run --shim opencl "$xsched" doctor --json >"$tmp/race.$i" &
		starters+=($!)
	done
	# This one keeps the server for the test, however slow the doctor is.
	"$build/bin/xsched-server"
	wait "${starters[@]}"
	server_of && prints 8 grep -c "as process $server\"" <(cat "$tmp"/race.*)
}

refuses()
{
	run env XSCHED_SERVER_DIR="$1" "$xsched" run echo ran
	[[ $status = 0 && $out = ran ]] && complained "$2"
}

# A shell gives itself a priority before anything has started a server.
hints_come_first()
{
	local -x XSCHED_SERVER_DIR=$tmp/hints

	run "$xsched" set --pid $$ --priority 4
	[[ $status = 0 ]] && complained "will hold" && server_of &&
		yields '[4,4]' '[.queues[].priority]' "$xsched" run \
			"$build/selftests/cli/opencl_queues" \
			sh -c "exec '$xsched' list --json"
}

# serves POLICY: xserver sets it, and stays.
serves()
{
	start "$build/bin/xserver" "$1" 50000
	[[ $first = Policy ]] && ! has_left "$pid"
}

tap_check "list with no server" field '[]' .id
tap_check "set with no server" fails 1 "no server is running" \
	"$xsched" set --queue 1 --priority 1
tap_check "neither has started one" test ! -e "$XSCHED_SERVER_DIR"
tap_check "run starts one" starts_from_a_mess
tap_check "which has nothing of the program's" has_inherited_nothing
tap_check "its directory and socket are private" prints $'700\n700' \
	stat -c %a "$XSCHED_SERVER_DIR"{,/socket}
tap_check "a second in the foreground is refused" fails 1 "already*$server" \
	"$build/bin/xsched-server" --foreground
if [[ -e /sys/module/xsched ]]; then
	tap_skip "one line says who is covered" "the module is loaded"
else
	tap_check "one line says who is covered" fails 0 "$covered" \
		env -u XSCHED_SERVER "$xsched" run "$xsched" run true
fi

start "$xsched" run --priority 3 "$build/selftests/cli/opencl_queues" \
	sh -c 'echo; exec setpriv --pdeathsig KILL sleep 600'
program=$pid
tap_check "list" field "[$program,3,\"cpu\",$program,3,\"cpu\"]" \
	'.pid, .priority, .key'
tap_check "set --pid" prints '' "$xsched" set --pid "$program" --share 20
tap_check "set --queue" prints '' "$xsched" set --queue 2 --priority -4
tap_check "which both show" field '[3,20,-4,20]' '.priority, .share'
tap_check "set on a queue that is not there" fails 1 "queue 9 does not exist" \
	"$xsched" set --queue 9 --priority 1
tap_check "policy" prints '' "$xsched" policy up --floor 5
tap_check "which shows" yields '["cpu","up",5]' \
	'.devices[] | [.key, .policy, .floor_percent]' "$xsched" policy --json
tap_check "top" yields '["up",2]' '[.devices[0].policy, (.queues | length)]' \
	"$xsched" top --json --count 1 --interval 1ms
tap_check "focus" prints '' "$xsched" focus "$program"
tap_check "metrics" shows 'key="cpu"' "$xsched" metrics
tap_check "doctor" yields '"scheduled"' .process "$xsched" doctor "$program" --json

tap_check "xserver" serves KEDF
tap_check "xcli policy -q" shows $'policy:\n  KEDF\nAvailable*\n  MLFQ' \
	"$xcli" policy -q
tap_check "xcli hint" prints '' "$xcli" hint --pid "$program" -p 7
tap_check "xcli hint -t" prints '' "$xcli" hint -t 2000
tap_check "xcli list" shows "cpu*$program*7" "$xcli" list

kill -KILL "$server"
tap_check "the server is killed" eventually has_left "$server"
start "$xsched" run "$patient"
tap_check "a later device of its successor has the last settings" \
	yields '[["cpu","kedf",5,2000],["test:0","kedf",0,2000]]' \
	'[.devices[] | [.key, .policy, .floor_percent, .timeslice_us]]' \
	sh -c "'$xsched' policy --device test:0 --floor 0 2>/dev/null &&
		'$xsched' policy --json"

server_of
kill -STOP "$server"
stopped=$server
tap_check "list does not hang on a stopped one" fails 1 "does not answer" \
	"$xsched" list
tap_check "run replaces it" prints ran "$xsched" run echo ran
kill -CONT "$stopped"
tap_check "and it leaves when it continues" eventually has_left "$stopped"

"$build/bin/xsched-server" && server_of
rm -r "$XSCHED_SERVER_DIR"
tap_check "a server leaves with its directory" eventually has_left "$server"
tap_check "eight starters get one server" starters_agree
tap_check "set --pid starts one, for later programs" hints_come_first

mkdir -m 777 "$tmp/open"
ln -s "$tmp" "$tmp/link"
tap_check "a directory that others can write to" refuses "$tmp/open" "yours alone"
tap_check "a link" refuses "$tmp/link" "cannot open*link"
tap_check "a relative path" refuses server "not the absolute path"
tap_check "a long path" refuses "$tmp/$(printf %0100d 0)" "too long"
tap_check "a missing parent" refuses "$tmp/a/b" "cannot make*a/b"
tap_check "an unknown policy" fails 2 "unknown policy 'x'" \
	"$build/bin/xsched-server" x
tap_done
