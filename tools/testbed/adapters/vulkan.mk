# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += vulkan
$(call runtime_programs,vulkan): \
	$(call objects,tools/testbed/adapters/vulkan/rig.c)
$(call runtime_programs,vulkan): private LDLIBS += -lvulkan

rig_obj := $(O)/obj/$(testbed)/adapters/vulkan

$(rig_obj)/fold.spv.h: tools/testbed/adapters/vulkan/fold.comp
	$(call say,GLSL) glslangValidator --quiet -V --vn fold_code -o $@ $<
$(rig_obj)/rig.o: $(rig_obj)/fold.spv.h
$(rig_obj)/rig.o: XS_CPPFLAGS += -isystem $(rig_obj)
