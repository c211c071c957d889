# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets the variables.
#
# What builds for arm64, without adding that architecture to the host.

# Installing the compiler would remove gcc-multilib. It runs from anywhere.
fetch_arm64-gcc()
{
	unpack "$1" {gcc,cpp}-12-aarch64-linux-gnu libgcc-12-dev-arm64-cross \
		libgcc-s1-arm64-cross
	ln -s aarch64-linux-gnu-gcc-12 "$1/usr/bin/aarch64-linux-gnu-gcc"
	mkdir -p "$1/usr/aarch64-linux-gnu"
	ln -s /usr/aarch64-linux-gnu/bin "$1/usr/aarch64-linux-gnu/"
}

# as_arm64 COMMAND...: to it, apt is that of an empty arm64 machine.
as_arm64()
{
	local work=$work/arm64

	# shellcheck disable=SC2034 # for update_lists, depends and unpack
	local apt=("${apt[@]}" -o "Dir::State::Lists=$work/lists"
		-o "Dir::Cache=$work" -o Dir::State::status=/dev/null
		-o APT::Architecture=arm64 -o APT::Architectures=arm64)

	update_lists
	"$@"
}

# unpack_closure DIRECTORY PACKAGE...: with the libraries that they need.
unpack_closure()
{
	local dir=$1 plan

	shift
	plan=$(apt-get "${apt[@]}" --simulate --no-install-recommends \
		install "$@" | awk '$1 == "Inst" && $2 ~ /lib/ { print $2 }')
	# shellcheck disable=SC2046,SC2086 # One package per word.
	unpack "$dir" $(printf '%s\n' "$@" $plan | sort -u)
}

fetch_arm64-root()
{
	local link

	as_arm64 unpack_closure "$1" libc6-dev libjson-c-dev libncurses-dev \
		libnl-genl-3-dev ocl-icd-opencl-dev \
		opencl-c-headers pocl-opencl-icd
	find "$1" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$1$(readlink "$link")" "$link"
	done
}

# The host's packages, since these headers are alike on every architecture.
fetch_arm64-headers()
{
	unpack "$1" libvulkan-dev libze-dev
}

# The programs of linux-kbuild must be the host's.
fetch_arm64-kernel()
{
	local headers parts

	headers=$(as_arm64 depends linux-headers-6.12-arm64 ^linux-headers-)
	parts=$(as_arm64 depends "$headers" ^linux-headers-)
	# shellcheck disable=SC2086 # One package per word.
	as_arm64 unpack "$1" "$headers" $parts
	unpack "$1" "$(as_arm64 depends "$headers" ^linux-kbuild-)"
	sed -i "s| /usr/src/| $1/usr/src/|" "$1/usr/src/$headers/Makefile"
	ln -s "usr/src/$headers" "$1/build"
}
