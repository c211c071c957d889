# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets the variables.
#
# What selftests/packaging adds to its guests. On the host, these packages would
# start services or hook into kernel updates.

# Left packed, for dpkg to see the dependency met.
fetch_dkms()
{
	(cd "$1" && apt-get "${apt[@]}" -q download dkms)
}

fetch_udev()
{
	unpack "$1" udev
}

# Only the manager and its two commands, since a guest is slow to copy files.
fetch_systemd()
{
	unpack "$work/systemd" systemd libsystemd-shared libapparmor1 libip4tc2 \
		libseccomp2
	(cd "$work/systemd" && cp -a --parents lib/systemd/systemd bin/systemctl \
		usr/bin/systemd-run usr/lib/x86_64-linux-gnu "$1")
}

fetch_promtool()
{
	unpack "$work/prometheus" prometheus
	mv "$work/prometheus/usr/bin/promtool" "$1"
}

fetch_podman()
{
	unpack "$1" podman conmon crun golang-github-containers-common \
		libassuan0 libdevmapper1.02.1 libgpgme11 libsubid4 libyajl2
}

fetch_slurm()
{
	local name

	unpack "$1" slurmctld slurmd slurm-client slurm-wlm-basic-plugins \
		munge libmunge2
	# As update-alternatives would.
	for name in slurmctld slurmd slurmstepd; do
		ln -s $name-wlm "$1/usr/sbin/$name"
	done
}
