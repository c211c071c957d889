# SPDX-License-Identifier: GPL-2.0-only OR MIT

LINK_TESTS := $(addprefix $(O)/selftests/telemetry/,dumps events stream)
TELEMETRY_TESTS := $(LINK_TESTS) $(O)/selftests/telemetry/files
TELEMETRY_PROGS := $(TELEMETRY_TESTS) $(O)/selftests/telemetry/busy

$(TELEMETRY_PROGS): $(call objects,selftests/lib/client.c)
$(LINK_TESTS): $(call objects,selftests/telemetry/link.c)
$(LINK_TESTS): LDLIBS += $(shell pkg-config --libs libnl-genl-3.0)
$(O)/obj/selftests/telemetry/%.o: XS_CPPFLAGS += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0))

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/telemetry/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(TELEMETRY_PROGS)
NATIVE_TESTS += selftests/telemetry/spec.sh
GUEST_TESTS_ALL_KERNELS += $(TELEMETRY_TESTS)
GUEST_TESTS += selftests/telemetry/abi.sh
SLOW_GUEST_TESTS += selftests/telemetry/perf.sh selftests/telemetry/ynl.sh
