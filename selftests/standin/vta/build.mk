# SPDX-License-Identifier: GPL-2.0-only OR MIT

vta_out := $(O)/selftests/standin/vta

$(vta_out)/libvta.so: $(call objects,selftests/standin/vta/vta.c) \
		$(O)/selftests/vaccel/libvaccel.so
	$(link_standin)

$(vta_out)/exclusion: $(vta_out)/libvta.so $(O)/selftests/vaccel/libvaccel.so
$(vta_out)/exclusion: private LDFLAGS += \
	-Wl,-rpath,'$$ORIGIN:$$ORIGIN/../../vaccel'

SELFTEST_PROGS += $(vta_out)/exclusion
GUEST_TESTS += $(vta_out)/exclusion
