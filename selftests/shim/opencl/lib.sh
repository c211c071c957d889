# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the shell tests of the OpenCL shim share, and those that preload another
# shim beside it.

. selftests/lib/tap.sh

out=$(realpath "${O:-build}")
bin=$out/selftests/shim/opencl
shim=$out/lib/libshimopencl.so
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# beside_rival hold|flicker COUNT [VARIABLE=VALUE...] COMMAND...
beside_rival()
{
	"$bin/rival" "$1" "$2" env LD_PRELOAD="$shim" "${@:3}"
}

# prints TEXT COMMAND...: it succeeds, and prints this and nothing else.
prints()
{
	local text status=0

	text=$("${@:2}" 2>&1) || status=$?
	echo "$text"
	[[ $status == 0 && $text == "$1" ]]
}

# Fails if it is given any line.
none()
{
	! grep .
}

# unchanged PRELOAD COMMAND...: given $tmp/names, it succeeds, and prints the
# same with PRELOAD.
unchanged()
{
	"${@:2}" <"$tmp/names" >"$tmp/native" 2>&1 &&
		LD_PRELOAD=$1 "${@:2}" <"$tmp/names" >"$tmp/shim" 2>&1 &&
		[ -s "$tmp/native" ] || return
	diff "$tmp/native" "$tmp/shim" | head -n 20 | none
}

# Every function that the installed headers declare and that matches $1.
declared()
{
	grep -ohE "\b$1[A-Za-z0-9_]* *\(" /usr/include/CL/*.h | tr -d ' (' |
		sort -u
}
