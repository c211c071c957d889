# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The engine in a simulated world; see sim.h.

ENGINE_TESTS := $(addprefix $(O)/selftests/unit/engine/, \
	random linger drain estimates waits cut gangs pause)
SIMULATED_SOURCES := $(filter-out $(addprefix lib/base/,os.c thread.c warn.c), \
	$(wildcard lib/base/*.c lib/config/*.c lib/engine/*.c)) \
	lib/host/host.c lib/transport/local.c

$(O)/obj/simulated/%.o: %.c
	$(call say,CC) $(CC) $(XS_CPPFLAGS) -DXS_ASSERTIONS \
		-include selftests/unit/engine/hooks.h $(XS_CFLAGS) $(SANITIZE) \
		-MMD -MP -c -o $@ $<

$(O)/obj/selftests/unit/engine/%.o: XS_CFLAGS += $(SANITIZE) \
	-Wno-missing-prototypes -Wno-missing-field-initializers
$(ENGINE_TESTS): private LDFLAGS += $(SANITIZE)
$(ENGINE_TESTS): $(call objects,$(addprefix sanitized/,$(CORE_SOURCES)) \
	$(addprefix simulated/,$(SIMULATED_SOURCES)) \
	$(addprefix selftests/unit/engine/,os device scheduler runtime shim \
	invariants))
$(O)/selftests/unit/engine/random: \
	$(call objects,selftests/unit/engine/program)

SELFTEST_PROGS += $(ENGINE_TESTS)
NATIVE_TESTS += $(ENGINE_TESTS)
