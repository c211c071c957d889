# SPDX-License-Identifier: GPL-2.0-only OR MIT

cann_out := $(O)/tools/testbed/standin/cann
cann_objects = $(call objects,$(patsubst %,tools/testbed/standin/cann/%.c,$(1)))
cann_libs = $(patsubst %,$(cann_out)/lib%.so,$(1))

CANN_LIBS := $(call cann_libs,runtime acl_rt acl_mdl acl_op_executor \
	acl_op_compiler ascendcl nnopbase opapi hccl)

$(call cann_libs,runtime): $(call cann_objects,core launch)
$(call cann_libs,acl_rt): $(call cann_objects,device event graph notify \
	stream)
$(call cann_libs,acl_mdl): $(call cann_objects,model)
$(call cann_libs,acl_op_executor): $(call cann_objects,op_executor)
$(call cann_libs,acl_op_compiler): $(call cann_objects,op_compiler) \
	$(call cann_libs,acl_op_executor)
$(call cann_libs,ascendcl): $(call cann_libs,acl_mdl acl_op_executor)
$(call cann_libs,nnopbase): $(call cann_objects,opbase)
$(call cann_libs,opapi): $(call cann_objects,opapi) $(call cann_libs,nnopbase)
$(call cann_libs,hccl): $(call cann_objects,collective comm ring)
# HCCL is C++, so a program that uses it has the unwinder loaded already.
$(call cann_libs,hccl): private LDLIBS += -ljson-c -lgcc_s
$(wordlist 2,99,$(CANN_LIBS)): $(call cann_libs,runtime)
$(wordlist 3,99,$(CANN_LIBS)): $(call cann_libs,acl_rt)

# As in CANN, only the calls between two libraries can be interposed.
$(CANN_LIBS): private LDFLAGS += -shared -pthread -Wl,--no-as-needed \
	-Wl,-soname,$(@F),-Bsymbolic,-z,defs \
	-Wl,-rpath,'$$ORIGIN:$$ORIGIN/../../vaccel'
$(CANN_LIBS): $(O)/tools/testbed/vaccel/libvaccel.so
	$(link)
