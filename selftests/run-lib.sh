# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# Names on which selftests/run and selftests/run-batch agree.

# shellcheck source=tools/vm/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../tools/vm/lib.sh"

logs=$out/test-logs

test_name()
{
	echo "${1##*selftests/}"
}

# test_dir PLACE TEST
test_dir()
{
	local name=${2##*selftests/}

	echo "$logs/$1/${name//\//-}"
}

# time_limit SECONDS TEST...: as in kselftest, a line timeout=SECONDS in the file
# "settings" of a test's folder gives it longer. Prints the longest.
time_limit()
{
	local longest=$1 test name value

	for test in "${@:2}"; do
		[[ $test != *selftests/* ]] || test=selftests/${test##*selftests/}
		[ -f "${test%/*}/settings" ] || continue
		while IFS='=' read -r name value; do
			[[ $name != timeout || $value -le $longest ]] || longest=$value
		done <"${test%/*}/settings"
	done
	echo "$longest"
}
