#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Usage: selftests/api/abi/baseline.sh [--record]
#
# Every line of the recorded baselines must still be true of the headers and the
# libraries. --record adds what is new. A line goes only by hand.

set -o pipefail
export LC_ALL=C
here=selftests/api/abi
build=${O:-build}
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# Counts of things, which rise as those are added.
rising='^(__.*|XSCHED_(ABI_VERSION|NR_.*|(A_.*|CMD)_MAX)|k.*Max)$'

compile()
{
	${CC:-cc} -I. "$@"
}

# The names of the enumerators and the macros with values in the file $1.
names()
{
	compile -E -dD "$1" | awk '
		/^# [0-9]/ { ours = $3 ~ /^"(\.\/)?(uapi|lib|\/.*\/copy)\//; next }
		!ours { next }
		/^#define/ { if ($2 !~ /\(|^XSCHED_API$/ && NF > 2) print $2; next }
		/enum.*\{/ { inside = 1; next }
		/\}/ { inside = 0 }
		inside && match($0, /[A-Za-z_][A-Za-z0-9_]*/) {
			print substr($0, RSTART, RLENGTH) }' | grep -vE "$rising"
}

constants()
{
	{
		cat "$1"
		cat <<'END'
#include <stdio.h>
#define SHOW(x) printf(_Generic(x, char *: "constant " #x " %s\n", \
	default: "constant " #x " %lld\n"), _Generic(x, char *: x, \
	default: (long long)x));
int main(void) {
END
		names "$1" | sed 's/.*/SHOW(&)/'
		echo '}'
	} | compile -w -xc - -o "$tmp/constants" && "$tmp/constants"
}

# Each member's type, offset and size. Reserved ones are there to be used.
members()
{
	compile -g -fno-eliminate-unused-debug-types -c "$1" -o "$tmp/types.o" &&
		pahole "$tmp/types.o" | sed 's/__attribute__(([^ ]*))//' | awk '
		/^struct/ { type = $2 }
		type ~ /^xsched_/ && /;.*\/\*/ && !/ reserved[0-9]*[[ ;]/ {
			$1 = $1; sub(/ ?; \/\*/, " at"); sub(/ \*\//, "")
			print "struct", type, $0 }'
}

prototypes()
{
	compile -fsyntax-only -aux-info "$tmp/prototypes" "$1" &&
		sed -n 's|^/\* \(\./\)\?lib/include/.* extern |function |p' \
			"$tmp/prototypes"
}

# headers FILE...
headers()
{
	printf '#include "%s"\n' "$@" >"$tmp/all.c"
	constants "$tmp/all.c" && members "$tmp/all.c" &&
		prototypes "$tmp/all.c"
}

uapi()
{
	headers uapi/*.h
}

# libxsched.h has the uapi's header, which is installed beside it.
library()
{
	headers lib/include/xsched/*.h lib/include/xsched/*/hal.h |
		grep -vE '^(constant XSCHED|struct xsched)_'
}

# What the shims and libxsched share is not an interface.
symbols()
{
	local file

	for file in "$build"/lib/lib{xsched,shim*}.so; do
		nm -D --defined-only "$file" | awk -v file="${file##*/}" \
			'$2 != "A" && $3 !~ /^xs_/ { print file, $3 }' || return
		objdump -p "$file" | awk -v file="${file##*/}" \
			'$1 == "SONAME" { print file, "soname", $2 }' || return
	done
}

# still_true BASELINE COMMAND...: shows the lines that are not.
still_true()
{
	"${@:2}" | sort -u >"$tmp/now" && [[ -s $1 ]] &&
		! grep -v '^#' "$1" | comm -23 - "$tmp/now" | sed 's/^/lost: /' |
		grep .
}

record()
{
	still_true "$here/$1.txt" "$1" || return
	cat <(grep -v '^#' "$here/$1.txt") "$tmp/now" | sort -u >"$tmp/both"
	cat <(grep '^#' "$here/$1.txt") "$tmp/both" >"$tmp/new" &&
		cp "$tmp/new" "$here/$1.txt"
}

# edited EXPRESSION: the check of the uapi, with a copy that sed has edited.
edited()
{
	mkdir -p "$tmp/copy" && cp uapi/*.h "$tmp/copy" &&
		sed -i "$1" "$tmp/copy/xsched.h" &&
		! cmp -s uapi/xsched.h "$tmp/copy/xsched.h" &&
		still_true "$here/uapi.txt" headers "$tmp"/copy/*.h
}

# notices EXPRESSION TEXT
notices()
{
	! edited "$1" >"$tmp/lost" && grep "^lost: .*$2" "$tmp/lost"
}

if [[ $1 = --record ]]; then
	record uapi && record library && record symbols
	exit
fi

. selftests/lib/tap.sh

for name in uapi library symbols; do
	tap_check "$name" still_true "$here/$name.txt" $name
done
tap_check "a member may be added at the end" \
	edited 's/__aligned_u64 known_hints;/& __u64 more;/'
tap_check "but not in the middle" \
	notices 's/__u32 nr_slots;/& __u64 more;/' grant_stride
tap_check "nor may an enumerator" \
	notices 's/^\tXSCHED_HINT_CAP,/\tXSCHED_HINT_MORE,\n&/' XSCHED_HINT_CAP
tap_done
