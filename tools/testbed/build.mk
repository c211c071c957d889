# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What the tests and the benchmarks run in place of hardware and of real
# programs. Nothing here is installed.

XSCHED_CACHE ?= $(HOME)/.cache/xsched

testbed := tools/testbed

include $(patsubst %,$(testbed)/%/build.mk,vaccel standin adapters workloads)

# The raw client, with what it needs to reach a server of its own.
RAW_SERVER_OBJS = $(call objects,$(addprefix $(testbed)/raw/,client.c server.c) \
	$(wildcard lib/config/*.c)) $(SOCKET_OBJS) $(CORE_OBJS)
