# SPDX-License-Identifier: GPL-2.0-only OR MIT

vpi_test := $(O)/selftests/shim/vpi/engines

$(vpi_test): $(call objects,$(testbed)/raw/client.c) $(O)/lib/libshimvpi.so \
	$(O)/lib/libxsched.so $(vpi_out)/libnvvpi.so $(vaccel_out)/libvaccel.so
$(vpi_test): private LDFLAGS += -Wl,--no-as-needed \
	$(call rpath,$(testbed)/standin/vpi $(testbed)/vaccel lib)

SELFTEST_PROGS += $(vpi_test)
COUNTED_TESTS += $(vpi_test)
