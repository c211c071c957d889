#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# No way for a test to go wrong may be counted as a success.

# shellcheck source=selftests/unit/runner/lib.sh
. selftests/unit/runner/lib.sh

while IFS='|' read -r name expected code; do
	program t "$code"
	# shellcheck disable=SC2086 # The status and three counts.
	tap_check "$name" totals $expected "native:$O/t"
done <<'EOF'
plan first|0 2 0 0|printf '1..2\nok 1\nok 2\n'
plan last|0 1 0 0|printf 'ok 1 a\n1..1\n'
failed case|1 1 1 0|printf '1..2\nok 1\nnot ok 2\n'; exit 1
failed case with status 0|1 1 1 0|printf '1..2\nok 1\nnot ok 2\n'
skipped case|0 1 0 1|printf '1..2\nok 1\nok 2 a # SKIP b\n'
nothing but skips|1 0 0 1|printf '1..1\nok 1 # skip\n'
skipped program|1 0 0 1|echo '1..0 # SKIP a'
comments and subtests|0 1 0 0|printf '1..1\n# not ok 1\n  ok 1\nokay\nok 1\n'
bad status|1 1 1 0|printf '1..1\nok 1\n'; exit 3
killed|1 1 1 0|printf '1..1\nok 1\n'; kill -KILL $$
no output|1 0 1 0|true
no plan|1 1 1 0|echo ok 1
empty plan|1 0 1 0|echo 1..0
two plans|1 1 1 0|printf '1..1\nok 1\n1..1\n'
too few cases|1 1 1 0|printf '1..2\nok 1\n'
too many cases|1 2 1 0|printf '1..1\nok 1\nok 2\n'
bailing out|1 1 1 0|printf '1..1\nok 1\nBail out!\n'
tap.sh|1 1 1 1|. selftests/lib/tap.sh; tap_check a echo ok; tap_check b false; tap_skip c d; tap_done
EOF

# The lock is free once the process that the test left behind is gone.
leftovers_end()
{
	program t "exec 9>$O/lock; flock 9; sleep 600 & printf '1..1\nok 1\n'"
	totals 0 1 0 0 "native:$O/t" && flock -w 60 "$O/lock" true
}

settings_give_longer()
{
	mkdir "$O/long"
	program long/t "sleep 2; printf '1..1\nok 1\n'"
	echo timeout=600 >"$O/long/settings"
	totals 0 1 0 0 --timeout 1 "native:$O/long/t"
}

program good "printf '1..2\nok 1\nok 2\n'"
program bad "printf '1..1\nnot ok 1\n'"
program slow "exec sleep 600"
both=("native:$O/bad" "native:$O/good")

tap_check "programs add up" totals 1 2 1 0 "${both[@]}"
tap_check "a subset" totals 0 2 0 0 --match 'good$' "${both[@]}"
tap_check "an empty subset" totals 1 0 0 0 --match '^none' "${both[@]}"
tap_check "a missing program" totals 1 0 1 0 "native:$O/missing"
tap_check "a time-out" totals 1 0 1 0 --timeout 1 "native:$O/slow"
tap_check "the time-out is named" grep -q "slow: timed out" "$O/output"
tap_check "a folder's settings give its tests longer" settings_give_longer
tap_check "leftover processes end" leftovers_end
tap_check "an unknown place" exits 2 selftests/run "5.4:$O/good"
tap_check "an unknown kernel" exits 125 tools/vm/run --kernel 5.4 -- true
tap_check "a guest without a command" exits 125 tools/vm/run --counted
tap_check "an unknown purpose" exits 1 tools/vm/setup everything
tap_done
