#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The XQueue API with the module, on the stand-in of each runtime.

. selftests/cli/lib.sh
. selftests/api/xqueue/lib.sh

# in_cgroup PRIORITY COMMAND...
in_cgroup()
{
	local cgroup=/sys/fs/cgroup/xsched-xqueue status

	mkdir "$cgroup" && "$xsched" group "$cgroup" --priority "$1" || return
	(echo 0 >"$cgroup/cgroup.procs" && "${@:2}")
	status=$?
	rmdir "$cgroup" && return "$status"
}

insmod "$VACCEL_KO"
for runtime in "${stand_ins[@]}"; do
	tap_check "$runtime" prints '' cases "$runtime" named
done
tap_check "all streams" prints '' cases cuda all
tap_check "no shim" prints '' cases cuda unshimmed
XSCHED_METHOD=gate tap_check "a stream destroyed at the lowest priority" \
	prints '' cases cuda all released_at_priority_never
tap_check "hints from outside hold again after an XQueue" \
	prints '' in_cgroup 7 cases cuda all outside_hints_return
tap_check "cuDLA beside the CUDA shim" prints '' env \
	LD_PRELOAD="$build/lib/libshimcuda.so:$build/lib/libshimcudla.so" \
	"$build/selftests/api/xqueue/cudla" dla_lane_ends_with_its_stream
tap_done
