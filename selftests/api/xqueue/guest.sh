#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The XQueue API with the module, on the stand-in of each runtime.

. selftests/cli/lib.sh
. selftests/api/xqueue/lib.sh

insmod "$VACCEL_KO"
for runtime in "${stand_ins[@]}"; do
	tap_check "$runtime" prints '' cases "$runtime" named
done
tap_check "all streams" prints '' cases cuda all
tap_check "no shim" prints '' cases cuda unshimmed
tap_done
