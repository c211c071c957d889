# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += hip
$(call runtime_programs,hip): $(O)/tools/testbed/standin/hip/libamdhip64.so
$(call runtime_programs,hip): private LDFLAGS += $(call runtime_rpath,hip)
