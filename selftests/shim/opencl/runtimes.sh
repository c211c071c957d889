#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# One program on Rusticl, on Oclgrind, and on PoCL as it imitates other runtimes.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/lib.sh

bin=$build/selftests/shim/opencl
usr=${XSCHED_CACHE:-$HOME/.cache/xsched}/runtimes/usr
lib=$usr/lib/x86_64-linux-gnu
alone=(timeout -s KILL "${LIMIT_S:-120}")
# A cap keeps the window short.
scheduled=(XSCHED_POLICY=hpf "${alone[@]}" "$xsched" run --cap 90)

# imitates VENDOR KEY [ARGUMENT]
imitates()
{
	run env OPENCL_LAYERS="$bin/libvendor.so" VENDOR="$1" \
		"${scheduled[@]}" "$bin/portable" "${@:3}"
	# shellcheck disable=SC2053 # A pattern.
	[[ $status = 0 && $out = $2 && -z $err ]]
}

# check_real NAME LIBRARY VARIABLE=VALUE...
check_real()
{
	local runtime=(env OCL_ICD_VENDORS="$2" LD_LIBRARY_PATH="$lib" "${@:3}")

	if [ ! -e "$2" ]; then
		tap_skip "$1" "run tools/vm/setup"
		return
	fi
	tap_check "$1.alone" \
		prints unscheduled "${runtime[@]}" "${alone[@]}" "$bin/portable"
	tap_check "$1" \
		prints cpu "${runtime[@]}" "${scheduled[@]}" "$bin/portable"
}

tap_check pocl imitates pocl cpu
tap_check mali imitates mali gpu
tap_check intel_fpga imitates intel-fpga 'opencl:1172:*'
tap_check xilinx imitates xilinx 'opencl:10ee:*'
tap_check opencl_1_0 imitates old cpu old
XSCHED_METHOD=gate tap_check opencl_1_0.gates_asked_for imitates old cpu old
check_real rusticl "$lib/libRusticlOpenCL.so.1" RUSTICL_ENABLE=llvmpipe \
	XDG_CACHE_HOME="$tmp"
check_real oclgrind "$usr/lib/oclgrind/liboclgrind-rt-icd.so" \
	OCLGRIND_PCH_DIR="$lib/oclgrind/21.10"
tap_done
