# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # The variables are for the callers.
#
# Paths and helpers shared by the guest runner, the test runner and lint.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cache=$(realpath -m "${XSCHED_CACHE:-$HOME/.cache/xsched}")
# A relative O starts at the top of the tree, as it does for make.
out=$(cd "$top" && realpath -m "${O:-build}")
PATH=$PATH:/usr/sbin:/sbin

# The stock kernels, and with them those that only check the module harder.
kernels=(6.12 6.1 5.10)
all_kernels=("${kernels[@]}" rt debug)
# What the kernel prints when it has found a fault in itself.
kernel_splat='WARNING:|BUG:|kernel BUG|Oops|UBSAN:|Call Trace:|Kernel panic'

say()
{
	echo "${0##*/}: $*" >&2
}

die()
{
	say "$@"
	exit "${die_status:-1}"
}

check_kernel()
{
	[[ " ${all_kernels[*]} " == *" $1 "* ]] ||
		die "no kernel '$1': choose from ${all_kernels[*]}"
}

check_count()
{
	[[ $2 =~ ^[1-9][0-9]*$ ]] || die "$1 needs a positive number, not '$2'"
}

# Prints the comment that opens the running script, from its fourth line.
usage()
{
	sed -n '4,/^$/s/^# \?//p' "$0"
}
