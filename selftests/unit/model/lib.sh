# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh
#
# Searching the Promela model in $model with spin.

# shellcheck source=selftests/lib/tap.sh
. selftests/lib/tap.sh

dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

# search CFLAG PANFLAG MACRO...: prints what spin finds, with the violation's
# name if there is one. The model tests its own end states, hence -E.
search()
(
	cflag=$1
	panflag=$2
	shift 2
	cd "$dir" && rm -f ./* && spin "$@" -a "${model:?}" &&
		${CC:-cc} -w "$cflag" -o pan pan.c || exit
	./pan -E -n -w20 "$panflag"
	if [ -e "${model##*/}.trail" ]; then
		./pan -S "${model##*/}.trail" | grep violation:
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
