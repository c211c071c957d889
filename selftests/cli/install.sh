#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# An installed tree finds its own shims, wherever it is put.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/lib.sh

# install_as DIRECTORY MAKE_ARGUMENT...: installs /opt/x and moves it there.
install_as()
{
	MAKEFLAGS='' make -s O="${O:-build}" DESTDIR="$tmp/the stage" \
		PREFIX=/opt/x "${@:2}" install && mv "$tmp/the stage/opt/x" "$1"
}

# loads LIBDIR COMMAND...: the command's programs get the shim of that LIBDIR.
loads()
{
	run "${@:2}" run cat /proc/self/maps
	[[ $status = 0 && -z $err && $out = *" $1/libshimopencl.so"* ]]
}

tap_check "make install" install_as "$tmp/a"
tap_check "with the manual" test -s "$tmp/a/share/man/man8/xsched.8"
tap_check "and the link for -lxsched" \
	prints libxsched.so.1 readlink "$tmp/a/lib/libxsched.so"
# As where only the packages for running programs are installed.
rm "$tmp/a/lib/libxsched.so"
tap_check "which Python does without" \
	env PYTHONPATH="$tmp/a/lib/python" python3 -c 'import xsched'
tap_check "a moved tree" loads "$tmp/a/lib" "$tmp/a/bin/xsched"
ln -s a/bin/xsched "$tmp/link"
tap_check "through a link on PATH" loads "$tmp/a/lib" env PATH="$tmp:$PATH" link
tap_check "inside another copy, the outer shim stays alone" \
	prints "$build/lib/xsched/preload/\$PLATFORM/libshimopencl.so" \
	"$xsched" run --shim opencl \
	"$tmp/a/bin/xsched" run --shim opencl printenv LD_PRELOAD

tap_check "make install with LIBDIR" install_as "$tmp/b" LIBDIR=/opt/x/lib64/xs
tap_check "that tree, moved" loads "$tmp/b/lib64/xs" "$tmp/b/bin/xsched"

mv "$tmp/b" "$tmp/b c"
tap_check "a path with a space" loads "$tmp/b c/lib64/xs" "$tmp/b c/bin/xsched"
tap_check "which keeps LD_LIBRARY_PATH" \
	prints "$tmp/b c/lib64/xs/xsched/preload/\$PLATFORM:/mine" \
	env LD_LIBRARY_PATH=/mine "$tmp/b c/bin/xsched" run \
	"$tmp/b c/bin/xsched" run printenv LD_LIBRARY_PATH
mv "$tmp/b c" "$tmp/b:c"
tap_check "a path with a colon is refused" fails 1 "b:c*move xsched" \
	"$tmp/b:c/bin/xsched" run echo ran

rm "$tmp"/a/lib/libshim*
tap_check "no shims" fails 1 "no shims in $tmp/a/lib" \
	"$tmp/a/bin/xsched" run echo ran
for name in one two; do
	${CC:-cc} -shared -o "$tmp/a/lib/libshim$name.so" -x c /dev/null
done
tap_check "every shim by default" \
	prints "$tmp/a/lib/libshimone.so:$tmp/a/lib/libshimtwo.so" \
	"$tmp/a/bin/xsched" run printenv LD_PRELOAD
tap_check "--shim picks" prints "$tmp/a/lib/libshimtwo.so" \
	"$tmp/a/bin/xsched" run --shim two printenv LD_PRELOAD
tap_done
