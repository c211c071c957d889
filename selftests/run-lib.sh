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
