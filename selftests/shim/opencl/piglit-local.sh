#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Compiling takes too long in the guest for all of piglit to run there.
exec selftests/shim/opencl/piglit.sh --local
