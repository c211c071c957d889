# SPDX-License-Identifier: GPL-2.0-only OR MIT

ascend_out := $(O)/selftests/shim/ascend
ascend_linked := $(addprefix $(ascend_out)/,families rings streams processes \
	threads waits)
ascend_tests := $(ascend_linked) $(ascend_out)/lookup
ascend_libs := $(patsubst %,$(ascend_out)/lib%.so,crowd hcomm vendor)
ascend_cann := $(patsubst %,$(O)/tools/testbed/standin/cann/lib%.so, \
	runtime acl_rt acl_mdl acl_op_executor acl_op_compiler ascendcl \
	nnopbase opapi hccl)

$(ascend_tests) $(ascend_libs): private LDFLAGS += -pthread -Wl,--no-as-needed \
	-Wl,-rpath,'$$ORIGIN' \
	$(call rpath,$(testbed)/standin/cann $(testbed)/vaccel)
$(ascend_tests) $(ascend_libs): private LDLIBS += -ldl
$(ascend_out)/threads: $(ascend_out)/libhcomm.so
$(ascend_out)/families: $(ascend_out)/libvendor.so | $(ascend_out)/libcrowd.so
$(ascend_out)/libcrowd.so: $(ascend_out)/libvendor.so
$(ascend_linked) $(ascend_out)/libvendor.so: $(ascend_cann)
$(ascend_tests): $(call objects,tools/testbed/raw/client.c) \
	$(O)/tools/testbed/vaccel/libvaccel.so

$(ascend_libs): $(ascend_out)/lib%.so: $(O)/obj/selftests/shim/ascend/%.o
	$(link) -shared -Wl,-soname,$(@F),-Bsymbolic-functions

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/shim/ascend/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(ascend_tests) $(ascend_libs)
COUNTED_TESTS += $(ascend_tests)
NATIVE_TESTS += selftests/shim/ascend/loader.sh
SLOW_NATIVE_TESTS += selftests/shim/ascend/coverage.py

.PHONY: test-torch-npu
test-torch-npu: setup-wheels
	@O='$(O)' selftests/run native:selftests/shim/ascend/coverage.py
