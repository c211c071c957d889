# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/selftests/unit/base/signals: $(call objects,lib/base/signals.c lib/base/os.c)

SELFTEST_PROGS += $(O)/selftests/unit/base/signals
NATIVE_TESTS += $(O)/selftests/unit/base/signals
