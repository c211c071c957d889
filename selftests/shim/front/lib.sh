# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared
#
# What the tests of loading share.

. selftests/api/server/lib.sh

bin=$build/selftests/shim/front
host=$bin/host

# twin FILE SONAME COPY: as a wheel has it, where libNAME.so becomes LIBNAME.so.
twin()
{
	LC_ALL=C sed "s/$2/LIB${2#lib}/g" "$1" >"$3"
}
