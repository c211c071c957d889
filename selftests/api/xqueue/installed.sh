#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Programs are built against an installed tree that has moved, in each way that
# XSched's users do it, and the examples run.

. selftests/cli/lib.sh

top=$tmp/moved
lib=$top/lib/xs
examples=$top/share/doc/xsched/examples
runtimes=(ascend corex cuda cudla hip levelzero opencl vpi)
export PKG_CONFIG_PATH=$lib/pkgconfig PYTHONPATH=$lib/python
export XSCHED_POLICY=HPF
in_order='worker 0 was urgent, and finished first
worker 1 was urgent, and finished first'

install_and_move()
{
	MAKEFLAGS='' make -s O="${O:-build}" DESTDIR="$tmp/stage" PREFIX=/opt/x \
		LIBDIR=/opt/x/lib/xs install && mv "$tmp/stage/opt/x" "$top"
}

with_pkg_config()
{
	# shellcheck disable=SC2046 # the flags are words
	cc "$examples/requests.c" $(pkg-config --cflags --libs xsched OpenCL) \
		-Wl,-rpath,"$lib" -o "$tmp/requests"
}

# A header of each runtime, as C++, and each link name.
with_link_names()
{
	{
		printf '#include "xsched/%s/hal.h"\n' "${runtimes[@]}"
		echo '#include "xsched/xsched.h"
			int main() { CUstream none = nullptr; HwQueueHandle hwq;
			return CudaQueueCreate(&hwq, none) + XQueueDestroy(0); }'
	} >"$tmp/names.cc"
	c++ -Wall -Wextra -pedantic -Werror -I"$top/include" "$tmp/names.cc" \
		-L"$lib" -lpreempt "${runtimes[@]/#/-lhal}" -o "$tmp/names" &&
		run env LD_LIBRARY_PATH="$lib" "$tmp/names" && [[ $status = 8 ]]
}

page_compiles()
{
	sed -n '/^  #include <xsched/,/^  }/p' Documentation/api.rst |
		cc -Wall -Werror -I"$top/include" -shared -fPIC -xc - -Wl,-z,defs \
			-o "$tmp/page.so" -L"$lib" -lxsched &&
		grep -q XHintPriority "$tmp/page.so"
}

with_cmake()
{
	cat >"$tmp/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.13)
project(example C)
find_package(XSched 1.0 REQUIRED)
find_package(XSched REQUIRED)
add_executable(requests $examples/requests.c)
target_link_libraries(requests XSched::shimopencl OpenCL XSched::preempt
  ${runtimes[*]/#/XSched::hal})
END
	cmake -S "$tmp" -B "$tmp/cmake" -DCMAKE_PREFIX_PATH="$lib" &&
		MAKEFLAGS='' cmake --build "$tmp/cmake"
}

tap_check "make install" install_and_move
tap_check "requests.c builds with pkg-config" with_pkg_config
tap_check "and runs" prints "$in_order" "$top/bin/xsched" run "$tmp/requests"
tap_check "also with nothing preloaded" prints "$in_order" "$tmp/requests"
tap_check "also with only named queues" prints "$in_order" \
	env XSCHED_AUTO_XQUEUE=OFF "$top/bin/xsched" run "$tmp/requests"
tap_check "C++, and XSched's link names" with_link_names
tap_check "the example in api.rst" page_compiles
tap_check "requests.c builds with CMake" with_cmake
tap_check "and runs with the shim linked" prints "$in_order" "$tmp/cmake/requests"

held=$'while suspended, the buffer holds 1\nonce resumed, it holds 2'
tap_check "suspend.py" prints "$held" python3 "$examples/suspend.py"
tap_check "suspend.py with another tree's shims" prints "$held" \
	"$xsched" run python3 "$examples/suspend.py"
tap_check "the Python module" python3 selftests/api/xqueue/module.py "$top/include"

while read -r pattern command; do
	# shellcheck disable=SC2086 # the command is words
	tap_check "$command" fails 2 "$pattern" "$top/bin/"$command
done <<'END'
give?a?command xcli
unknown?command xcli lsit
unrecognized*--nonesuch xcli list --nonesuch
unexpected xcli list all
no?server xcli -a elsewhere list
0.1?to?30 xcli top -f 0
0.1?to?30 xcli top -f 1x
-q xcli policy -s
-x?or?--pid xcli hint -p 1
-256?to?255 xcli hint -x 1 -p 999
requires?an?argument xcli hint -x
with?-x xcli config -l 2
a?port xserver HPF port
END
tap_done
