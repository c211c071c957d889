# SPDX-License-Identifier: GPL-2.0-only OR MIT

KMOD_TESTS := $(patsubst %.c,$(O)/%,$(wildcard selftests/kmod/*.c))

$(KMOD_TESTS): $(call objects,selftests/lib/client.c)
$(KMOD_TESTS): LDLIBS += -pthread

$(O)/selftests/kmod/levels: $(O)/selftests/vaccel/libvaccel.so
$(O)/selftests/kmod/levels: private LDFLAGS += -Wl,-rpath,'$$ORIGIN/../vaccel'

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/kmod/%.o: WARNINGS += -Wno-missing-prototypes

# The tests of the interface run again as a 32-bit caller.
KMOD_TESTS_32 := $(patsubst %,$(O)/selftests/kmod/%-32,abi fields pages)

$(O)/obj/selftests/%-32.o: selftests/%.c | $(KSELFTEST)/kselftest.h
	$(call say,CC) $(CC) -m32 $(XS_CPPFLAGS) $(XS_CFLAGS) -MMD -MP -c -o $@ $<

$(KMOD_TESTS_32): $(O)/obj/selftests/lib/client-32.o
$(KMOD_TESTS_32): LDLIBS += -m32

SELFTEST_PROGS += $(KMOD_TESTS) $(KMOD_TESTS_32)
GUEST_TESTS_ALL_KERNELS += $(KMOD_TESTS) $(KMOD_TESTS_32)
