#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The Debian packages, from dpkg --install through DKMS and udev to the purge.

. selftests/packaging/lib.sh

# An emulated guest would take half an hour to compile the module. So the host
# compiles the package's source as DKMS would, and DKMS is told to copy that.
compile_packaged_module()
{
	rm -rf "$work/dkms" && tools/vm/fetch 6.12 &&
		dpkg-deb --extract "$out"/deb/xsched-dkms_*.deb "$work/dkms" &&
		env -i PATH="$PATH" make -j"$(nproc)" -C "$cache/kernel-6.12/build" \
			M="$(echo "$work"/dkms/usr/src/xsched-*)" modules
}

use_compiled_module()
{
	printf '%s\n' CLEAN=true \
		"MAKE[0]='cp $(echo "$work"/dkms/usr/src/xsched-*/xsched.ko) .'" \
		>/etc/dkms/xsched.conf
}

prepare()
{
	make O="${O:-build}" deb && compile_packaged_module &&
		stage_install PREFIX=/usr LIBDIR=/usr/lib/x86_64-linux-gnu &&
		find "$work/stage" ! -type d -printf '/%P\n' >"$work/files"
}

own_guest --cpus 2
page=$top/Documentation/install.rst
key=pci:0000:3b:00.0

set_up()
{
	rmmod xsched && watch_system && overlay "$cache/udev" || return
	# Indexing every manual is slow, and other devices are not ours to set up.
	rm -f /var/lib/man-db/auto-update /lib/udev/rules.d/*
	dpkg --install "$cache"/dkms/*.deb && use_compiled_module &&
		changes >/run/before &&
		/lib/systemd/systemd-udevd --daemon >/run/udevd.log 2>&1
}

load()
{
	example "$page" /etc/modprobe.d/xsched.conf &&
		example "$page" /etc/udev/rules.d/70-xsched.rules &&
		udevadm control --reload &&
		grep '^[^#]' /usr/lib/modules-load.d/xsched.conf |
		xargs modprobe && udevadm settle
}

# knob KEY NAME
knob()
{
	local file

	file=$(grep -lx "$1" /sys/class/xsched/xpu*/key) && cat "${file%/*}/$2"
}

knobs_persist()
{
	eventually is 200 knob $key preempt_us && is fair knob $key policy
}

rule_gives_access()
{
	chmod 600 /dev/xsched &&
		udevadm trigger --settle --action add /dev/xsched &&
		is 666 stat -c %a /dev/xsched
}

program_builds()
{
	local flags

	printf '%s\n' '#include <errno.h>' '#include <xsched/libxsched.h>' \
		'int main(void) { return xsched_suspend(0) != -ENOENT; }' >/run/use.c
	read -ra flags < <(pkg-config --cflags --libs xsched) &&
		cc -o /run/use /run/use.c "${flags[@]}" && /run/use
}

# Nothing is lost between "make install" and the packages.
has_all_files()
{
	local file status=0

	while read -r file; do
		file=${file/x86_64-linux-gnu\/python/python3/dist-packages}
		[[ -e $file || -e $file.gz ]] || { echo "no $file"; status=1; }
	done <"$work/files"
	[ -s "$work/files" ] && return $status
}

purge()
{
	rm /etc/modprobe.d/xsched.conf /etc/udev/rules.d/70-xsched.rules
	udevadm control --exit && modprobe -r xsched &&
		dpkg --purge xsched xsched-{dkms,shims} libxsched{1,-dev}
}

tap_check "DKMS and udev are set up" set_up
tap_check "the packages install" dpkg --install "$out"/deb/*.deb
tap_check "they have all that make install has" has_all_files
tap_check "DKMS has signed the module" \
	is 'DKMS module signing key' modinfo -F signer xsched
tap_check "the module loads" load
tap_check "modprobe.d sets a parameter" \
	is 5 cat /sys/module/xsched/parameters/user_priority_max
tap_check "udev sets a device's knobs" knobs_persist
tap_check "udev opens /dev/xsched to all" rule_gives_access
tap_check "an urgent job overtakes a busy one" main_job
tap_check "a program builds with pkg-config" program_builds
tap_check "Python finds its module" /usr/bin/python3 -c "import xsched"
tap_check "the CDI spec is current" \
	is "$(/usr/libexec/xsched/cdi-spec)" cat /etc/cdi/xsched.yaml
tap_check "the packages purge" purge
# The system's own records, and the key that DKMS makes for all modules.
tap_check "nothing is left" nothing_left \
	'^/var/(lib/dkms/mok\.|lib/dpkg/[^x]*$|cache/debconf/)|/(ld\.so\.|aux-)cache$'
tap_done
