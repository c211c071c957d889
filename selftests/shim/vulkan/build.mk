# SPDX-License-Identifier: GPL-2.0-only OR MIT

vk_out := $(O)/selftests/shim/vulkan
vk_obj := $(O)/obj/selftests/shim/vulkan

$(vk_obj)/cases.o $(vk_obj)/gpu.o: XS_CPPFLAGS += -Ilib/include
$(vk_obj)/cases.o $(vk_obj)/gpu.o: WARNINGS += \
	-Wno-missing-field-initializers -Wno-missing-prototypes

$(vk_out)/cases $(vk_out)/tvm: $(rig_obj)/rig.o
$(vk_out)/cases $(vk_out)/tvm: private LDLIBS += -lvulkan -pthread
$(vk_out)/gpu: $(vk_obj)/mock.o \
	$(call objects,$(wildcard lib/shim/common/*.c lib/shim/vulkan/*.c \
		lib/shim/vulkan/cut/*.[cS]))
$(vk_out)/cases $(vk_out)/gpu: $(O)/lib/libxsched.so
$(vk_out)/cases $(vk_out)/gpu: private LDFLAGS += -pthread \
	-Wl,--no-as-needed $(call rpath,lib)

vk_cut := $(addprefix $(vk_out)/cut/,random when whole)
vk_shaders := $(vk_obj)/cut/mix.spv.h $(vk_obj)/cut/count.spv.h

$(vk_shaders): $(vk_obj)/cut/%.spv.h: selftests/shim/vulkan/cut/mix.comp
	$(call say,GLSL) glslangValidator --quiet -V --vn $*_code -o $@ $< \
		$(if $(filter count,$*),-DREADS_COUNT)
$(vk_obj)/cut/stage.o $(vk_obj)/cut/spirv.o: $(vk_shaders)
$(vk_obj)/cut/%.o: XS_CPPFLAGS += -Ilib/include -isystem $(vk_obj)/cut
$(addprefix $(vk_obj)/cut/,spirv.o when.o whole.o): WARNINGS += \
	-Wno-missing-field-initializers -Wno-missing-prototypes

$(vk_out)/cut/random: $(vk_obj)/cut/script.o
$(vk_cut): $(vk_obj)/cut/spy.o $(vk_obj)/cut/stage.o $(rig_obj)/rig.o \
	$(O)/lib/libxsched.so
$(vk_cut): private LDLIBS += -lvulkan
$(vk_cut): private LDFLAGS += -pthread -rdynamic $(call rpath,lib)
$(vk_out)/cut/spy.so: $(vk_obj)/cut/spy.o $(O)/lib/libxsched.so
	$(link) -shared $(call rpath,lib)
$(vk_out)/cut/spirv: \
	$(call objects,$(addprefix lib/shim/vulkan/cut/,spirv.c patch.c))

$(vk_out)/contender-%: $(vk_obj)/contender.o $(O)/obj/$(testbed)/adapters/%.o
	$(link)
$(vk_out)/contender-vulkan: $(rig_obj)/rig.o
$(vk_out)/contender-vulkan: private LDLIBS += -lvulkan -pthread
$(vk_out)/contender-opencl: private LDLIBS += -lOpenCL

SELFTEST_PROGS += $(addprefix $(vk_out)/, \
	cases gpu tvm contender-opencl contender-vulkan cut/spirv cut/spy.so) \
	$(vk_cut)
NATIVE_TESTS += $(vk_out)/gpu $(vk_out)/cut/spirv \
	$(addprefix selftests/shim/vulkan/,layer.sh clients.sh cut/forced.sh)
SLOW_NATIVE_TESTS += $(addprefix selftests/shim/vulkan/,present.sh ncnn.sh \
	wgpu.sh llama.sh)
GUEST_TESTS += selftests/shim/vulkan/contend.sh
