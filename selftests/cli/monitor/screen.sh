#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# xsched top on a terminal of 80 by 24, as an ordinary user.

. selftests/cli/monitor/lib.sh

share_programs
tmux=(tmux -f /dev/null -S "$tmp/tmux")

on_screen()
{
	out=$("${tmux[@]}" capture-pane -p) && has "$@"
}

# press KEYS PATTERN...
press()
{
	# shellcheck disable=SC2086 # each word is a key
	"${tmux[@]}" send-keys $1 && eventually on_screen "${@:2}"
}

start "${user[@]}" "$raw_queues" test:a "$odd_name" busy
"${tmux[@]}" new-session -d -x 80 -y 24 \
	"${user[*]} $xsched top --interval 500ms; echo status \$?; read -r _"

tap_check "the first frame" eventually on_screen '100.0% \[\|{25}\]$' \
	"^ *$first .* 0 granted +100.0% .* a\"\\\\x0a" "^ *$second .* idle" \
	'q quit$'
tap_check "minus lowers the selected queue" press 'Down - -' \
	"^ *$second .* -2 idle" "^ *$first .* 0 granted"
tap_check "p asks for a priority" press 'Up p -25' \
	"^Priority of queue $first .*: -25\$"
tap_check "which the module then obeys" press '6 Enter' \
	"^ *$first .* -256 waiting +0.0% +100.0% +>" ' 0.0% \[ {25}\]$'
tap_check "one out of range" press - '^A priority is from -256 to 255'

"${tmux[@]}" resize-window -x 80 -y 6
tap_check "a small window scrolls" press End "^ *$second " '2/2$'
tap_check "q quits" press q '^status 0'
"${tmux[@]}" kill-server
tap_done
