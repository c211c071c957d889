#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What needs no module: the tutorial, the examples' files and bad arguments.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/cli/lib.sh

page=Documentation/bpf.rst

is_installed()
{
	[ -s "$tmp/x/share/xsched/bpf/$1.bpf.o" ] &&
		(($(wc -l <"$tmp/x/share/xsched/bpf/$1.bpf.c") < 100))
}

# The code of the tutorial is its C blocks, less blank lines.
tutorial()
{
	awk '/^[^ ]/ { code = /^.. code:: c$/; next }
		code && sub(/^   /, "") && NF' "$page"
}

is_the_example()
{
	diff -w <(tutorial | sed 's,<xsched/\(.*\)>,"\1",') \
		<(sed '1,/\*\//d; /^$/d' tools/bpf/priority.bpf.c)
}

compiles_outside()
{
	tutorial >"$tmp/priority.bpf.c" &&
		(cd "$tmp" && clang -target bpf -O2 -g -Werror -I x/include \
			-I "$build/libbpf/include" \
			-I "/usr/include/$(cc -print-multiarch)" -c priority.bpf.c)
}

without_libbpf()
{
	MAKEFLAGS='' make -s O="$tmp/o" LIBBPF=no CLANG=false \
		"$tmp/o/bin/xsched" bpf-examples >/dev/null &&
		fails 1 "built without libbpf 1.4*tools/vm/setup bpf" \
			"$tmp/o/bin/xsched" bpf load "$build/bpf/srtf.bpf.o"
}

MAKEFLAGS='' make -s O="${O:-build}" DESTDIR="$tmp" PREFIX=/x install-lib \
	install-bpf >/dev/null
for name in priority srtf latency; do
	tap_check "$name is installed, and under 100 lines" is_installed $name
done
tap_check "the tutorial writes the first" is_the_example
tap_check "which compiles against the installed headers" compiles_outside

# Reusing the objects saves compiling the command again.
mkdir -p "$tmp/o/obj"
cp -a "$build"/obj/{kmod,lib,tools} "$tmp/o/obj"
tap_check "a build without libbpf says so" without_libbpf

tap_check "no action" fails 2 "load, list, unload" "$xsched" bpf
tap_check "an unknown action" fails 2 "unknown action 'run'" "$xsched" bpf run
tap_check "no file" fails 2 "name the file" "$xsched" bpf load
tap_check "two files" fails 2 "unexpected argument 'b'" "$xsched" bpf load a b
tap_check "a name and a device" fails 2 "not both" \
	"$xsched" bpf unload srtf --device 0
tap_check "a missing file" fails 1 "cannot read $tmp/no: No such file" \
	"$xsched" bpf load "$tmp/no"
tap_check "a source file" fails 1 "not a BPF object*clang" \
	"$xsched" bpf load tools/bpf/srtf.bpf.c
head -c 2000 "$build/bpf/srtf.bpf.o" >"$tmp/cut.o"
tap_check "a file that is cut short" fails 1 "not a BPF object" \
	"$xsched" bpf load "$tmp/cut.o"
echo 'int x;' | clang -target bpf -O2 -g -x c -c -o "$tmp/empty.o" -
tap_check "an object with no policy" fails 1 "has no policy" \
	"$xsched" bpf load "$tmp/empty.o"
tap_check "several policies" fails 1 "more than one" \
	"$xsched" bpf load "$build/selftests/module/bpf/probe.bpf.o"
tap_done
