#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The X11 one-liner of policies.rst, run by a user under Xvfb and Openbox.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/guest.sh

one_liner=$(sed -n '/^  xprop -spy/,/^$/p' Documentation/policies.rst)

background()
{
	"$@" >>"$tmp/log" 2>&1 &
	pids+=($!)
}

find_window()
{
	window=$(xdotool search --onlyvisible --name "^$1\$")
}

# open_window NAME [PID]: sets $window, which says that it is PID's.
open_window()
{
	background xmessage -title "$1" "$1"
	eventually find_window "$1" || return
	[[ -z $2 ]] ||
		xprop -id "$window" -f _NET_WM_PID 32c -set _NET_WM_PID "$2"
}

# activate WINDOW STATES
activate()
{
	xdotool windowactivate "$1" && eventually states "$2"
}

"$xsched" policy --device test:0 awf
no_stalls
start "${user[@]}" "$tmp/raw_queues" test:0 editor busy
editor_pid=$pid
start "${user[@]}" "$tmp/raw_queues" test:0 game busy
game_pid=$pid

start Xvfb -displayfd 1 -nolisten tcp -noreset -extension GLX \
	-screen 0 320x240x24
export DISPLAY=:$first HOME=$tmp
# Openbox can overlook a window that appears while it is starting.
background openbox --sm-disable --startup "touch $tmp/ready"
tap_check "the window manager starts" eventually test -e "$tmp/ready"

tap_check "the editor's window" open_window editor "$editor_pid"
editor=$window
tap_check "the game's window" open_window game "$game_pid"
game=$window
tap_check "another user's window" open_window foreign $$
foreign=$window
tap_check "a window that names no process" open_window anonymous
tap_check "both run at first" states "granted granted"

# It ends with the server.
background "${user[@]}" env PATH="$tmp:$PATH" sh -c "$one_liner"
tap_check "the editor is focused" activate "$editor" "granted waiting"
tap_check "the game is" activate "$game" "waiting granted"
tap_check "the other user's is" activate "$foreign" "granted granted"
tap_check "the game is again" activate "$game" "waiting granted"
tap_check "the one with no process is" activate "$window" "granted granted"
[[ $tap_failed = 0 ]] || sed 's/^/# /' "$tmp/log"
tap_done
