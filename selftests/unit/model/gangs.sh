#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Search every state of the gangs' model with spin, then check that the search
# notices each broken rule.

# shellcheck source=selftests/unit/model/lib.sh
. selftests/unit/model/lib.sh

model=$PWD/selftests/unit/model/gangs.pml

tap_check "no run goes on for ever" clean -DNP -l -DSCRIPTED=1
holds "any two jobs end on first-come devices"
holds "a job ends on devices that time-slice" -DTIMESLICED -DSCRIPTED=1
holds "ranks wait for each other in a chain" -DRANKS=3 -DSCRIPTED=1
holds "three jobs end in a ring" -DRING -DSCRIPTED=1

mutant NO_RUN_ON "unfinished work"
mutant NO_APPEND "unfinished work" -DSCRIPTED=1
mutant NO_EXCLUSION "unfinished work"
mutant OWN_DEVICE_ONLY "unfinished work" -DRING -DSCRIPTED=0

tap_done
