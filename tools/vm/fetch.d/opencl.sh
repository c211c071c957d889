# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# Rusticl and Oclgrind. If Mesa's were installed, its platforms would come before
# PoCL's in every program on the host.

fetch_runtimes()
{
	unpack "$1" mesa-opencl-icd oclgrind liboclgrind-21.10
	# These are Clover's, and nearly half of the whole.
	rm -rf "$1"/usr/lib/*/{gallium-pipe,libMesaOpenCL.*}
}
