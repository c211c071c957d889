# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh disable=SC2154 # The caller sets $here.
#
# What a container needs of the xsched whose libexec/xsched is $here.

lib=$(realpath "$here/lib")
xsched=$here/../../bin/xsched

# Prints the names in $lib of the libraries, and of the folder of links to them.
libraries()
{
	(cd "$lib" && printf '%s\n' libxsched.so.1 libshim*.so xsched/preload)
}

# variables DIRECTORY [OPTION...]: prints what "xsched run" sets with these
# options, for a container that has the libraries in DIRECTORY.
variables()
{
	directory=$1
	# For the loader to expand, so that only 64-bit glibc finds the shims.
	links=$directory/xsched/preload/\$PLATFORM
	shift
	# No program is coming, so none is announced and no server is started.
	all=$(env -i XSCHED_AUTO_XQUEUE=off XSCHED_SERVER=off \
		"$xsched" run "$@" -- /usr/bin/env) || return
	# A path with a space makes it set LD_LIBRARY_PATH, and name files bare.
	printf '%s\n' "$all" | sed -E -n \
		-e "/^LD_PRELOAD=/s#[^=:]*(libshim[^/:]*)(:|\$)#$links/\\1\\2#g" \
		-e "/^XDG_DATA_DIRS=/s#[^:]*\$#$directory/xsched#" \
		-e '/^(LD_PRELOAD|XDG_DATA_DIRS)=/p'
}
