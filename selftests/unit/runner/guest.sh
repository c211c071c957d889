#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What goes wrong in a guest must be seen outside it. Each check boots one.

# shellcheck source=selftests/unit/runner/lib.sh
. selftests/unit/runner/lib.sh

pass="printf '1..1\nok 1\n'"
program good "$pass"
program warns "echo '<4>WARNING: made up' >/dev/kmsg; $pass"
program crashes "echo c >/proc/sysrq-trigger"
program taints "echo 64 >/proc/sys/kernel/tainted"

# guest STATUS OUTPUT ARGUMENT...
guest()
{
	exits "$1" tools/vm/run "${@:3}" && grep -qF "$2" "$O/output"
}

tap_check "arguments, output and status pass through" guest 7 "a  'b" \
	--no-module -- sh -c "echo \"a  'b\"; exit 7"
tap_check "a taint fails the run" guest 125 tainted --no-module -- "$O/taints"
tap_check "a time-out ends the guest" guest 124 "timed out" \
	--no-module --timeout 2 -- sleep 600
tap_check "a module that does not load fails the run" guest 125 "not load" \
	--module-args user_priority_max=x -- true

# The test and its guest each count as a failure.
tap_check "a warning fails its own test" totals 1 2 2 0 \
	"6.1:$O/warns" "6.1:$O/good"
tap_check "the warning is named" grep -q "warns: the kernel warned" "$O/output"
tap_check "tests go on after a crash" totals 1 1 2 0 \
	"6.1:$O/crashes" "6.1:$O/good"
tap_done
