# SPDX-License-Identifier: GPL-2.0-only OR MIT

CORE_TESTS := $(addprefix $(O)/selftests/unit/core/, \
	structures mechanisms policies limits gangs levels linger misuse random \
	bundles comeback rivals overruns equals jobs laggards stopping)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# The library's copy of the core has no sanitizers, so this is another.
$(O)/obj/sanitized/%.o: %.c
	$(call say,CC) $(CC) $(XS_CPPFLAGS) $(XS_CFLAGS) $(SANITIZE) \
		-MMD -MP -c -o $@ $<

$(O)/obj/selftests/unit/core/%.o: XS_CFLAGS += $(SANITIZE) \
	-Wno-missing-prototypes
$(CORE_TESTS): private LDFLAGS += $(SANITIZE)
$(CORE_TESTS): $(call objects,$(addprefix sanitized/,$(CORE_SOURCES)) \
	$(addprefix selftests/unit/core/,sim client device job invariants \
	gang_invariants model))
$(addprefix $(O)/selftests/unit/core/,equals jobs laggards limits stopping): \
	$(call objects,selftests/unit/core/program)

SELFTEST_PROGS += $(CORE_TESTS)
NATIVE_TESTS += $(CORE_TESTS)
