# SPDX-License-Identifier: GPL-2.0-only OR MIT

POLICY_TESTS := $(patsubst %.c,$(O)/%,$(wildcard selftests/module/policy/*.c))

$(POLICY_TESTS): $(call objects,tools/testbed/raw/client.c)
$(POLICY_TESTS): private LDLIBS += -pthread

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/module/policy/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(POLICY_TESTS)
GUEST_TESTS += $(filter-out %/refusals,$(POLICY_TESTS))
GUEST_TESTS_ALL_KERNELS += $(O)/selftests/module/policy/refusals
