# SPDX-License-Identifier: GPL-2.0-only OR MIT

hccl_out := $(O)/selftests/hccl
hccl_cann = $(patsubst %,$(O)/selftests/standin/cann/lib%.so,$(1))
hccl_progs := $(addprefix $(hccl_out)/,infer rank)
hccl_tests := $(addprefix $(hccl_out)/,frameworks gangs policies)

# libopapi.so is opened at run time, as torch_npu does it.
$(hccl_out)/infer: $(call objects,selftests/hccl/torch \
		selftests/hccl/tensorflow tools/bench/tasks tools/bench/host) \
	$(call hccl_cann,ascendcl acl_rt acl_op_executor acl_op_compiler \
		nnopbase runtime) | $(call hccl_cann,opapi)
$(hccl_out)/rank: $(call objects,tools/bench/host) \
	$(call hccl_cann,acl_rt hccl)
$(hccl_tests): $(O)/selftests/vaccel/libvaccel.so \
	$(call objects,$(addprefix selftests/,hccl/job hccl/judge lib/client))

# The harness defines each fixture's functions without a prototype.
$(call objects,selftests/hccl/frameworks selftests/hccl/gangs): \
	WARNINGS += -Wno-missing-prototypes

$(hccl_progs): private LDLIBS += -ldl -pthread
$(hccl_progs) $(hccl_tests): private LDFLAGS += -Wl,--disable-new-dtags \
	-Wl,-rpath,'$$ORIGIN/../standin/cann:$$ORIGIN/../vaccel'

SELFTEST_PROGS += $(hccl_progs) $(hccl_tests)
GUEST_TESTS += $(hccl_tests)
