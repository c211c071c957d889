# SPDX-License-Identifier: GPL-2.0-only OR MIT

vta_test := $(O)/selftests/shim/vta/exclusion

$(vta_test): $(vta_out)/libvta.so $(vaccel_out)/libvaccel.so
$(vta_test): private LDFLAGS += \
	$(call rpath,$(testbed)/standin/vta $(testbed)/vaccel)

SELFTEST_PROGS += $(vta_test)
COUNTED_TESTS += $(vta_test)
