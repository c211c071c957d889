# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/selftests/hip/calls: $(O)/selftests/standin/hip/libamdhip64.so \
	$(O)/selftests/vaccel/libvaccel.so $(call objects,selftests/lib/client.c)
$(O)/selftests/hip/calls: private LDFLAGS += -pthread \
	-Wl,-rpath,'$$ORIGIN/../standin/hip:$$ORIGIN/../vaccel'

SELFTEST_PROGS += $(O)/selftests/hip/calls
NATIVE_TESTS += selftests/hip/headers.sh
GUEST_TESTS += $(O)/selftests/hip/calls
