#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The Level Zero shim's table and its coverage, against the real headers.

. selftests/lib/tap.sh
. selftests/lib/table.sh

header()
{
	echo '#include <level_zero/zet_api.h>' | cc -E -P -
}

table()
{
	cc -E -P -I. - <<-EOF
		#include "lib/shim/interpose/args.h"
		#define ROW(name, symbol, detail, count, ...) \
			@wrapped|name|XS_WORDS(count, XS_PARAM)|__VA_ARGS__;
		#define USED(name) @used|name;
		#define XS_CALLS "lib/shim/levelzero/calls.h"
		#include "lib/shim/interpose/table.h"
	EOF
}

set -- levelzero '_command_(list|queue)_handle_t +h' 'Append|Execute'
tap_check "signatures and coverage" table_agrees "$@"
tap_check "a missing function is noticed" \
	table_fault "$@" '/MemoryFill/d' "MemoryFill: neither"
tap_check "a misplaced event is noticed" \
	table_fault "$@" 's/EVENTS(a10/EVENTS(a9/' "Region: its arguments lack"
tap_done
