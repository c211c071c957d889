# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += vta
$(call runtime_programs,vta): $(O)/tools/testbed/standin/vta/libvta.so
$(call runtime_programs,vta): private LDFLAGS += $(call runtime_rpath,vta)
