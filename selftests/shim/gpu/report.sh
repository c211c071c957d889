#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make check-gpu" ends with a report, whatever becomes of its first step.

# shellcheck disable=SC2317 # tap_check calls the functions.
. selftests/lib/tap.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
export PROBE_DIR=$tmp REPORT=$tmp/report.json LIMIT_S=600

# gives STATUS RESULT SCRIPT: with that script in place of the probe.
gives()
{
	printf '#!/bin/sh\n%s\n' "$3" >"$tmp/probe"
	chmod +x "$tmp/probe"
	selftests/shim/gpu/run
	[[ $? == "$1" && $(jq -r '.steps[].result' "$REPORT") == "$2" ]]
}

hangs()
{
	LIMIT_S=1 gives 1 'timed out' 'exec sleep 3000'
}

chooses_nothing()
{
	STEPS=pasue selftests/shim/gpu/run 2>&1 | grep 'STEPS matches no step'
}

tap_check "no GPU" gives 0 absent 'exit 77'
tap_check "no driver" gives 0 absent 'exit 127'
tap_check "a program that hangs" hangs
tap_check "a warning of the library" gives 1 failed \
	'echo xsched: running unscheduled >&2; echo ready; read -r _; echo 1 2 3 4 5; read -r _'
tap_check "a crash" gives 1 failed \
	'printf "a \"quote\", \\\\ and\\n\\033\\377\\n" >&2; kill -ABRT $$'
tap_check "whose words stay text" \
	jq -e '.steps[0].messages | startswith("a \"quote\", \\ and\n??")' "$REPORT"
tap_check "a choice of no step is refused" chooses_nothing
tap_done
