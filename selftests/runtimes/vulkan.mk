# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += vulkan
$(call runtime_programs,vulkan): $(call objects,selftests/vulkan/rig.c)
$(call runtime_programs,vulkan): private LDLIBS += -lvulkan
SLOW_GUEST_TESTS += $(runtimes_out)/vulkan
