# SPDX-License-Identifier: GPL-2.0-only OR MIT

stress_out := $(O)/selftests/stress
stress_progs := $(stress_out)/chaos $(stress_out)/cycles

$(stress_progs): $(call objects,selftests/lib/client.c)
$(stress_out)/chaos: $(call objects,$(addprefix selftests/stress/,audit worker)) \
	$(patsubst %,$(O)/selftests/standin/cann/lib%.so,ascendcl acl_rt runtime) \
	$(O)/selftests/vaccel/libvaccel.so | $(O)/lib/libshimascend.so
$(stress_out)/chaos: private LDFLAGS += -pthread -Wl,--no-as-needed \
	-Wl,-rpath,'$$ORIGIN/../standin/cann:$$ORIGIN/../vaccel'

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/stress/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(stress_progs)
GUEST_TESTS += $(stress_out)/chaos
SLOW_GUEST_TESTS += selftests/stress/full.sh $(stress_out)/cycles
DEBUG_TESTS += $(stress_out)/cycles
