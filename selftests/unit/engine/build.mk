# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# These have the engine linked in, so that they can look inside it.

ENGINE_TESTS := $(patsubst %.c,$(O)/%,$(wildcard selftests/unit/engine/*.c))

$(ENGINE_TESTS): $(ENGINE_OBJS) $(CORE_OBJS)
$(ENGINE_TESTS): private LDLIBS += -pthread -ldl
$(O)/obj/selftests/unit/engine/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(ENGINE_TESTS)
NATIVE_TESTS += $(ENGINE_TESTS)
