# SPDX-License-Identifier: GPL-2.0-only OR MIT

stress_out := $(O)/selftests/robustness/stress
stress_progs := $(stress_out)/chaos $(stress_out)/cycles

$(stress_progs): $(call objects,tools/testbed/raw/client.c)
$(stress_out)/chaos: \
	$(call objects,$(addprefix selftests/robustness/stress/,audit worker)) \
	$(patsubst %,$(O)/tools/testbed/standin/cann/lib%.so,ascendcl acl_rt \
	runtime) \
	$(O)/tools/testbed/vaccel/libvaccel.so | $(O)/lib/libshimascend.so
$(stress_out)/chaos: private LDFLAGS += -pthread -Wl,--no-as-needed \
	$(call rpath,$(testbed)/standin/cann $(testbed)/vaccel)

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/robustness/stress/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(stress_progs)
GUEST_TESTS += $(stress_out)/chaos
SLOW_GUEST_TESTS += selftests/robustness/stress/full.sh $(stress_out)/cycles
DEBUG_TESTS += $(stress_out)/cycles
