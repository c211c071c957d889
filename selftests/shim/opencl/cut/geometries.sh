#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# More random geometries than make test has time to compile twins for.

ROUNDS=18 SEED=2 exec "${O:-build}/selftests/shim/opencl/cut/launches"
