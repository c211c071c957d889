# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the tests of the command share.

. selftests/lib/tap.sh

unset LD_PRELOAD "${!XSCHED_AUTO_@}"
unset XSCHED_SCHEDULER XSCHED_POLICY XSCHED_METHOD XSCHED_CUT
build=$(realpath "${O:-build}")
# shellcheck disable=SC2034 # for the tests
xsched=$build/bin/xsched
tmp=$(realpath "$(mktemp -d)")
trap 'rm -rf "$tmp"' EXIT

# run COMMAND...: sets $status, $out and $err, and shows them for the log.
run()
{
	out=$("$@" 2>"$tmp/err")
	status=$?
	err=$(<"$tmp/err")
	printf 'status: %s\nstdout: %s\nstderr: %s\n' "$status" "$out" "$err"
}

# prints TEXT COMMAND...: it succeeds, with just TEXT on stdout.
prints()
{
	run "${@:2}"
	[[ $status = 0 && $out = "$1" && -z $err ]]
}

# The last command wrote one plain line to stderr, matching the pattern $1.
complained()
{
	[[ $err = "xsched: "*$1* && $err != *[![:print:]]* ]]
}

# fails STATUS PATTERN COMMAND...: it says why, and nothing else.
fails()
{
	run "${@:3}"
	[[ $status = "$1" && -z $out ]] && complained "$2"
}

# absent KEY COMMAND...: it succeeds, but says that there is no such hardware.
absent()
{
	fails 0 "'$1' matches no device present" "${@:2}"
}

# yields TEXT FILTER COMMAND...: jq's FILTER makes TEXT of its output.
yields()
{
	run "${@:3}"
	[[ $status = 0 ]] && prints "$1" jq -c "$2" <<<"$out"
}

# Nothing in $out is wider than a terminal, or anything but plain text.
fits_terminal()
{
	! LC_ALL=C grep -E '.{81}|[^ -~]' <<<"$out"
}
