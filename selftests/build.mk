# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each folder's build.mk adds what it builds to SELFTEST_PROGS and what to run
# to the lists below. Documentation/internals/testing.rst says where each
# list runs.

SELFTEST_PROGS :=
NATIVE_TESTS :=
GUEST_TESTS :=
GUEST_TESTS_ALL_KERNELS :=
COUNTED_TESTS :=
SLOW_NATIVE_TESTS :=
SLOW_GUEST_TESTS :=
SLOW_COUNTED_TESTS :=
DEBUG_TESTS :=

KSELFTEST ?= $(XSCHED_CACHE)/linux/tools/testing/selftests

$(KSELFTEST)/kselftest.h:
	@tools/vm/setup source

$(O)/obj/selftests/%.o: XS_CPPFLAGS += -isystem selftests/lib/include \
	-isystem $(KSELFTEST)
$(O)/obj/selftests/%.o: selftests/%.c | $(KSELFTEST)/kselftest.h
	$(call say,CC) $(CC) $(XS_CPPFLAGS) $(XS_CFLAGS) -MMD -MP -c -o $@ $<

# A program is the source of its name plus any further prerequisites.
$(O)/selftests/%: $(O)/obj/selftests/%.o
	$(link)

# $(call run_with_server,ARGUMENTS) makes a script that runs the first
# prerequisite with --server. It reads the files first: a counted clock would
# leap past the server's deadline while a page comes from the host.
run_with_server = $(call say,GEN) printf '%s\n' '\#!/bin/sh' \
	'cat $^ /usr/lib/*/libc.so.6 >/dev/null' \
	'exec $< --server $(1)' >$@; chmod +x $@

# A folder may use the variables of those before it.
include $(foreach kind,unit module shim api cli robustness packaging, \
	$(wildcard selftests/$(kind)/build.mk selftests/$(kind)/*/build.mk))

.PHONY: selftests
selftests: all $(SHIMS) $(SELFTEST_PROGS)

QUICK_GUEST_TESTS = $(GUEST_TESTS) $(GUEST_TESTS_ALL_KERNELS)
MODULE_FOLDERS := bpf fuzz kmod policy telemetry vaccel
MODULE_TESTS = $(foreach test,$(QUICK_GUEST_TESTS),$(if $(filter \
	$(MODULE_FOLDERS),$(notdir $(patsubst %/,%,$(dir $(test))))),$(test)))
# These measure shares of time, which the debug kernel's slowness can spoil.
MEASURING_TESTS := %/bpf/examples %/policy/cgroups %/policy/misuse \
	%/policy/shares
# These drive the module through the library, with gates, holds and gangs. The
# other tests of user space would show the RT and debug kernels little more.
CLIENT_TESTS = $(filter %/runtimes/cuda %/ascend/streams %/hccl/policies \
	%/stress/chaos,$(QUICK_GUEST_TESTS) $(COUNTED_TESTS))
# 5.10 also gets the cgroups' tests, and whole programs that preempt each other.
OLD_KERNEL_TESTS = $(filter %/policy/cgroups %/runtimes/cuda, \
	$(QUICK_GUEST_TESTS) $(COUNTED_TESTS))

# These repeat another test's checks: on an older kernel, for a sibling runtime,
# with holds or the server, from another program, or on a model of the code.
REPEATS := 5.10:% %/runtimes/corex %/opencl/cases-hold \
	%/runtimes/cuda-server-gates %/gpu/standin.sh %/opencl/piglit-local.sh \
	%/model/handshake.sh %/model/gangs.sh

# What each target runs, as PLACE:TEST.
QUICK_RUNS = $(addprefix 6.12:,$(QUICK_GUEST_TESTS)) \
	$(addprefix counted:,$(COUNTED_TESTS)) \
	$(addprefix 5.10:,$(GUEST_TESTS_ALL_KERNELS)) \
	$(addprefix native:,$(NATIVE_TESTS))
test_RUNS = $(filter-out $(REPEATS),$(QUICK_RUNS))
test-repeats_RUNS = $(filter $(REPEATS),$(QUICK_RUNS))
test-debug_RUNS = $(addprefix debug:,$(DEBUG_TESTS) \
	$(filter-out $(MEASURING_TESTS),$(MODULE_TESTS)))
test-full_RUNS = $(QUICK_RUNS) $(test-debug_RUNS) \
	$(addprefix native:,$(SLOW_NATIVE_TESTS)) \
	$(addprefix 6.12:,$(SLOW_GUEST_TESTS)) \
	$(addprefix counted:,$(SLOW_COUNTED_TESTS)) \
	$(addprefix 5.10:,$(OLD_KERNEL_TESTS)) \
	$(addprefix 6.1:,$(GUEST_TESTS_ALL_KERNELS)) \
	$(addprefix rt:,$(sort $(MODULE_TESTS) $(CLIENT_TESTS) \
		$(filter-out %-server-gates,$(COUNTED_TESTS)))) \
	$(addprefix debug:,$(CLIENT_TESTS))

.PHONY: test test-repeats test-debug test-full coverage
test test-repeats: setup-test
test-debug: setup-test setup-debug
test-full: setup-test-full setup-debug setup-rt
test test-repeats test-debug test-full:
	@$(MAKE) --no-print-directory \
		$(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) selftests
	@rm -rf $(O)/coverage
	@O='$(O)' selftests/run --match '$(value TESTS)' $($@_RUNS)

coverage: test-debug
	@O='$(O)' tools/vm/coverage
