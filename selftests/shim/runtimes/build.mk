# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The conformance suite, linked with the adapter of each runtime.

runtime_suites := $(RUNTIMES:%=$(O)/selftests/shim/runtimes/%)

$(runtime_suites): $(O)/selftests/shim/runtimes/%: \
		$(O)/obj/$(testbed)/adapters/%.o \
		$(RAW_SERVER_OBJS) $(call objects, \
		selftests/shim/runtimes/worker.c \
		$(sort $(wildcard selftests/shim/runtimes/suite/*.c))) \
		$(vaccel_out)/libvaccel.so
	$(link)
$(runtime_suites): private LDFLAGS += -pthread $(call rpath,$(testbed)/vaccel)

# Tables leave out the fields that do not apply.
$(O)/obj/selftests/shim/runtimes/suite/%.o: \
	WARNINGS += -Wno-missing-field-initializers

# The same with the server in place of the module.
server_suites := $(runtime_suites:%=%-server)
server_sample := $(O)/selftests/shim/runtimes/cuda-server-gates

$(server_suites): %-server: % | $(O)/bin/xsched-server
	$(call run_with_server,"*")
$(server_sample): %-server-gates: % | $(O)/bin/xsched-server
	$(call run_with_server,"gate.*")

SELFTEST_PROGS += $(runtime_suites) $(server_suites) $(server_sample)
NATIVE_TESTS += $(addprefix selftests/shim/runtimes/,harmless.sh lookups.sh)
COUNTED_TESTS += $(filter-out %/opencl %/vulkan,$(runtime_suites))
SLOW_GUEST_TESTS += $(filter %/opencl %/vulkan,$(runtime_suites))
COUNTED_TESTS += $(server_sample)
SLOW_COUNTED_TESTS += $(filter %/cuda-server,$(server_suites))
SLOW_NATIVE_TESTS += $(filter %/opencl-server,$(server_suites))
