#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Listeners that fall behind, and one whose module goes away.

. selftests/cli/monitor/lib.sh

# More events than the ring and a listener's socket hold together.
rounds=200000

# accounts NAME: each number is that of one event, or within one loss.
accounts()
{
	# shellcheck disable=SC2016 # for awk
	awk -F '[:,}]' '
		next_seq && $2 != next_seq { print "gap at", $0; exit 1 }
		{ next_seq = $2 + 1 }
		/"event":"lost"/ { next_seq = $2 + $(NF - 1); lost += $(NF - 1) }
		END { print lost; exit !lost || NR + lost < 3 * rounds }' \
		rounds="$rounds" "$tmp/$1"
}

peak_kb()
{
	awk '/^VmHWM/ { print $2 }' "/proc/${listeners[$1]}/status"
}

start "$build/selftests/cli/raw_queues" test:old veteran busy
veteran=$pid
listen slow monitor --json
listen tail monitor --event policy
listen trace trace -o "$tmp/timeline"
before=$(peak_kb trace)
kill -STOP "${listeners[@]}"
"$scene" test:a flood $rounds >/dev/null

# This one is told to stop first, so no later event shows it the gap.
kill -INT "${listeners[tail]}"
tap_check "a listener that lost the last events" ends tail CONT
tap_check "says so, despite its filter" grep -E ' lost [0-9]+ events$' \
	"$tmp/tail"

# An event gets through once the backlog is read, and then shows the last gap.
# An earlier gap, in the flood, is no sign that a listener has caught up.
caught_up()
{
	"$scene" test:b later >/dev/null
	grep -q test:b "$tmp/$1" || { sleep 2; return 1; }
	grep -q '"lost"' "$tmp/$1"
}
kill -CONT "${listeners[slow]}" "${listeners[trace]}"
patience=300 tap_check "the monitor catches up" eventually caught_up slow
patience=300 tap_check "the trace too" eventually caught_up timeline
tap_check "with no more memory" test "$(peak_kb trace)" -lt $((before + 2048))
ends slow INT >/dev/null
tap_check "every event is shown or counted as lost" accounts slow

kill "$veteran"
eventually has_ended "$veteran"
tap_check "a listener lets the module go" eventually rmmod xsched
ends trace >"$tmp/farewell"
tap_check "and then fails" test $? = 1
tap_check "saying why" grep 'lost; the module was unloaded' "$tmp/farewell"
tap_check "its trace is whole" test "$(tail -n 1 "$tmp/timeline")" = ']'
tap_check "and a slice is cut at the loss, then resumed" test "$(grep -c \
	"\"granted\",\"pid\":[0-9]*,\"tid\":$first," "$tmp/timeline")" -ge 2
insmod "$XSCHED_KO"
tap_done
