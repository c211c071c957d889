#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The part of frameworks.py that needs no GPU, with imitations of CuPy.

# shellcheck disable=SC2317 # tap_check calls the functions.
. selftests/lib/tap.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# imitate STEP: its add() counts by that much.
imitate()
{
	cat >"$tmp/cupy.py" <<END
from types import SimpleNamespace as names
print("a banner")
cuda = names(runtime=names(deviceSynchronize=int))
zeros = lambda count, dtype: [0]
add = lambda cell, value, out: [cell[0] + $1]
END
}

# gives STATUS ANSWERS: the latter is a pattern.
gives()
{
	local answers

	answers=$(printf '0\n600000 rest\nstop\nend\n' | PYTHONPATH=$tmp \
		python3 -B -S selftests/shim/gpu/frameworks.py cupy)
	[[ $? == "$1" && $answers =~ ^$2$ ]]
}

runs=$'ready(\n[0-9]+ [0-9]+ [0-9]+ [0-9]+){2}'
tap_check "a missing package is absent" gives 77 ''
imitate 1
tap_check "each run has an answer, and a line ends it" gives 0 "$runs"
imitate 2
tap_check "a wrong result fails" gives 1 "$runs"
echo 'import no_such_module' >"$tmp/cupy.py"
tap_check "so does a package that cannot be loaded" gives 1 ''
tap_done
