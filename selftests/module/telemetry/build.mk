# SPDX-License-Identifier: GPL-2.0-only OR MIT

LINK_TESTS := $(addprefix $(O)/selftests/module/telemetry/,dumps events stream)
TELEMETRY_TESTS := $(LINK_TESTS) $(O)/selftests/module/telemetry/files
TELEMETRY_PROGS := $(TELEMETRY_TESTS) $(O)/selftests/module/telemetry/busy

$(TELEMETRY_PROGS): $(call objects,tools/testbed/raw/client.c)
$(LINK_TESTS): $(call objects,selftests/module/telemetry/link.c)
$(LINK_TESTS): LDLIBS += $(shell pkg-config --libs libnl-genl-3.0)
$(O)/obj/selftests/module/telemetry/%.o: XS_CPPFLAGS += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0))

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/module/telemetry/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(TELEMETRY_PROGS)
NATIVE_TESTS += selftests/module/telemetry/spec.sh
GUEST_TESTS_ALL_KERNELS += $(TELEMETRY_TESTS)
GUEST_TESTS += selftests/module/telemetry/abi.sh
SLOW_GUEST_TESTS += selftests/module/telemetry/perf.sh \
	selftests/module/telemetry/ynl.sh
