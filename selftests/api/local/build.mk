# SPDX-License-Identifier: GPL-2.0-only OR MIT

SELFTEST_PROGS += $(O)/selftests/api/local/cases
NATIVE_TESTS += selftests/api/local/local.sh

$(O)/selftests/api/local/cases: $(call objects,tools/testbed/raw/client.c) \
	$(O)/lib/libxsched.so
$(O)/selftests/api/local/cases: private LDLIBS += -lOpenCL -pthread \
	$(call rpath,lib)
