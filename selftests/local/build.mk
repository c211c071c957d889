# SPDX-License-Identifier: GPL-2.0-only OR MIT

SELFTEST_PROGS += $(O)/selftests/local/cases
NATIVE_TESTS += selftests/local/local.sh

$(O)/selftests/local/cases: $(call objects,selftests/lib/client.c) \
	$(O)/lib/libxsched.so
$(O)/selftests/local/cases: private LDLIBS += -lOpenCL -pthread \
	-Wl,-rpath,'$$ORIGIN/../../lib'
