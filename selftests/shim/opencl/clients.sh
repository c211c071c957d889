#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# However a program finds and calls OpenCL, each of its queues is held while a
# rival has the device, and its results are right.

. selftests/shim/opencl/lib.sh

# held QUEUES [VARIABLE=VALUE...] COMMAND...
held()
{
	prints '' beside_rival hold "$@"
}

for method in gate hold; do
	export XSCHED_METHOD=$method
	tap_check "$method.client_tvm" held 3 "$bin/tvm"
	tap_check "$method.client_hashcat" held 1 "$bin/hashcat"
	tap_check "$method.client_vta" held 1 "$bin/vta"
done
unset XSCHED_METHOD

tap_check lookup_rtld_default held 1 "$bin/lookup" default
tap_check lookup_rtld_next held 1 "$bin/lookup" next
tap_check lookup_local_plugin held 2 "$bin/lookup" plugin
tap_check lookup_extension_function held 1 "$bin/lookup" extension

tap_check interposition_tracer_first prints traced beside_rival hold 1 \
	LD_PRELOAD="$bin/libtracer.so:$shim" "$bin/lookup" default
tap_check interposition_tracer_last prints traced beside_rival hold 1 \
	LD_PRELOAD="$shim:$bin/libtracer.so" "$bin/lookup" default

tap_check xsched_run prints '' "$bin/rival" hold 1 \
	"$out/bin/xsched" run --priority 5 -- "$bin/lookup" handle
tap_done
