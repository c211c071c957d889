#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Usage: standins.sh SANITIZER
#
# The part of lib.sh that needs a guest.

. selftests/robustness/sanitize/lib.sh

use_sanitizer "$1"
# A sanitizer's dlopen() does not search the run path of its caller.
export LD_LIBRARY_PATH=$O/selftests/shim/ascend
status=0
for program in runtimes/{ascend,corex,cuda,cudla,cudla-standalone} \
	runtimes/{hip,levelzero,vpi,vta} ascend/{families,streams,processes} \
	cuda/{streams,capture,nccl} {hip,levelzero}/calls; do
	echo "$program"
	clean "$O/selftests/shim/$program" || status=1
done
exit $status
