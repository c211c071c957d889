#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# setups.sh on PoCL and lavapipe.

exec selftests/shim/front/setups.sh opencl vulkan
