#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Search every state of the handshake's model with spin, then check that the
# search notices each broken rule.

# shellcheck source=selftests/lib/tap.sh
. selftests/lib/tap.sh

model=$PWD/selftests/unit/model/handshake.pml
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

# search CFLAG PANFLAG MACRO...: prints what spin finds, with the violation's
# name if there is one. The model tests its own end states, hence -E.
search()
(
	cflag=$1
	panflag=$2
	shift 2
	cd "$dir" && rm -f ./* && spin "$@" -a "$model" &&
		${CC:-cc} -w "$cflag" -o pan pan.c || exit
	./pan -E -n -w20 "$panflag"
	if [ -e handshake.pml.trail ]; then
		./pan -S handshake.pml.trail | grep violation:
	fi
)

# clean SEARCH-ARGUMENT...: the search is complete and finds nothing.
clean()
{
	search "$@" >"$dir/.log" 2>&1
	cat "$dir/.log"
	grep -q 'errors: 0$' "$dir/.log" &&
		! grep -Eq 'not completed|depth too small' "$dir/.log"
}

# holds NAME MACRO...
holds()
{
	name=$1
	shift
	tap_check "$name" clean -DSAFETY -c1 "$@"
}

finds()
{
	violation=$1
	shift
	search -DSAFETY -c1 "$@" >"$dir/.log" 2>&1
	cat "$dir/.log"
	grep -q "violation: $violation" "$dir/.log"
}

# mutant RULE VIOLATION MACRO...
mutant()
{
	rule=$1
	violation=$2
	shift 2
	tap_check "mutant $rule gives $violation" \
		finds "$violation" "-DMUTANT_$rule" "$@"
}

tap_check "every run ends, with all work done" clean -DNP -l
holds "two preemptions, stale doorbells" -DURGENT_JOBS=2 -DLATE_DOORBELL
holds "one batch in flight" -DDEPTH=1 -DURGENT_JOBS=2
holds "the watchdog gives up on a slow queue" -DSLOW_HOLDER -DLATE_DOORBELL
holds "urgent work waits for held work" -DINVERTED -DSLOW_HOLDER
holds "queues linger" -DLINGERING -DURGENT_JOBS=2

mutant NO_LAUNCH_BARRIER "unseen work"
mutant NO_REVOKE_BARRIER "unseen work"
mutant NO_COMPLETE_BARRIER "lost drain" -DDEPTH=1
mutant NO_WITHDRAW_BARRIER "lost drain" -DURGENT_JOBS=2
mutant NO_WITHDRAW_DOORBELL "lost drain"
mutant WAIT_WITHOUT_SEQUENCE "unfinished work"
mutant DOORBELL_ANSWER_IGNORED "unfinished work"
mutant LAST_DOORBELL_WINS "unfinished work" -DLATE_DOORBELL
mutant LINGER_ENDS_SILENTLY "unfinished work" -DLINGERING
mutant NO_WATCHDOG "unfinished work" -DINVERTED

tap_done
