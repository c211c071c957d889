# SPDX-License-Identifier: GPL-2.0-only OR MIT

vk_out := $(O)/selftests/shim/vulkan
vk_obj := $(O)/obj/selftests/shim/vulkan

$(vk_obj)/cases.o $(vk_obj)/gpu.o: XS_CPPFLAGS += -Ilib/include
$(vk_obj)/cases.o $(vk_obj)/gpu.o: WARNINGS += \
	-Wno-missing-field-initializers -Wno-missing-prototypes

$(vk_out)/cases $(vk_out)/tvm: $(rig_obj)/rig.o
$(vk_out)/cases $(vk_out)/tvm: private LDLIBS += -lvulkan -pthread
$(vk_out)/gpu: $(vk_obj)/mock.o \
	$(call objects,$(wildcard lib/shim/common/*.c lib/shim/vulkan/*.c))
$(vk_out)/cases $(vk_out)/gpu: $(O)/lib/libxsched.so
$(vk_out)/cases $(vk_out)/gpu: private LDFLAGS += -pthread \
	-Wl,--no-as-needed $(call rpath,lib)

$(vk_out)/contender-%: $(vk_obj)/contender.o $(O)/obj/$(testbed)/adapters/%.o
	$(link)
$(vk_out)/contender-vulkan: $(rig_obj)/rig.o
$(vk_out)/contender-vulkan: private LDLIBS += -lvulkan -pthread
$(vk_out)/contender-opencl: private LDLIBS += -lOpenCL

SELFTEST_PROGS += $(addprefix $(vk_out)/, \
	cases gpu tvm contender-opencl contender-vulkan)
NATIVE_TESTS += $(vk_out)/gpu $(addprefix selftests/shim/vulkan/,layer.sh \
	clients.sh)
SLOW_NATIVE_TESTS += $(addprefix selftests/shim/vulkan/,present.sh ncnn.sh)
GUEST_TESTS += selftests/shim/vulkan/contend.sh
