# SPDX-License-Identifier: GPL-2.0-only OR MIT

cann_out := $(O)/selftests/standin/cann
cann_objects = $(call objects,$(patsubst %,selftests/standin/cann/%.c,$(1)))
cann_libs = $(patsubst %,$(cann_out)/lib%.so,$(1))

CANN_LIBS := $(call cann_libs,runtime acl_rt acl_mdl acl_op_executor \
	acl_op_compiler ascendcl nnopbase opapi hccl)
cann_tests := $(addprefix $(cann_out)/tests/,runtime operators hccl)

$(call cann_libs,runtime): $(call cann_objects,core launch)
$(call cann_libs,acl_rt): $(call cann_objects,device event graph stream)
$(call cann_libs,acl_mdl): $(call cann_objects,model)
$(call cann_libs,acl_op_executor): $(call cann_objects,op_executor)
$(call cann_libs,acl_op_compiler): $(call cann_objects,op_compiler) \
	$(call cann_libs,acl_op_executor)
$(call cann_libs,ascendcl): $(call cann_libs,acl_mdl acl_op_executor)
$(call cann_libs,nnopbase): $(call cann_objects,opbase)
$(call cann_libs,opapi): $(call cann_objects,opapi) $(call cann_libs,nnopbase)
$(call cann_libs,hccl): $(call cann_objects,collective comm)
$(call cann_libs,hccl): private LDLIBS += -ljson-c
$(wordlist 2,99,$(CANN_LIBS)): $(call cann_libs,runtime)
$(wordlist 3,99,$(CANN_LIBS)): $(call cann_libs,acl_rt)

# As in CANN, only the calls between two libraries can be interposed.
$(CANN_LIBS): private LDFLAGS += -shared -pthread -Wl,--no-as-needed \
	-Wl,-soname,$(@F),-Bsymbolic,-z,defs \
	-Wl,-rpath,'$$ORIGIN:$$ORIGIN/../../vaccel'
$(CANN_LIBS): $(O)/selftests/vaccel/libvaccel.so
	$(link)

$(cann_tests): $(CANN_LIBS) $(O)/selftests/vaccel/libvaccel.so
$(cann_tests): private LDFLAGS += -pthread \
	-Wl,-rpath,'$$ORIGIN/..:$$ORIGIN/../../../vaccel'

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/standin/cann/tests/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(CANN_LIBS) $(cann_tests)
GUEST_TESTS += $(cann_tests)
