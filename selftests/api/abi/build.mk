# SPDX-License-Identifier: GPL-2.0-only OR MIT

SELFTEST_PROGS += $(O)/selftests/api/abi/skew.so
NATIVE_TESTS += selftests/api/abi/baseline.sh
GUEST_TESTS += selftests/api/abi/skew.sh

$(O)/selftests/api/abi/skew.so: $(call objects,selftests/api/abi/skew.c)
	$(link) -shared

.PHONY: abi-record
abi-record: all
	O='$(O)' selftests/api/abi/baseline.sh --record
