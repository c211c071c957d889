# SPDX-License-Identifier: GPL-2.0-only OR MIT

hccl_out := $(O)/selftests/shim/hccl
hccl_cann = $(patsubst %,$(O)/tools/testbed/standin/cann/lib%.so,$(1))
hccl_progs := $(addprefix $(hccl_out)/,rank graphs)
hccl_tests := $(addprefix $(hccl_out)/,frameworks gangs policies)

$(hccl_progs): $(call objects,tools/testbed/workloads/host) \
	$(call hccl_cann,acl_rt hccl)
$(hccl_tests): $(O)/tools/testbed/vaccel/libvaccel.so \
	$(call objects,$(addprefix selftests/shim/hccl/,job judge) \
	$(testbed)/raw/client)

# The harness defines each fixture's functions without a prototype.
$(call objects,selftests/shim/hccl/frameworks selftests/shim/hccl/gangs): \
	WARNINGS += -Wno-missing-prototypes

$(hccl_progs): private LDLIBS += -ldl -pthread
$(hccl_progs) $(hccl_tests): private LDFLAGS += -Wl,--disable-new-dtags \
	$(call rpath,$(testbed)/standin/cann $(testbed)/vaccel)

# A program for each policy, since together they would outlast one time-out.
hccl_long := $(addprefix $(hccl_out)/long-, \
	hpf hhpf chpf up pup spup cfs fair kedf lax awf mlfq)

$(hccl_long): $(hccl_out)/long-%: $(hccl_out)/policies
	$(call say,GEN) printf '#!/bin/sh\nexec %s 250 %s\n' $< $* >$@; \
		chmod +x $@

$(hccl_out)/policies: $(RAW_SERVER_OBJS)
$(hccl_out)/server: $(hccl_out)/policies $(hccl_out)/rank \
		| $(O)/bin/xsched-server
	$(call run_with_server,4 "hpf up")

SELFTEST_PROGS += $(workloads_out)/infer $(hccl_progs) $(hccl_tests) \
	$(hccl_long) $(hccl_out)/server
SLOW_GUEST_TESTS += $(hccl_long)
SLOW_COUNTED_TESTS += $(hccl_out)/server
GUEST_TESTS += $(hccl_tests)
