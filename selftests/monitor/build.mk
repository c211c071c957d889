# SPDX-License-Identifier: GPL-2.0-only OR MIT

MONITOR := $(O)/selftests/monitor

SELFTEST_PROGS += $(addprefix $(MONITOR)/,scene patient patient-static)
NATIVE_TESTS += $(addprefix selftests/monitor/,usage.sh completion.sh doctor.sh)
GUEST_TESTS += $(addprefix selftests/monitor/,stream.sh dumps.sh screen.sh)
SLOW_GUEST_TESTS += $(addprefix selftests/monitor/,loss.sh doctor-guest.sh)

$(MONITOR)/scene: $(call objects,selftests/lib/client.c)

$(MONITOR)/patient-static: $(call objects,selftests/monitor/patient.c)
	$(link) -static
