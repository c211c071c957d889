#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The piglit tests that spend their time compiling, or use no queue.

exec selftests/opencl/piglit.sh --rest
