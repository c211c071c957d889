#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Builds the module for arm64, and runs what "make test-arm64" has built under
# qemu-user. That passes on no ioctl of ours, so the scheduler is in-process.

# shellcheck source=tools/vm/lib.sh
. tools/vm/lib.sh
. selftests/lib/tap.sh

root=$cache/arm64-root bin=$out/selftests
shim=$out/lib/libshimopencl.so
shims=$(realpath "$out"/lib/libshim*.so | paste -sd:)
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# arm [VARIABLE=VALUE...] PROGRAM...
arm()
{
	# PoCL finds its data from its own path, which must be the real one.
	local variables=(-E LD_LIBRARY_PATH="$root/usr/lib/aarch64-linux-gnu")

	while [[ $1 == *=* ]]; do
		variables+=(-E "$1")
		shift
	done
	timeout 1200 qemu-aarch64 -cpu cortex-a72 -L "$root" "${variables[@]}" "$@"
}

# says TEXT [VARIABLE=VALUE...] PROGRAM...
says()
{
	local text

	text=$(arm "${@:2}" 2>&1) && [ "$text" = "$1" ] && return
	echo "$text"
	return 1
}

module_builds()
{
	local dir=$out/kmod

	mkdir -p "$dir" && cp -rsf "$top"/{Kbuild,kmod,uapi} "$dir" &&
		env -i PATH="$PATH" make -s -j"$(nproc)" -C "$cache/arm64-kernel/build" \
			M="$dir" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- \
			CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS='-Werror -g0' modules &&
		readelf -h "$dir/xsched.ko" | grep AArch64
}

# same_answers ARGUMENT...: no shim changes what dlsym() finds.
same_answers()
{
	local names=(clFinish clCreateCommandQueue clEnqueueSVMMemcpy clNoSuch
		aclnnAdd cuLaunchKernel close dlsym) want

	want=$(printf '%s\n' "${names[@]}" | arm "$bin/shim/opencl/probe" "$@") &&
		printf '%s\n' "${names[@]}" |
		says "$want" LD_PRELOAD="$shims" "$bin/shim/opencl/probe" "$@"
}

# Each tracer adds 1000, provided that its RTLD_NEXT finds the next in line.
chains()
{
	cp "$bin/shim/opencl/libtracer.so" "$tmp" && says 'priority 2000' \
		LD_PRELOAD="$bin/shim/opencl/libtracer.so:$shims:$tmp/libtracer.so" \
		"$bin/shim/opencl/probe" none </dev/null
}

# steers CASE SETTING...
steers()
{
	says '' LD_PRELOAD="$shim" "${@:2}" "$bin/api/local/cases" "$1"
}

# A client that finds OpenCL by dlsym() reaches the shim, which says this.
is_intercepted()
{
	arm LD_PRELOAD="$shims" XSCHED_POLICY=hpf XSCHED_AUTO_XQUEUE_CAP=none \
		"$bin/shim/opencl/$1" "${@:2}" 2>"$tmp/error" &&
		grep "bad value 'none'" "$tmp/error" && return
	cat "$tmp/error"
	return 1
}

export SEEDS=2
# PoCL's clang links each kernel with the "ld" that it finds here.
export COMPILER_PATH=$tmp
cat >"$tmp/ld" <<END
#!/bin/sh
exec aarch64-linux-gnu-ld --sysroot='$root' "\$@" -L=/lib/aarch64-linux-gnu \\
	-L'$cache/arm64-gcc/usr/lib/gcc-cross/aarch64-linux-gnu/12'
END
chmod +x "$tmp/ld"
export POCL_CACHE_DIR=$out/pocl OCL_ICD_VENDORS=$root/etc/OpenCL/vendors

tap_check "the module builds" module_builds
tap_check "the command runs" arm "$out/bin/xsched" --version
for test in "$bin"/{unit/core/*,cli/settings,packaging/stubs}; do
	tap_check "${test#"$bin"/}" arm "$test"
done

tap_check "dlsym with no runtime" same_answers none
tap_check "dlsym in a private runtime" same_answers local libOpenCL.so.1
tap_check "dlsym in an old runtime" same_answers global libold.so
tap_check "dlsym keeps its caller" chains
for way in handle default next plugin; do
	tap_check "OpenCL by look-up: $way" is_intercepted lookup $way
done

# First with no shim, which the host's linker would inherit and complain of.
tap_check "PoCL builds the kernel" arm "$bin/api/local/cases" unscheduled
for method in gate hold; do
	tap_check "results, $method" \
		steers results XSCHED_POLICY=up XSCHED_METHOD=$method
done
tap_check priority_orders steers priority_orders XSCHED_POLICY=hpf
tap_check waiter_pulls_suspended \
	steers waiter_pulls_suspended XSCHED_SCHEDULER=APP
tap_check starts_suspended steers starts_suspended XSCHED_SCHEDULER=APP \
	XSCHED_AUTO_XQUEUE_SUSPENDED=on XSCHED_METHOD=hold
tap_done
