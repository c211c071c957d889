#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Where each user's server is by default, who may use it, and when it leaves.
# This takes names in /tmp, so it runs only in a guest.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/api/server/lib.sh

[[ $XSCHED_KO ]] || { echo "1..0 # SKIP not in a guest"; exit; }
unset XSCHED_SERVER XSCHED_SERVER_DIR XDG_RUNTIME_DIR
mkdir "$tmp/bin" "$tmp/lib"
cp "$build"/bin/{xsched,xsched-server} "$tmp/bin"
cp "$build"/lib/{libxsched.so.1,libshimvta.so} "$tmp/lib"
chmod -R a+rX "$tmp"
xsched=$tmp/bin/xsched
home=/tmp/xsched-$uid

# The doctor would load every runtime, which takes long here.
servers()
{
	local file

	for file in /proc/[0-9]*/comm; do
		[[ $(<"$file") != xsched-server ]] || has_left "${file//[^0-9]/}" ||
			echo "${file//[^0-9]/}"
	done 2>/dev/null
}

# A client checks who listens, even where it is able to connect.
turns_away()
{
	fails 1 "not yours alone" env XSCHED_SERVER_DIR="$home" "$xsched" list
}

tap_check "with the module, run starts no server" prints '' \
	"${user[@]}" "$xsched" run "$tmp/bin/xsched-server"
tap_check "and makes no directory" test ! -e "$home"
rmmod xsched

start "${user[@]}" "$xsched" run sh -c 'echo; exec sleep 600' 2>"$tmp/said"
tap_check "without it, a user gets one line" grep -c "$covered" "$tmp/said"
tap_check "and a socket in /tmp" test -S "$home/socket"
server=$(servers)
tap_check "which root's command does not trust" turns_away
tap_check "a login of that user finds the same server" fails 0 "$covered" \
	"${user[@]}" env XDG_RUNTIME_DIR="$tmp/run" "$xsched" run true
# Longer than it stays idle.
sleep 15
tap_check "it stays for a program that has yet to connect" \
	prints "$server" servers
kill "$pid"
tap_check "and leaves when idle" eventually has_left "$server"

tap_check "a container's first process does not adopt its server" prints -1 \
	timeout -s KILL 120 unshare --pid --fork --kill-child --mount-proc \
	env XSCHED_SERVER=on XSCHED_SERVER_DIR="$tmp/container" \
	"$xsched" run perl -e 'print wait'

rm -r "$home"
mkdir -m 777 "$home"
tap_check "a name that someone else has taken" \
	fails 0 "set XSCHED_SERVER_DIR" "${user[@]}" "$xsched" run true
install -d -m 700 -o "$uid" "$tmp/run"
tap_check "gives way to XDG_RUNTIME_DIR" fails 0 "$covered" \
	"${user[@]}" env XDG_RUNTIME_DIR="$tmp/run" "$xsched" run true
tap_check "and is left alone" rmdir "$home"
tap_check "the socket is there instead" test -S "$tmp/run/xsched-$uid/socket"
mapfile -t pids < <(servers)
tap_done
