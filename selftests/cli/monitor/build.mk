# SPDX-License-Identifier: GPL-2.0-only OR MIT

MONITOR := $(O)/selftests/cli/monitor

SELFTEST_PROGS += $(addprefix $(MONITOR)/,scene patient patient-static \
	patient-32 patient-musl)
NATIVE_TESTS += $(addprefix selftests/cli/monitor/,usage.sh completion.sh \
	doctor.sh unscheduled.sh strict.sh)
GUEST_TESTS += $(addprefix selftests/cli/monitor/,stream.sh dumps.sh screen.sh)
SLOW_GUEST_TESTS += $(addprefix selftests/cli/monitor/,loss.sh doctor-guest.sh \
	tenants.sh unscheduled-guest.sh)

$(MONITOR)/scene: $(call objects,tools/testbed/raw/client.c)

$(MONITOR)/patient-static: $(call objects,selftests/cli/monitor/patient.c)
	$(link) -static

$(MONITOR)/patient-32: selftests/cli/monitor/patient.c
	$(call say,CC) $(CC) -m32 -o $@ $<

$(MONITOR)/patient-musl: selftests/cli/monitor/patient.c
	$(call say,CC) musl-gcc -o $@ $<
