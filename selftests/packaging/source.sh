#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# From a clone of the last commit to "make install" and "make uninstall".

. selftests/packaging/lib.sh

in_clone()
{
	env -u O make --no-print-directory -C "$work/clone" "$@"
}

# An emulated guest would take many minutes to compile it.
prepare()
{
	rm -rf "$work/clone" && git clone "file://$top" "$work/clone" &&
		in_clone -j"$(nproc)" && tools/vm/fetch 6.12 &&
		env -i PATH="$PATH" make -j"$(nproc)" -C "$cache/kernel-6.12/build" \
			M="$work/clone" modules
}

own_guest --cpus 1

set_up()
{
	rmmod xsched && watch_system && changes >/run/before
}

refuses_other_kernel()
{
	! in_clone install-module KVER=6.1.0 2>/run/error &&
		grep 'not built for 6.1.0' /run/error && nothing_left '^$'
}

stages_without_sbin()
{
	PATH=/usr/bin in_clone install-module DESTDIR=/run/stage &&
		test -s "/run/stage/lib/modules/$(uname -r)/updates/xsched.ko"
}

# readme USER PROGRAM ARGUMENT...: becomes the quick start's line for PROGRAM.
readme()
{
	local line

	line=$(grep -m 1 -o "^xsched run .* \./$2" "$top/README.md") &&
		ln -s $job "/opt/job/$2" && cd /opt/job || exit
	# shellcheck disable=SC2086 # the line's words
	exec setpriv --reuid "$1" --regid "$(id -g "$1")" --clear-groups \
		$line "${@:3}"
}

quick_start()
{
	local busy status

	readme daemon training 1 50021 1000 &
	busy=$!
	eventually has_run 50021 && is '' readme nobody inference 1 50020 40 1
	status=$?
	kill $busy && wait $busy
	[ $status = 0 ] && intruders 50020 0 10
}

tap_check "the guest has no xsched" set_up
tap_check "the module is refused for another kernel" refuses_other_kernel
tap_check "it is staged with a user's PATH" stages_without_sbin
tap_check "make install" in_clone install install-module
tap_check "modprobe" modprobe xsched
tap_check "an urgent job overtakes a busy one" main_job
tap_check "the quick start works between two accounts" quick_start
tap_check "modprobe -r" modprobe -r xsched
tap_check "make uninstall" in_clone uninstall uninstall-module
tap_check "nothing is left" nothing_left '^$'
tap_check "modprobe has forgotten it" \
	is 0 awk '/xsched/ { n++ } END { print n + 0 }' /lib/modules/*/modules.dep
tap_done
