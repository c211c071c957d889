# SPDX-License-Identifier: GPL-2.0-only OR MIT

vpi_out := $(O)/selftests/standin/vpi

$(vpi_out)/libnvvpi.so: $(call objects,selftests/standin/vpi/vpi.c) \
		$(O)/selftests/vaccel/libvaccel.so
	$(link_standin)

$(vpi_out)/engines: $(call objects,selftests/lib/client.c) \
	$(O)/lib/libshimvpi.so $(vpi_out)/libnvvpi.so \
	$(O)/selftests/vaccel/libvaccel.so
$(vpi_out)/engines: private LDFLAGS += \
	-Wl,-rpath,'$$ORIGIN:$$ORIGIN/../../vaccel:$$ORIGIN/../../../lib'

SELFTEST_PROGS += $(vpi_out)/engines
GUEST_TESTS += $(vpi_out)/engines
