# SPDX-License-Identifier: GPL-2.0-only OR MIT

BENCH_PROGS := $(O)/bench/bench $(O)/bench/workload \
	$(O)/tools/testbed/workloads/infer

$(O)/bench/bench: private LDLIBS += -ljson-c -lm
$(O)/bench/bench: private LDFLAGS += $(call rpath,tools/testbed/vaccel)
$(O)/bench/bench: $(call objects,$(addprefix tools/bench/, \
		main ascend bpf cases contention doorbell figures habit_cases \
		habit_run habits meter process raw report run runtimes scale \
		scheduler sweep trace wake) \
	tools/testbed/raw/client tools/testbed/workloads/host) \
	$(O)/tools/testbed/vaccel/libvaccel.so
	$(link)

$(O)/bench/workload: LDLIBS += -lOpenCL
$(O)/bench/workload: $(call objects,tools/bench/workload \
		$(addprefix tools/testbed/workloads/,host tasks))
	$(link)

$(O)/bench/libworker.so: $(call objects,tools/bench/worker)
	$(link) -shared

# Tables leave out the fields that do not apply.
$(O)/obj/tools/bench/%.o: WARNINGS += -Wno-missing-field-initializers

.PHONY: bench-programs bench bench-profile bench-real bench-runtimes \
	bench-limits bench-native bench-contention demo
bench-programs: workloads $(BENCH_PROGS) $(O)/bench/libworker.so \
	$(O)/tools/testbed/standin/opencl/liblate.so

in_counted_guest = O=$(O) tools/vm/run --counted --timeout 3600 \
	$(guest_options) -- tools/bench/in-guest $(O)
bench_in_guest = $(in_counted_guest) $(O)/bench/bench \
	--where 'in a QEMU guest with one instruction-counted CPU'
# These reach the shell through the environment, so any quoting survives.
bench_columns = $(if $(SERVER),--server) $(if $(OTHER),--other "$$OTHER") \
	$(if $(OTHER_DAEMON),--daemon "$$OTHER_DAEMON") \
	$(if $(THRESHOLDS),--thresholds "$$THRESHOLDS") \
	$(if $(LISTENER),--listener "$$LISTENER")

# The build comes second because the set-up installs what it needs.
bench: setup-bench
	@$(MAKE) -s all bench-programs
	@$(bench_in_guest) --json=$(O)/bench/results.json $(bench_columns) \
		$(ON:%=--on %) $(WAIT:%=--wait %) $(CASES)
	@tools/plot/results $(O)/bench/results.json $(O)/bench

bench-profile: setup-bench-profile
	@$(MAKE) -s all bench-programs
	@$(in_counted_guest) tools/bench/profile record $(O) \
		$(ON:%=--on %) $(WAIT:%=--wait %) \
		$(or $(CASES),stream-20 wake cpu) >/dev/null
	@tools/bench/profile report $(O)

# hashcat leaves 1 GiB unused, and takes only half of what PoCL offers.
bench-real: guest_options := --memory 6 --fma
bench-real: setup-bench-real
	@$(MAKE) -s all bench-programs
	@tools/bench/real/run $(O) --compile $(CASES)
	@$(in_counted_guest) tools/bench/real/run $(O) $(CASES)

# PoCL's one worker is the device, as in the guest, and needs a core of its own.
bench-native:
	@$(MAKE) -s all $(O)/bench/bench $(O)/bench/workload
	@POCL_MAX_PTHREAD_COUNT=1 $(O)/bench/bench --server \
		$(or $(CASES),latency stream-20)

# The counted guest has only one CPU.
bench-contention: setup-demo
	@$(MAKE) -s all $(O)/bench/bench
	@O=$(O) tools/vm/run -- $(O)/bench/bench \
		--where 'in a QEMU guest with two CPUs' contention

bench-limits: setup-demo
	@$(MAKE) -s all bench-programs
	@$(in_counted_guest) tools/bench/limits $(O) $(CASES)

bench-runtimes: setup-demo
	@$(MAKE) -s all bench-programs
	@status=0; for name in $(RUNTIMES); do \
		$(bench_in_guest) --runtime $$name $(bench_columns) \
			--json=$(O)/bench/results-$$name.json $(CASES) || \
			status=1; \
	done; exit $$status

demo: setup-demo
	@$(MAKE) -s all $(BENCH_PROGS)
	@$(if $(wildcard /dev/xsched),$(O)/bench/bench,$(bench_in_guest)) \
		--demo $(bench_columns)
