# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += vpi
$(call runtime_programs,vpi): $(O)/tools/testbed/standin/vpi/libnvvpi.so
$(call runtime_programs,vpi): private LDFLAGS += $(call runtime_rpath,vpi)
