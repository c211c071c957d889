# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # lib.sh sets $cache.
#
# Real systemd, in a guest of a test's own. It is process 1 of a new PID
# namespace, manages the guest's cgroups, and knows only the test's units.

# in_systemd COMMAND...: systemd answers only processes that it can see.
in_systemd()
{
	SYSTEMD_BUS_TIMEOUT=3600 nsenter --wd=. --mount=/proc/"$systemd_parent"/ns/mnt \
		--pid=/proc/"$systemd_parent"/ns/pid_for_children "$@"
}

# What the services print goes to /run/services.log, and what systemd itself
# prints to /run/systemd.log.
start_systemd()
{
	local units=/etc/systemd/system target

	overlay "$cache/systemd" && mkdir -p /etc/systemd &&
		mount -t tmpfs -o mode=755 none /etc/systemd &&
		mkdir -p $units/service.d && touch /run/{systemd,services}.log ||
		return
	for target in sysinit basic multi-user timers; do
		printf '%s\n' '[Unit]' 'DefaultDependencies=no' >$units/$target.target
	done
	# The counted clock leaps while the guest waits for a file.
	printf '%s\n' '[Service]' 'TimeoutSec=infinity' \
		'StandardOutput=append:/run/services.log' >$units/service.d/test.conf

	env -i PATH="$PATH" container=xsched SYSTEMD_UNIT_PATH=$units \
		SYSTEMD_GENERATOR_PATH=/run/none \
		SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/run/none \
		unshare --pid --fork --mount-proc sh -c '
			mount --bind /run/systemd.log /dev/console &&
			exec /lib/systemd/systemd --log-target=console \
				--unit=multi-user.target' >>/run/systemd.log 2>&1 &
	systemd_parent=$!
	disown
	eventually test -S /run/systemd/private &&
		eventually in_systemd systemctl is-active multi-user.target
}
