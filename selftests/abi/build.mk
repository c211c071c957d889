# SPDX-License-Identifier: GPL-2.0-only OR MIT

SELFTEST_PROGS += $(O)/selftests/abi/skew.so
NATIVE_TESTS += selftests/abi/baseline.sh
GUEST_TESTS += selftests/abi/skew.sh

$(O)/selftests/abi/skew.so: $(call objects,selftests/abi/skew.c)
	$(link) -shared

.PHONY: abi-record
abi-record: all
	O='$(O)' selftests/abi/baseline.sh --record
