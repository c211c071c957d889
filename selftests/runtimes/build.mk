# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each adapter NAME.c has a NAME.mk, which adds NAME to RUNTIMES, gives
# $(call runtime_programs,NAME) their libraries, and lists
# $(runtimes_out)/NAME as a test. The two programs are the conformance suite
# and the workload of the benchmarks.

runtimes_out := $(O)/selftests/runtimes
runtime_programs = $(runtimes_out)/$(1) $(runtimes_out)/$(1)-workload
# $(call runtime_rpath,NAME) lets them find selftests/standin/NAME.
runtime_rpath = -Wl,-rpath,'$$ORIGIN/../standin/$(1)'

RUNTIMES :=
include $(filter-out %/build.mk,$(wildcard selftests/runtimes/*.mk))

runtime_suites := $(RUNTIMES:%=$(runtimes_out)/%)
runtime_workloads := $(RUNTIMES:%=$(runtimes_out)/%-workload)

$(runtime_suites): $(call objects,selftests/lib/client.c \
	selftests/runtimes/worker.c \
	$(sort $(wildcard selftests/runtimes/suite/*.c)))
$(runtime_suites) $(runtime_workloads): $(O)/selftests/vaccel/libvaccel.so
$(runtime_suites) $(runtime_workloads): private LDFLAGS += -pthread \
	-Wl,-rpath,'$$ORIGIN/../vaccel'

SELFTEST_PROGS += $(runtime_suites)
NATIVE_TESTS += $(addprefix selftests/runtimes/,harmless.sh lookups.sh)

$(runtime_workloads): $(runtimes_out)/%-workload: \
		$(O)/obj/selftests/runtimes/%.o \
		$(call objects,$(addprefix tools/bench/,adapted host tasks))
	$(link)

.PHONY: bench-runtimes
bench-programs: $(runtime_workloads)
bench-runtimes: setup-demo
	@$(MAKE) -s all bench-programs
	@status=0; for name in $(RUNTIMES); do \
		$(bench_in_guest) --runtime $$name $(bench_columns) \
			--json=$(O)/bench/results-$$name.json $(CASES) || \
			status=1; \
	done; exit $$status

# Tables leave out the fields that do not apply.
$(O)/obj/selftests/runtimes/suite/%.o: \
	WARNINGS += -Wno-missing-field-initializers
