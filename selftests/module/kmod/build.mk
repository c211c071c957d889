# SPDX-License-Identifier: GPL-2.0-only OR MIT

KMOD_TESTS := $(patsubst %.c,$(O)/%,$(wildcard selftests/module/kmod/*.c))

$(KMOD_TESTS): $(call objects,tools/testbed/raw/client.c)
$(KMOD_TESTS): LDLIBS += -pthread

$(O)/selftests/module/kmod/levels: $(O)/tools/testbed/vaccel/libvaccel.so
$(O)/selftests/module/kmod/levels: private LDFLAGS += \
	$(call rpath,$(testbed)/vaccel)

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/module/kmod/%.o: WARNINGS += -Wno-missing-prototypes

# The tests of the interface run again as a 32-bit caller.
KMOD_TESTS_32 := $(patsubst %,$(O)/selftests/module/kmod/%-32,abi fields pages)

$(O)/obj/%-32.o: %.c | $(KSELFTEST)/kselftest.h
	$(call say,CC) $(CC) -m32 $(XS_CPPFLAGS) $(XS_CFLAGS) -MMD -MP -c -o $@ $<

$(KMOD_TESTS_32): $(O)/obj/$(testbed)/raw/client-32.o
$(KMOD_TESTS_32): LDLIBS += -m32

SELFTEST_PROGS += $(KMOD_TESTS) $(KMOD_TESTS_32)
GUEST_TESTS_ALL_KERNELS += $(filter-out %/expiry,$(KMOD_TESTS)) $(KMOD_TESTS_32)
SLOW_GUEST_TESTS += $(filter %/expiry,$(KMOD_TESTS))
