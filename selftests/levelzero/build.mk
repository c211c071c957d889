# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/selftests/levelzero/calls: $(O)/selftests/vaccel/libvaccel.so \
	$(call objects,selftests/levelzero/program.c selftests/lib/client.c) \
	| $(O)/selftests/standin/levelzero/libze_standin.so
$(O)/selftests/levelzero/calls: private LDLIBS += -lze_loader
$(O)/selftests/levelzero/calls: private LDFLAGS += -pthread \
	-Wl,-rpath,'$$ORIGIN/../vaccel'

SELFTEST_PROGS += $(O)/selftests/levelzero/calls
NATIVE_TESTS += selftests/levelzero/headers.sh
GUEST_TESTS += $(O)/selftests/levelzero/calls
