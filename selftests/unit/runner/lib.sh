# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# Runs the test runner on made-up tests, in a build directory of its own.

# shellcheck source=selftests/lib/tap.sh
. selftests/lib/tap.sh

mkdir -p "${O:=build}"
O=$(mktemp -d "$O/runner.XXXXXX")
export O
trap 'rm -rf "$O"' EXIT

# program NAME SHELL-CODE
program()
{
	printf '#!/bin/sh\n%s\n' "$2" >"$O/$1"
	chmod +x "$O/$1"
}

# exits STATUS COMMAND...: keeps the output in $O/output.
exits()
{
	local status

	"${@:2}" >"$O/output" 2>&1
	status=$?
	cat "$O/output"
	[ "$status" = "$1" ]
}

# totals STATUS PASSED FAILED SKIPPED RUNNER-ARGUMENT...
totals()
{
	exits "$1" selftests/run "${@:5}" &&
		[ "$(tail -n 1 "$O/output")" = "$2 passed, $3 failed, $4 skipped" ]
}
