# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh
#
# Checks of a shim's table against the vendor's header; see table.awk. The
# script that sources this defines header and table, which print those two.

# table_agrees RUNTIME STREAM WORK [SED]: SED spoils the table first.
table_agrees()
{
	{
		header
		echo ';'
		table | sed "${4-}"
		sed -E '/^(#|$)/d; s/^(\S+)\s*(.*)/@excused|\1|\2;/' \
			"selftests/shim/$1/excused.txt"
	} | awk -v stream="$2" -v work="$3" -f selftests/lib/table.awk
}

# table_fault RUNTIME STREAM WORK SED MESSAGE
table_fault()
{
	table_agrees "$1" "$2" "$3" "$4" | grep -F "$5"
}
