#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A suspended Python program acts on SIGINT and SIGTERM, and runs for no other
# signal. The library raises none of its own.
# shellcheck disable=SC2317 # tap_check calls the function

. selftests/cli/lib.sh

scheduled=(env XSCHED_POLICY=hpf timeout -s KILL "${LIMIT_S:-120}" "$xsched" run)
program=(python3 selftests/shim/opencl/signalled.py)

warns_nobody()
{
	local pipe

	exec {pipe}> >(:)
	wait $!
	"${scheduled[@]}" env --default-signal=PIPE XSCHED_CUT=bad \
		"$build/selftests/shim/opencl/portable" old 2>&"$pipe"
}

tap_check warning_raises_no_SIGPIPE warns_nobody
XSCHED_METHOD=hold tap_check held.SIGINT \
	prints 'acted' "${scheduled[@]}" --priority -256 "${program[@]}" SIGINT
XSCHED_METHOD=gate tap_check gated.SIGTERM_and_is_suspended_again \
	prints $'acted\nacted' "${scheduled[@]}" --suspended=on \
	"${program[@]}" SIGTERM SIGINT
tap_done
