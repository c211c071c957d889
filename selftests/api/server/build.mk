# SPDX-License-Identifier: GPL-2.0-only OR MIT

server_tests := $(addprefix $(O)/selftests/api/server/,requests transport)

$(server_tests): $(RAW_SERVER_OBJS) | $(O)/bin/xsched-server
$(O)/selftests/api/server/transport: $(call objects,$(wildcard lib/config/*.c) \
	$(addprefix lib/base/,lock.c warn.c) \
	$(addprefix lib/transport/,announce.c kernel.c server.c session.c))
$(O)/selftests/api/server/transport: LDLIBS += -pthread

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/api/server/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(server_tests)
NATIVE_TESTS += $(server_tests) selftests/api/server/commands.sh
# A loaded host could keep the server from answering in time.
SLOW_COUNTED_TESTS += selftests/api/server/users.sh
