# SPDX-License-Identifier: GPL-2.0-only OR MIT

cuda_out := $(O)/tools/testbed/standin/cuda
cuda_objects = $(call objects,$(patsubst %,tools/testbed/standin/cuda/%.c,$(1)))

# Programs link with these names, and find the libraries by their sonames.
$(cuda_out)/libcuda.so: $(call cuda_objects,channels context graph lookup \
	memory module stream work)
$(cuda_out)/libcuda.so: private version := 1
$(cuda_out)/libcudart.so: $(call cuda_objects,cudart) $(cuda_out)/libcuda.so
$(cuda_out)/libcudart.so: private version := 10.2
$(cuda_out)/libnccl.so: $(call cuda_objects,nccl) $(cuda_out)/libcuda.so
$(cuda_out)/libnccl.so: private version := 2
# NCCL is C++, so a program that uses it has the unwinder loaded already.
$(cuda_out)/libnccl.so: private LDLIBS += -Wl,--no-as-needed -lgcc_s

$(patsubst %,$(cuda_out)/lib%.so,cuda cudart nccl): \
		$(O)/tools/testbed/vaccel/libvaccel.so
	$(link) -shared -pthread -Wl,-soname,$(@F).$(version) \
		-Wl,-Bsymbolic,-z,defs,-rpath,'$$ORIGIN:$$ORIGIN/../../vaccel'
	@ln -sf $(@F) $@.$(version)
