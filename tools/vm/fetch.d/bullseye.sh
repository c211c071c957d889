# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets the variables.
#
# Packages of Debian 11, without adding that release to the host.

# as_bullseye COMMAND...: to it, apt is that of an empty Debian 11 machine. The
# mirror is the host's, unless $DEBIAN_11_MIRROR names another.
as_bullseye()
{
	local mirror=${DEBIAN_11_MIRROR-}

	# shellcheck disable=SC2016 # apt expands it.
	[ "$mirror" ] || mirror=$(apt-get "${apt[@]}" indextargets \
		--format '$(REPO_URI)' 'Label: Debian' 'Codename: bookworm' |
		sed -n 1p)

	local work=$work/bullseye
	# shellcheck disable=SC2034 # for update_lists, depends and unpack
	local apt=("${apt[@]}" -o "Dir::State::Lists=$work/lists"
		-o "Dir::Cache=$work" -o Dir::State::status=/dev/null
		-o "Dir::Etc::SourceList=$work/sources.list"
		-o Dir::Etc::SourceParts=-)
	local keys=/usr/share/keyrings/debian-archive-keyring.gpg

	mkdir -p "$work"
	echo "deb [signed-by=$keys] $mirror bullseye main" >"$work/sources.list"
	update_lists ||
		die "the mirror has no Debian 11: set DEBIAN_11_MIRROR to one that has"
	"$@"
}

fetch_bullseye_kernel()
{
	as_bullseye fetch_kernel "$1" 5.10 linux-headers-amd64
	# The headers ask for gcc-10, which Debian 12 lacks.
	sed -i 's/gcc-10/gcc/' "$1/build/.kernelvariables"
}
