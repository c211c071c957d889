# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What the tests and the benchmarks run in place of hardware and of real
# programs. Nothing here is installed.

XSCHED_CACHE ?= $(HOME)/.cache/xsched

testbed := tools/testbed

include $(patsubst %,$(testbed)/%/build.mk,vaccel standin adapters workloads)
