#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The XQueue API with the module, on the stand-in of each runtime.

. selftests/cli/lib.sh
. selftests/xqueue/lib.sh

export ZE_ENABLE_ALT_DRIVERS=$build/selftests/standin/levelzero/libze_standin.so

insmod "$VACCEL_KO"
for runtime in cuda corex hip ascend levelzero vpi cudla; do
	for way in "${ways[@]}"; do
		tap_check "$runtime, $way" prints '' cases $runtime "$way"
	done
done
tap_check "threads" prints '' cases cuda named threads
tap_check "the process's own scheduler" prints '' cases cuda all set_scheduler
tap_done
