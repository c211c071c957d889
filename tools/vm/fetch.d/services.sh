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
