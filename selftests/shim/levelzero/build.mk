# SPDX-License-Identifier: GPL-2.0-only OR MIT

ze_tests := $(addprefix $(O)/selftests/shim/levelzero/,calls extensions)

$(ze_tests): $(O)/tools/testbed/vaccel/libvaccel.so \
	$(call objects,tools/testbed/adapters/levelzero/program.c \
	tools/testbed/raw/client.c) \
	| $(O)/tools/testbed/standin/levelzero/libze_standin.so
$(ze_tests): private LDLIBS += -lze_loader
$(ze_tests): private LDFLAGS += -pthread -rdynamic \
	$(call rpath,$(testbed)/vaccel)

SELFTEST_PROGS += $(ze_tests)
NATIVE_TESTS += selftests/shim/levelzero/headers.sh
COUNTED_TESTS += $(ze_tests) selftests/shim/levelzero/intercepted.sh
