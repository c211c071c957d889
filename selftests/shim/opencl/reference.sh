#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The runtime by itself gives the results and error codes that the cases expect
# of it under the shim.

exec "${O:-build}/selftests/shim/opencl/run-cases" --native
