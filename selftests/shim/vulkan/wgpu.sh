#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A small network in wgpu gives the same numbers while it is being cut. wgpu
# comes from PyPI.

. selftests/shim/vulkan/lib.sh

from_pypi wgpu wgpu==0.33.0

# wgpu looks for a Wayland display there, and complains if it cannot.
export XDG_RUNTIME_DIR=$tmp
validate
tap_check wgpu.native run_native "$python" selftests/shim/vulkan/layers.py
check_cut wgpu "$python" selftests/shim/vulkan/layers.py
tap_done
