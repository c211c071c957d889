# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each selftests/*/build.mk adds what it builds to SELFTEST_PROGS and what to
# run to the lists below. Documentation/testing.rst says where each list runs.

SELFTEST_PROGS :=
NATIVE_TESTS :=
GUEST_TESTS :=
GUEST_TESTS_ALL_KERNELS :=
SLOW_NATIVE_TESTS :=
SLOW_GUEST_TESTS :=

XSCHED_CACHE ?= $(HOME)/.cache/xsched
KSELFTEST ?= $(XSCHED_CACHE)/linux/tools/testing/selftests

$(KSELFTEST)/kselftest.h:
	@tools/vm/setup source

$(O)/obj/selftests/%.o: XS_CPPFLAGS += -isystem $(KSELFTEST)
$(O)/obj/selftests/%.o: selftests/%.c | $(KSELFTEST)/kselftest.h
	$(call say,CC) $(CC) $(XS_CPPFLAGS) $(XS_CFLAGS) -MMD -MP -c -o $@ $<

# A program is the source of its name plus any further prerequisites.
$(O)/selftests/%: $(O)/obj/selftests/%.o
	$(link)

include $(wildcard selftests/*/build.mk)

.PHONY: selftests
selftests: all $(SELFTEST_PROGS)

ALL_GUEST_TESTS = $(GUEST_TESTS) $(GUEST_TESTS_ALL_KERNELS) \
	$(if $(FULL),$(SLOW_GUEST_TESTS))
ALL_TESTS = $(addprefix 6.12:,$(ALL_GUEST_TESTS)) \
	$(addprefix 6.1:,$(GUEST_TESTS_ALL_KERNELS)) \
	$(addprefix native:,$(NATIVE_TESTS) $(if $(FULL),$(SLOW_NATIVE_TESTS)))

.PHONY: test test-full
test: FULL :=
test-full: FULL := 1
test test-full: setup-test
	@$(MAKE) --no-print-directory \
		$(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) selftests
	@O='$(O)' selftests/run --match '$(value TESTS)' $(ALL_TESTS)
