#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The netlink specification fits the kernel's schema, and the kernel's
# generator gives the same names and numbers as uapi/ has.

. selftests/module/telemetry/lib.sh

# Prints each of the family's constants that the headers define, with its value.
constants()
{
	cat "$@" >"$tmp/all.h"
	{
		echo '#include <stdio.h>'
		echo '#include "all.h"'
		echo 'int main(void) {'
		cc -Iuapi -E -P "$tmp/all.h" |
			grep -oE '\<XSCHED_(A|CMD|EVENT|REASON|STATE|FAULT)_\w+' |
			sort -u | sed 's/.*/printf("& %d\\n", &);/'
		printf '%s\n' 'printf("%s %d %s\n", XSCHED_FAMILY_NAME,' \
			'XSCHED_FAMILY_VERSION, XSCHED_MCGRP_EVENTS); }'
	} >"$tmp/print.c"
	cc -Iuapi -o "$tmp/print" "$tmp/print.c" && "$tmp/print"
}

agrees()
{
	constants "$tmp/generated.h" >"$tmp/spec" &&
		constants uapi/xsched.h uapi/xsched_netlink.h >"$tmp/uapi" &&
		grep XSCHED_A_EVENT_SEQ "$tmp/spec" &&
		diff "$tmp/spec" "$tmp/uapi"
}

# The generator wants a kernel tree around the file, and the kernel's licence.
# Without "header:" it also writes the enums that uapi/xsched.h defines by hand.
generate()
{
	mkdir -p "$tmp/netlink/specs" && touch "$tmp/MAINTAINERS" &&
		cp "$schema" "$tmp/netlink" &&
		cp "$spec" "$tmp/netlink/specs" &&
		sed -i -e "1c $(head -n 1 "$schema")" -e '/^ *header:/d' \
			"$tmp/netlink/specs/xsched.yaml" &&
		"$python" "$ynl/ynl-gen-c.py" --mode uapi --header \
			--spec "$tmp/netlink/specs/xsched.yaml" \
			-o "$tmp/generated.h"
}

tap_check "fits the schema, and the kernel's generator takes it" generate
tap_check "has the names and numbers of the header" agrees
tap_done
